//! A game's rounds and turns.

use super::Ruleset;
use crate::engine::{
    model::{Combatant, State},
    primitives::Id,
    resolve::Cx,
};
/// How a round's turns are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnStyle {
    /// The engine opens each turn, down the order.
    Initiative,
    /// Anyone still to act may go; the action's plan says that it opens the turn.
    AnyOrder,
}

/// A hook may emit events, and [`push`](Cx::push) a frame if it needs dice.
pub trait Turns<R: Ruleset = Self> {
    const TURNS: TurnStyle = TurnStyle::Initiative;

    /// Called whenever nobody is left to act, so also at the start, in round 0. It leads to
    /// [`Cx::start_round`], at once or from a frame that rolls for the order.
    fn next_round(cx: &mut Cx<R>);

    /// Gives a newcomer to a started fight its place; the engine has put it last in the order,
    /// with no turn in this round. Someone may join while the opening rolls are still awaited.
    fn joined(_cx: &mut Cx<R>, _id: &Id) {}

    /// Ends whatever rests on `id`, who is about to be removed, beyond the conditions that are
    /// [`bound`](super::ConditionInfo::bound) to it.
    fn leaving(_cx: &mut Cx<R>, _id: &Id) {}

    /// Whether a combatant's turn comes up at all.
    fn takes_turns(combatant: &Combatant<R>) -> bool {
        R::is_standing(combatant)
    }

    /// In how many rounds the `count`th turn of a combatant's is to start; 0 is the present round.
    fn rounds_until_turn(state: &State<R>, combatant: &Combatant<R>, count: u32) -> u32 {
        count.saturating_sub(state.has_turn_to_come(&combatant.id).into())
    }

    fn turn_started(_cx: &mut Cx<R>, _id: &Id) {}

    fn turn_ending(_cx: &mut Cx<R>, _id: &Id) {}

    fn fight_ending(_cx: &mut Cx<R>) {}

    /// Whether the open turn ends by itself, now that nothing is left to resolve.
    fn turn_is_over(_state: &State<R>, _combatant: &Combatant<R>) -> bool {
        false
    }
}
