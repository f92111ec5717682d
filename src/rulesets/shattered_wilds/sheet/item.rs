//! One piece of equipment, and the ways in which it can be used.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::stats::Stat;
use crate::engine::{
    primitives::{Label, Name},
    rules::HouseRules,
};

/// Something carried. `{"id": "mace"}` takes its numbers from the catalog or the settings; an item
/// with numbers of its own takes nothing, and one with just a `name` is plain gear.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsItem)]
pub struct Item {
    /// What actions call it. A second `javelin` becomes `javelin_2`.
    pub id: Name,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 200)]
    pub name: Option<Label>,
    /// Whether it is worn or in hand. By default the first armor and the first weapon are, and
    /// then the first shield or spell component that still fits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub equipped: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 5)]
    pub traits: Vec<ItemTrait>,
    /// The ways to attack with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 10)]
    pub attacks: Vec<WeaponMode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub armor: Option<Armor>,
    /// What it adds to a Shield Block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = -100, maximum = 100)]
    pub shield: Option<i8>,
    /// The ways to cast with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 10)]
    pub components: Vec<Component>,
    /// Whether a reloadable weapon has been shot and not reloaded.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub empty: bool,
    /// Whether it has been honed today, which counts for someone with Weapon Honing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub honed: bool,
    /// Its powers, which its owner has while it is equipped. One that costs SP is a Channel action.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub house_rules: Option<Box<HouseRules>>,
}

/// A `polearm` reaches 2 hexes. A `hands_free` item, such as a ring, is equipped without a hand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = WildsItemTrait)]
pub enum ItemTrait {
    TwoHanded,
    Polearm,
    Reloadable,
    Concealable,
    HandsFree,
}

/// One way to attack with an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsWeaponMode)]
pub struct WeaponMode {
    pub mode: Mode,
    /// Added to the attack roll.
    #[schema(minimum = -100, maximum = 100)]
    pub bonus: i8,
    /// Its reach or base range, in hexes. The default is 1.
    #[serde(default = "one")]
    #[schema(minimum = 1, maximum = 1000)]
    pub range: u16,
}

fn one() -> u16 {
    1
}

/// A kind of attack. `light_melee` and `ranged` roll DEX, and the others STR.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = WildsMode)]
pub enum Mode {
    Unarmed,
    LightMelee,
    HeavyMelee,
    Thrown,
    Ranged,
}

impl Mode {
    pub fn attribute(self) -> Stat {
        if matches!(self, Self::LightMelee | Self::Ranged) { Stat::Dex } else { Stat::Str }
    }

    pub fn is_melee(self) -> bool {
        !matches!(self, Self::Thrown | Self::Ranged)
    }
}

/// What an item does when worn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsArmor)]
pub struct Armor {
    /// Added to every Body Defense.
    #[schema(minimum = -100, maximum = 100)]
    pub bonus: i8,
    /// Added to DEX, so 0 or less.
    #[serde(default)]
    #[schema(minimum = -100, maximum = 0)]
    pub dex_penalty: i8,
}

/// One way to cast with an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsComponent)]
pub struct Component {
    pub kind: ComponentKind,
    /// Added to the spell's roll.
    #[schema(minimum = -100, maximum = 100)]
    pub bonus: i8,
    /// The SP that each use costs.
    #[serde(default)]
    #[schema(minimum = 0, maximum = 100)]
    pub sp_cost: u8,
}

/// A chant or an instrument (`verbal`), a gesture or a tool (`somatic`), or a focus (`focal`).
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = WildsComponentKind)]
pub enum ComponentKind {
    Verbal,
    Somatic,
    Focal,
}

impl Item {
    pub fn plain(id: &str, name: &str) -> Self {
        Self {
            id: id.into(),
            name: Some(name.into()),
            equipped: None,
            traits: Vec::new(),
            attacks: Vec::new(),
            armor: None,
            shield: None,
            components: Vec::new(),
            empty: false,
            honed: false,
            house_rules: None,
        }
    }

    pub fn has(&self, wanted: ItemTrait) -> bool {
        self.traits.contains(&wanted)
    }

    /// What its name holds in square brackets, in lower case.
    pub fn tags(&self) -> impl Iterator<Item = String> {
        let opened = self.name.as_deref().unwrap_or_default().split('[').skip(1);
        opened.filter_map(|rest| Some(rest.split_once(']')?.0.trim().to_lowercase()))
    }

    pub fn has_tag(&self, start: &str) -> bool {
        self.tags().any(|tag| tag.starts_with(start))
    }

    pub fn has_numbers(&self) -> bool {
        self.armor.is_some()
            || self.shield.is_some()
            || !self.attacks.is_empty()
            || !self.components.is_empty()
    }

    pub fn is_equipped(&self) -> bool {
        self.equipped == Some(true)
    }

    pub fn is_in_hand(&self) -> bool {
        self.is_equipped() && self.hands() > 0
    }

    /// How many hands it takes when equipped.
    pub fn hands(&self) -> usize {
        if self.armor.is_some() || self.has(ItemTrait::HandsFree) {
            0
        } else {
            1 + usize::from(self.has(ItemTrait::TwoHanded))
        }
    }
}

/// `id`, or else the first of `id_2`, `id_3` and so on, that is not `taken`.
pub fn free_id(id: &Name, taken: impl Fn(&Name) -> bool) -> Name {
    let numbered = (2..u32::MAX).map(|number| Name::from(format!("{id}_{number}").as_str()));
    std::iter::once(id.clone()).chain(numbered).find(|id| !taken(id)).unwrap_or_else(|| id.clone())
}
