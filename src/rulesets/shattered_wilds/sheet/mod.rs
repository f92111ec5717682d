//! A character: its stat tree, its origins and its gear.

mod armory;
mod arms;
mod complete;
mod derived;
mod feats;
mod item;
mod origin;
mod overrides;
mod stats;

use std::{collections::BTreeMap, sync::Arc};

pub use armory::{ARMORY, Equipment};
pub use arms::{Arms, UNARMED};
pub use complete::{complete_sheet, specialized_skill};
pub use derived::Derived;
pub use feats::{ARMOR_TAGS, Training, feat};
pub use item::{Armor, Component, ComponentKind, Item, ItemTrait, Mode, WeaponMode, free_id};
pub use origin::{Class, Race, Size, Upbringing};
pub use overrides::{NUMBERS, PRIMARY};
use serde::{Deserialize, Serialize};
pub use stats::{Points, Stat, Tier};
use utoipa::ToSchema;

use super::catalog::terms;
use crate::engine::{
    primitives::{Cached, Label, Name},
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
    /// The default has a fighter's numbers, and sets `class_feats` to false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub class: Option<Class>,
    /// Whether it has the core feats of its class. The default is true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class_feats: Option<bool>,
    /// The default is its race's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    /// The default is `{"plus": "int", "minus": "wis"}`.
    #[serde(default)]
    pub upbringing: Upbringing,
    #[serde(default)]
    pub points: Points,
    /// Skills with the Skill Specialization feat: each gains 1, and its two siblings lose 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub specializations: Vec<Stat>,
    /// The feats that it has chosen, such as `QuickBash` or `ToolProficiency#Climbing Gear`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 200)]
    pub feats: Vec<Label>,
    /// The spell that gains from the Signature Spell feat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 200)]
    pub signature_spell: Option<Label>,
    #[serde(default)]
    #[schema(max_items = 100)]
    pub equipment: Vec<Item>,
    /// Final numbers, in place of those that would follow: a pool's maximum, a stat, `movement`, `initiative`,
    /// `influence_range`, `reach`, or a Body Defense such as `dodge`. The stats below a stat follow it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub overrides: BTreeMap<Name, i32>,
    #[serde(default, skip_serializing_if = "HouseRules::is_empty")]
    pub house_rules: HouseRules,
    #[serde(skip)]
    pub training: Cached<Arc<Training>>,
}

fn first_level() -> u8 {
    1
}

impl Sheet {
    pub fn class(&self) -> Class {
        self.class.unwrap_or(Class::Fighter)
    }

    pub fn primary(&self) -> Stat {
        self.class().primary()
    }

    pub fn size(&self) -> Size {
        self.size.unwrap_or(self.race.size())
    }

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
            + i32::from(self.primary() == attribute)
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
        self.stated(terms::INFLUENCE_RANGE)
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
        let armor = self.equipped().find_map(|item| item.armor)?;
        let is_eased = armor.dex_penalty < 0 && self.training().eases_armor;
        Some(Armor { dex_penalty: armor.dex_penalty + i8::from(is_eased), ..armor })
    }

    /// What the best shield in hand adds to a Shield Block.
    pub fn shield(&self) -> Option<i32> {
        self.equipped().filter_map(|item| item.shield).max().map(i32::from)
    }
}
