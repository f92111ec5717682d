//! What a caller may submit.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::{
    preview::{Basis, Expectation, Odds},
    submission::Submission,
};
use crate::engine::primitives::{Area, Cost, Id, Name};

/// Everything that the caller may submit now, GM orders aside.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Options {
    /// The version at which this list holds.
    pub version: u64,
    pub options: Vec<ActionOption>,
    pub unavailable: Vec<Unavailable>,
    /// There were too many to list whole, so choices or options are missing. Ask for one `actor`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub abridged: bool,
}

/// A submission that would be accepted.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ActionOption {
    /// What its button says, with its target: "Strike (Mace) on Goblin".
    pub label: String,
    /// The same with no target, for a button whose target the user picks: "Strike (Mace)".
    pub name: String,
    /// What the house rules say of it, and of each option that it buys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// For an action that takes `targets`: the most that it can have, if there is a most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_targets: Option<u8>,
    /// For an action with an area: its shape and size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<Area>,
    /// For an area: whom it catches, of those whom the caller can see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caught: Option<Vec<Id>>,
    pub cost: Cost,
    pub submission: Submission,
    /// By field of the action, the values that it can take. Any one of them can be swapped in.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub choices: IndexMap<&'static str, Vec<Choice>>,
    /// Given with `?odds=true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chances: Option<OptionOdds>,
}

/// The main figures of an option's preview. They are `too_complex` if they would have taken too long, and a
/// preview may then still give them.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct OptionOdds {
    pub basis: Basis,
    pub odds: Vec<Odds>,
    pub expected: Vec<Expectation>,
}

/// One value for a field of an option's action.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Choice {
    /// What to put in that field of the action.
    pub value: Value,
    /// What to call it in a menu.
    pub label: String,
    /// Given where it differs from the option's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// For a move: how much movement it uses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movement: Option<i32>,
    /// For a move: who could interrupt it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provokes: Option<Vec<Id>>,
    /// For an area: whom it catches, of those whom the caller can see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caught: Option<Vec<Id>>,
}

/// Why a button is grey: the refusal that submitting it would get.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Unavailable {
    pub actor: Id,
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// For a `custom` action, which one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Name>,
    /// The `code` of that refusal.
    pub code: &'static str,
    /// Its reason, in the table's words.
    pub detail: Box<str>,
}
