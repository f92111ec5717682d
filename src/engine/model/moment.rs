//! Something that has just happened, and whether a trigger is waiting for it.

use serde::{Deserialize, Serialize};

use super::{
    combatant::Combatant,
    scope::{Scope, is_zero},
    state::State,
};
use crate::engine::{
    primitives::{AnyPosition, Formula, Id, Name, Place, Slot},
    rules::{CustomTrigger, Happening, Relation},
    ruleset::Ruleset,
};

/// Something that has just happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub event: Happening,
    /// None for what happens to the fight as a whole.
    pub subject: Option<Id>,
    pub name: Option<Name>,
    /// Whose action brought it about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub culprit: Option<Id>,
    /// How far a pool moved, or how much damage is about to land.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub amount: i32,
    /// What is left in that pool.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub left: i32,
    /// The place that was left, and the one that was entered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<(Place, Place)>,
}

impl Moment {
    pub fn new(event: Happening, subject: Option<&Id>, name: Option<&Name>) -> Self {
        Self {
            event,
            subject: subject.cloned(),
            name: name.cloned(),
            culprit: None,
            amount: 0,
            left: 0,
            step: None,
        }
    }

    pub fn entering(subject: &Id, from: Place, to: Place) -> Self {
        Self { step: Some((from, to)), ..Self::new(Happening::Entered, Some(subject), None) }
    }

    /// Where it happens.
    pub fn place<R: Ruleset>(&self, state: &State<R>, subject: &Combatant<R>) -> Option<Place> {
        self.step.map(|(_, to)| to).or_else(|| state.place_of(subject))
    }

    /// Whether it happens `inside` some ground. A step must come in from outside.
    pub fn is_in<R: Ruleset>(
        &self,
        state: &State<R>,
        subject: &Combatant<R>,
        inside: impl Fn(Place) -> bool,
    ) -> bool {
        self.place(state, subject).is_some_and(&inside)
            && !self.step.is_some_and(|(from, _)| inside(from))
    }
}

impl CustomTrigger {
    pub(in crate::engine) fn awaits<R: Ruleset>(
        &self,
        state: &State<R>,
        owner: &Combatant<R>,
        subject: Option<&Combatant<R>>,
        moment: &Moment,
    ) -> bool {
        let Self::Event { event, name, to, below, within, at, zone } = self else { return false };
        if *event != moment.event || name.is_some() && *name != moment.name {
            return false;
        }
        let Some(subject) = subject else { return !event.has_subject() };
        let crosses = |mark: &Formula| {
            let mark = Scope { target: Some(subject), ..Scope::of(state, owner) }.value(mark);
            moment.left < mark && moment.left.saturating_add(moment.amount) >= mark
        };
        let is_near = |range: i32| {
            state.place_of(owner).is_none_or(|own| {
                moment.is_in(state, subject, |place| R::distance(own, place) <= range)
            })
        };
        let is_at = |position: &AnyPosition| {
            position
                .parse()
                .is_ok_and(|position| R::place_of(&position) == moment.place(state, subject))
        };
        to.unwrap_or(Relation::Owner).holds(owner, subject)
            && owner.notices(subject)
            && below.as_ref().is_none_or(crosses)
            && within.is_none_or(is_near)
            && (at.is_empty() || at.iter().any(is_at))
            && zone
                .as_ref()
                .is_none_or(|id| moment.is_in(state, subject, |place| state.is_in_zone(id, place)))
    }
}
