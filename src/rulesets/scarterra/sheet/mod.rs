//! A character's ratings and gear.

mod attributes;

pub use attributes::ATTRIBUTES;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::attributes::Attributes;
use super::{
    gear::{Armor, Arms, Damage, Shield, Trait, UNARMED, Weapon, weapons},
    names::WILLPOWER,
    settings::{LethalSoak, Settings},
};
use crate::engine::{
    primitives::{Code, Name, Refusal, Term, pointer_token, refusal},
    rules::HouseRules,
};

const MOST_RATINGS: usize = 100;

/// A Scarterra character. Every field has a default, so `{}` is an unarmed commoner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ScarterraSheet)]
pub struct Sheet {
    #[serde(default)]
    pub attributes: Attributes,
    /// Ratings from 0 to 10, by any name; a missing one is 0. The rules themselves roll `melee`,
    /// `brawl`, `archery`, `athletics` and `dodge`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub abilities: BTreeMap<Name, i32>,
    /// The permanent rating, and so the most points in the `willpower` pool. The default is 3.
    #[serde(default = "starting_willpower")]
    #[schema(minimum = 1, maximum = 10)]
    pub willpower: i32,
    #[serde(default)]
    pub track: Track,
    /// A health track of its own, in place of `track`: each box's wound penalty, such as
    /// `[0, 0, -1, -2, -5]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub boxes: Vec<i32>,
    /// What it carries. Everyone also has `unarmed`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub weapons: Vec<Weapon>,
    /// The id of the weapon in hand. The default is the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wielding: Option<Name>,
    /// Whether the bow in hand has an arrow on the string.
    #[serde(default)]
    pub loaded: bool,
    #[serde(default)]
    pub armor: Armor,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shield: Option<Shield>,
    /// Whether its shield also hinders close attacks.
    #[serde(default)]
    pub shield_proficiency: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub soak: Option<Soak>,
    /// Combatants of one side with the same band share one initiative roll.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub band: Option<Name>,
    #[serde(default, skip_serializing_if = "HouseRules::is_empty")]
    pub house_rules: HouseRules,
}

fn starting_willpower() -> i32 {
    3
}

/// A health track: ten boxes for someone `important` (the default), five for the `expendable`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraTrack)]
pub enum Track {
    #[default]
    Important,
    Expendable,
}

/// Soak dice by kind of damage, in place of those from Stamina and armor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ScarterraSoak)]
pub struct Soak {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 50)]
    pub bashing: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 50)]
    pub lethal: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 50)]
    pub aggravated: Option<u8>,
}

impl Sheet {
    /// An attribute, the Willpower rating or an ability, as a part of a pool.
    pub fn term(&self, name: &str) -> Term {
        let attribute =
            self.attributes.iter().find(|(own, _)| *own == name).map(|(_, rating)| rating);
        let rating = if name == WILLPOWER { Some(self.willpower) } else { attribute };
        Term::new(name, rating.or_else(|| self.abilities.get(name).copied()).unwrap_or(0))
    }

    /// Dexterity + Wits.
    pub fn reflexes(&self) -> i32 {
        self.attributes.dexterity.saturating_add(self.attributes.wits)
    }

    /// The wound penalty of each box of the health track.
    pub fn penalties(&self) -> &[i32] {
        match self.track {
            _ if !self.boxes.is_empty() => &self.boxes,
            Track::Important => &[0, 0, 0, -1, -1, -2, -2, -3, -5, -5],
            Track::Expendable => &[0, -1, -1, -3, -5],
        }
    }

    pub fn box_count(&self) -> i32 {
        i32::try_from(self.penalties().len()).unwrap_or(i32::MAX)
    }

    /// The ids of its weapons, `unarmed` included.
    pub fn carried(&self) -> impl Iterator<Item = &str> {
        let listed = self.weapons.iter().map(|weapon| &*weapon.id);
        let bare = listed.clone().all(|id| id != UNARMED).then_some(UNARMED);
        listed.chain(bare)
    }

    pub fn arms<'a>(&'a self, id: &'a str, settings: &'a Settings) -> Arms<'a> {
        Arms::find(id, &self.weapons, &settings.weapons)
    }

    pub fn wielded(&self) -> &str {
        self.wielding.as_deref().or_else(|| self.carried().next()).unwrap_or(UNARMED)
    }

    /// Whether its shield takes a hand that `arms` needs.
    pub fn lacks_a_hand_for(&self, arms: &Arms) -> bool {
        let both = arms.is(Trait::TwoHanded)
            || arms.is(Trait::HandAndAHalf) && self.attributes.strength < 3;
        both && self.shield.is_some_and(|shield| shield != Shield::Buckler)
    }

    pub fn soak_dice(&self, damage: Damage, reading: LethalSoak) -> Vec<Term> {
        let stated = self.soak.and_then(|soak| match damage {
            Damage::Bashing => soak.bashing,
            Damage::Lethal => soak.lethal,
            Damage::Aggravated => soak.aggravated,
        });
        if let Some(dice) = stated {
            return vec![Term::new("soak", dice.into())];
        }
        let armored = self.armor != Armor::None;
        let tough = damage == Damage::Bashing || armored && reading == LethalSoak::StaminaPlusArmor;
        let armor = armored.then(|| Term::new("armor", self.armor.soak()));
        tough.then(|| self.term("stamina")).into_iter().chain(armor).collect()
    }

    pub fn validate(&self, settings: &Settings) -> Result<(), Refusal> {
        self.check_ranges()?;
        weapons::validate(&self.weapons, &settings.weapons)?;
        if self.carried().all(|id| id != self.wielded()) {
            return Err(
                Refusal::unknown("carried weapon", self.wielded(), self.carried()).at("/wielding")
            );
        }
        let misplaced = self.abilities.keys().find(|name| self.is_attribute(name));
        misplaced.map_or(Ok(()), |name| {
            Err(refusal!(Code::INVALID, "`{name}` is not an ability.", name = &**name)
                .at(format_args!("/abilities/{}", pointer_token(name))))
        })
    }

    /// Whether `name` can lead a pool: an attribute, or the Willpower rating.
    pub fn is_attribute(&self, name: &str) -> bool {
        name == WILLPOWER || self.attributes.iter().any(|(own, _)| own == name)
    }

    /// Refuses the numbers out of range that a schema cannot bound: those in maps and lists.
    pub fn check_ranges(&self) -> Result<(), Refusal> {
        for (path, ratings) in
            [("/abilities", &self.abilities), ("/attributes/other", &self.attributes.other)]
        {
            Refusal::within("ratings in one list", ratings.len(), MOST_RATINGS)
                .map_err(|refusal| refusal.at(path))?;
            if let Some((name, &rating)) =
                ratings.iter().find(|(_, rating)| !(0..=10).contains(*rating))
            {
                let refusal = refusal!(
                    Code::INVALID,
                    "A rating runs from 0 to 10, not {rating}.",
                    rating = rating
                );
                return Err(refusal.at(format_args!("{path}/{}", pointer_token(name))));
            }
        }
        self.boxes.iter().position(|penalty| !(-10..=0).contains(penalty)).map_or(Ok(()), |index| {
            Err(refusal!(Code::INVALID, "A wound penalty runs from 0 down to -10.")
                .at(format_args!("/boxes/{index}")))
        })
    }
}
