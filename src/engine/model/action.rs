//! What a submission can ask for: a game's action, or one that is the same in every game.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;
use strum::{IntoStaticStr, VariantNames};
use utoipa::ToSchema;

use crate::engine::{
    primitives::{Condition, Cost, GamePosition, GameTerrain, Id, Label, Modifier, Name},
    rules::{Effect, HouseCheck},
    ruleset::Ruleset,
};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged, bound = "")]
pub enum Action<R: Ruleset> {
    Game(R::Action),
    Common(CommonAction),
    Order(Order),
}

impl<R: Ruleset> Action<R> {
    pub const PASS: Self = Self::Common(CommonAction::Pass {});

    /// Its `type`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Game(action) => R::action_type(action),
            Self::Common(action) => action.into(),
            Self::Order(order) => order.into(),
        }
    }

    /// What the log, standing orders and house rules call it: its type, or a custom action's id.
    pub fn name(&self) -> Name {
        match self {
            Self::Common(CommonAction::Custom { id, .. }) => id.clone(),
            _ => self.kind().into(),
        }
    }

    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Common(CommonAction::Pass {}))
    }

    /// Whether it means nothing without a prompt.
    pub(in crate::engine) fn only_answers(&self) -> bool {
        use CommonAction::*;
        matches!(self, Self::Common(Pass {} | Roll {} | Rule { .. }))
    }
}

pub(in crate::engine) fn is_common_type(name: &str) -> bool {
    CommonAction::VARIANTS.contains(&name) || Order::VARIANTS.contains(&name)
}

pub(super) fn has_type(value: &Value, types: &[&str]) -> bool {
    value.get("type").and_then(Value::as_str).is_some_and(|given| types.contains(&given))
}

impl<'de, R: Ruleset> Deserialize<'de> for Action<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let action = if has_type(&value, CommonAction::VARIANTS) {
            Deserialize::deserialize(&value).map(Self::Common)
        } else if has_type(&value, Order::VARIANTS) {
            Deserialize::deserialize(&value).map(Self::Order)
        } else {
            Deserialize::deserialize(&value).map(Self::Game)
        };
        action.map_err(D::Error::custom)
    }
}

/// The actions of every game.
#[derive(
    Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, IntoStaticStr, VariantNames,
)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CommonAction {
    /// Declines a prompt, which takes its default.
    Pass {},
    /// Answers a `roll` prompt: with the submission's `faces`, or without to let the server roll.
    Roll {},
    /// The GM's answer to a `ruling` prompt.
    Rule {
        /// One of the prompt's choices. The default is its first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        choice: Option<Name>,
        /// The number that the prompt asks for, if it asks for one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        amount: Option<i32>,
        /// What else follows, for the actor and target of the action being ruled on.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        effects: Vec<Effect>,
    },
    /// Takes an action from the house rules.
    Custom {
        id: Name,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Tries something that no rule covers. The GM rules on the effect.
    Improvise {
        #[schema(value_type = String, max_length = 2000)]
        description: Label,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
        /// The default is the game's price for an ordinary action.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cost: Option<Cost>,
        /// From the catalog's `traits`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        traits: Vec<Name>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        check: Option<HouseCheck>,
    },
}

/// The GM's orders. They need no actor.
#[derive(
    Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, IntoStaticStr, VariantNames,
)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    /// Starts a fight that was created with `start: false`.
    Start {},
    /// Stops the clocks, and refuses every action until `resume`.
    Pause {},
    /// Goes on with a paused or ended fight.
    Resume {},
    /// Ends the fight, and closes every prompt.
    End {},
    /// Changes a combatant, the terrain, or both.
    Set {
        /// The combatant to change. The default is the submission's `actor`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
        /// New values, by pool.
        #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
        pools: IndexMap<Name, i32>,
        /// Conditions to add.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        add: Vec<Condition>,
        /// Conditions to end, by name, and modifiers to end, by source.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        clear: Vec<Label>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        modifier: Option<Box<Modifier>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        position: Option<Box<GamePosition>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hidden: Option<bool>,
        /// Places on the map to replace.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        terrain: Vec<GameTerrain>,
    },
    /// Drops the action in progress with all that it set off. Costs stay paid; undo returns them.
    Cancel {
        /// Drops only the latest triggered action, and lets the rest go on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        innermost: Option<bool>,
    },
    /// Ends a turn, or takes away one that is still to come in this round.
    SkipTurn {
        /// The default is whoever is up.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Rearranges the turns. Nobody gains or loses a turn in the present round.
    Reorder {
        /// These take, in this order, the places that they now hold between them.
        order: Vec<Id>,
    },
    /// Sets off the abilities and prepared actions that wait for the GM's word.
    Fire {
        /// The `signal` of a house rule's trigger. The default is all of them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        signal: Option<Name>,
        /// Whose. The default is everyone's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
}

pub(in crate::engine) const IMPROVISE: &str = "improvise";
