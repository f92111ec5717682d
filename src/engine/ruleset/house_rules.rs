//! A game's part in house rules: only their costs and checks are its own.

use super::Ruleset;
use crate::engine::{
    judge::{Check, Plan},
    model::HouseAction,
    primitives::{Cost, Id, Name, Refusal},
    rules::{HouseCheck, HouseRules},
};
pub trait HouseRuleHooks<R: Ruleset = Self> {
    fn house_rules(sheet: &R::Sheet) -> &HouseRules;

    /// Refuses a check that names what the game lacks, with a pointer from the check's root.
    fn validate_check(check: &HouseCheck) -> Result<(), Refusal>;

    /// Judges a custom or improvised action by the game's economy, traits and range. Its frame
    /// opens the usual windows, rolls the check and goes on to [`HouseAction::pending_effects`].
    fn check_house_action(check: &Check<R>, action: HouseAction) -> Result<Plan<R>, Refusal>;

    /// The price of an improvised action that names none.
    fn ordinary_cost() -> Cost {
        Cost::default()
    }

    /// Takes `amount` from a pool as harm, where that means more than the loss. A frame that it
    /// returns does the work; otherwise the engine just lowers the pool.
    fn harm(_target: &Id, _pool: &Name, _amount: i32) -> Option<R::Frame> {
        None
    }
}
