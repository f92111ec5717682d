//! Weapons, armor and shields.

mod armor;
pub mod weapons;

pub use armor::{Armor, Shield};
pub use weapons::{Arms, Damage, Trait, UNARMED, Weapon, in_hand};

use serde::Serialize;
use strum::VariantArray;
use utoipa::ToSchema;

use self::{
    armor::{ArmorStats, ShieldStats},
    weapons::WEAPONS,
};

/// The gear that a sheet can name by id.
#[derive(Serialize, ToSchema)]
#[schema(as = ScarterraEquipment)]
pub struct Equipment {
    pub weapons: Vec<Arms<'static>>,
    pub armor: Vec<ArmorStats>,
    pub shields: Vec<ShieldStats>,
}

pub fn equipment() -> Equipment {
    let armor = |&id: &Armor| ArmorStats { id, soak: id.soak(), hard: id.is_hard() };
    Equipment {
        weapons: WEAPONS.to_vec(),
        armor: Armor::VARIANTS.iter().map(armor).collect(),
        shields: Shield::VARIANTS.iter().map(|shield| shield.stats()).collect(),
    }
}
