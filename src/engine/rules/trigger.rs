//! What sets a rule off.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::action::Relation;
use crate::engine::primitives::{AnyPosition, Formula, Name};

/// What offers a triggered ability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum CustomTrigger {
    /// An action. The ability is offered beside the game's own of that `kind`.
    Action {
        kind: Timing,
        /// Types of action, ids of custom ones, or marks such as a trait. The default is any.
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
        /// Marks, none of which it may bear.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[schema(max_items = 40)]
        unless: Vec<Name>,
        /// How near its actor must be or, with `against`, its target. The default is any distance.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 0, maximum = 1000)]
        within: Option<i32>,
    },
    /// Something that happens. The ability is offered as a reaction.
    Event {
        event: Happening,
        /// The pool, condition or kind of damage in question. The default is any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<Name>,
        /// To whom. The default is `self`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        to: Option<Relation>,
        /// For `pool_lost`: only as the pool drops below this mark.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        below: Option<Formula>,
        /// How near the one that it happens to must be. For `entered`, it must come that near.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 0, maximum = 1000)]
        within: Option<i32>,
        /// For `entered` and `turn_ended`: the places, in one of which it must happen.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[schema(max_items = 100)]
        at: Vec<AnyPosition>,
        /// For `entered` and `turn_ended`: the id of a zone, in which it must happen.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        zone: Option<Name>,
    },
    /// The GM's `fire` order.
    Gm { signal: Name },
    /// Nothing but another rule's `grant` effect.
    Grant {},
}

/// What an `event` trigger can wait for. Paying a cost is not `pool_lost`. `damage_pending` comes just
/// before damage lands, and the rest just after what they name.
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
    FightStarted,
    RoundStarted,
    Fell,
    Entered,
    DamagePending,
}

impl Happening {
    /// Whether it happens to someone, and not to the fight as a whole.
    pub fn has_subject(self) -> bool {
        !matches!(self, Self::FightStarted | Self::RoundStarted)
    }

    /// Whether it is a point in the order of play, which nobody brings about.
    pub fn is_a_time(self) -> bool {
        !self.has_subject() || matches!(self, Self::TurnStarted | Self::TurnEnded)
    }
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

impl CustomTrigger {
    /// The effort of asking whether something sets it off.
    pub fn effort(&self) -> usize {
        match self {
            Self::Action { actions, outcomes, unless, .. } => {
                4 + actions.len() + outcomes.len() / 4 + unless.len()
            }
            Self::Event { below, at, .. } => {
                4 + below.as_ref().map_or(0, Formula::effort) + 20 * at.len()
            }
            Self::Gm { .. } | Self::Grant {} => 1,
        }
    }
}
