//! The game's spells and Fray's forms of channelling, which `spells.json` and `forms.json` write in the rule language.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::feats::Handling;
use crate::engine::{
    primitives::{Name, Part},
    rules::CustomAction,
};

/// What a casting time of 1, 2, 3 or 4 AP adds to a spell.
pub const CASTING_TIMES: [i32; 4] = [-12, 0, 2, 4];
/// What each FP after the first adds.
pub const FOCUS_BONUS: i32 = 1;
/// What each creature after the first adds.
pub const FURTHER_TARGET: i32 = -12;
/// What each hex after the first adds to a free-form spell.
pub const FURTHER_HEX: i32 = -4;

pub const FREE_FORM: &str = "free_form";
pub const GRASPING_VINES: &str = "grasping_vines";
pub const CONJURE_DEBRIS: &str = "conjure_debris";
pub const MAGIC_SHOVE: &str = "magic_shove";
/// The id of the zone that a Poison Cloud lays.
pub const NOXIOUS_GAS: &str = "noxious_gas";

/// A spell that any Caster can `cast`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsKnownSpell)]
pub struct KnownSpell {
    pub handling: Handling,
    /// For a spell that is cast on `hexes`: what each adds to the roll.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per_hex: Option<i32>,
    /// What follows a success, judged by the same total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sequel: Option<CustomAction>,
    /// False where the game only sketches the spell. The default is true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub official: Option<bool>,
    pub rule: CustomAction,
}

/// A kind of magic. A house rule's action that has one as a trait is a spell.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = WildsSchool)]
pub enum School {
    Conjuration,
    Evocation,
    Transmutation,
    Transfiguration,
    Telekinesis,
    Command,
}

impl School {
    pub fn among(traits: &[Name]) -> Option<Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .find(|school| traits.iter().any(|own| own == <&str>::from(school)))
    }
}

pub static SPELLS: LazyLock<Vec<KnownSpell>> = LazyLock::new(|| {
    serde_json::from_str::<Part<_>>(include_str!("spells.json")).unwrap_or_default().0
});

pub static FORMS: LazyLock<Vec<CustomAction>> = LazyLock::new(|| {
    serde_json::from_str::<Part<_>>(include_str!("forms.json")).unwrap_or_default().0
});

impl KnownSpell {
    pub fn named(id: &str) -> Option<&'static Self> {
        SPELLS.iter().find(|spell| spell.rule.id == id)
    }
}
