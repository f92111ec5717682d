//! What each round hands out and takes back.

use super::{
    Cx,
    combatant::can_act,
    names::{A, A_FORGONE, B},
    resolve::{Frame, Initiative, forgo, open_round},
    settings::InitiativeMode,
};
use crate::engine::primitives::Id;

pub fn forgo_unused_a(cx: &mut Cx, id: &Id) {
    if cx.get(id).is_some_and(|combatant| combatant.value(A) > 0) {
        cx.set_pool(id, A, 0, A_FORGONE);
        forgo(cx, id, true);
    }
}

pub fn next_round(cx: &mut Cx) {
    let state = cx.state();
    let afresh =
        state.progress.round == 0 || state.settings().initiative == InitiativeMode::EachRound;
    let due = state.combatants().filter(|c| can_act(c) && (afresh || c.game.initiative.is_none()));
    let waiting: Vec<_> = due.map(|combatant| combatant.id.clone()).collect();
    if waiting.is_empty() {
        open_round(cx);
    } else {
        cx.push(Frame::Initiative(Initiative { waiting, afresh, opens_round: true }));
    }
}

/// A newcomer rolls for its place at once, and gets its actions with the next round.
pub fn joined(cx: &mut Cx, id: &Id) {
    cx.set_pool(id, A, 0, "joined");
    cx.set_pool(id, B, 0, "joined");
    cx.push(Frame::Initiative(Initiative {
        waiting: vec![id.clone()],
        afresh: false,
        opens_round: false,
    }));
}
