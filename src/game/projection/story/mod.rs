//! The lines that a person would post. They are made of events as the viewer may have them, and so keep the
//! same secrets.

mod beat;
mod differences;
mod teller;

use self::teller::Teller;
use super::Projection;
use crate::{
    engine::{model::Event, ruleset::Ruleset, visibility::Sight},
    wire::one_line,
};

impl<R: Ruleset> Projection<'_, R> {
    pub fn story(&self) -> Vec<String> {
        let version = self.version;
        if !version.is_talk() && !version.ends_exchange() {
            return Vec::new();
        }
        let mut teller = Teller::new(self);
        // What an earlier entry kept from the viewer stays kept, and so does what this one hides.
        let earlier = self.earlier_sight();
        for event in version.untold.iter().filter(|_| !version.is_talk()) {
            let known = match event {
                Event::Core(event) => earlier.core_event(event).map(Event::Core),
                Event::Game(event) => R::tell(event, &earlier).map(|(event, _)| Event::Game(event)),
                Event::Record(_) => Some(event.clone()),
            };
            known.iter().for_each(|event| teller.hear(event));
        }
        version.story_events().for_each(|event| teller.hear(event));
        teller.into_lines().into_iter().map(one_line).collect()
    }

    pub(super) fn earlier_sight(&self) -> Sight<'_, R> {
        let before = &self.version.before;
        Sight { seat: self.sight.seat, state: before, before }
    }
}
