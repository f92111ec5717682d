//! The game's own equipment.

use std::sync::LazyLock;

use serde::Serialize;
use utoipa::ToSchema;

use super::item::{
    Armor, Component,
    ComponentKind::{self, Focal, Somatic, Verbal},
    Item,
    ItemTrait::{self, Concealable, Polearm, Reloadable, TwoHanded},
    Mode::{self, HeavyMelee, LightMelee, Ranged, Thrown},
    WeaponMode,
};
use crate::{
    engine::{primitives::Name, rules::CustomAction},
    rulesets::shattered_wilds::catalog::{Feat, KnownSpell},
};

/// The equipment that a sheet can name by id alone, and the game's feats and spells.
#[derive(Serialize, ToSchema)]
#[schema(as = WildsEquipment)]
pub struct Equipment {
    pub items: Vec<Item>,
    pub feats: Vec<Feat>,
    pub spells: Vec<KnownSpell>,
    /// The fixed forms of channelling, which are Fray's own.
    pub forms: Vec<CustomAction>,
}

pub static ARMORY: LazyLock<Vec<Item>> = LazyLock::new(|| {
    vec![
        weapon("javelin", &[(Thrown, 2, 6)], &[]),
        weapon("hatchet", &[(LightMelee, 2, 1), (Thrown, 3, 3)], &[]),
        weapon("dagger", &[(LightMelee, 3, 1), (Thrown, 2, 3)], &[Concealable]),
        weapon("rapier", &[(LightMelee, 4, 1)], &[]),
        weapon("mace", &[(HeavyMelee, 5, 1)], &[]),
        weapon("spear", &[(HeavyMelee, 4, 2)], &[Polearm]),
        weapon("longsword", &[(HeavyMelee, 6, 1)], &[TwoHanded]),
        weapon("bow", &[(Ranged, 4, 12)], &[TwoHanded]),
        weapon("crossbow", &[(Ranged, 5, 12)], &[Reloadable]),
        armor("leather_armor", 1, 0),
        armor("chainmail", 3, -1),
        armor("full_plate", 5, -3),
        Item { shield: Some(3), ..item("small_shield", &[]) },
        Item { shield: Some(6), ..item("large_shield", &[TwoHanded]) },
        component("wand", Focal, 2, &[]),
        component("staff", Focal, 3, &[TwoHanded]),
        component("small_instrument", Verbal, 2, &[]),
        component("large_instrument", Verbal, 3, &[TwoHanded]),
        component("small_tool", Somatic, 2, &[]),
        component("large_tool", Somatic, 3, &[TwoHanded]),
    ]
});

fn item(id: &str, traits: &[ItemTrait]) -> Item {
    Item { traits: traits.to_vec(), ..Item::plain(id, &Name::from(id).title()) }
}

fn weapon(id: &str, modes: &[(Mode, i8, u16)], traits: &[ItemTrait]) -> Item {
    let attacks = modes.iter().map(|&(mode, bonus, range)| WeaponMode { mode, bonus, range });
    Item { attacks: attacks.collect(), ..item(id, traits) }
}

fn armor(id: &str, bonus: i8, dex_penalty: i8) -> Item {
    Item { armor: Some(Armor { bonus, dex_penalty }), ..item(id, &[]) }
}

fn component(id: &str, kind: ComponentKind, bonus: i8, traits: &[ItemTrait]) -> Item {
    let sp_cost = u8::from(kind == Focal);
    Item { components: vec![Component { kind, bonus, sp_cost }], ..item(id, traits) }
}
