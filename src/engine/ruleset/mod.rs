//! What a game supplies. Everything here is pure, and none of it may panic: any id may name
//! someone who has left or whom the caller cannot see, and any frame may come from an import.
//!
//! [`Ruleset`] is the core. The traits that it builds on each cover one part of a game, and have a
//! default wherever a game can do without.

mod autoplay;
mod board;
mod catalog;
mod geometry;
mod house_rules;
mod turns;
mod views;

pub use autoplay::Autoplay;
pub use board::{Board, NoBoard};
pub use catalog::LEARNED;
pub use catalog::{
    ActionInfo, ConditionInfo, GameCatalog, PromptInfo, RulesetInfo, Topic, Wording,
};
pub use geometry::Geometry;
pub use house_rules::HouseRuleHooks;
pub use turns::{TurnStyle, Turns};
pub use views::Views;

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};
use utoipa::ToSchema;

use crate::engine::{
    judge::{Check, Menu, Plan},
    model::{Combatant, Input, Next, Pool, State},
    primitives::{Condition, Id, Refusal},
    resolve::Cx,
};

/// Anything that is stored.
pub trait Data:
    Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}
impl<T> Data for T where
    T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

pub trait Ruleset:
    Turns
    + Board
    + Geometry
    + HouseRuleHooks
    + Views
    + Autoplay
    + Clone
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + 'static
{
    /// A character's numbers and gear.
    type Sheet: Data + ToSchema;
    /// The game's settings. Each has a default, and they share one object with the table's.
    type Settings: Data + Default + ToSchema;
    /// What it tracks for a combatant, beyond sheet, pools, conditions and position.
    type Fighter: Data + Default;
    /// What it tracks for the fight as a whole.
    type Scene: Data + Default;
    /// An enum tagged by `type`, with named fields.
    type Action: Data + ToSchema;
    /// An enum tagged by `type`, with named fields, for what the core events do not cover.
    type Event: Data + ToSchema;
    /// An action half done.
    type Frame: Data;

    const CATALOG: GameCatalog;

    /// Refuses a sheet that breaks the rules, with a pointer from the sheet's root, and fills in
    /// what it leaves to the catalog or the settings. Doing so twice changes nothing more.
    fn complete_sheet(sheet: &mut Self::Sheet, settings: &Self::Settings) -> Result<(), Refusal>;

    /// Refuses settings that break the rules, with a pointer from their root. `before` holds the
    /// settings of a fight that has started.
    fn validate_settings(
        _settings: &Self::Settings,
        _before: Option<&Self::Settings>,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// Whether its own part of an imported state holds together: ids resolve, and ranges hold.
    fn validate_state(_state: &State<Self>) -> Result<(), Refusal> {
        Ok(())
    }

    /// A combatant's pools as they start. The engine refits their maximums whenever the sheet or
    /// the conditions change.
    fn pools(sheet: &Self::Sheet, conditions: &[Condition]) -> Vec<Pool>;

    /// Puts back on a sheet that is being saved what it `came_with`, and has left lying on the field.
    fn retrieve_gear(_state: &State<Self>, _sheet: &mut Self::Sheet, _came_with: &Self::Sheet) {}

    /// How much more [`Effort`] judging an action takes for all that this sheet lists.
    fn sheet_effort(_sheet: &Self::Sheet) -> usize {
        0
    }

    /// Whether a combatant has yet to fall.
    fn is_standing(combatant: &Combatant<Self>) -> bool;

    /// Folds one of its events. It runs no rule.
    fn apply(state: &mut State<Self>, event: &Self::Event) -> Result<(), Refusal>;

    /// Brings what follows from pools, conditions and positions into line: who is down, which
    /// holds have broken. Called after every chain, edit, order and house effect, in any status.
    fn reconcile(_cx: &mut Cx<Self>) {}

    fn action_type(action: &Self::Action) -> &'static str;

    /// The one judge of an action. An action that the occasion does not offer is
    /// [`not_triggered`](Check::not_triggered), before any other reason.
    fn check(check: &Check<Self>, action: &Self::Action) -> Result<Plan<Self>, Refusal>;

    /// Proposes actions for the occasion; the engine keeps those that pass `check`. If any form of
    /// an action type is legal, one must be proposed. Propose the illegal too, for their reasons.
    fn menu(check: &Check<Self>, menu: &mut Menu<Self>);

    /// Takes one step. `None` means that the action is lost, as when someone it needs has left.
    fn step(frame: &mut Self::Frame, input: Input, cx: &mut Cx<Self>) -> Option<Next<Self>>;

    /// What a pass means in a window of `frame`, if not doing nothing.
    fn default_answer(_frame: &Self::Frame, _actor: &Id) -> Option<Self::Action> {
        None
    }

    /// Tells the frame that asked of an answer, once it is paid for and before its own frame runs.
    fn answered(_frame: &mut Self::Frame, _actor: &Id, _action: &Self::Action, _cx: &mut Cx<Self>) {
    }

    /// Whether `frame` may yet offer `actor` this action, so that it is only `out_of_order` now.
    fn comes_later(
        _state: &State<Self>,
        _frame: &Self::Frame,
        _actor: &Id,
        _action: &Self::Action,
    ) -> bool {
        false
    }

    /// Sets off whatever of `id`'s waits for the GM's word, and says whether anything did.
    fn fire(_cx: &mut Cx<Self>, _id: &Id) -> bool {
        false
    }
}
