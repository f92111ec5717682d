//! A game's part in automatic play and odds.

use super::Ruleset;
use crate::engine::{
    effects::SaveRoll,
    judge::Check,
    model::{Combatant, State},
    primitives::{Cost, Name, RollRequest},
    rules::HouseCheck,
};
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

    /// The same for a save.
    fn save_class(
        _state: &State<R>,
        _save: &SaveRoll,
        _roll: &RollRequest,
        faces: &[u8],
    ) -> Vec<i32> {
        faces.iter().map(|&face| face.into()).collect()
    }

    /// About how much damage one ordinary attack of a combatant's does, misses counted. Rules are weighed against it.
    fn usual_damage(_state: &State<R>, _attacker: &Combatant<R>) -> f64 {
        1.0
    }

    /// What one of its own stock actions gains now, where the game knows better than a weighing of its effects.
    fn appraise(_check: &Check<R>, _rule: &Name) -> Option<f64> {
        None
    }

    /// How many ordinary attacks an action with this cost and these traits takes the place of.
    fn attacks_forgone(_cost: &Cost, _traits: &[Name]) -> f64 {
        1.0
    }

    /// Roughly, the chance that a check or a save succeeds.
    fn chance(_roller: &Combatant<R>, _check: &HouseCheck, _target: Option<&Combatant<R>>) -> f64 {
        0.5
    }

    /// The pool that damage of one form comes off, and about how much of it gets past armor.
    fn likely_loss(
        _state: &State<R>,
        _target: &Combatant<R>,
        _form: &str,
        amount: f64,
    ) -> (&'static str, f64) {
        (R::CATALOG.vitals.first().copied().unwrap_or_default(), amount)
    }
}
