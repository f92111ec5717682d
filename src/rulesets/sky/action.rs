//! An action as it is submitted. The table of [`Verb`]s says which fields each type takes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    catalog::Verb,
    dice::{ActionDie, DieSize, Thresholds},
    map::Destination,
};
use crate::engine::primitives::{Cost, Id, Label, Name};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Action {
    #[serde(rename = "type")]
    #[schema(value_type = String)]
    pub verb: Verb,
    /// Whom it is aimed at. Where it is optional, the default is the other party to the trigger
    /// or the hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub target: Option<Id>,
    /// The id of a wielded armament, or `fist`. The default is the first that will do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weapon: Option<Name>,

    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub to: Option<Destination>,
    /// The die to roll. The default is the largest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub die: Option<ActionDie>,
    /// For the GM only: how hard it is. The default is what the map says, or else 2 and 4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thresholds: Option<Thresholds>,
    /// An ideal to invoke, for 1 spirit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ideal: Option<Invocation>,
    /// The pool to pay from, where there is a choice. The default is the first that can pay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pay: Option<Name>,
    /// The pool to regain a point in. The default is awareness, unless the other is down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub regain: Option<Name>,
    /// The id of an armament on the sheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub item: Option<Name>,
    /// The id of a maintained effect on the sheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub effect: Option<Name>,
    /// For the GM only: a price in place of the usual one. `{}` makes it free.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// What the character says or does, for the log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 2000)]
    pub description: Option<Label>,
}

/// A hero's appeal to an ideal. Each field may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyInvocation)]
pub struct Invocation {
    /// Which ideal. The default is the first on the sheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// What the hero says or does, for the GM to judge.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 2000)]
    pub description: Option<Label>,
    /// For the GM only: the die awarded. Without it, a `ruling` prompt asks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub die: Option<DieSize>,
}

impl Action {
    pub fn new(verb: Verb) -> Self {
        Self {
            verb,
            target: None,
            weapon: None,

            to: None,
            die: None,
            thresholds: None,
            ideal: None,
            pay: None,
            regain: None,
            item: None,
            effect: None,
            cost: None,
            description: None,
        }
    }

    pub fn at(self, target: &Id) -> Self {
        Self { target: Some(target.clone()), ..self }
    }
}
