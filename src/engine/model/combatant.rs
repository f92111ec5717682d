//! One participant in a fight: the parts that every game has, around the game's own.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::standing_order::StandingOrder;
use crate::engine::{
    primitives::{Condition, DiceMode, Id, Label, Metadata, Modifier, Name, Side, Until},
    ruleset::Ruleset,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Combatant<R: Ruleset> {
    pub id: Id,
    pub name: Label,
    pub side: Side,
    pub profile: Arc<Profile>,
    /// This combatant's own copy, which the game may change (what is in hand, what is loaded).
    pub sheet: Arc<R::Sheet>,
    pub pools: Vec<Pool>,
    pub conditions: Vec<Condition>,
    /// For each condition that a sheet defined, its place among the state's `definitions`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub meanings: BTreeMap<Name, usize>,
    pub modifiers: Vec<Modifier>,
    pub position: Option<R::Position>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub out: Option<Out>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summons: Option<Summons>,
    /// Whatever else the game tracks for it.
    pub game: R::Fighter,
}

/// How a combatant has left the fight, while staying in the view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Out {
    Surrendered,
    Fled,
}

/// Who called a creature into the fight, and for how long.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summons {
    pub by: Id,
    pub until: Option<Until>,
}

/// How the table runs a combatant. No rule of a game depends on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The stored character that it was copied from.
    pub character: Option<String>,
    /// Tells that character from any other that has had its id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub character_key: Option<String>,
    /// What that character was like when it was copied. Format 1 kept none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<Original>,
    /// The ready creature that it was copied from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub creature: Option<Name>,
    /// For a preview: the viewer does not know the forced rules on its sheet, so they do not fire.
    #[serde(skip)]
    pub has_secret_rules: bool,
    /// It joined hidden under its character's name, and takes a number when it is revealed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaits_number: bool,
    /// The id that its name would have given it, had it not joined hidden. The GM may call it by that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<Id>,
    pub hidden: bool,
    pub automatic: bool,
    pub dice: Option<DiceMode>,
    /// A stated result, which takes the place of the opening roll.
    pub initiative: Option<i32>,
    pub standing_orders: Vec<StandingOrder>,
    pub notes: Option<String>,
    pub metadata: Option<Metadata>,
}

/// What a save compares a character and its copy with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Original {
    /// A hash of the character's pools, conditions and gear.
    pub fingerprint: String,
    /// Those with which the combatant joined.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub standing_orders: Vec<StandingOrder>,
}

/// Something that is spent or lost. `value` always lies in `0..=max`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    pub name: Name,
    pub value: i32,
    pub max: i32,
    /// What the value would be, had an edit of the maximum not cut it off. Any other change forgets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unclamped: Option<i32>,
}

impl Pool {
    pub fn full(name: &str, max: i32) -> Self {
        Self { name: name.into(), value: max.max(0), max: max.max(0), unclamped: None }
    }

    pub fn empty(name: &str, max: i32) -> Self {
        Self { value: 0, ..Self::full(name, max) }
    }
}

impl<R: Ruleset> Combatant<R> {
    #[inline]
    pub fn pool(&self, name: &str) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.name == name)
    }

    /// What is left in a pool; 0 if it has none of that name.
    #[inline]
    pub fn value(&self, pool: &str) -> i32 {
        self.pool(pool).map_or(0, |pool| pool.value)
    }

    #[inline]
    pub fn condition(&self, name: &str) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.name == name)
    }

    #[inline]
    pub fn has(&self, condition: &str) -> bool {
        self.condition(condition).is_some()
    }

    /// A condition's rank: 0 without the condition, and 1 if it has no rank.
    pub fn rank(&self, condition: &str) -> i32 {
        self.condition(condition).map_or(0, |condition| condition.rank.unwrap_or(1))
    }

    #[inline]
    pub fn is_enemy_of(&self, other: &Self) -> bool {
        self.side != other.side || self.side == Side::Neutral && self.id != other.id
    }

    /// Whether automatic play attacks it. A neutral is left alone, and leaves others alone, unless it is `automatic`.
    pub fn is_hostile_to(&self, other: &Self) -> bool {
        let fights =
            |one: &Self| one.out.is_none() && (one.side != Side::Neutral || one.profile.automatic);
        self.is_enemy_of(other) && fights(self) && fights(other)
    }

    /// Whether its rules may answer what `other` does or suffers. That would give a hidden enemy away.
    pub fn notices(&self, other: &Self) -> bool {
        !other.profile.hidden || self.profile.hidden || !self.is_enemy_of(other)
    }

    /// Whether it still counts for its side.
    #[inline]
    pub fn is_standing(&self) -> bool {
        self.out.is_none() && R::is_standing(self)
    }

    #[inline]
    pub fn takes_turns(&self) -> bool {
        self.out.is_none() && R::takes_turns(self)
    }

    pub fn summoner(&self) -> Option<&Id> {
        self.summons.as_ref().map(|summons| &summons.by)
    }
}
