//! One version of an encounter, as one viewer may have it.

mod odds;
mod options;
mod preview;
mod prompts;
mod sentences;
mod story;
mod view;

pub use odds::Detail;
pub(super) use view::pools;

use chrono::{DateTime, Utc};

use super::{clocks::Millis, version::Version, viewer::Viewer};
use crate::{
    engine::{
        primitives::{Meter, Refusal},
        ruleset::Ruleset,
        visibility::{Caller, Sight},
    },
    wire::Problem,
};

/// One version, for one viewer.
pub struct Projection<'a, R: Ruleset> {
    pub version: &'a Version<R>,
    pub viewer: &'a Viewer,
    /// Its effort is that for the options of prompts.
    pub caller: Caller<'a>,
    pub meter: &'a Meter,
    pub sight: Sight<'a, R>,
}

pub fn time(at: Millis) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(at).unwrap_or_default()
}

impl<'a, R: Ruleset> Projection<'a, R> {
    pub fn new(version: &'a Version<R>, viewer: &'a Viewer, meter: &'a Meter) -> Self {
        let seat = viewer.seat();
        let sight = Sight { seat, state: &version.fight.state, before: &version.before };
        Self { version, viewer, caller: Caller::new(seat, meter.for_prompts()), meter, sight }
    }

    /// Says which id is meant, where a combatant's name was given for it.
    fn with_hint(&self, refusal: &Refusal) -> Option<Refusal> {
        let given = refusal.unknown_id()?.to_lowercase();
        let mut shown = self.sight.state.combatants().filter(|one| self.sight.shows(one));
        Some(refusal.clone().meaning(&shown.find(|one| one.name.to_lowercase() == given)?.id))
    }

    pub fn problem(&self, refusal: &Refusal) -> Problem {
        // The GM is also told of those who were about to join.
        let stranger = |id| self.caller.seat.is_gm().then_some(id);
        Problem::of(self.with_hint(refusal).as_ref().unwrap_or(refusal), |id| {
            self.sight.find(id).map(|combatant| &*combatant.name).or(stranger(&**id))
        })
    }
}
