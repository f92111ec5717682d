//! Armaments. Their numbers stand in for the game's weapon table, and a sheet can replace each.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Sheet;
use crate::engine::primitives::{Code, Name, Refusal, nearest, refusal};

/// The tag of a weapon that is of no use in a hold.
pub const LONG: &str = "long";
const HANDS: i32 = 2;

/// A weapon or a shield. With an id from the catalog, what is left out comes from there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyArmament)]
pub struct Armament {
    pub id: Name,
    /// The catalog entry to copy, if not the one with this id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Name>,
    /// Needed for an armament that the catalog lacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<ArmamentKind>,
    /// The default is 1. A natural weapon takes 0, and cannot be put away.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 2)]
    pub hands: Option<i32>,
    /// What a hit or a block takes from the defense that attacks must beat. The default is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub defense_damage: Option<i32>,
    /// The most of a hit's margin that counts as lethal damage. The default is no limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub lethal_cap: Option<i32>,
    /// What abilities ask about, such as `sword` and `spear`. A `long` weapon is useless in a hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_items = 10)]
    pub tags: Option<Vec<Name>>,
    #[serde(default)]
    pub carried: Carried,
    /// Where it lies, if it is on the ground. The default is its owner's span.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = -1000, maximum = 1000)]
    pub span: Option<i32>,
}

/// A shield blocks ranged attacks, and takes 1 off Maneuver rolls.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SkyArmamentKind)]
pub enum ArmamentKind {
    Melee,
    Ranged,
    Shield,
}

/// Where an armament is. The default is `wielded`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SkyCarried)]
pub enum Carried {
    #[default]
    Wielded,
    Stowed,
    Dropped,
}

pub static FIST: LazyLock<Armament> = LazyLock::new(|| Armament {
    lethal_cap: Some(1),
    ..Armament::new("fist", ArmamentKind::Melee, 0, &[])
});

pub static ARMORY: LazyLock<[Armament; 9]> = LazyLock::new(|| {
    use ArmamentKind::{Melee, Ranged, Shield};
    [
        FIST.clone(),
        Armament::new("sword", Melee, 1, &["sword"]),
        Armament::new("spear", Melee, 1, &["spear", LONG]),
        Armament::new("club", Melee, 1, &[]),
        Armament::new("dagger", Melee, 1, &[]),
        Armament::new("claws", Melee, 0, &[]),
        Armament::new("bow", Ranged, 2, &[]),
        Armament::new("sling", Ranged, 1, &[]),
        Armament::new("shield", Shield, 1, &[]),
    ]
});

impl Armament {
    fn new(id: &str, kind: ArmamentKind, hands: i32, tags: &[&str]) -> Self {
        Self {
            id: id.into(),
            base: None,
            kind: Some(kind),
            hands: Some(hands),
            defense_damage: Some(1),
            lethal_cap: None,
            tags: Some(tags.iter().map(|&tag| tag.into()).collect()),
            carried: Carried::Wielded,
            span: None,
        }
    }

    pub fn hands(&self) -> i32 {
        self.hands.unwrap_or(1).clamp(0, HANDS)
    }

    pub fn tags(&self) -> &[Name] {
        self.tags.as_deref().unwrap_or_default()
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().iter().any(|own| own == tag)
    }

    fn fill_in(&mut self) -> Result<(), Refusal> {
        let wanted = self.base.as_ref().unwrap_or(&self.id);
        let plain =
            self.kind.filter(|_| self.base.is_none()).map(|kind| Self::new("", kind, 1, &[]));
        let Some(entry) = ARMORY.iter().find(|entry| entry.id == *wanted).or(plain.as_ref()) else {
            let known = ARMORY.iter().map(|entry| &*entry.id);
            if self.base.is_some() {
                return Err(Refusal::unknown("armament", wanted, known).at("/base"));
            }
            return Err(refusal!(
                Code::INVALID,
                "There is no armament `{given}`; did you mean `{nearest}`? A new one needs a `kind` or a `base`.",
                given = &**wanted,
                nearest = nearest(wanted, known).unwrap_or_default(),
            )
            .at("/id"));
        };
        self.kind = self.kind.or(entry.kind);
        self.hands = self.hands.or(entry.hands);
        self.defense_damage = self.defense_damage.or(entry.defense_damage);
        self.lethal_cap = self.lethal_cap.or(entry.lethal_cap);
        self.tags.get_or_insert_with(|| entry.tags().to_vec());
        Ok(())
    }
}

impl Sheet {
    pub fn armament(&self, id: &str) -> Option<&Armament> {
        self.arms.iter().find(|armament| armament.id == id)
    }

    pub fn carried(&self, how: Carried) -> impl Iterator<Item = &Armament> {
        self.arms.iter().filter(move |armament| armament.carried == how)
    }

    pub fn wielded(&self, kind: ArmamentKind) -> impl Iterator<Item = &Armament> {
        self.carried(Carried::Wielded).filter(move |armament| armament.kind == Some(kind))
    }

    pub fn wields(&self, kind: ArmamentKind) -> bool {
        self.wielded(kind).next().is_some()
    }

    pub fn free_hands(&self) -> i32 {
        self.carried(Carried::Wielded).fold(HANDS, |free, held| free.saturating_sub(held.hands()))
    }

    pub fn complete_arms(&mut self) -> Result<(), Refusal> {
        for (index, armament) in self.arms.iter_mut().enumerate() {
            armament.fill_in().map_err(|refusal| refusal.at(format_args!("/arms/{index}")))?;
        }
        Refusal::distinct("arms", self.arms.iter().map(|armament| &armament.id))?;
        if self.free_hands() < 0 {
            let refusal = refusal!(
                Code::INVALID,
                "The wielded arms take {needed} hands; give some `\"carried\": \"stowed\"`.",
                needed = HANDS - self.free_hands(),
            );
            return Err(refusal.at("/arms"));
        }
        Ok(())
    }
}
