//! What each action does once its outcome is known.

use super::{
    act::{Act, Bar, Stage},
    steps::Step,
};
use crate::{
    engine::{
        model::{Input, Next, Question, State},
        primitives::{Boundary, Condition, Id, Term, Until},
        resolve::Cx,
    },
    rulesets::sky::{
        Sky,
        catalog::Basic,
        combatant::{self, BOLSTERED, DEAD, DYING, EVADING, HIDDEN, STABLE, STANDING_FAST},
        dice::{LIFE, Outcome},
        edition::Edition,
        event::Event,
        map::{Map, Position},
        settings::Damage,
        sheet::{Boost, Carried},
    },
};

/// The highest rank that a condition can have, and the most damage that the GM can state.
const MOST: i32 = 1000;

impl Act {
    pub fn take_effect<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        let is_opposed = self.test.as_ref().is_some_and(|test| matches!(test.bar, Bar::Opposed(_)));
        if self.basic.is_hostile() || (is_opposed && self.basic != Basic::Hide) {
            cx.end_condition(&self.actor, HIDDEN, &self.name);
        }
        let next = match (&self.deed, self.course.outcome) {
            (Some(deed), Some(outcome)) => {
                let mut pending_effects = deed.pending_effects(outcome.name(), self.course.margin);
                pending_effects.target.clone_from(&self.target);
                Next::Effects(pending_effects)
            }
            _ => self.apply(input, cx).map(|()| Next::Go)?,
        };
        self.then(Stage::Effects, next)
    }

    fn apply<E: Edition>(&self, input: &Input, cx: &mut Cx<Sky<E>>) -> Option<()> {
        use Outcome::{Failure, Struggle, Success};
        let (actor, place) = (&self.actor, cx.get(&self.actor)?.position_or_default());
        match (self.basic, self.course.outcome) {
            (Basic::Melee | Basic::Ranged, Some(Success | Struggle)) => self.strike(input, cx)?,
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

    fn boosted(&self, part: fn(&Boost) -> Option<i32>) -> impl Iterator<Item = (&str, i32)> {
        self.boosts.iter().filter_map(move |(id, boost)| Some((&**id, part(boost)?)))
    }

    /// What a hit's lethal damage is made of. The terms never add up to less than 0.
    fn lethal<E: Edition>(&self, state: &State<Sky<E>>) -> Option<Vec<Term>> {
        let blow = self.blow.filter(|_| self.course.outcome == Some(Outcome::Success))?;
        let margin = self.course.margin;
        let over_cap = blow.lethal_cap.map_or(0, |cap| cap.saturating_sub(margin).min(0));
        let mut terms = vec![Term::new("margin", margin), Term::new("lethal_cap", over_cap)];
        for (ability, factor) in self.boosted(|boost| boost.lethal_multiplier) {
            terms.push(Term::new(
                ability,
                Term::sum(&terms).saturating_mul(factor.saturating_sub(1)),
            ));
        }
        let stopped = self.victim(state)?.sheet.armor.min(Term::sum(&terms));
        terms.push(Term::new("armor", stopped.saturating_neg()));
        terms.extend(
            self.boosted(|boost| boost.extra_lethal).map(|(id, extra)| Term::new(id, extra)),
        );
        terms.retain(|term| term.amount != 0);
        Some(terms)
    }

    pub fn damage_question<E: Edition>(&self, state: &State<Sky<E>>) -> Option<Question> {
        let is_manual = E::shared_settings(state.settings()).damage == Damage::Manual;
        let suggested = Term::sum(&is_manual.then(|| self.lethal(state))??);
        Some(Question::new("damage", &["apply"]).amount(suggested.clamp(0, MOST), 0, MOST))
    }

    fn strike<E: Edition>(&self, input: &Input, cx: &mut Cx<Sky<E>>) -> Option<()> {
        let target = &self.victim(cx.state())?.id.clone();
        let terms = match input {
            Input::Ruled { amount, .. } => Some(vec![Term::new("ruling", *amount)]),
            _ => self.lethal(cx.state()),
        };
        if let Some(terms) = terms {
            let (amount, attacker) = (Term::sum(&terms), Some(self.actor.clone()));
            cx.emit(Event::Damaged { combatant: target.clone(), attacker, amount, terms });
            combatant::wound(cx, target, amount, &self.name);
        }
        let extras = self.boosted(|boost| boost.defense_damage).map(|(_, extra)| extra);
        let worn = extras.fold(self.blow?.defense_damage, i32::saturating_add);
        cx.adjust(target, E::GUARD, worn.saturating_neg(), &self.name);
        Some(())
    }

    fn pin<E: Edition>(&self, cx: &mut Cx<Sky<E>>) -> Option<()> {
        let target = self.target.as_ref()?;
        cx.adjust(target, E::GUARD, -1, &self.name);
        combatant::release(cx, target, Some(&self.actor), &self.name);
        cx.add_condition(target, Condition::new(E::HELD).from(&self.actor));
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
fn go<E: Edition>(cx: &mut Cx<Sky<E>>, id: &Id, to: Position) -> Option<()> {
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
        cx.emit(Event::Moved { combatant: id.clone(), from, to });
    }
    Some(())
}
