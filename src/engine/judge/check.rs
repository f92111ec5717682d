//! Judging an action without taking it. Options, previews and submissions all ask this.

use crate::engine::{
    model::{Action, Combatant, Engaged, HouseFrame, Out, State},
    primitives::{
        Code, Cost, Effort, Id, Label, Name, Refusal, Region, RollRequest, refusal,
        unknown_combatant,
    },
    rules::Passive,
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
    /// For an area: everyone whom it catches. Unlike `targets`, that includes the hidden.
    pub catch: Option<Catch>,
    /// The house rules' passives that it uses.
    pub using: Vec<Name>,
    /// What resolves a forced rule that is no action in the game's eyes, in place of `frame`.
    pub effects: Option<HouseFrame>,
}

#[derive(Clone, Debug)]
pub struct Catch {
    pub ids: Vec<Id>,
    /// None with no map.
    pub region: Option<Region>,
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
            catch: None,
            using: Vec::new(),
            effects: None,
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
    /// The passives that the action being judged is taken with. Its frame keeps them, as a
    /// [`Deed`](crate::engine::model::Deed).
    pub engaged: &'a [Engaged],
    /// The one of them that offers it.
    pub offer: Option<&'a Passive>,
    pub asked: &'a Asked<'a, R>,
    /// The fight with everyone in it, which only an area may look at.
    pub(super) whole: &'a State<R>,
}

/// What is being answered, as passives and house rules see it.
#[derive(Debug)]
pub struct Asked<'a, R: Ruleset> {
    /// The frame whose action it is.
    pub frame: Option<&'a R::Frame>,
    /// The actor's passives that it has set off.
    pub set_off: Vec<&'a Passive>,
    /// Whose action it is, unless it is the actor's own.
    pub(super) provoker: Option<&'a Id>,
    /// Its size: its degree, or how much of a pool was lost.
    pub(in crate::engine) amount: i32,
    /// A forced rule is being planned, which aims itself.
    pub(super) is_forced_rule: bool,
}

impl<R: Ruleset> Default for Asked<'_, R> {
    fn default() -> Self {
        Self { frame: None, set_off: Vec::new(), provoker: None, amount: 0, is_forced_rule: false }
    }
}

impl<'a, R: Ruleset> Asked<'a, R> {
    pub(super) fn offers_any(&self) -> bool {
        self.set_off.iter().any(|rule| !rule.offers.is_empty())
    }

    /// The passives that offer an action of this name.
    pub fn offering(&self, action: &str) -> impl Iterator<Item = &'a Passive> {
        self.set_off
            .iter()
            .copied()
            .filter(move |rule| rule.offers.iter().any(|name| name == action))
    }
}

impl<'a, R: Ruleset> Check<'a, R> {
    /// Tests a rule that the GM can waive. Return an `Err` directly only where the action would
    /// make no sense, such as with a target or item that does not exist.
    #[inline]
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
        self.afford_from(action, cost, matches!(self.occasion, Occasion::Unprompted))
    }

    /// What the actor has to pay with. An action that `opens_turn` is paid after the turn's refills.
    fn funds(&self, pool: &Name, opens_turn: bool) -> i32 {
        let progress = &self.state.progress;
        let is_due =
            opens_turn && progress.current.is_none() && !progress.deferred.contains(&self.actor.id);
        let refill = is_due
            .then(|| self.state.custom_pools(self.actor).find(|own| own.id == *pool)?.each_turn)
            .flatten();
        match (self.actor.pool(pool), refill) {
            (Some(pool), Some(refill)) => {
                pool.value.saturating_add(refill).clamp(0, pool.max.max(0))
            }
            _ => self.actor.value(pool),
        }
    }

    fn afford_from(&self, action: &Name, cost: &Cost, opens_turn: bool) -> Result<(), Refusal> {
        if let Some((pool, lock)) =
            cost.iter().find_map(|(pool, _)| Some((pool, self.state.lock_on(self.actor, pool)?)))
        {
            self.require(false, || {
                refusal!(
                    Code::CONDITION_FORBIDS,
                    "{actor} cannot spend {pool} while {condition}.",
                    actor = &self.actor.id,
                    pool = pool,
                    condition = lock
                )
            })?;
        }
        let mut short = cost.iter().filter(|(pool, needed)| self.funds(pool, opens_turn) < *needed);
        let Some((pool, needed)) = short.next().filter(|_| !self.forced) else { return Ok(()) };
        Err(refusal!(
            Code::for_shortage(pool),
            "{action} costs {needed} {pool}; {actor} has {has}.",
            action = action,
            needed = needed,
            pool = pool,
            actor = &self.actor.id,
            has = self.funds(pool, opens_turn),
        ))
    }

    /// Whether the actor may take one of the game's actions: the whole verdict, costs included.
    pub fn allows(&self, action: &R::Action) -> bool {
        self.plan(&Action::plain(action.clone())).is_ok()
    }

    /// The action, if it is [allowed](Self::allows).
    pub fn if_allowed<A: Clone + Into<R::Action>>(&self, action: A) -> Option<A> {
        self.allows(&action.clone().into()).then_some(action)
    }

    /// The one source of legality.
    pub fn plan(&self, action: &Action<R>) -> Result<Plan<R>, Refusal> {
        self.require(self.actor.out.is_none(), || {
            out_of_the_fight(Code::CONDITION_FORBIDS, self.actor)
        })?;
        let mut refused = None;
        for offer in self.asked.offering(action.kind()) {
            match self.plan_as(action, Some(offer)) {
                Ok(plan) => return Ok(plan),
                Err(refusal) => refused = refused.or(Some(refusal)),
            }
        }
        refused.map_or_else(|| self.plan_as(action, None), Err)
    }

    fn plan_as(&self, action: &Action<R>, offer: Option<&'a Passive>) -> Result<Plan<R>, Refusal> {
        self.effort.charge(self.plan_effort)?;
        let engaged = self.engage(action, offer);
        let occasion = if offer.is_some() { Occasion::Granted } else { self.occasion.clone() };
        let check = Check { occasion, engaged: &engaged, offer, ..*self };
        let mut plan = match action {
            Action::Game(action, _) => R::check(&check, action)?,
            Action::Common(action) => check.plan_house(action)?,
            Action::Order(_) => return Err(self.not_triggered(action.kind())),
        };
        let name = plan.name.get_or_insert_with(|| action.name()).clone();
        check.apply_passives(action, &name, &mut plan)?;
        self.house_conditions_allow(&name)?;
        for target in plan.targets.iter().filter_map(|id| self.state.get(id)) {
            let is_spared = target.out.is_some_and(|out| plan.attack || out == Out::Fled);
            self.require(!is_spared, || out_of_the_fight(Code::INVALID_TARGET, target))?;
        }
        self.afford_from(&name, &plan.cost, plan.opens_turn)?;
        let dice = plan.roll.as_ref().map_or(0, |roll| roll.dice.len());
        Refusal::within("dice in one roll", dice, self.effort.limits().dice)?;
        Ok(plan)
    }
}

fn out_of_the_fight<R: Ruleset>(code: Code, who: &Combatant<R>) -> Refusal {
    refusal!(
        code,
        "{who} has {how}, and is out of the fight.",
        who = &who.id,
        how = who.out.map_or("", <&str>::from)
    )
}
