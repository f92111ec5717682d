//! The heroes' opening roll, for a place in the first round, and the change of sides after it.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    IDEAL,
    roll::{RollBuilder, RolledDice},
};
use crate::{
    engine::{
        model::{Circumstances, Input, Next, State, Verdict, Window},
        primitives::{Id, Side, Term},
        resolve::Cx,
    },
    rulesets::sky::{
        Combatant, Sky,
        dice::{AWARENESS, ActionDie, Outcome, Thresholds},
        edition::Edition,
    },
};

const FIRST: &str = "first";

/// The heroes' rolls for the first round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub casts: Vec<RolledDice>,
}

impl Opening {
    pub fn step<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Next<Sky<E>> {
        if let Input::Rolled(throws) = input {
            for thrown in throws {
                let cast = RolledDice::new(
                    cx.state(),
                    thrown,
                    ActionDie::Maneuver,
                    Vec::new(),
                    Circumstances::NONE,
                );
                cx.rolled(cast.by(), cast.record());
                self.casts.push(cast);
            }
            let who = throws.iter().map(|thrown| thrown.request.by.clone());
            return Next::Ask(Window::new(IDEAL, who.collect()).quiet());
        }
        let state = cx.state();
        let unrolled = rolling_heroes(state).filter(|hero| self.result(hero).is_none());
        let roll = |hero| {
            RollBuilder::new(state, hero, E::OPENING_ROLL, ActionDie::Maneuver)
                .request(Circumstances::NONE)
        };
        let rolls: Vec<_> = unrolled.map(roll).collect();
        if !rolls.is_empty() {
            return Next::Roll(rolls);
        }
        match self.winners(cx) {
            nobody if nobody.is_empty() => change_sides(cx),
            winners => cx.start_round(Some(FIRST), winners),
        }
        Next::Done
    }

    fn result<E: Edition>(&self, hero: &Combatant<E>) -> Option<i32> {
        let cast = self.casts.iter().find(|cast| *cast.by() == hero.id);
        cast.map(RolledDice::total).or(hero.profile.initiative)
    }

    fn winners<E: Edition>(&self, cx: &mut Cx<Sky<E>>) -> Vec<Id> {
        let (watcher, bar) = threshold(cx.state());
        let results = rolling_heroes(cx.state())
            .filter_map(|hero| Some((hero.id.clone(), self.result(hero)?)));
        let mut winners = Vec::new();
        for (hero, result) in results.collect::<Vec<_>>() {
            let outcome = if result > bar.amount { Outcome::Success } else { Outcome::Failure };
            let verdict = Verdict {
                target: watcher.clone(),
                outcome: outcome.name().into(),
                total: Some(result),
                against: vec![bar.clone()],
                degree: None,
            };
            cx.resolve(&hero, E::OPENING_ROLL, verdict);
            winners.extend((outcome == Outcome::Success).then_some(hero));
        }
        winners
    }
}

fn rolling_heroes<E: Edition>(state: &State<Sky<E>>) -> impl Iterator<Item = &Combatant<E>> {
    state.combatants().filter(|one| one.side == Side::Heroes && one.is_up())
}

/// The number to beat, and the foe whose number it is. A hidden foe's would give it away.
fn threshold<E: Edition>(state: &State<Sky<E>>) -> (Option<Id>, Term) {
    let foes = state
        .combatants()
        .filter(|one| one.side == Side::Foes && one.is_up() && !one.profile.hidden);
    let stated = E::shared_settings(state.settings()).opening_threshold;
    match foes.min_by_key(|foe| Reverse(foe.value(AWARENESS))).filter(|_| stated.is_none()) {
        Some(foe) => (Some(foe.id.clone()), Term::new(AWARENESS, foe.value(AWARENESS))),
        None => (None, Term::new("threshold", stated.unwrap_or(Thresholds::EASY.struggle))),
    }
}

/// A side with nobody to act is skipped.
pub fn change_sides<E: Edition>(cx: &mut Cx<Sky<E>>) {
    let state = cx.state();
    let due = if is_round_of(state, Side::Foes) { Side::Heroes } else { Side::Foes };
    let acts = |one: &Combatant<E>, side| one.round_side() == side && !one.is_out();
    let side = if state.combatants().any(|one| acts(one, due)) { due } else { due.other() };
    let to_act = state.in_order(|one| acts(one, side));
    cx.start_round(Some(phase(side)), to_act);
}

pub fn is_round_of<E: Edition>(state: &State<Sky<E>>, side: Side) -> bool {
    state.progress.phase.as_deref() == Some(phase(side))
}

fn phase(side: Side) -> &'static str {
    match side {
        Side::Heroes => "heroes",
        Side::Foes | Side::Neutral => "foes",
    }
}
