//! The numbers that follow from a sheet.

use indexmap::IndexMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Sheet, feats::FeatHeld, item::Mode, origin::Size, stats::Stat};
use crate::{
    engine::{
        model::Pool,
        primitives::{Condition, Name},
    },
    rulesets::shattered_wilds::{
        catalog::Kind,
        combatant::{AP, FP, HEROISM, POISONED, SP, VP},
        dice::defense_terms,
    },
};

/// What a sheet adds up to, before any condition.
#[derive(Serialize, ToSchema)]
#[schema(as = WildsDerived)]
pub struct Derived {
    /// The modifier of every realm, attribute and skill.
    pub modifiers: IndexMap<Name, i32>,
    /// The maximum of each pool.
    pub pools: IndexMap<Name, i32>,
    /// The hexes that one Stride covers.
    pub movement: i32,
    /// The modifier of its initiative roll.
    pub initiative: i32,
    /// In hexes: the range of a divine attack, and a spell's range increment.
    pub influence_range: i32,
    /// How far its threat area goes.
    pub reach: i32,
    /// The attacks of everything that it carries.
    pub attacks: Vec<DerivedAttack>,
    /// The modifier of each Body Defense that it has.
    pub defenses: IndexMap<Name, i32>,
    pub size: Size,
    /// Its core feats and then its chosen ones, each with what Fray does about it.
    pub feats: Vec<FeatHeld>,
}

/// One way in which a character can attack.
#[derive(Serialize, ToSchema)]
#[schema(as = WildsDerivedAttack)]
pub struct DerivedAttack {
    pub weapon: Name,
    pub mode: Mode,
    pub modifier: i32,
    /// Its reach or base range, in hexes.
    pub range: u16,
}

impl Sheet {
    /// Its pools, all full.
    pub fn pools(&self, conditions: &[Condition]) -> Vec<Pool> {
        let poison = conditions.iter().find(|condition| condition.name == POISONED);
        let poison = poison.map_or(0, |poison| poison.rank.unwrap_or(1).max(0));
        let max = |pool, usual| self.stated(pool).unwrap_or(usual);
        vec![
            Pool::full(AP, max(AP, 4)),
            Pool::full(VP, max(VP, 4 + self.modifier(Stat::Body)) - poison),
            Pool::full(FP, max(FP, 4 + self.modifier(Stat::Mind))),
            Pool::full(SP, max(SP, 4 + self.modifier(Stat::Soul))),
            Pool::full(HEROISM, max(HEROISM, self.level.into())),
        ]
    }

    pub fn derived(&self) -> Derived {
        let stowed = self.equipment.iter().filter(|item| !item.is_equipped());
        let attacks = self.arms().chain(stowed.flat_map(|item| item.arms())).map(|arms| {
            let modifier = self.attack(&arms);
            DerivedAttack { weapon: arms.weapon, mode: arms.mode, modifier, range: arms.range }
        });
        let block = self.shield().map(|_| Kind::ShieldBlock);
        let defenses = [Kind::BasicDefense, Kind::Dodge, Kind::TakeCover].into_iter().chain(block);
        Derived {
            modifiers: Stat::all().map(|stat| (stat.id().into(), self.modifier(stat))).collect(),
            pools: self.pools(&[]).into_iter().map(|pool| (pool.name, pool.max)).collect(),
            movement: self.movement(),
            initiative: self.initiative(),
            influence_range: self.influence_range(),
            reach: self.reach(),
            attacks: attacks.collect(),
            size: self.size(),
            feats: self.feats_held(),
            defenses: defenses.map(|kind| (kind.name(), self.defense(kind, Stat::Body))).collect(),
        }
    }

    /// The modifier of one defense against an attack on `realm`.
    pub fn defense(&self, defense: Kind, realm: Stat) -> i32 {
        defense_terms(self, defense, realm, |stat| stat).iter().map(|(_, amount)| amount).sum()
    }
}
