//! Seats at an encounter, and the tokens that hold them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::view::Role;
use crate::engine::primitives::Id;

/// A seat to make a token for.
#[derive(Clone, Deserialize, ToSchema)]
#[schema(examples(json!({"role": "spectator", "name": "Sam", "expires_in": 14400})))]
pub struct NewToken {
    pub role: Role,
    /// Those that a player controls.
    pub combatants: Option<Vec<Id>>,
    /// Whose it is, for the GM's list.
    pub name: Option<String>,
    /// Sees what its role sees, and can change nothing.
    pub read_only: Option<bool>,
    /// Seconds from now until it stops working. The default is never.
    #[schema(minimum = 0.001, maximum = 315360000)]
    pub expires_in: Option<f64>,
    /// The same, as a time.
    pub expires_at: Option<DateTime<Utc>>,
}

/// A JSON merge patch on a token: a field left out is kept, and `null` resets one.
#[derive(Clone, Deserialize, ToSchema)]
#[schema(examples(json!({"read_only": true})))]
pub struct TokenPatch {
    pub role: Option<Role>,
    /// Replaces the whole list.
    pub combatants: Option<Vec<Id>>,
    pub name: Option<String>,
    pub read_only: Option<bool>,
    /// Seconds from now until it stops working.
    #[schema(minimum = 0.001, maximum = 315360000)]
    pub expires_in: Option<f64>,
    pub expires_at: Option<DateTime<Utc>>,
}

/// A seat at an encounter. The token itself is shown only once, when it is made.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Token {
    /// No secret: it names the seat in `?as=` and in each entry's `by`.
    pub id: String,
    pub role: Role,
    pub combatants: Vec<Id>,
    /// Whose it is, for the GM's list.
    #[schema(required)]
    pub name: Option<String>,
    /// Whether it only looks on, whatever its role.
    pub read_only: bool,
    pub created_at: DateTime<Utc>,
    /// Null if it never expires.
    #[schema(required)]
    pub expires_at: Option<DateTime<Utc>>,
    /// For a GM's token: the id of the token that made it one, which it does not outlive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_by: Option<String>,
}

/// A new seat, with its token.
#[derive(Serialize, ToSchema)]
pub struct IssuedToken {
    /// The secret to send as `Authorization: Bearer`. Fray keeps only its hash.
    pub token: String,
    #[serde(flatten)]
    pub seat: Token,
}

/// The tokens that still work, oldest first.
#[derive(Serialize, ToSchema)]
pub struct TokenList {
    pub tokens: Vec<Token>,
}
