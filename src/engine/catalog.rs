//! What a game says about itself: the lists that the catalog, the docs and validation read.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Cost, Name};

/// One action of a game.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ActionInfo {
    #[serde(rename = "type")]
    pub kind: Name,
    pub name: String,
    /// The fixed part of its cost. Options and previews give the whole.
    pub cost: Cost,
    pub traits: Vec<Name>,
    pub summary: String,
    /// False where the game's published rules are silent and Fray fills the gap.
    pub official: bool,
}

/// One condition of a game.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct ConditionInfo {
    pub name: &'static str,
    pub summary: &'static str,
    /// Whether it outlasts the fight, and so is saved back to a character.
    pub lasting: bool,
    /// Whether one combatant can have it from several sources at once.
    pub per_source: bool,
    /// Whether its rank is one of a foe's numbers, or it is a choice that foes keep secret.
    #[serde(skip)]
    pub private: bool,
    /// Whether it ends when its source leaves the fight.
    #[serde(skip)]
    pub bound: bool,
}

impl ConditionInfo {
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, lasting: false, per_source: false, private: false, bound: false }
    }

    pub const fn lasting(self) -> Self {
        Self { lasting: true, ..self }
    }

    pub const fn per_source(self) -> Self {
        Self { per_source: true, ..self.bound() }
    }

    pub const fn bound(self) -> Self {
        Self { bound: true, ..self }
    }

    pub const fn private(self) -> Self {
        Self { private: true, ..self }
    }
}

/// A name and what it means.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Topic {
    pub name: &'static str,
    pub summary: &'static str,
}

impl Topic {
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary }
    }
}

/// A game's name, and whose it is.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct RulesetInfo {
    /// The `{ruleset}` of its routes.
    pub id: &'static str,
    pub name: &'static str,
    pub summary: &'static str,
    /// Who made the game. Fray is unofficial.
    pub credit: &'static str,
    /// What its schemas' names start with.
    #[serde(skip)]
    pub prefix: &'static str,
}
