//! What a table chooses for a Scarterra fight.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::gear::{Weapon, weapons};
use crate::engine::primitives::Refusal;

/// Scarterra's own settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ScarterraSettings)]
pub struct Settings {
    #[serde(default)]
    pub initiative: InitiativeMode,
    #[serde(default)]
    pub lethal_soak: LethalSoak,
    /// Whether a turn ends by itself once the A action is spent or forgone. The default is false.
    #[serde(default)]
    pub auto_end_turn: bool,
    /// Further weapons, and figures that replace those of the catalog's weapon with the same id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub weapons: Vec<Weapon>,
}

/// Whether initiative is rolled once (`static`, the default) or for `each_round`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraInitiativeMode)]
pub enum InitiativeMode {
    #[default]
    Static,
    EachRound,
}

/// What someone in armor soaks lethal and aggravated damage with. The default is `armor_only`.
/// Neither reading is official.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraLethalSoak)]
pub enum LethalSoak {
    #[default]
    ArmorOnly,
    StaminaPlusArmor,
}

impl Settings {
    pub fn validate(&self) -> Result<(), Refusal> {
        weapons::validate(&self.weapons, &[])
    }
}
