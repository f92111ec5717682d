//! A game's part in house rules: its stats, marks, checks and damage.

use super::Ruleset;
use crate::engine::{
    effects::SaveRoll,
    judge::{Check, Plan},
    model::{Combatant, Deed, Hit, HouseAction, Input, State, Verdict},
    primitives::{Cost, Id, Name, Refusal, RollRequest},
    resolve::Cx,
    rules::{CustomAction, HouseCheck, HouseRules, Passive, Timing},
};
pub trait HouseRuleHooks<R: Ruleset = Self> {
    fn house_rules(sheet: &R::Sheet) -> &HouseRules;

    /// Refuses a check that names what the game lacks, with a pointer from the check's root.
    fn validate_check(check: &HouseCheck) -> Result<(), Refusal>;

    /// Judges a custom or improvised action by the game's economy, traits and range. Its frame
    /// opens the usual windows, rolls the check once, and for each target goes on to
    /// [`HouseAction::take_effects`].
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

    /// The frame that deals a rule's damage. It asks for [`Next::Hit`](crate::engine::model::Next::Hit) on the way.
    fn damage(_hit: Hit) -> Option<R::Frame> {
        None
    }

    /// One of the catalog's `stats`, or of [`own_stats`](Self::own_stats).
    fn stat(_sheet: &R::Sheet, _name: &str) -> Option<i32> {
        None
    }

    /// The stats that a sheet has, beyond the catalog's.
    fn own_stats(_sheet: &R::Sheet) -> Vec<Name> {
        Vec::new()
    }

    /// The marks that a sheet's gear and abilities can give an action, beyond the catalog's.
    fn own_marks(_sheet: &R::Sheet) -> Vec<Name> {
        Vec::new()
    }

    /// Whether a sheet meets one of a passive's `needs`.
    fn has_in_hand(_sheet: &R::Sheet, _mark: &str) -> bool {
        false
    }

    /// The rules that the game gives a sheet for what it knows and has equipped. They work as house rules do.
    fn stock_rules(_sheet: &R::Sheet) -> impl Iterator<Item = &HouseRules> + Clone {
        std::iter::empty()
    }

    /// The rules that are written on all that a sheet carries, each with its pointer from the sheet's root.
    fn gear_rules(_sheet: &R::Sheet) -> Vec<(String, &HouseRules)> {
        Vec::new()
    }

    /// The sheet as these settings have it play, if it does not already. The difference is never stored.
    fn sheet_under(_sheet: &R::Sheet, _settings: &R::Settings) -> Option<R::Sheet> {
        None
    }

    /// Whether no custom action may have this action's name. One that came after a release cannot claim it.
    fn reserves(_action: &str) -> bool {
        true
    }

    /// The rule that one of the game's actions carries out, such as a spell.
    fn rule_of<'a>(
        _state: &'a State<R>,
        _actor: &'a Combatant<R>,
        _action: &R::Action,
    ) -> Option<&'a CustomAction> {
        None
    }

    /// The passives that the game itself gives a sheet. It puts whoever they offer an action to in its windows' `who`.
    fn stock_passives(_sheet: &R::Sheet) -> impl Iterator<Item = &Passive> {
        std::iter::empty()
    }

    /// The action that a frame resolves. A frame keeps [`Check::engaged`] for it.
    fn deed(_frame: &R::Frame) -> Option<&dyn Deed> {
        None
    }

    /// Whether the game's own rules let `owner` take up a passive that the action of `frame` has set off.
    fn lets_answer(
        _state: &State<R>,
        _frame: &R::Frame,
        _owner: &Combatant<R>,
        _rule: &Passive,
        _timing: Timing,
    ) -> bool {
        true
    }

    /// The pool that an action says to pay from, where a passive has several prices.
    fn chosen_pool(_action: &R::Action) -> Option<&Name> {
        None
    }

    /// As [`validate_check`](Self::validate_check), for a save.
    fn validate_save(check: &HouseCheck) -> Result<(), Refusal> {
        R::validate_check(check)
    }

    fn save_dice(
        _state: &State<R>,
        _saver: &Combatant<R>,
        _save: &SaveRoll,
    ) -> Option<RollRequest> {
        None
    }

    /// Logs the roll of a save, and says how it came out.
    fn read_save(_cx: &mut Cx<R>, _save: &SaveRoll, _input: &Input) -> Option<Verdict> {
        None
    }
}
