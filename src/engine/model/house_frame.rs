//! The engine's own frames, and what house rules keep on the stack.

use serde::{Deserialize, Serialize};

use super::{
    frame::Trigger,
    scope::{Numbers, is_zero},
};
use crate::engine::{
    effects::{Effect, SaveRoll},
    primitives::{Handful, Id, Name, Place, Region},
    rules::Party,
};

/// Effects that have yet to happen, and to whom.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingEffects {
    pub cause: Name,
    /// None for what the GM does in nobody's name.
    pub actor: Option<Id>,
    pub target: Option<Id>,
    #[serde(flatten)]
    pub numbers: Numbers,
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// The ground that it is laid on, where that is no area's shape.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Place>,
    /// What passives add to the first damage that the target takes.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub extra_damage: i32,
    /// The dice that the first effect's formula is waiting for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolling: Vec<Handful>,
}

impl PendingEffects {
    pub fn new(
        cause: &Name,
        actor: Option<&Id>,
        target: Option<&Id>,
        effects: Vec<Effect>,
    ) -> Self {
        let (numbers, region, places, extra_damage, rolling) = Default::default();
        Self {
            cause: cause.clone(),
            actor: actor.cloned(),
            target: target.cloned(),
            numbers,
            effects,
            region,
            places,
            extra_damage,
            rolling,
        }
    }

    /// Other effects of the same rule.
    pub fn with(&self, effects: Vec<Effect>) -> Self {
        let Self { numbers, region, extra_damage, .. } = *self;
        Self {
            numbers,
            region,
            extra_damage,
            places: self.places.clone(),
            ..Self::new(&self.cause, self.actor.as_ref(), self.target.as_ref(), effects)
        }
    }

    /// With no target, effects fall on the actor.
    pub fn party(&self, party: Option<Party>) -> Option<&Id> {
        match party {
            Some(Party::Actor) => self.actor.as_ref(),
            Some(Party::Target) => self.target.as_ref(),
            None => self.target.as_ref().or(self.actor.as_ref()),
        }
    }

    pub fn trigger(&self) -> Option<Trigger> {
        let targets = self.target.iter().filter(|_| self.actor.is_some()).cloned().collect();
        Some(Trigger {
            actor: self.actor.as_ref().or(self.target.as_ref())?.clone(),
            action: self.cause.clone(),
            targets,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HouseFrame {
    Effects(PendingEffects),
    /// The same effects for several targets, one after another.
    Each {
        effects: PendingEffects,
        waiting: Vec<Id>,
    },
    Save(Box<SaveRoll>),
    /// A window for abilities that an event, the GM or a `grant` has set off.
    Offer(Vec<(Id, Invitation)>),
    /// Forced rules that have been set off, and have yet to happen.
    Forced(Vec<(Id, Invitation)>),
    /// Ends a turn, once whatever was done in it has resolved.
    EndTurn(Id),
    /// Sends a summoned creature away.
    Dismiss(Id),
}

/// What house rules offer one combatant in one window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Invitation {
    pub custom: Vec<Name>,
    pub built_in: Vec<Name>,
    /// The likeliest target.
    pub provoker: Option<Id>,
    /// Who brought about what happened to the provoker.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub culprit: Option<Id>,
    /// The size of what set them off.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub amount: i32,
}

/// Damage on its way to someone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub source: Option<Id>,
    pub target: Id,
    pub amount: i32,
    pub kind: Option<Name>,
    /// One of the game's `damage_forms`.
    pub form: Name,
    pub cause: Name,
}

impl Hit {
    pub fn new(source: Option<&Id>, target: &Id, amount: i32, form: &str, cause: &Name) -> Self {
        Self {
            source: source.cloned(),
            target: target.clone(),
            amount,
            kind: None,
            form: form.into(),
            cause: cause.clone(),
        }
    }

    /// Gives it the kind of all damage from weapons.
    pub fn physical(self) -> Self {
        Self { kind: Some("physical".into()), ..self }
    }
}
