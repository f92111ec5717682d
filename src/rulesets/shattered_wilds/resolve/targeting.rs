//! Who can be reached by an action, and whether it can still go ahead after an interruption.

use super::act::{Act, Detail, What};
use crate::{
    engine::primitives::{Code, Refusal, refusal},
    rulesets::shattered_wilds::{
        Combatant, State,
        catalog::{Kind, NO_LINE_OF_SIGHT, Trait, terms::DIVINE},
        combatant::{DISTRACTED, INCAPACITATED},
        map::{Cover, Hex},
    },
};

/// Why a creature cannot be an action's target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Down,
    Concealed,
    Covered,
    TooFar { distance: i32, limit: i32 },
    TooHigh { height: i32, limit: i32 },
}

impl Flaw {
    pub fn refusal(self, act: &Act, target: &Combatant) -> Refusal {
        let (actor, target) = (&act.actor, &target.id);
        match self {
            Self::Down if act.is(Kind::PassThrough) => refusal!(
                Code::INVALID_TARGET,
                "{target} is down, and any move can step over it.",
                target = target
            ),
            Self::Down => refusal!(
                Code::INVALID_TARGET,
                "{target} is down, and cannot be attacked.",
                target = target
            ),
            Self::Concealed => refusal!(
                NO_LINE_OF_SIGHT,
                "{target} is concealed from {actor}.",
                target = target,
                actor = actor
            ),
            Self::Covered => refusal!(
                NO_LINE_OF_SIGHT,
                "{target} has total cover from {actor}.",
                target = target,
                actor = actor
            ),
            Self::TooHigh { height, limit } => refusal!(
                Code::OUT_OF_RANGE,
                "{target} is {height} above or below {actor}, whose {action} reaches {limit}.",
                target = target,
                height = height,
                actor = actor,
                action = &act.what.name(),
                limit = limit
            ),
            Self::TooFar { distance, limit } => refusal!(
                Code::OUT_OF_RANGE,
                "{target} is {distance} hexes away; {actor}'s {action} reaches {limit}.",
                target = target,
                distance = distance,
                actor = actor,
                action = &act.what.name(),
                limit = limit,
            ),
        }
    }

    fn reason(self) -> &'static str {
        match self {
            Self::Down => "without_a_target",
            Self::Concealed | Self::Covered => "out_of_sight",
            Self::TooFar { .. } | Self::TooHigh { .. } => "out_of_reach",
        }
    }
}

impl Act {
    /// Where the actor stands, or where its Charge will end.
    fn origin(&self, actor: &Combatant) -> Option<Hex> {
        let route = self.route.as_ref().filter(|_| self.is_charging());
        route.and_then(|route| route.path.last().copied()).or(actor.position)
    }

    /// How far `target` is above or below the actor.
    fn height(&self, state: &State, actor: &Combatant, target: &Combatant) -> i32 {
        let measured = || {
            let map = state.map()?;
            Some(map.at(self.origin(actor)?).above(&map.at(target.position?)))
        };
        measured().unwrap_or(self.situation.height.map_or(0, i32::from)).abs()
    }

    /// The reach that it would take to touch `target`.
    pub fn reach_needed(&self, state: &State, actor: &Combatant, target: &Combatant) -> i32 {
        self.distance(actor, target).max(self.height(state, actor, target) - 1)
    }

    /// Hexes to `target`, from where a Charge will end.
    pub fn distance(&self, actor: &Combatant, target: &Combatant) -> i32 {
        let measured = self.origin(actor).zip(target.position).map(|(from, to)| from.distance(to));
        measured.unwrap_or(
            self.situation.distance.filter(|_| self.route.is_none()).map_or(1, i32::from),
        )
    }

    pub fn cover(&self, state: &State, actor: &Combatant, target: &Combatant) -> Cover {
        let cover = self.situation.cover.unwrap_or_else(|| Cover::between(state, actor, target));
        if self.guard.is_some() { cover.max(Cover::Greater) } else { cover }
    }

    /// The farthest that its target can be.
    fn limit(&self, state: &State, actor: &Combatant) -> Option<i32> {
        let reach =
            self.arms.as_ref().filter(|arms| arms.mode.is_melee()).map(|arms| arms.range.into());
        match &self.what {
            What::Rule(
                Kind::Grapple | Kind::Shove | Kind::PassThrough | Kind::DragGrappler | Kind::Calm,
            ) => Some(1),
            What::Rule(Kind::DivineAttack) => Some(actor.influence_range(state)),
            What::Rule(_) => reach,
            What::House(deed) => deed
                .range
                .or(reach)
                .or_else(|| self.what.has(Trait::Melee).then(|| actor.sheet.reach())),
        }
    }

    pub fn flaw(&self, state: &State, actor: &Combatant, target: &Combatant) -> Option<Flaw> {
        let hostile = self.is_attack() || self.is(Kind::Aim);
        let distance = self.distance(actor, target);
        let is_cast = self.is_spell()
            || self.is(Kind::DivineAttack)
            || self.has_mark(DIVINE) && self.kind().is_none();
        let is_thrust = self.is_melee_attack() && !self.is_charging() && distance > 1;
        let needs_line = self.is_ranged() || is_cast || is_thrust;
        let touches =
            self.is_melee_attack() || self.is(Kind::PassThrough) || self.is(Kind::DragGrappler);
        if hostile && target.is_down() || self.is(Kind::PassThrough) && !target.is_conscious() {
            Some(Flaw::Down)
        } else if (hostile || self.is(Kind::PassThrough) || self.kind().is_none())
            && target.is_concealed_from(actor)
        {
            Some(Flaw::Concealed)
        } else if let Some(limit) = self.limit(state, actor).filter(|limit| distance > *limit) {
            Some(Flaw::TooFar { distance, limit })
        } else if let Some(limit) = self.limit(state, actor).filter(|_| touches)
            && self.reach_needed(state, actor, target) > limit
        {
            Some(Flaw::TooHigh { height: self.height(state, actor, target), limit: limit + 1 })
        } else {
            (needs_line && self.cover(state, actor, target) == Cover::Total)
                .then_some(Flaw::Covered)
        }
    }

    /// Why its actor can no longer go ahead with it, if that is so. Once its dice are cast, nothing stops it.
    pub fn obstacle(&self, state: &State) -> Option<&'static str> {
        let actor = state.get(&self.actor).filter(|_| {
            self.echo.is_none() && self.spread().is_none_or(|deed| deed.settled().is_empty())
        })?;
        if self
            .arms
            .as_ref()
            .is_some_and(|arms| !actor.sheet.arms().any(|held| held.weapon == arms.weapon))
        {
            return Some("disarmed");
        }
        match &self.detail {
            _ if self.forced => None,
            _ if !actor.is_conscious() && !self.is(Kind::HeroicRelentlessness) => {
                Some(INCAPACITATED)
            }
            _ if self.concentrates() && actor.has_lost_focus() => Some(DISTRACTED),
            Detail::Components(kinds)
                if kinds.iter().all(|kind| actor.usable_component(*kind).is_none()) =>
            {
                Some("without_components")
            }
            _ => None,
        }
    }

    /// Why it can no longer get at its present target, if it cannot.
    pub fn lost_target(&self, state: &State) -> Option<&'static str> {
        self.target()?;
        let Some(target) = self.targets.iter().find_map(|id| state.get(id)) else {
            return Some("without_a_target");
        };
        if self.is_area() {
            return (self.is_attack() && target.is_down()).then_some("without_a_target");
        }
        self.flaw(state, state.get(&self.actor).filter(|_| !self.forced)?, target).map(Flaw::reason)
    }

    /// Whether the actor stands in `enemy`'s threat area.
    pub fn is_threatened_by(&self, state: &State, actor: &Combatant, enemy: &Combatant) -> bool {
        let is_victim = self.is_melee_attack() && self.target() == Some(&enemy.id);
        let distance = actor
            .reach_to(enemy, state)
            .or_else(|| is_victim.then(|| self.reach_needed(state, actor, enemy)));
        let near = distance.is_some_and(|distance| distance <= enemy.sheet.reach());
        (near || self.situation.threatened_by.contains(&enemy.id)) && enemy.is_conscious()
    }

    /// Whether `taunter` could be this attack's target in place of the present one.
    pub fn can_be_drawn_by(&self, state: &State, actor: &Combatant, taunter: &Combatant) -> bool {
        taunter.is_enemy_of(actor)
            && self.target().is_some_and(|target| *target != taunter.id)
            && (state.map().is_some() || self.situation.threatened_by.contains(&taunter.id))
            && self.flaw(state, actor, taunter).is_none()
            && !actor.is_concealed_from(taunter)
            && (!self.is(Kind::Disarm) || taunter.sheet.in_hand().next().is_some())
    }

    pub fn is_flanked_by(
        &self,
        state: &State,
        actor: &Combatant,
        target: &Combatant,
        flanker: &Combatant,
    ) -> bool {
        let placed = match (actor.position, target.position, flanker.position) {
            (Some(near), Some(middle), Some(far)) => {
                middle.lies_between(near, far)
                    && flanker.reach_to(target, state) <= Some(flanker.sheet.reach())
            }
            _ => self.situation.flankers.contains(&flanker.id),
        };
        placed && flanker.id != actor.id && !flanker.is_enemy_of(actor)
    }
}
