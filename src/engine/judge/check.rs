//! Judging an action without taking it. Options, previews and submissions all ask this.

use crate::engine::{
    model::{Action, Combatant, State},
    primitives::{
        Code, Cost, Effort, Id, Label, Name, Refusal, RollRequest, refusal, unknown_combatant,
    },
    ruleset::Ruleset,
};

/// A legal action, ready to be paid for and resolved.
#[derive(Clone, Debug)]
pub struct Plan<R: Ruleset> {
    /// The engine checks that the actor can pay this, and takes it.
    pub cost: Cost,
    pub targets: Vec<Id>,
    /// The actor's next roll, if the action has one: what `faces` are checked against.
    pub roll: Option<RollRequest>,
    /// Whether it gives a hidden actor away, at tables that say so.
    pub attack: bool,
    /// Whether it opens its actor's turn. That comes first, so the cost is paid from what the
    /// start of the turn leaves.
    pub opens_turn: bool,
    /// Whether its actor's turn ends once it has resolved.
    pub ends_turn: bool,
    /// What resolves it. An answer that only changes the frame that asked needs none.
    pub frame: Option<R::Frame>,
    /// What the log calls it, if not by its type.
    pub name: Option<Name>,
    pub description: Option<Label>,
}

impl<R: Ruleset> Plan<R> {
    pub fn new(cost: Cost) -> Self {
        let targets = Vec::new();
        Self {
            cost,
            targets,
            roll: None,
            attack: false,
            opens_turn: false,
            ends_turn: false,
            frame: None,
            name: None,
            description: None,
        }
    }

    pub fn end_of_turn() -> Self {
        Self { ends_turn: true, ..Self::new(Cost::default()) }
    }

    pub fn frame(self, frame: R::Frame) -> Self {
        Self { frame: Some(frame), ..self }
    }

    pub fn roll(self, roll: RollRequest) -> Self {
        Self { roll: Some(roll), ..self }
    }
}

/// When an action is being tried.
#[derive(Clone, Debug)]
pub enum Occasion<'a, R: Ruleset> {
    /// With no prompt: as a turn, or as something that the game allows at any time.
    Unprompted,
    /// In answer to a window that `frame` opened.
    Answer { frame: &'a R::Frame, kind: &'a Name },
    /// Offered by a house rule. It needs no turn and uses none up; pools are still paid.
    Granted,
}

/// One actor, at one moment, in the fight as the caller knows it.
#[derive(Debug)]
pub struct Check<'a, R: Ruleset> {
    pub state: &'a State<R>,
    pub actor: &'a Combatant<R>,
    pub occasion: Occasion<'a, R>,
    /// The game's frames that are still resolving, outermost first.
    pub frames: &'a [&'a R::Frame],
    pub by_gm: bool,
    /// The GM lets this through: [`require`](Self::require) passes whatever it is given.
    pub forced: bool,
    /// It answers the very condition that has put the actor down, so being down is no bar.
    pub though_down: bool,
    pub effort: Effort<'a>,
    /// What each plan costs for this actor.
    pub(super) plan_effort: usize,
}

impl<'a, R: Ruleset> Check<'a, R> {
    /// Tests a rule that the GM can waive. Return an `Err` directly only where the action would
    /// make no sense, such as with a target or item that does not exist.
    pub fn require(&self, holds: bool, broken: impl FnOnce() -> Refusal) -> Result<(), Refusal> {
        if holds || self.forced { Ok(()) } else { Err(broken()) }
    }

    pub fn combatant(&self, id: &Id) -> Result<&'a Combatant<R>, Refusal> {
        self.state.get(id).ok_or_else(|| unknown_combatant(id))
    }

    /// Requires that the actor may take a turn, unless the action is triggered or granted.
    pub fn own_turn(&self) -> Result<(), Refusal> {
        let needed = matches!(self.occasion, Occasion::Unprompted);
        self.require(!needed || self.state.has_turn(self.actor), || {
            refusal!(Code::NOT_YOUR_TURN, "It is not {actor}'s turn.", actor = &self.actor.id)
        })
    }

    /// Refuses a `field` that was `given` by anyone but the GM.
    pub fn gm_only(&self, field: &str, given: bool) -> Result<(), Refusal> {
        if !given || self.by_gm {
            return Ok(());
        }
        Err(refusal!(Code::FORBIDDEN, "Only the GM may state `{field}`.", field = field))
    }

    /// The refusal for an action that nothing offers. The engine looks for a better reason among
    /// the offers that have closed.
    pub fn not_triggered(&self, action: &str) -> Refusal {
        let (actor, action) = (&self.actor.id, &Name::from(action));
        refusal!(
            Code::NOT_TRIGGERED,
            "Nothing offers {action} to {actor} now.",
            actor = actor,
            action = action
        )
    }

    /// Requires that the actor can pay. The engine asks this of every plan, last of all.
    pub fn afford(&self, action: &Name, cost: &Cost) -> Result<(), Refusal> {
        let mut short = cost.iter().filter(|(pool, needed)| self.actor.value(pool) < *needed);
        let Some((pool, needed)) = short.next().filter(|_| !self.forced) else { return Ok(()) };
        Err(refusal!(
            Code::for_shortage(pool),
            "{action} costs {needed} {pool}; {actor} has {has}.",
            action = action,
            needed = needed,
            pool = pool,
            actor = &self.actor.id,
            has = self.actor.value(pool),
        ))
    }

    /// Whether the actor may take one of the game's actions: the whole verdict, costs included.
    pub fn allows(&self, action: &R::Action) -> bool {
        self.plan(&Action::Game(action.clone())).is_ok()
    }

    /// The action, if it is [allowed](Self::allows).
    pub fn if_allowed<A: Clone + Into<R::Action>>(&self, action: A) -> Option<A> {
        self.allows(&action.clone().into()).then_some(action)
    }

    /// The one source of legality.
    pub fn plan(&self, action: &Action<R>) -> Result<Plan<R>, Refusal> {
        self.effort.charge(self.plan_effort)?;
        let mut plan = match action {
            Action::Game(action) => R::check(self, action)?,
            Action::Common(action) => self.plan_house(action)?,
            Action::Order(_) => return Err(self.not_triggered(action.kind())),
        };
        let name = plan.name.get_or_insert_with(|| action.name());
        self.house_conditions_allow(name)?;
        self.afford(name, &plan.cost)?;
        let dice = plan.roll.as_ref().map_or(0, |roll| roll.dice.len());
        Refusal::within("dice in one roll", dice, self.effort.limits().dice)?;
        Ok(plan)
    }
}
