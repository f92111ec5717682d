//! What a submission can ask for: a game's action, or one that is the same in every game.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::Value;
use strum::{IntoStaticStr, VariantNames};
use utoipa::ToSchema;

use super::order::Order;
use crate::engine::{
    effects::Effect,
    primitives::{AnyPosition, Cost, Id, Label, Name},
    rules::HouseCheck,
    ruleset::Ruleset,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action<R: Ruleset> {
    Game(R::Action, Using),
    Common(CommonAction),
    Order(Order),
}

impl<R: Ruleset> Action<R> {
    pub const PASS: Self = Self::Common(CommonAction::Pass {});

    /// One of the game's actions, with no option bought.
    pub fn plain(action: R::Action) -> Self {
        Self::Game(action, Using::default())
    }

    pub fn using(&self) -> &[Name] {
        match self {
            Self::Game(_, Using { using }) | Self::Common(CommonAction::Custom { using, .. }) => {
                using
            }
            _ => &[],
        }
    }

    /// This action with one more option bought, if it is of a kind that can have any.
    pub(in crate::engine) fn and_using(mut self, option: &Name) -> Option<Self> {
        let (Self::Game(_, Using { using }) | Self::Common(CommonAction::Custom { using, .. })) =
            &mut self
        else {
            return None;
        };
        using.push(option.clone());
        Some(self)
    }

    /// Its `type`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Game(action, _) => R::action_type(action),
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

/// The field that each of a game's actions has, beside its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Using {
    /// The optional passives and abilities to buy with it. One that can be bought several times is named that often.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    using: Vec<Name>,
}

impl<R: Ruleset> Serialize for Action<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Game(action, Using { using }) if using.is_empty() => action.serialize(serializer),
            Self::Game(action, Using { using }) => {
                let mut fields = serde_json::to_value(action).map_err(serde::ser::Error::custom)?;
                fields["using"] = serde_json::json!(using);
                fields.serialize(serializer)
            }
            Self::Common(action) => action.serialize(serializer),
            Self::Order(order) => order.serialize(serializer),
        }
    }
}

/// Whether a custom action cannot have this id. The first release let one be called `apply` or `say`.
pub(in crate::engine) fn is_common_type(name: &str) -> bool {
    (CommonAction::VARIANTS.contains(&name) || Order::VARIANTS.contains(&name))
        && !matches!(name, "apply" | "say")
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
            Deserialize::deserialize(&value)
                .and_then(|action| Ok(Self::Game(action, Using::deserialize(&value)?)))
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
        /// Its one target or, for an area, someone to aim it at.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
        /// Its targets, where it can have several. With no map, those whom its area catches.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[schema(max_items = 200)]
        targets: Vec<Id>,
        /// Where to aim its area.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<AnyPosition>,
        /// How many times to pay its cost, where it has `times`. The default is 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 1, maximum = 1000)]
        paid: Option<i32>,
        /// The optional passives to buy with it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[schema(max_items = 20)]
        using: Vec<Name>,
    },
    /// Says something to the whole table, at any time. It costs nothing, and is no step for undo.
    Say {
        #[schema(value_type = String, min_length = 1, max_length = 2000)]
        words: Label,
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

pub(in crate::engine) const IMPROVISE: &str = "improvise";
