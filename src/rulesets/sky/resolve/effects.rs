//! What each action does once its outcome is known.

use super::{
    act::{Act, Bar, Stage},
    steps::Step,
};
use crate::{
    engine::{
        model::{Input, Next},
        primitives::{Boundary, Condition, Id, Place, Term, Until},
        resolve::Cx,
        rules::DAMAGE,
    },
    rulesets::sky::{
        Sky,
        catalog::Basic,
        combatant::{self, BOLSTERED, DEAD, DYING, EVADING, HIDDEN, STABLE, STANDING_FAST},
        dice::{LIFE, Outcome},
        edition::Edition,
        event::Event,
        map::{Map, Position},
        sheet::Carried,
    },
};

/// The highest rank that a condition can have, and the most damage that the GM can state.
pub const MOST: i32 = 1000;

impl Act {
    pub fn take_effect<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        let is_opposed = self.test.as_ref().is_some_and(|test| matches!(test.bar, Bar::Opposed(_)));
        if self.basic.is_hostile() || (is_opposed && self.basic != Basic::Hide) {
            cx.end_condition(&self.actor, HIDDEN, &self.name);
        }
        if let Some(outcome) = self.course.outcome.filter(|_| self.deed.is_some()) {
            let extra = Term::sum(&self.boosts(cx.state(), DAMAGE));
            let deed = self.deed.as_mut()?;
            deed.target.clone_from(&self.target);
            let effects = deed.take_effects(outcome.name(), self.course.margin, extra);
            return self.then(Stage::Effects, Next::Effects(effects));
        }
        if matches!(self.basic, Basic::Melee | Basic::Ranged)
            && self.course.outcome.is_some_and(|outcome| outcome != Outcome::Failure)
        {
            return self.strike(input, cx);
        }
        self.apply(cx)?;
        self.then(Stage::Effects, Next::Go)
    }

    fn apply<E: Edition>(&self, cx: &mut Cx<Sky<E>>) -> Option<()> {
        use Outcome::{Failure, Success};
        let (actor, place) = (&self.actor, cx.get(&self.actor)?.position_or_default());
        match (self.basic, self.course.outcome) {
            (Basic::Pin, Some(Success)) => self.pin(cx)?,
            (Basic::Shove, Some(Success)) => self.shove(cx)?,
            (Basic::Run | Basic::Move, _) => go(cx, actor, self.to?.into())?,
            (Basic::Climb, Some(Success)) => go(cx, actor, place.climbed())?,
            (Basic::StandFast, _) => self.stand_fast(cx)?,
            (Basic::Bolster, _) => self.bolster(cx)?,
            (Basic::Evade, _) => {
                cx.add_condition(
                    actor,
                    Condition::new(EVADING).until(Until::next(Boundary::TurnStart)),
                );
            }
            (Basic::Hide, Some(Success)) => cx.add_condition(actor, Condition::new(HIDDEN)),
            (Basic::Survive, Some(Success)) => cx.add_condition(actor, Condition::new(STABLE)),
            (Basic::Survive, Some(Failure)) => cx.add_condition(actor, Condition::new(DEAD)),
            (Basic::Return, Some(Success)) => drop(cx.adjust(actor, LIFE, 1, &self.name)),
            _ => {}
        }
        if matches!(self.basic, Basic::Survive | Basic::StandFast) {
            cx.end_condition(actor, BOLSTERED, &self.name);
        }
        Some(())
    }

    fn pin<E: Edition>(&self, cx: &mut Cx<Sky<E>>) -> Option<()> {
        let target = self.target.as_ref()?;
        cx.adjust(target, E::GUARD, -1, &self.name);
        combatant::release(cx, target, Some(&self.actor), &self.name);
        cx.inflict(target, Condition::new(E::HELD).from(&self.actor));
        Some(())
    }

    fn shove<E: Edition>(&self, cx: &mut Cx<Sky<E>>) -> Option<()> {
        let target = self.target.as_ref()?;
        cx.adjust(target, E::GUARD, -1, &self.name);
        combatant::release(cx, target, None, &self.name);
        go(cx, target, cx.get(target)?.position_or_default().shoved())
    }

    /// The condition's rank keeps the result, for a Bolster that comes later in the round.
    fn stand_fast<E: Edition>(&self, cx: &mut Cx<Sky<E>>) -> Option<()> {
        let result = self.course.result()?.clamp(0, MOST);
        let stance =
            Condition::new(STANDING_FAST).rank(result).until(Until::next(Boundary::TurnStart));
        cx.set_condition(&self.actor, stance);
        cx.adjust(&self.actor, E::GUARD, result, &self.name);
        Some(())
    }

    fn bolster<E: Edition>(&self, cx: &mut Cx<Sky<E>>) -> Option<()> {
        let (ally, result) = (self.victim(cx.state())?, self.course.result()?.clamp(0, MOST));
        let id = ally.id.clone();
        if let Some(stance) = ally.condition(STANDING_FAST).filter(|_| ally.has_acted(cx.state())) {
            let gain = result.saturating_sub(ally.rank(STANDING_FAST));
            if gain > 0 {
                cx.set_condition(&id, stance.clone().rank(result));
                cx.adjust(&id, E::GUARD, gain, &self.name);
            }
        } else if result > ally.rank(BOLSTERED) {
            let until = (!ally.has(DYING)).then(|| Until::this(Boundary::RoundEnd));
            cx.set_condition(&id, Condition { until, ..Condition::new(BOLSTERED).rank(result) });
        }
        Some(())
    }
}

/// Moves a character, whose dropped arms stay where they lie.
pub fn go<E: Edition>(cx: &mut Cx<Sky<E>>, id: &Id, to: Position) -> Option<()> {
    let mover = cx.get(id).filter(|_| Map::holds(cx.state().map(), to.span))?;
    let from = mover.position_or_default();
    let lying = mover
        .sheet
        .carried(Carried::Dropped)
        .filter(|item| item.span.is_none() && to.span != from.span);
    for item in lying.map(|item| item.id.clone()).collect::<Vec<_>>() {
        let (carried, span) = (Carried::Dropped, Some(from.span));
        cx.emit(Event::ArmsChanged { combatant: id.clone(), item, carried, span });
    }
    if to != from {
        cx.entered(id, Place(from.span, 0), Place(to.span, 0));
        cx.emit(Event::Moved { combatant: id.clone(), from, to });
    }
    Some(())
}
