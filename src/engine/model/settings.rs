//! What a table chooses for an encounter, and the bounds that the server sets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::standing_order::StandingOrder;
use crate::engine::{
    primitives::{DiceMode, Label, Metadata},
    rules::HouseRules,
    ruleset::Ruleset,
};

/// Everything about an encounter that `PATCH` can change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Config<R: Ruleset> {
    pub name: Label,
    pub dice: DiceMode,
    pub settings: Settings<R>,
    pub map: Option<Arc<R::Map>>,
    pub metadata: Option<Metadata>,
}

/// The common settings and the game's own, which share one JSON object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Settings<R: Ruleset> {
    #[serde(flatten)]
    pub table: TableSettings,
    #[serde(flatten)]
    pub game: R::Settings,
}

/// The settings of every game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct TableSettings {
    pub deadlines: Deadlines,
    /// How many triggered actions one chain may hold. The default is 64.
    #[schema(minimum = 0, maximum = 1000)]
    pub chain_limit: u32,
    /// Whether the fight ends once a side has nobody standing. The default is true.
    pub end_when_side_falls: bool,
    pub foe_numbers: FoeNumbers,
    /// Whether a hidden combatant is revealed when it attacks. The default is false.
    pub reveal_on_attack: bool,
    /// Whether each question to the GM gets its default answer at once, for a table with no GM. The default is false.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub automatic_rulings: bool,
    #[serde(skip_serializing_if = "HouseRules::is_empty")]
    pub house_rules: HouseRules,
    /// Orders that hold for everyone, after a combatant's own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub standing_orders: Vec<StandingOrder>,
}

impl Default for TableSettings {
    fn default() -> Self {
        Self {
            deadlines: Deadlines::default(),
            chain_limit: 64,
            end_when_side_falls: true,
            foe_numbers: FoeNumbers::default(),
            reveal_on_attack: false,
            automatic_rulings: false,
            house_rules: HouseRules::default(),
            standing_orders: Vec::new(),
        }
    }
}

/// How long the table waits, in seconds. Each is off unless given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Deadlines {
    /// After this long, a prompt gets its default answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0.001, maximum = 31536000)]
    pub prompt: Option<f64>,
    /// After this long, a turn is ended or foregone. The clock stands while a prompt is open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0.001, maximum = 31536000)]
    pub turn: Option<f64>,
}

/// What players learn of foes' pools and rolls: the numbers (`exact`, the default), only a
/// word for their `health` (`rough`), or nothing (`hidden`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FoeNumbers {
    #[default]
    Exact,
    Rough,
    Hidden,
}
