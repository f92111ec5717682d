//! Which events an entry's story tells. An exchange may take several entries, and is told once it has resolved.

use std::collections::BTreeSet;

use super::version::Version;
use crate::engine::{
    model::{COST, CoreEvent, Event, RecordEvent},
    ruleset::Ruleset,
};

/// A chain that has gathered more events than this is told in parts.
const MOST_UNTOLD: usize = 256;

impl<R: Ruleset> Version<R> {
    /// The events that the next entry's story starts with.
    pub fn left_untold(&self) -> Vec<Event<R>> {
        match self.is_talk() {
            true => self.untold.clone(),
            false if self.ends_exchange() => Vec::new(),
            false => self.untold.iter().chain(self.story_events()).cloned().collect(),
        }
    }

    /// Talk is told at once, and leaves an exchange to go on.
    pub fn is_talk(&self) -> bool {
        self.entry.events.iter().any(|event| matches!(event, Event::Core(CoreEvent::Said { .. })))
    }

    /// Whatever may change who can see what ends an exchange too, so that one view of the secrets holds for
    /// all that is untold.
    pub fn ends_exchange(&self) -> bool {
        let interrupts = |event: &Event<R>| match event {
            Event::Core(CoreEvent::Ruling { topic, choice: None, .. }) => {
                !matches!(&**topic, "force" | "note")
            }
            Event::Core(CoreEvent::Revealed { .. }) => !self.untold.is_empty(),
            Event::Core(
                CoreEvent::Hidden { .. } | CoreEvent::Left { .. } | CoreEvent::Paused {},
            )
            | Event::Record(
                RecordEvent::Configured(_)
                | RecordEvent::Joined { .. }
                | RecordEvent::Edited { .. }
                | RecordEvent::Undone { .. },
            ) => true,
            _ => false,
        };
        self.fight.pending.actions().next().is_none()
            || self.untold.len() + self.entry.events.len() > MOST_UNTOLD
            || self.entry.events.iter().any(interrupts)
    }

    /// This entry's events, less those that only keep the books in every game.
    pub fn story_events(&self) -> impl Iterator<Item = &Event<R>> {
        use CoreEvent::*;
        let mut touched = BTreeSet::new();
        let is_set = self.is_set();
        self.entry.events.iter().filter(move |event| match event {
            Event::Core(PoolChanged { change, cause, .. }) => *change != 0 && cause != COST,
            // Giving a condition more time, or counting it down, is no news.
            Event::Core(ConditionSet { combatant, condition }) => {
                let held =
                    self.before.get(combatant).and_then(|one| one.condition(&condition.name));
                !touched.insert((combatant, &condition.name))
                    || held.is_none_or(|held| {
                        is_set || held.rank < condition.rank || held.source != condition.source
                    })
            }
            Event::Core(ConditionEnded { combatant, condition, .. }) => {
                touched.insert((combatant, condition));
                true
            }
            Event::Core(
                Rolled { .. }
                | Passed { .. }
                | AnswerHeld { .. }
                | OfferLapsed { .. }
                | FacesDropped { .. }
                | OrderSet { .. }
                | TurnGranted { .. }
                | ModifierEnded { .. },
            ) => false,
            _ => true,
        })
    }
}
