//! Requests that make and change an encounter and its cast.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::character::NewCharacter;
use crate::engine::{
    model::StandingOrder,
    primitives::{
        Code, Condition, DiceMode, GameMap, GameMapPatch, GamePosition, GameSettings,
        GameSettingsPatch, GameSheet, GameSheetPatch, Id, Label, Metadata, Name, Refusal, Side,
        refusal,
    },
};

/// A new encounter.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Setup {
    /// Up to 128 letters, digits, `-`, `_` and `.`. The default is a random one.
    pub id: Option<String>,
    #[schema(value_type = String)]
    pub name: Label,
    /// Fixes the server's dice. The default is 256 random bits. Only an export shows it.
    #[schema(minimum = -9007199254740991_i64, maximum = 9007199254740991_i64)]
    pub seed: Option<i64>,
    /// With `false`, the fight waits for the GM's `start` order.
    pub start: Option<bool>,
    pub dice: Option<DiceMode>,
    pub settings: Option<GameSettings>,
    pub map: Option<GameMap>,
    /// The integrator's own JSON, returned as given to everyone at the table.
    #[schema(value_type = Option<Value>)]
    pub metadata: Option<Metadata>,
    #[serde(default)]
    pub combatants: Vec<NewCombatant>,
}

/// A combatant to add, from a `sheet`, or as a copy of a stored `character` or a ready `creature`.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct NewCombatant {
    /// Up to 128 letters, digits, `-`, `_` and `.`. The default is made from the name or,
    /// for one that joins hidden, says nothing of it.
    pub id: Option<Id>,
    /// Needed with a `sheet`. The default is the character's or the creature's, numbered if it is there already.
    #[schema(value_type = Option<String>)]
    pub name: Option<Label>,
    pub side: Side,
    pub sheet: Option<GameSheet>,
    /// The id of a stored character. Later edits to it do not reach the copy.
    pub character: Option<String>,
    /// The id of a creature in the settings' house rules, or in the catalog's `bestiary`.
    pub creature: Option<Name>,
    pub position: Option<GamePosition>,
    /// What is left in the pools that are not as they start.
    #[serde(default)]
    pub pools: IndexMap<Name, PoolLevel>,
    #[serde(default)]
    #[schema(max_items = 100)]
    pub conditions: Vec<Condition>,
    /// A stated result, in place of the opening roll.
    pub initiative: Option<i32>,
    /// Keeps it from the players until the GM reveals it.
    pub hidden: Option<bool>,
    /// The default is the encounter's.
    pub dice: Option<DiceMode>,
    #[serde(default)]
    #[schema(max_items = 100)]
    pub standing_orders: Vec<StandingOrder>,
    /// Has the game's policy play it.
    pub automatic: Option<bool>,
    /// For the GM's eyes only.
    pub notes: Option<String>,
    /// The integrator's own JSON, returned as given to whoever can see the combatant.
    #[schema(value_type = Option<Value>)]
    pub metadata: Option<Metadata>,

    #[serde(skip)]
    pub copied: Option<Copied>,
}

/// What a combatant takes from its stored character, beside the fields that a request can state.
#[derive(Clone, Debug)]
pub struct Copied {
    pub name: Label,
    pub key: Option<String>,
    pub fingerprint: String,
    /// What is left in the pools that a table's settings gave it.
    pub table_pools: Vec<(Name, i32)>,
}

impl NewCombatant {
    /// Takes the sheet of the `character` that it names, and its wounds where it states none.
    pub fn copy(&mut self, character: NewCharacter, fingerprint: String) -> Result<(), Refusal> {
        if self.sheet.replace(character.sheet).is_some() {
            let refusal = refusal!(Code::INVALID, "Give a `sheet` or a `character`, not both.");
            return Err(refusal.at("/character"));
        }
        let mut copied = Copied {
            name: character.name,
            key: character.key,
            fingerprint,
            table_pools: Vec::new(),
        };
        for (pool, level) in character.pools {
            match level {
                PoolLevel::Pool(StatedPool { value, .. }) => copied.table_pools.push((pool, value)),
                PoolLevel::Value(_) => drop(self.pools.entry(pool).or_insert(level)),
            }
        }
        self.copied = Some(copied);
        if self.standing_orders.is_empty() {
            self.standing_orders = character.standing_orders;
        }
        let stated = |held: &Condition| self.conditions.iter().any(|own| own.name == held.name);
        let lasting: Vec<_> = character.conditions.into_iter().filter(|c| !stated(c)).collect();
        self.conditions.extend(lasting);
        Ok(())
    }
}

/// What is left in a pool: a number, or the pool as a view shows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum PoolLevel {
    Value(i32),
    Pool(StatedPool),
}

/// A pool in a request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StatedPool {
    pub value: i32,
    /// It follows from the sheet, so it is accepted only as it already is.
    pub max: Option<i32>,
}

/// A JSON merge patch on a combatant: a field left out is kept, and `null` resets one. A player may
/// patch only the `standing_orders` of its own combatants.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CombatantPatch {
    #[schema(value_type = Option<String>)]
    pub name: Option<Label>,
    pub side: Option<Side>,
    pub sheet: Option<GameSheetPatch>,
    pub position: Option<GamePosition>,
    /// What is left in the pools that change.
    pub pools: Option<IndexMap<Name, PoolLevel>>,
    /// Replaces the whole list.
    #[schema(max_items = 100)]
    pub conditions: Option<Vec<Condition>>,
    /// Only before the start. After it, use the `reorder` order.
    pub initiative: Option<i32>,
    /// Keeps it from the players, or reveals it.
    pub hidden: Option<bool>,
    pub dice: Option<DiceMode>,
    /// Replaces the whole list.
    #[schema(max_items = 100)]
    pub standing_orders: Option<Vec<StandingOrder>>,
    /// Has the game's policy play it.
    pub automatic: Option<bool>,
    /// For the GM's eyes only.
    pub notes: Option<String>,
    pub metadata: Option<Value>,
}

/// A JSON merge patch on an encounter: a field left out is kept, and `null` resets one.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct EncounterPatch {
    #[schema(value_type = Option<String>)]
    pub name: Option<Label>,
    pub dice: Option<DiceMode>,
    pub settings: Option<GameSettingsPatch>,
    pub map: Option<GameMapPatch>,
    pub metadata: Option<Value>,
}

/// The parts of an encounter that `PATCH` changes.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Configuration {
    #[schema(value_type = String)]
    pub name: Label,
    #[serde(default)]
    #[schema(required)]
    pub dice: DiceMode,
    pub settings: GameSettings,
    #[schema(required)]
    pub map: Option<GameMap>,
    #[schema(required)]
    #[schema(value_type = Option<Value>)]
    pub metadata: Option<Metadata>,
}
