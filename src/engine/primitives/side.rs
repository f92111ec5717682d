//! Who fights whom.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The `heroes` and the `foes` fight each other. Someone `neutral` is nobody's ally, can attack and be
/// attacked by anyone, and does not keep a fight from ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Heroes,
    Foes,
    Neutral,
}

impl Side {
    /// The two that win and lose.
    pub const RIVALS: [Self; 2] = [Self::Heroes, Self::Foes];

    pub fn other(self) -> Self {
        if self == Self::Heroes { Self::Foes } else { Self::Heroes }
    }
}
