//! Race, class and upbringing, and what each does to the attributes.

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};
use utoipa::ToSchema;

use super::{item::ComponentKind, stats::Stat};
use crate::engine::primitives::Label;

/// A people. All but humans gain 1 in one Body attribute and lose 1 in another.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Deserialize,
    ToSchema,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(ascii_case_insensitive)]
#[schema(as = WildsRace)]
pub enum Race {
    #[default]
    Human,
    Elf,
    Dwarf,
    Orc,
    Fey,
    Goliath,
    Goblin,
}

/// How big a creature is. In a formula, `size` counts from 0 for `fine`, so `medium` is 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WildsSize)]
pub enum Size {
    Fine,
    Diminutive,
    Tiny,
    Small,
    Medium,
    Large,
    Huge,
    Gargantuan,
    Colossal,
}

impl Race {
    pub fn size(self) -> Size {
        match self {
            Self::Human | Self::Elf => Size::Medium,
            Self::Dwarf | Self::Fey | Self::Goblin => Size::Small,
            Self::Orc | Self::Goliath => Size::Large,
        }
    }

    pub fn adjustment(self, attribute: Stat) -> i32 {
        let (plus, minus) = match self {
            Self::Human => return 0,
            Self::Elf => (Stat::Dex, Stat::Con),
            Self::Dwarf => (Stat::Con, Stat::Dex),
            Self::Orc => (Stat::Str, Stat::Dex),
            Self::Fey => (Stat::Dex, Stat::Str),
            Self::Goliath => (Stat::Str, Stat::Con),
            Self::Goblin => (Stat::Con, Stat::Str),
        };
        i32::from(attribute == plus) - i32::from(attribute == minus)
    }
}

/// How a character grew up: 1 more in one Mind or Soul attribute, and 1 less in another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsUpbringing)]
pub struct Upbringing {
    /// `Urban` (the default), `Nomadic`, `Tribal`, `Sylvan` or `Telluric`, each of which gives a feat. Any other gives none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 200)]
    pub name: Option<Label>,
    pub plus: Stat,
    pub minus: Stat,
}

impl Default for Upbringing {
    fn default() -> Self {
        Self { name: None, plus: Stat::Int, minus: Stat::Wis }
    }
}

impl Upbringing {
    pub fn adjustment(&self, attribute: Stat) -> i32 {
        i32::from(attribute == self.plus) - i32::from(attribute == self.minus)
    }
}

macro_rules! classes {
    ($($primary:ident: $($class:ident)*;)*) => {
        /// A class, which adds 1 to its primary attribute.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, EnumString, VariantNames)]
        #[serde(rename_all = "snake_case")]
        #[strum(ascii_case_insensitive)]
        #[schema(as = WildsClass)]
        pub enum Class {
            $($($class,)*)*
        }

        impl Class {
            pub fn primary(self) -> Stat {
                match self {
                    $($(Self::$class)|* => Stat::$primary),*
                }
            }
        }
    };
}

classes! {
    Str: Fighter Berserker Swashbuckler;
    Dex: Marksman Hunter Rogue;
    Con: Guardian Barbarian Scout;
    Int: Wizard Engineer Alchemist Storyteller;
    Wis: Mage Artificer Druid Minstrel;
    Cha: Sorcerer Machinist Shaman Bard;
    Div: Cleric Warlock Paladin;
    Fow: Sage Monk Ranger;
    Lck: Wanderer Wayfarer Warden;
}

impl Class {
    /// The lists of feats that it draws on: its role, its flavour and, for a Caster, `caster`.
    pub fn lists(self) -> Vec<&'static str> {
        use Class::*;
        let role = match self.primary() {
            Stat::Str => "melee",
            Stat::Dex => "ranged",
            Stat::Con => "tank",
            Stat::Int => "erudite",
            Stat::Wis => "intuitive",
            Stat::Cha => "innate",
            Stat::Div => "disciple",
            Stat::Fow => "adept",
            _ => "inspired",
        };
        let flavour = match self {
            Fighter | Marksman | Guardian => "martial",
            Berserker | Hunter | Barbarian => "survivalist",
            Swashbuckler | Rogue | Scout => "scoundrel",
            Wizard | Mage | Sorcerer => "arcanist",
            Engineer | Artificer | Machinist => "mechanist",
            Alchemist | Druid | Shaman => "naturalist",
            Storyteller | Minstrel | Bard => "musicist",
            Cleric | Sage | Wanderer => "devout",
            Warlock | Monk | Wayfarer => "mixed",
            Paladin | Ranger | Warden => "crusader",
        };
        [role, flavour].into_iter().chain(self.is_caster().then_some("caster")).collect()
    }

    /// The components that it casts with; none unless it is a Caster.
    pub fn components(self) -> &'static [ComponentKind] {
        use ComponentKind::{Focal, Somatic, Verbal};
        match self {
            Self::Wizard | Self::Mage | Self::Sorcerer => &[Verbal, Somatic, Focal],
            Self::Engineer | Self::Artificer | Self::Machinist => &[Somatic],
            Self::Alchemist | Self::Druid | Self::Shaman => &[Focal],
            Self::Storyteller | Self::Minstrel | Self::Bard => &[Verbal],
            _ => &[],
        }
    }

    pub fn is_caster(self) -> bool {
        !self.components().is_empty()
    }

    pub fn is_divine(self) -> bool {
        self.primary() == Stat::Div
    }
}
