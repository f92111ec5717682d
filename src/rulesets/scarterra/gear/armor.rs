//! Armor and shields.

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use utoipa::ToSchema;

/// What a character wears. The default is `none`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraArmor)]
pub enum Armor {
    #[default]
    None,
    Light,
    Medium,
    Heavy,
    FullPlate,
}

impl Armor {
    pub fn soak(self) -> i32 {
        match self {
            Self::None => 0,
            Self::Light => 3,
            Self::Medium => 5,
            Self::Heavy => 6,
            Self::FullPlate => 7,
        }
    }

    /// Whether weapons use their hard bonus against it.
    pub fn is_hard(self) -> bool {
        self >= Self::Medium
    }
}

/// A shield. Only a `buckler` leaves its hand free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraShield)]
pub enum Shield {
    Buckler,
    Medium,
    Large,
}

/// A shield's figures.
#[derive(Serialize, ToSchema)]
#[schema(as = ScarterraShieldStats)]
pub struct ShieldStats {
    pub id: Shield,
    pub parry_difficulty: i32,
    /// Added to the difficulty of close attacks on a bearer who is proficient.
    pub close: i32,
    /// Added to the difficulty of missile attacks on its bearer.
    pub missile: i32,
}

impl Shield {
    pub fn stats(self) -> ShieldStats {
        let (parry_difficulty, close, missile) = match self {
            Self::Buckler => (5, 0, 0),
            Self::Medium => (5, 1, 1),
            Self::Large => (6, 1, 2),
        };
        ShieldStats { id: self, parry_difficulty, close, missile }
    }
}

/// An armor's figures.
#[derive(Serialize, ToSchema)]
#[schema(as = ScarterraArmorStats)]
pub struct ArmorStats {
    pub id: Armor,
    /// Its soak dice.
    pub soak: i32,
    /// Whether weapons use their `hard` bonus against it.
    pub hard: bool,
}
