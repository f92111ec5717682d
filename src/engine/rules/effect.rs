//! What a house rule does, to whom, and for how long.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::primitives::{Boundary, Label, Modifier, Name};

/// Who an effect falls on: the actor (`self`) or the `target`. The default is the target if the
/// action has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    #[serde(rename = "self")]
    Actor,
    Target,
}

/// One thing that a house rule does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Effect {
    /// Moves a pool by `amount`, plus `per_degree` for each degree of the outcome.
    ChangePool {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        pool: Name,
        /// A gain or, if negative, a loss.
        #[schema(minimum = -1000, maximum = 1000)]
        amount: i32,
        /// The default is 0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(minimum = -1000, maximum = 1000)]
        per_degree: Option<i32>,
    },
    /// Adds a built-in or custom condition, with the actor as its source.
    AddCondition {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        condition: Name,
        /// Its strength, for a condition that has one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 1, maximum = 1000)]
        rank: Option<i32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        until: Option<Lasting>,
    },
    /// Ends a condition.
    ClearCondition {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        condition: Name,
    },
    /// Adds a modifier to later rolls.
    AddModifier {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        modifier: Modifier,
        /// Takes the place of the modifier's own `until`, which can only name a combatant by id.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        until: Option<Lasting>,
    },
    /// Offers one of these actions at once, outside the turns.
    Grant {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        /// Types of action, or ids of custom ones.
        #[schema(min_items = 1)]
        actions: Vec<Name>,
    },
    /// Opens a `ruling` prompt, whose answer may carry further effects.
    AskGm {
        #[schema(value_type = String, max_length = 2000)]
        question: Label,
    },
}

/// How long an effect lasts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Lasting {
    pub at: Boundary,
    /// Whose turns count. The default is the bearer's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<Party>,
    /// The default, 1, is the next turn or round to start; 0 is the one under way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(maximum = 10000)]
    pub count: Option<u32>,
}
