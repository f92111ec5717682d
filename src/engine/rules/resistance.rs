//! What lessens or worsens a kind of damage, or keeps a condition off.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The key that stands for damage of every kind.
pub const ANY_DAMAGE: &str = "any";

/// How much of some damage lands, or a number to take off it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Resistance {
    Share(ResistanceShare),
    Less(i32),
}

/// None of it (`immune`), `half` of it, rounded down, or `double`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ResistanceShare {
    Immune,
    Half,
    Double,
}

impl Resistance {
    pub const IMMUNE: Self = Self::Share(ResistanceShare::Immune);

    /// What is left of `amount`. Two of one sort do not add up: each word counts once, and then the highest number.
    pub fn lessen(all: &[Self], amount: i32) -> i32 {
        let has = |share| all.contains(&Self::Share(share));
        let scaled = match (has(ResistanceShare::Half), has(ResistanceShare::Double)) {
            _ if has(ResistanceShare::Immune) => return 0,
            (true, false) => amount / 2,
            (false, true) => amount.saturating_mul(2),
            _ => amount,
        };
        let numbers = all
            .iter()
            .filter_map(|one| if let Self::Less(number) = one { Some(*number) } else { None });
        scaled.saturating_sub(numbers.max().unwrap_or(0)).max(0)
    }
}
