//! The JSON in which house rules are written.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::effect::Effect;
use crate::engine::primitives::{Cost, Label, Modifier, Name, Side};

/// What a table adds to the game. In the settings it holds for everyone; on a sheet its actions and
/// pools are that character's alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HouseRules {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub actions: Vec<CustomAction>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub conditions: Vec<CustomCondition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub pools: Vec<CustomPool>,
}

impl HouseRules {
    pub fn condition(&self, name: &str) -> Option<&CustomCondition> {
        self.conditions.iter().find(|rule| rule.id == name)
    }

    pub fn is_empty(&self) -> bool {
        self.actions.is_empty() && self.conditions.is_empty() && self.pools.is_empty()
    }
}

/// An action, or with a `trigger` a triggered ability. Submit it as `{"type": "custom", "id": …}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CustomAction {
    pub id: Name,
    /// What its button says. The default is made from the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 200)]
    pub name: Option<Label>,
    #[serde(default, skip_serializing_if = "Cost::is_free")]
    pub cost: Cost,
    /// From the catalog's `traits`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<Name>,
    /// The only side that has it. The default is both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// Whom it is aimed at. The default is nobody.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Relation>,
    /// How far away the target may be, in the game's own measure. The default is any distance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub range: Option<i32>,
    /// A condition that the actor must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requires: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trigger: Option<CustomTrigger>,
    /// With none, the outcome is `success`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<HouseCheck>,
    /// What follows each of the catalog's `outcomes`, and what follows `always`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub effects: IndexMap<Name, Vec<Effect>>,
}

/// A combatant, as seen by the owner of a rule. `ally` leaves the owner out; `friend` does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    #[serde(rename = "self")]
    Owner,
    Ally,
    Friend,
    Enemy,
    Anyone,
}

/// What offers a triggered ability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum CustomTrigger {
    /// An action. The ability is offered beside the game's own of that `kind`.
    Action {
        kind: Timing,
        /// Types of action, or ids of custom ones. The default is any.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        actions: Vec<Name>,
        /// Whose action. The default is `self` for a following action, and otherwise `enemy`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by: Option<Relation>,
        /// Who must be its target. The default is `self` for a counter, and otherwise anyone or nobody.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        against: Option<Relation>,
        /// How it must have come out; not for a reaction. The default is any way.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        outcomes: Vec<Name>,
    },
    /// Something that happens to a combatant. The ability is offered as a reaction, just after.
    Event {
        event: Happening,
        /// The pool or condition in question. The default is any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<Name>,
        /// To whom. The default is `self`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        to: Option<Relation>,
    },
    /// The GM's `fire` order.
    Gm { signal: Name },
    /// Nothing but another rule's `grant` effect.
    Grant {},
}

/// What an `event` trigger can wait for. Paying a cost is not `pool_lost`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Happening {
    TurnStarted,
    TurnEnded,
    PoolLost,
    PoolGained,
    ConditionGained,
    ConditionEnded,
}

/// A roll, in the game's own terms. Each game's page in the manual lists the names that it takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HouseCheck {
    /// What the actor rolls: a stat, a die, or an attribute and an ability.
    #[schema(min_items = 1, max_items = 4)]
    pub roll: Vec<Name>,
    /// What the target resists with. Without it, the roll is against `difficulty`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Name>,
    /// The default is the game's usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub difficulty: Option<i32>,
    /// Added to the result or, in a game of pools, to the number of dice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = -100, maximum = 100)]
    pub bonus: Option<i32>,
}

/// A condition of the table's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CustomCondition {
    pub id: Name,
    /// What it does to its bearer's rolls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub modifiers: Vec<Modifier>,
    /// The actions that its bearer cannot take.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forbids: Vec<Name>,
    /// What happens to its bearer as each of its turns starts. The rank is the degree.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub each_turn: Vec<Effect>,
}

impl CustomCondition {
    /// A condition that does nothing.
    pub fn marker(id: &Name) -> Self {
        Self { id: id.clone(), modifiers: Vec::new(), forbids: Vec::new(), each_turn: Vec::new() }
    }

    /// How much it does at a rank, for telling the stronger of two doses.
    pub fn potency(&self, rank: i32) -> i64 {
        let modifiers = self.modifiers.iter().map(|modifier| i64::from(modifier.amount).abs());
        let effects = self.each_turn.iter().map(|effect| match effect {
            Effect::ChangePool { amount, per_degree, .. } => {
                (i64::from(*amount) + i64::from(per_degree.unwrap_or(0)) * i64::from(rank)).abs()
            }
            _ => 1,
        });
        modifiers.chain(effects).chain(self.forbids.iter().map(|_| 1)).sum()
    }
}

/// A pool of the table's own, such as mana or arrows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CustomPool {
    pub id: Name,
    #[schema(minimum = 0)]
    pub max: i32,
    /// The default is `max`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0)]
    pub start: Option<i32>,
    /// What comes back as each of its owner's turns starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub each_turn: Option<i32>,
}

/// When a triggered action resolves: before its trigger (`reaction`), straight after one's own
/// action (`following`), or after another's (`counter`).
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    PartialOrd,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Timing {
    Reaction,
    Following,
    Counter,
}
