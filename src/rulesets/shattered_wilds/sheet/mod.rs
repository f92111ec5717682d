//! A character: its stat tree, its origins and its gear.

mod armory;
mod arms;
mod complete;
mod derived;
mod item;
mod origin;
mod overrides;
mod stats;

pub use armory::{ARMORY, Equipment};
pub use arms::{Arms, UNARMED};
pub use complete::{complete_sheet, specialized_skill};
pub use derived::Derived;
pub use item::{Armor, Component, ComponentKind, Item, ItemTrait, Mode, WeaponMode, free_id};
pub use origin::{Class, Race, Upbringing};
pub use overrides::NUMBERS;
pub use stats::{Points, Stat, Tier};

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{
    primitives::{Label, Name},
    rules::HouseRules,
};

/// The most items that one character carries.
pub const MAX_ITEMS: usize = 100;

/// A Shattered Wilds character. Every field has a default: `{}` is a human fighter of level 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsSheet)]
pub struct Sheet {
    /// The default is 1.
    #[serde(default = "first_level")]
    #[schema(minimum = 0, maximum = 100)]
    pub level: u8,
    #[serde(default)]
    pub race: Race,
    #[serde(default = "Class::usual")]
    pub class: Class,
    /// The default is `{"plus": "int", "minus": "wis"}`.
    #[serde(default)]
    pub upbringing: Upbringing,
    #[serde(default)]
    pub points: Points,
    /// Skills with the Skill Specialization feat: each gains 1, and its two siblings lose 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub specializations: Vec<Stat>,
    /// Other feats, which are kept but not enforced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 200)]
    pub feats: Vec<Label>,
    #[serde(default)]
    #[schema(max_items = 100)]
    pub equipment: Vec<Item>,
    /// Final numbers, in place of those that would follow: a pool's maximum, a stat, `movement`, `initiative`,
    /// `influence_range`, `reach`, or a Body Defense such as `dodge`. The stats below a stat follow it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub overrides: BTreeMap<Name, i32>,
    #[serde(default, skip_serializing_if = "HouseRules::is_empty")]
    pub house_rules: HouseRules,
}

fn first_level() -> u8 {
    1
}

impl Sheet {
    /// What a stat adds to a roll.
    pub fn modifier(&self, stat: Stat) -> i32 {
        let above = stat.parent().unwrap_or(stat);
        match stat.tier() {
            Tier::Realm => self.realm(stat),
            Tier::Attribute => self.attribute(stat),
            Tier::Skill => self.stated(stat.id()).unwrap_or_else(|| {
                self.attribute(above) + self.points.get(stat) + self.specialization(stat)
            }),
        }
    }

    fn realm(&self, realm: Stat) -> i32 {
        let level = i32::from(self.level);
        self.stated(realm.id())
            .unwrap_or_else(|| level.min((level + 3) / 4 + (self.points.get(realm) + 1) / 2))
    }

    fn attribute(&self, attribute: Stat) -> i32 {
        if let Some(stated) = self.stated(attribute.id()) {
            return stated;
        }
        let realm = attribute.parent().map_or(0, |realm| self.realm(realm));
        let is_capped = attribute.parent().is_none_or(|realm| self.stated(realm.id()).is_none());
        let cap = if is_capped { self.level.into() } else { i32::MAX };
        let armor = if attribute == Stat::Dex { self.armor() } else { None };
        cap.min(realm + self.points.get(attribute))
            + self.race.adjustment(attribute)
            + self.upbringing.adjustment(attribute)
            + i32::from(self.class.primary() == attribute)
            + armor.map_or(0, |armor| armor.dex_penalty.into())
    }

    fn specialization(&self, skill: Stat) -> i32 {
        let siblings = self.specializations.iter().filter(|other| other.parent() == skill.parent());
        siblings.map(|other| if *other == skill { 1 } else { -1 }).sum()
    }

    /// The hexes that one Stride covers.
    pub fn movement(&self) -> i32 {
        self.stated(overrides::MOVEMENT)
            .unwrap_or_else(|| (3 + self.modifier(Stat::Agility).div_euclid(4)).max(1))
    }

    pub fn initiative(&self) -> i32 {
        self.initiative_terms().map(|(_, amount)| amount).sum()
    }

    pub fn initiative_terms(&self) -> impl Iterator<Item = (&'static str, i32)> {
        let stated =
            self.stated(overrides::INITIATIVE).map(|amount| (overrides::INITIATIVE, amount));
        let usual = [Stat::Awareness, Stat::Agility].into_iter().filter(move |_| stated.is_none());
        usual.map(|stat| (stat.id(), self.modifier(stat))).chain(stated)
    }

    pub fn influence_range(&self) -> i32 {
        self.stated(overrides::INFLUENCE_RANGE)
            .unwrap_or_else(|| (2 + (self.modifier(Stat::Aura) + 1).div_euclid(2)).max(1))
    }

    pub fn item(&self, id: &str) -> Option<&Item> {
        self.equipment.iter().find(|item| item.id == id)
    }

    pub fn equipped(&self) -> impl Iterator<Item = &Item> + Clone {
        self.equipment.iter().filter(|item| item.is_equipped())
    }

    pub fn in_hand(&self) -> impl Iterator<Item = &Item> + Clone {
        self.equipment.iter().filter(|item| item.is_in_hand())
    }

    pub fn hands_used(&self) -> usize {
        self.equipped().map(Item::hands).sum()
    }

    pub fn armor(&self) -> Option<Armor> {
        self.equipped().find_map(|item| item.armor)
    }

    /// What the best shield in hand adds to a Shield Block.
    pub fn shield(&self) -> Option<i32> {
        self.equipped().filter_map(|item| item.shield).max().map(i32::from)
    }
}
