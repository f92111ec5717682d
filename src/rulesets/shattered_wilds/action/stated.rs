//! What a submission states, beyond the action itself.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use utoipa::ToSchema;

use crate::{
    engine::{primitives::Id, rules::CustomAction},
    rulesets::shattered_wilds::{
        catalog::FORMS,
        combatant::{FP, HEROISM, SP},
        map::Cover,
        sheet::Stat,
    },
};

/// How things stand for one action. With a map, only `cover` and `obscured` can be stated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsSituation)]
pub struct Situation {
    /// The target's cover. It wins over the map's, but only the GM may state less than that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cover: Option<Cover>,
    /// Whether a spell's target is only partly seen, or an Inspire's target cannot see the actor.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub obscured: bool,
    /// Hexes to the target (the default is 1), or the movement that a move or a Charge uses (the
    /// default is all that it allows).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 10000)]
    pub distance: Option<u16>,
    /// How far the actor stands above the target, or how far it climbs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = -2000, maximum = 2000)]
    pub height: Option<i16>,
    /// The enemies whose threat area the actor is in, or moves out of. They may make Opportunity
    /// Attacks, and Taunt. The target of a melee attack counts without being named.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 200)]
    pub threatened_by: Vec<Id>,
    /// The allies who are placed to Flank.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 200)]
    pub flankers: Vec<Id>,
    /// Those whom a move ends next to, which sets off their prepared actions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 200)]
    pub approaches: Vec<Id>,
}

impl Situation {
    pub fn is_unstated(&self) -> bool {
        *self == Self::default()
    }

    /// The first field given that a map would decide.
    pub fn mapless_field(&self) -> Option<&'static str> {
        let given = [
            ("distance", self.distance.is_some()),
            ("height", self.height.is_some()),
            ("threatened_by", !self.threatened_by.is_empty()),
            ("flankers", !self.flankers.is_empty()),
            ("approaches", !self.approaches.is_empty()),
        ];
        given.into_iter().find_map(|(field, given)| given.then_some(field))
    }
}

/// What to add to the action's check, in place of being asked; `{}` adds nothing. It is paid for only
/// when the check is made. Faces are listed in the order base, base, extra, luck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsSpend)]
pub struct Spend {
    /// Adds the Extra Die, on this attribute.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extra_die: Option<Stat>,
    /// Adds the Luck Die.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub luck_die: bool,
    /// Adds the bonus from Inspire to an attack.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inspiration: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pay: Option<Purse>,
}

/// `confuse_mind` (the default) attacks the Mind, `erode_will` the Soul, and `rock_smash`, at -3,
/// the Body.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = WildsSpell)]
pub enum Spell {
    #[default]
    ConfuseMind,
    ErodeWill,
    RockSmash,
}

impl Spell {
    pub const ALL: [Self; 3] = [Self::ConfuseMind, Self::ErodeWill, Self::RockSmash];

    pub fn realm(self) -> Stat {
        match self {
            Self::ConfuseMind => Stat::Mind,
            Self::ErodeWill => Stat::Soul,
            Self::RockSmash => Stat::Body,
        }
    }
}

/// What pays for luck. The default is `heroism`. Bountiful Luck allows `sp`, and Beginner's Luck `fp`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WildsPurse)]
pub enum Purse {
    #[default]
    Heroism,
    Sp,
    Fp,
}

impl Purse {
    pub fn pool(self) -> &'static str {
        match self {
            Self::Heroism => HEROISM,
            Self::Sp => SP,
            Self::Fp => FP,
        }
    }
}

/// What one shift of a Magic Shove buys: a further `hex`, `prone`, or 1 `vp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WildsPick)]
pub enum Pick {
    Hex,
    Prone,
    Vp,
}

/// A fixed effect of channelling. These are Fray's own, for a table that wants no ruling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = WildsForm)]
pub enum Form {
    Harm,
    Heal,
    Bless,
    Frighten,
    Cleanse,
}

impl Form {
    pub fn rule(self) -> Option<&'static CustomAction> {
        FORMS.iter().find(|rule| rule.id == <&str>::from(self))
    }
}
