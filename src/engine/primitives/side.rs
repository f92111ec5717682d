//! Who fights whom.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The two sides of every fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Heroes,
    Foes,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Heroes => Self::Foes,
            Self::Foes => Self::Heroes,
        }
    }
}
