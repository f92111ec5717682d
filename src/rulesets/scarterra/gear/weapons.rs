//! Weapons: the catalog's figures, and the table's in their place.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::engine::primitives::{Code, Name, Refusal, nearest, refusal};

use Trait::*;

/// The punch or kick that everyone has.
pub const UNARMED: &str = "unarmed";

/// A wielded weapon as every game lists what is in hand: bare hands hold nothing.
pub fn in_hand(wielded: &str) -> Vec<Name> {
    Vec::from_iter((wielded != UNARMED).then(|| wielded.into()))
}

/// A weapon. Whatever is left out comes from the settings' weapon with this id, or else the
/// catalog's. One that neither has needs at least `soft`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ScarterraWeapon)]
pub struct Weapon {
    pub id: Name,
    /// The difficulty of attacks with it. The default for a new weapon is 6.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 2, maximum = 10)]
    pub difficulty: Option<u8>,
    /// The Strength needed to attack or parry with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 10)]
    pub min_strength: Option<u8>,
    /// Damage dice added to Strength against no armor or light armor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 30)]
    pub soft: Option<u8>,
    /// The same against any heavier armor. The default for a new weapon is `soft`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 30)]
    pub hard: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub damage: Option<Damage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_items = 20)]
    pub traits: Option<Vec<Trait>>,
}

/// A `bow` is loaded and shot. An `unarmed` weapon is part of the body, always to hand, and rolls
/// Brawl. A `convertible` one may deal bashing damage, and a `throwable` one may be thrown.
/// `parrying` parries at -1 difficulty and `top_heavy` at +1. `two_handed` rules out a medium or
/// large shield, as `hand_and_a_half` does below Strength 3. The rest are labels for the GM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraWeaponTrait)]
pub enum Trait {
    Bow,
    Unarmed,
    Convertible,
    Throwable,
    Parrying,
    TopHeavy,
    TwoHanded,
    HandAndAHalf,
    Light,
    Grappling,
    Reach,
    SuperiorReach,
    Disarm,
    ShieldBreaker,
}

/// A weapon with every figure filled in.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[schema(as = ScarterraWeaponStats)]
pub struct Arms<'a> {
    pub id: &'a str,
    /// The difficulty of attacks with it.
    pub difficulty: u8,
    /// The Strength needed to attack or parry with it.
    pub min_strength: u8,
    /// Damage dice added to Strength against no armor or light armor.
    pub soft: u8,
    /// The same against any heavier armor.
    pub hard: u8,
    pub damage: Damage,
    #[schema(value_type = Vec<Trait>)]
    pub traits: &'a [Trait],
    /// False where any figure is a stand-in of Fray's.
    pub official: bool,
}

const fn row(
    id: &'static str,
    [difficulty, min_strength, soft, hard]: [u8; 4],
    traits: &'static [Trait],
) -> Arms<'static> {
    Arms {
        id,
        difficulty,
        min_strength,
        soft,
        hard,
        damage: Damage::Lethal,
        traits,
        official: true,
    }
}

const fn stand_in(arms: Arms<'static>) -> Arms<'static> {
    Arms { official: false, ..arms }
}

/// Each row's figures are difficulty, least Strength, and the soft and hard bonuses.
pub const WEAPONS: &[Arms] = &[
    Arms { damage: Damage::Bashing, ..stand_in(row(UNARMED, [6, 0, 0, 0], &[Unarmed])) },
    row("claw", [6, 0, 1, 1], &[Unarmed]),
    row("bite", [6, 0, 1, 1], &[Unarmed]),
    row("knife", [6, 1, 1, 1], &[Light, Throwable, Grappling]),
    row("dagger", [6, 1, 2, 2], &[Light, Throwable, Grappling]),
    row("cudgel", [6, 1, 2, 3], &[Light, Convertible]),
    row("club", [6, 2, 3, 3], &[Throwable, Convertible]),
    row("quarterstaff", [6, 2, 2, 2], &[TwoHanded, Convertible, Parrying]),
    row("great_club", [6, 2, 4, 4], &[TwoHanded, Convertible]),
    stand_in(row("light_mace", [7, 2, 3, 4], &[Light])),
    row("morning_star", [7, 3, 4, 5], &[Convertible]),
    row("heavy_mace", [7, 2, 5, 6], &[TwoHanded, Convertible]),
    row("war_hammer", [7, 3, 5, 7], &[TopHeavy, ShieldBreaker]),
    row("hand_axe", [7, 2, 4, 5], &[Light, Throwable]),
    row("battle_axe", [7, 3, 6, 6], &[TopHeavy]),
    row("great_axe", [7, 3, 7, 7], &[TwoHanded, TopHeavy]),
    row("short_spear", [6, 2, 2, 3], &[Throwable]),
    row("spear", [6, 2, 3, 4], &[HandAndAHalf, Throwable, Reach]),
    stand_in(row("pike", [6, 2, 3, 4], &[TwoHanded, SuperiorReach])),
    row("trident", [7, 3, 4, 3], &[Throwable, Parrying, Disarm]),
    stand_in(row("sword", [6, 2, 4, 3], &[])),
    stand_in(row("bow", [6, 2, 2, 2], &[Bow, TwoHanded])),
];

impl<'a> Arms<'a> {
    /// The weapon `id`, by the figures of its owner, then the table's, then the catalog's.
    pub fn find(id: &'a str, own: &'a [Weapon], table: &'a [Weapon]) -> Self {
        let given = [table, own].map(|list| list.iter().find(|weapon| weapon.id == id));
        let listed = WEAPONS.iter().find(|arms| arms.id == id).copied();
        let base = listed.unwrap_or(Arms { id, ..stand_in(row("", [6, 0, 0, 0], &[])) });
        let mut arms = given.into_iter().flatten().fold(base, Self::replaced);
        if listed.is_none() && given.into_iter().flatten().all(|weapon| weapon.hard.is_none()) {
            arms.hard = arms.soft;
        }
        arms
    }

    fn replaced(self, by: &'a Weapon) -> Self {
        Self {
            difficulty: by.difficulty.unwrap_or(self.difficulty),
            min_strength: by.min_strength.unwrap_or(self.min_strength),
            soft: by.soft.unwrap_or(self.soft),
            hard: by.hard.unwrap_or(self.hard),
            damage: by.damage.unwrap_or(self.damage),
            traits: by.traits.as_deref().unwrap_or(self.traits),
            ..self
        }
    }

    pub fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    /// Whether it is held in the hand and swung, and so can parry.
    pub fn is_melee(&self) -> bool {
        !self.is(Bow) && !self.is(Unarmed)
    }
}

/// Refuses a weapon that is listed twice, or that has no figures here, in `table` or in the catalog.
pub fn validate(weapons: &[Weapon], table: &[Weapon]) -> Result<(), Refusal> {
    Refusal::distinct("weapons", weapons.iter().map(|weapon| &weapon.id))?;
    let known = || WEAPONS.iter().map(|arms| arms.id).chain(table.iter().map(|other| &*other.id));
    let is_blank = |weapon: &Weapon| weapon.soft.is_none() && known().all(|id| weapon.id != id);
    let Some((index, weapon)) = weapons.iter().enumerate().find(|(_, weapon)| is_blank(weapon))
    else {
        return Ok(());
    };
    Err(refusal!(
        Code::INVALID,
        "There is no weapon `{given}`; did you mean `{nearest}`? A new one needs `soft`, its bonus to damage.",
        given = &*weapon.id,
        nearest = nearest(&weapon.id, known()).unwrap_or_default(),
    )
    .at(format_args!("/weapons/{index}/id")))
}

/// A kind of damage, mildest first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ScarterraDamage)]
pub enum Damage {
    Bashing,
    Lethal,
    Aggravated,
}
