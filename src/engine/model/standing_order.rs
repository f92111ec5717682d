//! A combatant's answers to prompts, given in advance.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::primitives::{Cost, Name};

/// How to answer one kind of prompt, or one offered action. A list of them is in order of
/// preference, and the first that names an action or its prompt's kind governs it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StandingOrder {
    /// A prompt's kind, an action's type, a custom action's id, or `any`.
    pub on: Name,
    pub answer: Willingness,
    /// What must be left in each pool after paying, or else the action is passed over.
    #[serde(default, skip_serializing_if = "Cost::is_free")]
    pub keep: Cost,
}

/// Whether to `ask` each time, `always` take the action, `never` take it, or take it when the game's policy
/// would (`auto`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Willingness {
    Ask,
    Always,
    Never,
    Auto,
}

impl StandingOrder {
    /// What `on` says to cover every prompt.
    pub const ANY: &str = "any";
}
