//! A game's part in automatic play and odds.

use super::Ruleset;
use crate::engine::{judge::Check, model::State, primitives::RollRequest};
/// With the defaults an automatic combatant only passes, and odds follow every face of every die.
pub trait Autoplay<R: Ruleset = Self> {
    /// A sensible legal action for the occasion. `None` passes, or idles.
    fn policy(_check: &Check<R>) -> Option<R::Action> {
        None
    }

    /// What a combatant does when its time runs out. Its turn then ends, whatever this is.
    fn idle(_check: &Check<R>) -> Option<R::Action> {
        None
    }

    /// Sorts the first dice of a roll that `frame` asked for into classes: any two runs of faces
    /// in one class must lead to the same fight, whatever the remaining dice show. Odds resolve one
    /// member of each class, so fewer classes are quicker.
    fn roll_class(
        _state: &State<R>,
        _frame: &R::Frame,
        _roll: &RollRequest,
        faces: &[u8],
    ) -> Vec<i32> {
        faces.iter().map(|&face| face.into()).collect()
    }
}
