//! What happens as rounds and turns start and end, and as creatures come and go.

use super::{
    Combatant, Cx, State,
    combatant::{AIMING, AP, BLESSED, FRIGHTENED, SURPRISED},
    resolve::{Frame, bank, end_of_turn, let_go, lose_preparation, wane},
};
use crate::engine::primitives::{Id, Side};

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
    end_of_turn(cx, id);
    cx.end_conditions(id, "expired", |held| held.name == AIMING || held.name == SURPRISED);
    wane(cx, id, BLESSED);
    if cx.get(id).is_some_and(|creature| !creature.has_active_fear(cx.state())) {
        wane(cx, id, FRIGHTENED);
    }
    cx.set_pool(id, AP, i32::MAX, "turn_ended");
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

/// A spell that `id` holds ends, and an action that is held for it has nobody left to wait for.
pub fn leaving(cx: &mut Cx, id: &Id) {
    let_go(cx, id, "left");
    let awaits = |holder: &Combatant| {
        holder.game.prepared.as_ref().is_some_and(|held| held.trigger.who() == Some(id))
    };
    for holder in cx.state().in_order(awaits) {
        lose_preparation(cx, &holder, "without_a_target");
    }
}

pub fn fight_ending(cx: &mut Cx) {
    for caster in cx.state().in_order(|one| one.game.notes.held_spell.is_some()) {
        let_go(cx, &caster, "fight_ended");
    }
}
