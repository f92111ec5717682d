//! What a character can attack and cast with at this moment.

use serde::{Deserialize, Serialize};

use super::{
    Sheet,
    item::{Component, ComponentKind, Item, ItemTrait, Mode},
    overrides::REACH,
};
use crate::engine::primitives::Name;

pub const UNARMED: &str = "unarmed";

/// One way to make a Body Attack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arms {
    /// An item's id, or [`UNARMED`].
    pub weapon: Name,
    pub mode: Mode,
    pub bonus: i8,
    /// Its reach, or its base range.
    pub range: u16,
    pub empty: bool,
    /// It is made with a shield.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_bash: bool,
}

impl Arms {
    pub fn reaches(&self, distance: i32) -> bool {
        !self.mode.is_melee() || distance <= self.range.into()
    }

    /// How many range increments lie beyond its base range; a part of one counts as a whole.
    pub fn increments(&self, distance: i32) -> i32 {
        let step = (i32::from(self.range) / 2).max(1);
        ((distance - i32::from(self.range)).max(0) + step - 1) / step
    }

    fn blunt(weapon: Name, bonus: i8) -> Self {
        Self {
            is_bash: weapon != UNARMED,
            weapon,
            mode: Mode::Unarmed,
            bonus,
            range: 1,
            empty: false,
        }
    }
}

impl Item {
    /// Its attacks, a shield's bash among them.
    pub fn arms(&self) -> impl Iterator<Item = Arms> {
        let attacks = self.attacks.iter().map(|attack| {
            let melee = attack.mode.is_melee();
            let least = 1 + u16::from(melee && self.has(ItemTrait::Polearm));
            let (range, empty) = (attack.range.max(least), self.empty && !melee);
            Arms {
                weapon: self.id.clone(),
                mode: attack.mode,
                bonus: attack.bonus,
                range,
                empty,
                is_bash: false,
            }
        });
        attacks.chain(self.shield.map(|_| Arms::blunt(self.id.clone(), 1)))
    }
}

impl Sheet {
    /// Every attack in hand. Bare hands are always among them.
    pub fn arms(&self) -> impl Iterator<Item = Arms> {
        let reach = self.stated(REACH).and_then(|reach| u16::try_from(reach).ok());
        let all = self.equipped().flat_map(Item::arms).chain([Arms::blunt(UNARMED.into(), 0)]);
        all.map(move |arms| Arms {
            range: reach.filter(|_| arms.mode.is_melee()).unwrap_or(arms.range),
            ..arms
        })
    }

    /// The modifier of a Body Attack made with `arms`.
    pub fn attack(&self, arms: &Arms) -> i32 {
        self.modifier(arms.mode.attribute()) + i32::from(arms.bonus)
    }

    /// Whether it meets one of a passive's `needs`.
    pub fn has_ready(&self, need: &str) -> bool {
        match need {
            "free_hand" => self.hands_used() < 2,
            "armor" => self.armor().is_some(),
            "shield" => self.shield().is_some(),
            _ => {
                self.equipped().any(|item| item.id == need)
                    || self.arms().any(|arms| <&str>::from(arms.mode) == need)
            }
        }
    }

    /// How far its threat area goes.
    pub fn reach(&self) -> i32 {
        let melee = self.equipped().flat_map(Item::arms).filter(|arms| arms.mode.is_melee());
        self.stated(REACH).or_else(|| melee.map(|arms| arms.range.into()).max()).unwrap_or(1)
    }

    /// Its best component of one kind, if it uses that kind. Only those who know no other
    /// way of casting gain from an instrument or a tool.
    pub fn component(&self, kind: ComponentKind) -> Option<Component> {
        let known = self.component_kinds();
        let focal = kind == ComponentKind::Focal;
        let held = self.equipped().flat_map(|item| &item.components).copied();
        let held = held.filter(|held| held.kind == kind && (focal || known.len() == 1));
        let innate = (!focal).then_some(Component { kind, bonus: 1, sp_cost: 0 });
        held.chain(innate).max_by_key(|component| component.bonus).filter(|_| known.contains(&kind))
    }
}
