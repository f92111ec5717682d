//! Foe and hero rounds, by turns.

use super::{
    Sky,
    edition::Edition,
    resolve::{Frame, Opening, change_sides, is_round_of},
};
use crate::engine::{primitives::Id, resolve::Cx};

pub fn next_round<E: Edition>(cx: &mut Cx<Sky<E>>) {
    if cx.state().progress.round == 0 {
        cx.push(Frame::Opening(Opening::default()));
    } else {
        change_sides(cx);
    }
}

/// A newcomer acts in its own side's round, if that is the one under way.
pub fn joined<E: Edition>(cx: &mut Cx<Sky<E>>, id: &Id) {
    if cx.get(id).is_some_and(|one| is_round_of(cx.state(), one.side)) {
        cx.grant_turn(id);
    }
}
