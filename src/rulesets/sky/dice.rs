//! The four action dice, and how a result is read against two thresholds.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::edition::Edition;

pub const STAMINA: &str = "stamina";
pub const SPIRIT: &str = "spirit";
pub const AWARENESS: &str = "awareness";
pub const LIFE: &str = "life";

/// The size of a die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
#[schema(as = SkyDieSize)]
pub enum DieSize {
    D4,
    D6,
    D8,
    D10,
    D12,
    D20,
}

impl DieSize {
    pub fn sides(self) -> u8 {
        match self {
            Self::D4 => 4,
            Self::D6 => 6,
            Self::D8 => 8,
            Self::D10 => 10,
            Self::D12 => 12,
            Self::D20 => 20,
        }
    }
}

/// One of a character's four action dice.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SkyActionDie)]
pub enum ActionDie {
    Attack,
    Brace,
    Compel,
    Maneuver,
}

impl ActionDie {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The defense that this die must beat to succeed, and that pays for its struggles.
    pub fn defense<E: Edition>(self) -> &'static str {
        match self {
            Self::Attack => E::GUARD,
            Self::Brace => STAMINA,
            Self::Compel => SPIRIT,
            Self::Maneuver => AWARENESS,
        }
    }

    /// The die that `defense` stands against.
    pub fn met_by<E: Edition>(defense: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|die| die.defense::<E>() == defense)
    }

    /// The attribute that this die must beat to struggle.
    pub fn attribute(self) -> &'static str {
        match self {
            Self::Attack => "agility",
            Self::Brace => "strength",
            Self::Compel => "will",
            Self::Maneuver => "intellect",
        }
    }

    /// The modifier target that adds this die as advantage or, if negative, as disadvantage.
    pub const fn advantage(self) -> &'static str {
        match self {
            Self::Attack => "attack_advantage",
            Self::Brace => "brace_advantage",
            Self::Compel => "compel_advantage",
            Self::Maneuver => "maneuver_advantage",
        }
    }
}

/// How a roll came out. For an attack these are a hit, a block and a miss.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr, EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SkyOutcome)]
pub enum Outcome {
    Success,
    Struggle,
    Failure,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The two numbers that a roll must beat. Above `struggle` it succeeds, whatever `failure` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyThresholds)]
pub struct Thresholds {
    /// The highest result that fails.
    #[schema(minimum = 0, maximum = 1000)]
    pub failure: i32,
    /// The highest result that only struggles.
    #[schema(minimum = 0, maximum = 10000)]
    pub struggle: i32,
}

impl Thresholds {
    /// A challenge that the Guide has not made harder.
    pub const EASY: Self = Self { failure: 2, struggle: 4 };

    pub fn read(self, result: i32) -> Outcome {
        if result > self.struggle {
            Outcome::Success
        } else if result > self.failure {
            Outcome::Struggle
        } else {
            Outcome::Failure
        }
    }
}
