//! Whom an effect falls on, and for how long.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::primitives::Boundary;
/// Who an effect falls on: the actor (`self`) or the `target`. The default is the target if the
/// action has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    #[serde(rename = "self")]
    Actor,
    Target,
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
