//! An action under way: what was declared, how far it has come, and how its dice read.

use serde::{Deserialize, Serialize};

use super::{
    TurnUse,
    ideal::AcceptedInvocation,
    offers::Openings,
    roll::{IDEAL_DIE, RollBuilder, RolledDice},
};
use crate::{
    engine::{
        model::{Circumstances, Deed, Engaged, HouseAction, State},
        primitives::{Code, Die, Id, Name, Refusal, RollRequest, Term, refusal},
        resolve::Cx,
        rules::HouseCheck,
    },
    rulesets::sky::{
        Combatant, Sky,
        catalog::{Basic, MOVEMENT},
        combatant::HIDDEN,
        dice::{ActionDie, Outcome, Thresholds},
        edition::Edition,
        event::Event,
        map::Destination,
        sheet::ArmamentKind,
    },
};

/// Any action that others can answer, whether a turn's, a triggered one or a house rule's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    pub name: Name,
    pub basic: Basic,
    pub actor: Id,
    pub target: Option<Id>,
    pub turn: TurnUse,
    /// The GM let it through, so nothing voids it.
    pub forced: bool,
    pub test: Option<Test>,
    pub blow: Option<Blow>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub engaged: Vec<Engaged>,
    /// What the `unless` of a trigger looks for.
    pub marks: Vec<Name>,
    pub to: Option<Destination>,
    pub ideal: Option<AcceptedInvocation>,
    pub deed: Option<Box<HouseAction>>,
    pub course: Progress,
}

/// The roll that an action calls for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub die: ActionDie,
    pub bar: Bar,
    pub terms: Vec<Term>,
}

/// What a roll must beat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bar {
    /// The target's attribute and defense against this die.
    Opposed(ActionDie),
    Challenge(Thresholds),
    /// Nothing: the number itself is used.
    Effort,
}

/// What the weapon does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    pub defense_damage: i32,
    pub lethal_cap: Option<i32>,
}

/// What has happened to an action since it was declared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub stage: Stage,
    pub cast: Option<RolledDice>,
    pub evasion: Option<RolledDice>,
    /// Who evades this attack alone.
    pub dodging: Option<Id>,
    /// The defenses that it meets, where reactions cannot change them.
    pub noted: Vec<(Id, i32)>,
    /// Who could not have countered it when it was declared.
    pub barred: Vec<Id>,
    /// The latest triggered action that it set off.
    pub answer: Option<Name>,
    pub outcome: Option<Outcome>,
    pub margin: i32,
    /// The following actions and counters that are still to be offered, or on offer.
    pub offers: Vec<Openings>,
}

/// What an action waits for, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    Declared,
    Award,
    Roll,
    Reactions,
    Evasion,
    Ideals,
    Struggle,
    Damage,
    Landing,
    Effects,
    Following,
    Counters,
}

impl Test {
    /// The roll that a house rule's check calls for.
    pub fn of<E: Edition>(check: &HouseCheck) -> Result<Self, Refusal> {
        let [die] = &check.roll[..] else {
            return Err(refusal!(Code::INVALID, "A check rolls one action die.").at("/roll"));
        };
        let dice = ActionDie::ALL.iter().copied();
        let die = die.parse().map_err(|_| {
            Refusal::unknown("action die", die, dice.clone().map(ActionDie::name)).at("/roll/0")
        })?;
        let bar = match &check.against {
            Some(defense) => Bar::Opposed(ActionDie::met_by::<E>(defense).ok_or_else(|| {
                Refusal::unknown("defense", defense, dice.map(ActionDie::defense::<E>))
                    .at("/against")
            })?),
            None => Bar::Challenge(check.difficulty.map_or(Thresholds::EASY, |struggle| {
                Thresholds { failure: struggle.saturating_sub(2).max(0), struggle }
            })),
        };
        Ok(Self {
            die,
            bar,
            terms: check.bonus.map(|bonus| Term::new("bonus", bonus)).into_iter().collect(),
        })
    }
}

impl Deed for Act {
    fn is(&self, name: &str) -> bool {
        self.name == name
            || self.basic.family().is_some_and(|(mark, _)| mark == name)
            || match name {
                "attack" => self.basic.is_attack(),
                MOVEMENT if matches!(self.basic, Basic::Run | Basic::Move | Basic::Climb) => true,
                _ => self.deed.as_ref().is_some_and(|deed| deed.has_trait(name)),
            }
    }

    fn is_marked(&self, mark: &str) -> bool {
        self.marks.iter().any(|own| own == mark)
    }

    fn engaged(&self) -> &[Engaged] {
        &self.engaged
    }

    fn degree(&self) -> i32 {
        self.course.margin
    }
}

impl Progress {
    pub fn casts(&self) -> impl Iterator<Item = &RolledDice> {
        self.cast.iter().chain(&self.evasion)
    }

    /// The actor's result, less the target's evasion.
    pub fn result(&self) -> Option<i32> {
        let evaded = self.evasion.as_ref().map_or(0, |evasion| evasion.total().max(0));
        Some(self.cast.as_ref()?.total().saturating_sub(evaded))
    }
}

impl Act {
    pub fn new(name: Name, basic: Basic, actor: &Id, turn: TurnUse, forced: bool) -> Self {
        Self {
            name,
            basic,
            actor: actor.clone(),
            target: None,
            turn,
            forced,
            test: None,
            blow: None,
            engaged: Vec::new(),
            marks: Vec::new(),
            to: None,
            ideal: None,
            deed: None,
            course: Progress::default(),
        }
    }

    /// How the actor's passives see it. Of several targets, none is the other party.
    pub fn circumstances<'a, E: Edition>(
        &'a self,
        state: &'a State<Sky<E>>,
    ) -> Circumstances<'a, Sky<E>> {
        Circumstances::acting(self, self.victim(state).filter(|_| self.spread().is_none()))
    }

    /// Whether the moment for `hero` to invoke an ideal on it is still to come.
    pub fn awaits_ideal_of(&self, hero: &Id) -> bool {
        self.actor == *hero
            && self.test.is_some()
            && self.ideal.is_none()
            && self.course.stage < Stage::Ideals
    }

    pub fn victim<'a, E: Edition>(&self, state: &'a State<Sky<E>>) -> Option<&'a Combatant<E>> {
        state.get(self.target.as_ref()?)
    }

    pub fn retarget<E: Edition>(&mut self, cx: &mut Cx<Sky<E>>, target: &Id, cause: &str) {
        self.target = Some(target.clone());
        if self.spread().is_none() {
            cx.set_trigger(&self.actor, &self.name, vec![target.clone()]);
        }
        cx.emit(Event::Retargeted { combatant: target.clone(), cause: cause.into() });
    }

    /// The dice that the actor rolls, as things stand.
    pub fn request<E: Edition>(&self, state: &State<Sky<E>>) -> Option<RollRequest> {
        let (die, actor) = (self.test.as_ref()?.die, state.get(&self.actor)?);
        let mut handful = RollBuilder::new(state, actor, die.name(), die);
        let now = self.circumstances(state);
        if let Some(target) = now.other.filter(|_| self.basic.is_attack()) {
            let sources = [
                (actor.has(HIDDEN), ActionDie::Maneuver),
                (
                    actor.position_or_default().height > target.position_or_default().height,
                    ActionDie::Maneuver,
                ),
                (target.is_held_by(&actor.id), ActionDie::Brace),
            ];
            handful
                .advantages
                .extend(sources.into_iter().filter_map(|(has, die)| has.then_some(die)));
            handful.disadvantages.extend(actor.is_held_by(&target.id).then_some(ActionDie::Brace));
        }
        let mut request = handful.request(now);
        request
            .dice
            .extend(self.ideal.iter().map(|ideal| Die::with_role(ideal.sides(), IDEAL_DIE)));
        Some(request)
    }

    /// The numbers to beat; `None` for an effort, or if the target has gone.
    pub fn thresholds<E: Edition>(&self, state: &State<Sky<E>>) -> Option<Thresholds> {
        match self.test.as_ref()?.bar {
            Bar::Effort => None,
            Bar::Challenge(thresholds) => Some(thresholds),
            Bar::Opposed(die) => {
                let target = self.victim(state)?;
                let noted = self.course.noted.iter().find(|(id, _)| *id == target.id);
                let struggle =
                    noted.map_or_else(|| target.value(die.defense::<E>()), |(_, value)| *value);
                Some(Thresholds { failure: target.sheet.attribute_against(die), struggle })
            }
        }
    }

    /// The outcome and the margin, if nothing more were to change.
    pub fn reading<E: Edition>(&self, state: &State<Sky<E>>) -> Option<(Outcome, i32)> {
        let (result, thresholds) = (self.course.result()?, self.thresholds(state)?);
        let is_shot = self.basic == Basic::Ranged && self.deed.is_none();
        Some(match thresholds.read(result) {
            Outcome::Success => (Outcome::Success, result.saturating_sub(thresholds.struggle)),
            Outcome::Struggle
                if is_shot && !self.victim(state)?.sheet.wields(ArmamentKind::Shield) =>
            {
                (Outcome::Success, 1)
            }
            outcome => (outcome, 0),
        })
    }

    /// Who may pay to turn a struggle their way, and from which pool.
    pub fn payer<E: Edition>(&self) -> Option<(&Id, &'static str)> {
        let pool = self.test.as_ref()?.die.defense::<E>();
        match self.basic {
            Basic::Run | Basic::Climb | Basic::Return => Some((&self.actor, pool)),
            Basic::Pin | Basic::Shove | Basic::Outflank | Basic::Hide | Basic::Sway => {
                Some((self.target.as_ref()?, pool))
            }
            _ => None,
        }
    }
}
