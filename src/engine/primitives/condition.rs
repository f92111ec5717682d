//! What lingers on a combatant: conditions, modifiers to later rolls, and when they end.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    formula::Formula,
    names::{Id, Label, Name},
};

/// A state that a combatant is in. The catalog lists each game's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Condition {
    pub name: Name,
    /// Its strength, for conditions that have one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub rank: Option<i32>,
    /// Who causes it or is its object, such as the one holding on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Until>,
}

impl Condition {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), rank: None, source: None, until: None }
    }

    pub fn rank(self, rank: i32) -> Self {
        Self { rank: Some(rank), ..self }
    }

    pub fn from(self, source: &Id) -> Self {
        Self { source: Some(source.clone()), ..self }
    }

    pub fn is_from(&self, name: &str, source: &Id) -> bool {
        self.name == name && self.source.as_ref() == Some(source)
    }

    pub fn until(self, until: Until) -> Self {
        Self { until: Some(until), ..self }
    }
}

/// A bonus or penalty to a combatant's later rolls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Modifier {
    /// What the log calls it. A new modifier replaces one with the same source.
    pub source: Label,
    /// A bonus or, if negative, a penalty.
    #[serde(default)]
    #[schema(required, default = 0, minimum = -100, maximum = 100)]
    pub amount: i32,
    /// Added to `amount`. An effect works it out as it gives the modifier, and a condition at each roll.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<Formula>,
    /// What it changes, from the catalog's `modifier_targets`. The first is the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Name>,
    /// The rolls it applies to, from the catalog's `rolls`. The default is all of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<Name>,
    /// How many rolls it lasts for. The default is no limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 1000)]
    pub uses: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Until>,
}

impl Modifier {
    pub fn applies_to(&self, roll: &str) -> bool {
        self.rolls.is_empty() || self.rolls.iter().any(|name| name == roll)
    }
}

/// When something ends by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Until {
    pub at: Boundary,
    /// Whose turns count. The default is the bearer's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<Id>,
    /// How many such turns or rounds have yet to start. The default, 1, is the next to start;
    /// 0 is the one under way.
    #[serde(default = "next")]
    #[schema(maximum = 10000)]
    pub count: u32,
}

fn next() -> u32 {
    1
}

/// A moment in the order of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Boundary {
    TurnStart,
    TurnEnd,
    RoundEnd,
}

impl Until {
    /// The start or end of the bearer's next turn to begin, or the end of the next round.
    pub fn next(at: Boundary) -> Self {
        Self { at, of: None, count: 1 }
    }

    /// The end of the bearer's present turn, or of the present round.
    pub fn this(at: Boundary) -> Self {
        Self { at, of: None, count: 0 }
    }

    /// Whether this counts the turns of `whose` or, given nobody, rounds.
    pub(in crate::engine) fn follows(&self, bearer: &Id, whose: Option<&Id>) -> bool {
        match self.at {
            Boundary::RoundEnd => whose.is_none(),
            _ => whose == Some(self.of.as_ref().unwrap_or(bearer)),
        }
    }
}
