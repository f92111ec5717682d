//! What happens as rounds and turns start and end, and as creatures come and go.

use super::{
    Combatant, Cx, State,
    combatant::{AIMING, AP, BLESSED, FRIGHTENED, SURPRISED},
    resolve::{Frame, bank, lose_preparation},
};
use crate::engine::primitives::{Condition, Id, Side};

pub fn next_round(cx: &mut Cx) {
    if cx.state().progress.round == 0
        || cx.state().combatants().any(|creature| creature.game.initiative.is_none())
    {
        cx.push(Frame::Initiative(None));
    } else {
        cx.start_round(None, cx.state().progress.order.clone());
    }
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
        Some(rank) => cx.set_condition(id, Condition { rank: Some(rank - 1), ..held.clone() }),
        None => cx.end_condition(id, name, "expired"),
    }
}

pub fn turn_is_over(state: &State, creature: &Combatant) -> bool {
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
    let awaits = |holder: &Combatant| {
        holder.game.prepared.as_ref().is_some_and(|held| held.trigger.who() == Some(id))
    };
    for holder in cx.state().in_order(awaits) {
        lose_preparation(cx, &holder, "without_a_target");
    }
}
