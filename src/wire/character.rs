//! Stored characters, which outlast fights.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{setup::PoolLevel, view::PoolView};
use crate::engine::{
    model::StandingOrder,
    primitives::{Condition, GameDerived, GameSheet, GameSheetPatch, Label, Metadata, Name},
};

/// A character to store. One that was read can be sent back as it is.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct NewCharacter {
    /// Up to 128 letters, digits, `-`, `_` and `.`. The default is a random one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[schema(value_type = String)]
    pub name: Label,
    pub sheet: GameSheet,
    /// What is left in the pools that are not as they start. One that a table's settings give, and not
    /// the sheet, is stated with its `max`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub pools: IndexMap<Name, PoolLevel>,
    /// What it brings into its next fight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub conditions: Vec<Condition>,
    /// Its standing orders in any fight that states none for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub standing_orders: Vec<StandingOrder>,
    /// The integrator's own JSON, returned as given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Value>)]
    pub metadata: Option<Metadata>,
    /// Worked out from the sheet again, whatever is sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived: Option<Value>,
    /// Tells it from any other character that has had its id. Those of format 1 have none.
    #[serde(skip)]
    pub key: Option<String>,
    /// The pools that are not full although they are at their maximum, since an edit has lowered that.
    #[serde(skip)]
    pub cut_off: Vec<Name>,
    #[serde(skip)]
    pub saved_by: Option<SavedBy>,
}

impl NewCharacter {
    /// What is left in a pool that is not as it starts.
    pub fn left(&self, pool: &str) -> Option<i32> {
        self.pools.get(pool).map(|level| match level {
            PoolLevel::Value(value) => *value,
            PoolLevel::Pool(stated) => stated.value,
        })
    }

    /// A condition's rank: 0 without the condition, and 1 if it has no rank.
    pub fn rank(&self, condition: &str) -> i32 {
        self.conditions
            .iter()
            .find(|held| held.name == condition)
            .map_or(0, |held| held.rank.unwrap_or(1))
    }
}

/// The latest save of a character. The same combatant can save again with no conflict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedBy {
    /// The encounter's tag and the combatant's id.
    pub copy: String,
    pub fingerprint: String,
}

/// A JSON merge patch on a character: a field left out is kept, and `null` resets one.
#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
pub struct CharacterPatch {
    #[schema(value_type = Option<String>)]
    pub name: Option<Label>,
    pub sheet: Option<GameSheetPatch>,
    pub pools: Option<IndexMap<Name, PoolPatch>>,
    /// Replaces the whole list.
    #[schema(max_items = 100)]
    pub conditions: Option<Vec<Condition>>,
    /// Replaces the whole list.
    #[schema(max_items = 100)]
    pub standing_orders: Option<Vec<StandingOrder>>,
    pub metadata: Option<Value>,
}

/// What is left in a pool, or `null` for as it starts.
#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
pub struct PoolPatch(Option<PoolLevel>);

/// A stored character.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Character {
    pub id: String,
    #[schema(value_type = String)]
    pub name: Label,
    pub sheet: GameSheet,
    pub pools: IndexMap<Name, PoolView>,
    pub conditions: Vec<Condition>,
    /// Its standing orders in any fight that states none for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    pub standing_orders: Vec<StandingOrder>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Value>)]
    pub metadata: Option<Metadata>,
    pub derived: GameDerived,
}

/// A character as the game's sheet app shares it.
#[derive(Deserialize, ToSchema)]
pub struct Share {
    /// The share string. Line breaks and spaces in it are ignored.
    pub share: String,
}
