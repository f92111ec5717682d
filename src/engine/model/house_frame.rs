//! The engine's own frames, and what house rules keep on the stack.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::engine::{
    primitives::{Cost, Id, Name},
    rules::{Effect, Happening, HouseCheck},
};

/// Effects that have yet to happen, and to whom.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingEffects {
    pub cause: Name,
    pub actor: Id,
    pub target: Option<Id>,
    pub degree: i32,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HouseFrame {
    Effects(PendingEffects),
    /// A window for abilities that an event, the GM or a `grant` has set off.
    Offer(Vec<(Id, Invitation)>),
    /// Ends a turn, once whatever was done in it has resolved.
    EndTurn(Id),
}

/// What house rules offer one combatant in one window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Invitation {
    pub custom: Vec<Name>,
    pub built_in: Vec<Name>,
    /// The likeliest target.
    pub provoker: Option<Id>,
}

/// Something that has just happened to `subject`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub event: Happening,
    pub subject: Id,
    pub name: Option<Name>,
}

/// A custom or improvised action, as one actor is taking it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HouseAction {
    pub name: Name,
    pub actor: Id,
    /// The engine has checked that it exists and is on the right side.
    pub target: Option<Id>,
    pub cost: Cost,
    pub traits: Vec<Name>,
    pub range: Option<i32>,
    pub check: Option<HouseCheck>,
    pub(in crate::engine) effects: IndexMap<Name, Vec<Effect>>,
}

impl HouseAction {
    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|own| own == name)
    }

    /// What follows from `outcome`, for [`Next::Effects`](crate::engine::Next::Effects).
    pub fn pending_effects(&self, outcome: &str, degree: i32) -> PendingEffects {
        let effects = [outcome, "always"].into_iter().filter_map(|key| self.effects.get(key));
        PendingEffects {
            cause: self.name.clone(),
            actor: self.actor.clone(),
            target: self.target.clone(),
            degree,
            effects: effects.flatten().cloned().collect(),
        }
    }
}
