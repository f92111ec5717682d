//! A character's sheet. Its numbers are final: nothing is derived from gear or training.

mod ability;
mod arms;
mod translation;

pub use ability::{Ability, AbilityTrigger, Addend, Boost, Kind};
pub use arms::{ARMORY, Armament, ArmamentKind, Carried, FIST, LONG};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    catalog::hands_needed,
    dice::{AWARENESS, ActionDie, DieSize, LIFE, SPIRIT, STAMINA},
    edition::Edition,
};
use crate::engine::{
    primitives::{Cached, Code, Cost, Name, Refusal, refusal},
    rules::HouseRules,
};

/// A hero or a foe. Give the final numbers, with any bonuses from armaments included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Sheet {
    pub dice: Dice,
    pub attributes: Attributes,
    /// The defense that an attack must beat to hit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, minimum = 0, maximum = 1000)]
    pub guard: Option<i32>,
    /// The defense that an attack must beat to hit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, minimum = 0, maximum = 1000)]
    pub grace: Option<i32>,
    /// The defense that a brace must beat.
    #[schema(minimum = 0, maximum = 1000)]
    pub stamina: i32,
    /// The defense that a compel must beat.
    #[schema(minimum = 0, maximum = 1000)]
    pub spirit: i32,
    /// The defense that a maneuver must beat.
    #[schema(minimum = 0, maximum = 1000)]
    pub awareness: i32,
    /// What lethal damage takes away.
    #[schema(minimum = 1, maximum = 1000)]
    pub life: i32,
    /// Taken off the lethal damage of each hit. The default is 0.
    #[serde(default)]
    #[schema(minimum = 0, maximum = 1000)]
    pub armor: i32,
    #[serde(default)]
    pub size: Size,
    /// A fist is always at hand, and need not be listed.
    #[serde(default)]
    #[schema(max_items = 20)]
    pub arms: Vec<Armament>,
    /// Ids from the catalog's `equipment.abilities`.
    #[serde(default)]
    #[schema(max_items = 20)]
    pub abilities: Vec<Name>,
    /// Abilities written out in full. One with the id of a catalog entry takes its place.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub custom_abilities: Vec<Ability>,
    /// What a hero can invoke, such as `glory`.
    #[serde(default)]
    #[schema(max_items = 2)]
    pub ideals: Vec<Name>,
    /// Effects that last as long as each turn's price is paid with `maintain`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub maintained: Vec<Maintained>,
    #[serde(default, skip_serializing_if = "HouseRules::is_empty")]
    pub house_rules: HouseRules,
    /// Those of the catalog's abilities that it has.
    #[serde(skip)]
    listed: Cached<Vec<&'static Ability>>,
}

/// The size of each action die.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyDice)]
pub struct Dice {
    pub attack: DieSize,
    pub brace: DieSize,
    pub compel: DieSize,
    pub maneuver: DieSize,
}

/// What an attack, a brace, a compel and a maneuver must beat, in that order, not to fail.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyAttributes)]
pub struct Attributes {
    #[schema(minimum = 0, maximum = 100)]
    pub agility: i32,
    #[schema(minimum = 0, maximum = 100)]
    pub strength: i32,
    #[schema(minimum = 0, maximum = 100)]
    pub will: i32,
    #[schema(minimum = 0, maximum = 100)]
    pub intellect: i32,
}

/// Nobody can hold someone larger. The default is `medium`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkySize)]
pub enum Size {
    Small,
    #[default]
    Medium,
    Large,
}

/// Magic, or anything else that is kept up from turn to turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyMaintained)]
pub struct Maintained {
    pub id: Name,
    /// The price of each turn, often from a pool of the house rules.
    pub cost: Cost,
}

impl Sheet {
    /// The editions' names for the defense that attacks must beat. A sheet has one of them.
    pub const GUARDS: [&str; 2] = ["guard", "grace"];

    pub fn sides(&self, die: ActionDie) -> u8 {
        let size = match die {
            ActionDie::Attack => self.dice.attack,
            ActionDie::Brace => self.dice.brace,
            ActionDie::Compel => self.dice.compel,
            ActionDie::Maneuver => self.dice.maneuver,
        };
        size.sides()
    }

    /// The attribute that an enemy's `die` must beat.
    pub fn attribute_against(&self, die: ActionDie) -> i32 {
        match die {
            ActionDie::Attack => self.attributes.agility,
            ActionDie::Brace => self.attributes.strength,
            ActionDie::Compel => self.attributes.will,
            ActionDie::Maneuver => self.attributes.intellect,
        }
    }

    /// Its guard or grace, whichever it has.
    pub fn full_guard(&self) -> i32 {
        self.guard.or(self.grace).unwrap_or(0)
    }

    /// An attribute, its armor, or the sides of an action die.
    pub fn stat(&self, name: &str) -> Option<i32> {
        let of_die = |die: &ActionDie| {
            (die.attribute() == name)
                .then(|| self.attribute_against(*die))
                .or((die.name() == name).then(|| self.sides(*die).into()))
        };
        ActionDie::ALL.iter().find_map(of_die).or((name == "armor").then_some(self.armor))
    }

    /// Whether it meets one of a passive's `needs`.
    pub fn has_ready(&self, need: &str) -> bool {
        match hands_needed(need) {
            Some(hands) => self.free_hands() >= hands,
            None => {
                self.carried(Carried::Wielded).any(|item| item.has_tag(need))
                    || need == "shield" && self.wields(ArmamentKind::Shield)
            }
        }
    }

    /// Each pool and its usual maximum.
    pub fn maximums<E: Edition>(&self) -> [(&'static str, i32); 5] {
        [
            (LIFE, self.life),
            (E::GUARD, self.full_guard()),
            (STAMINA, self.stamina),
            (SPIRIT, self.spirit),
            (AWARENESS, self.awareness),
        ]
    }

    /// The rules that everyone plays by, and then this character's abilities.
    #[inline]
    pub fn rules<E: Edition>(&self) -> impl Iterator<Item = &Ability> + Clone {
        let listed = self.listed.get_or_init(|| {
            let book = E::book();
            let replaced =
                |rule: &Ability| self.custom_abilities.iter().any(|own| own.id == rule.id);
            let learned = book.learned.iter().filter(|rule| self.abilities.contains(&rule.id));
            book.basic.iter().chain(learned).filter(|rule| !replaced(rule)).collect()
        });
        listed.iter().copied().chain(&self.custom_abilities)
    }

    pub fn complete<E: Edition>(&mut self) -> Result<(), Refusal> {
        for (field, value) in Self::GUARDS.into_iter().zip([self.guard, self.grace]) {
            if value.is_some() != (field == E::GUARD) {
                let text =
                    refusal!(Code::INVALID, "This edition's sheets have `{own}`.", own = E::GUARD);
                return Err(text.at(format_args!("/{field}")));
            }
        }
        self.complete_arms()?;
        self.validate_abilities::<E>()?;
        for (index, effect) in self.maintained.iter().enumerate() {
            effect.cost.validate().map_err(|r| r.at(format_args!("/maintained/{index}/cost")))?;
        }
        Refusal::distinct("maintained", self.maintained.iter().map(|effect| &effect.id))
    }

    fn validate_abilities<E: Edition>(&self) -> Result<(), Refusal> {
        let known = || E::book().learned.iter().chain(&self.custom_abilities).map(|rule| &*rule.id);
        for (index, id) in self.abilities.iter().enumerate() {
            if known().all(|known| id != known) {
                return Err(
                    Refusal::unknown("ability", id, known()).at(format_args!("/abilities/{index}"))
                );
            }
        }
        for (index, ability) in self.custom_abilities.iter().enumerate() {
            ability.validate::<E>().map_err(|r| r.at(format_args!("/custom_abilities/{index}")))?;
        }
        Refusal::distinct(
            "custom_abilities",
            self.custom_abilities.iter().map(|ability| &ability.id),
        )
    }
}
