//! The stat tree: three realms, nine attributes and twenty-seven skills.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use crate::engine::primitives::{Name, Refusal};

/// How far down the tree a stat is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Realm,
    Attribute,
    Skill,
}

fn is_zero(points: &u8) -> bool {
    *points == 0
}

macro_rules! tree {
    ($($stat:ident $field:ident $(< $parent:ident)?),* $(,)?) => {
        /// A realm, attribute or skill.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
        #[derive(EnumString, IntoStaticStr, VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case", ascii_case_insensitive)]
        #[schema(as = WildsStat)]
        pub enum Stat {
            $($stat),*
        }

        /// The points put into each stat; the default is 0. The stats below a stat share one
        /// point fewer than it holds, and the realms share one fewer than the level.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
        #[schema(as = WildsPoints)]
        pub struct Points {
            $(
                #[serde(default, skip_serializing_if = "is_zero")]
                #[schema(minimum = 0, maximum = 100)]
                $field: u8,
            )*
        }

        impl Stat {
            /// `None` for a realm, which hangs from the level.
            pub fn parent(self) -> Option<Self> {
                match self {
                    $(Self::$stat => None $(.or(Some(Self::$parent)))?),*
                }
            }
        }

        impl Points {
            pub fn get(&self, stat: Stat) -> i32 {
                match stat {
                    $(Stat::$stat => self.$field.into()),*
                }
            }

            pub fn set(&mut self, stat: Stat, points: u8) {
                match stat {
                    $(Stat::$stat => self.$field = points),*
                }
            }
        }
    };
}

tree! {
    Body body,
    Str str < Body, Muscles muscles < Str, Stance stance < Str, Lift lift < Str,
    Dex dex < Body, Finesse finesse < Dex, Evasiveness evasiveness < Dex, Agility agility < Dex,
    Con con < Body, Toughness toughness < Con, Stamina stamina < Con, Resilience resilience < Con,
    Mind mind,
    Int int < Mind, Iq iq < Int, Knowledge knowledge < Int, Memory memory < Int,
    Wis wis < Mind, Perception perception < Wis, Awareness awareness < Wis, Intuition intuition < Wis,
    Cha cha < Mind, Speechcraft speechcraft < Cha, Presence presence < Cha, Empathy empathy < Cha,
    Soul soul,
    Div div < Soul, Devotion devotion < Div, Aura aura < Div, Attunement attunement < Div,
    Fow fow < Soul, Discipline discipline < Fow, Tenacity tenacity < Fow, Resolve resolve < Fow,
    Lck lck < Soul, Fortune fortune < Lck, Karma karma < Lck, Serendipity serendipity < Lck,
}

impl Stat {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    pub fn id(self) -> &'static str {
        self.into()
    }

    /// The stat with this name, or a refusal that suggests one of the stats or of `others`.
    pub fn named(name: &str, others: &[&'static str]) -> Result<Self, Refusal> {
        let known = || Self::all().map(Self::id).chain(others.iter().copied());
        name.parse().map_err(|_| Refusal::unknown("stat", name, known()))
    }

    /// As the game writes it: `DEX`, `Agility`.
    pub fn title(self) -> String {
        if self.id().len() <= 3 { self.id().to_uppercase() } else { Name::from(self.id()).title() }
    }

    pub fn tier(self) -> Tier {
        match self.parent().map(Self::parent) {
            None => Tier::Realm,
            Some(None) => Tier::Attribute,
            Some(Some(_)) => Tier::Skill,
        }
    }
}
