//! Initiative, and what happens as turns start and end and as creatures come and go.

use std::cmp::Reverse;

use super::{
    Creature, Cx, Next, State,
    creature::*,
    dice::{self, INITIATIVE},
    event::Event,
    resolve::{Frame, bank, lose_preparation},
    sheet::Stat,
    stated::Spend,
};
use crate::engine::{Condition, Id, Input, Side};

/// Higher goes first.
fn standing(creature: &Creature) -> (Option<i32>, bool, i32) {
    (creature.game.initiative, creature.side == Side::Heroes, creature.sheet.initiative())
}

pub fn next_round(cx: &mut Cx) {
    if cx.state().progress.round == 0
        || cx.state().combatants().any(|creature| creature.game.initiative.is_none())
    {
        cx.push(Frame::Initiative(None));
    } else {
        cx.start_round(None, cx.state().progress.order.clone());
    }
}

/// Settles the initiative of one newcomer or, before a round, of everyone who has none.
pub fn roll_initiative(newcomer: Option<&Id>, input: &Input, cx: &mut Cx) -> Next {
    for thrown in if let Input::Rolled(throws) = input { throws.as_slice() } else { &[] } {
        let Some(roller) =
            cx.get(&thrown.request.by).filter(|roller| roller.game.initiative.is_none())
        else {
            continue;
        };
        let terms =
            vec![dice::stat_term(roller, Stat::Awareness), dice::stat_term(roller, Stat::Agility)];
        if let Some(score) = dice::score(cx, thrown, Spend::default(), terms) {
            set_initiative(cx, &thrown.request.by, score.total);
        }
    }
    let lacking = cx
        .state()
        .combatants()
        .filter(|c| c.game.initiative.is_none() && newcomer.is_none_or(|id| *id == c.id));
    let mut requests = Vec::new();
    for (id, stated) in lacking
        .map(|creature| (creature.id.clone(), creature.profile.initiative))
        .collect::<Vec<_>>()
    {
        match stated {
            Some(value) => set_initiative(cx, &id, value),
            None => requests.push(dice::request(&id, INITIATIVE, Spend::default())),
        }
    }
    if !requests.is_empty() {
        return Next::Roll(requests);
    }
    match newcomer {
        Some(id) => cx.grant_turn_if_later(id),
        None => open_round(cx),
    }
    Next::Done
}

fn set_initiative(cx: &mut Cx, id: &Id, value: i32) {
    cx.emit(Event::InitiativeSet { combatant: id.clone(), value });
    if let Some(own) = cx.get(id).map(standing).filter(|_| cx.state().progress.round > 0) {
        cx.insert_in_order(id, |other| own > standing(other));
    }
}

fn open_round(cx: &mut Cx) {
    if cx.state().progress.round == 0 {
        let mut creatures: Vec<_> = cx.state().combatants().collect();
        creatures.sort_by_key(|creature| Reverse(standing(creature)));
        cx.reorder(&creatures.into_iter().map(|creature| creature.id.clone()).collect::<Vec<_>>());
    }
    cx.start_round(None, cx.state().progress.order.clone());
}

/// The turn is put off, and comes after everyone who has at least the new value.
pub fn lower_initiative(cx: &mut Cx, id: &Id, value: i32) {
    let later: Vec<_> =
        cx.state().progress.order.iter().skip_while(|other| *other != id).cloned().collect();
    cx.emit(Event::InitiativeSet { combatant: id.clone(), value });
    cx.defer_turn(id);
    cx.insert_in_order(id, |other| {
        other.game.initiative < Some(value) && later.contains(&other.id)
    });
}

pub fn turn_ending(cx: &mut Cx, id: &Id) {
    bank(cx, id, 0);
    cx.end_conditions(id, "expired", |held| held.name == AIMING || held.name == SURPRISED);
    wane(cx, id, BLESSED);
    if cx.get(id).is_some_and(|creature| !creature.has_active_fear(cx.state())) {
        wane(cx, id, FRIGHTENED);
    }
    cx.set_pool(id, AP, i32::MAX, "turn_ended");
}

fn wane(cx: &mut Cx, id: &Id, name: &str) {
    let Some(held) = cx.get(id).and_then(|creature| creature.condition(name)) else { return };
    match held.rank.filter(|rank| *rank > 1) {
        Some(rank) => cx.add_condition(id, Condition { rank: Some(rank - 1), ..held.clone() }),
        None => cx.end_condition(id, name, "expired"),
    }
}

pub fn turn_is_over(state: &State, creature: &Creature) -> bool {
    // With nobody standing, skipping turns would never end.
    state.settings().skip_downed_foes
        && creature.side == Side::Foes
        && creature.is_down()
        && state.combatants().any(|other| !other.is_down())
}

pub fn joined(cx: &mut Cx, id: &Id) {
    // Before the first round, the opening rolls take in whoever has joined meanwhile.
    if cx.state().progress.round > 0 {
        cx.push(Frame::Initiative(Some(id.clone())));
    }
}

/// An action that is held for `id` has nobody left to wait for.
pub fn leaving(cx: &mut Cx, id: &Id) {
    let awaits = |holder: &Creature| {
        holder.game.prepared.as_ref().is_some_and(|held| held.trigger.who() == Some(id))
    };
    for holder in cx.state().in_order(awaits) {
        lose_preparation(cx, &holder, "without_a_target");
    }
}
