//! Foe and hero rounds, by turns.

use super::{
    Combatant, Sky,
    edition::Edition,
    resolve::{Frame, Opening, change_sides, is_round_of},
};
use crate::engine::{
    model::State,
    primitives::{Id, Side},
    resolve::Cx,
};

pub fn next_round<E: Edition>(cx: &mut Cx<Sky<E>>) {
    if cx.state().progress.round == 0 {
        cx.push(Frame::Opening(Opening::default()));
    } else {
        change_sides(cx);
    }
}

/// A newcomer acts in its own side's round, if that is the one under way.
pub fn joined<E: Edition>(cx: &mut Cx<Sky<E>>, id: &Id) {
    if cx.get(id).is_some_and(|one| is_round_of(cx.state(), one.round_side())) {
        cx.grant_turn(id);
    }
}

/// The sides take the rounds by turns, so a combatant acts in every other one.
pub fn rounds_until_turn<E: Edition>(state: &State<Sky<E>>, one: &Combatant<E>, count: u32) -> u32 {
    let is_own_round = is_round_of(state, Side::Foes) == (one.round_side() == Side::Foes);
    let sooner = if is_own_round { 2 * u32::from(state.has_turn_to_come(&one.id)) } else { 1 };
    count.saturating_mul(2).saturating_sub(sooner)
}
