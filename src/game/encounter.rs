//! A [`Version`] as an [`Encounter`].

use std::sync::Arc;

use serde_json::Value;

use super::{
    character,
    clocks::Millis,
    interface::{Encounter, WriteRequest},
    projection::{Detail, Projection},
    record::{RecordIn, StoredEntry},
    version::{Version, unsound},
    viewer::Viewer,
};
use crate::{
    engine::{
        model::Status,
        primitives::{Code, Id, Limits, Refusal, no_such_combatant},
        ruleset::Ruleset,
        visibility::Caller,
    },
    wire::{self, Author, NewCharacter, Options, Preview, Problem, Submission, Undo, View},
};

impl<R: Ruleset> Version<R> {
    fn next(
        &self,
        command: &WriteRequest,
        viewer: &Viewer,
        now: Millis,
        limits: &Limits,
    ) -> Result<Self, Refusal> {
        let caller = Caller { seat: viewer.seat(), limits };
        let decision =
            self.fight.decide(self.translate(command, caller, now)?, caller, self.origin().seed)?;
        let deadlines = self.fight.state.table_settings().deadlines;
        let submission = match command {
            WriteRequest::Submit(submission) => serde_json::value::to_raw_value(submission).ok(),
            _ => None,
        };
        let entry = StoredEntry {
            // Servers' clocks differ, and a log that ran backwards would puzzle its readers.
            at: now.max(self.entry.at),
            by: Author { role: decision.by, token_id: viewer.token.clone() },
            chain: decision.chain,
            submission,
            clocks: self.entry.clocks.after(deadlines, &decision.fight, &decision.events, now),
            events: decision.events,
        };
        Ok(self.followed_by(decision.fight, entry))
    }
}

/// The year 10000, which RFC 3339 cannot write.
const END_OF_TIME: Millis = 253_402_300_800_000;

impl<R: Ruleset> Encounter for Version<R> {
    fn version(&self) -> u64 {
        self.fight.version
    }

    fn status(&self) -> Status {
        self.fight.state.progress.status
    }

    fn name(&self) -> &str {
        &self.fight.state.config.name
    }

    fn metadata(&self) -> Option<&Value> {
        self.fight.state.config.metadata.as_ref()
    }

    fn due(&self) -> Option<Millis> {
        let automatic = self.fight.next_automatic_move(false).map(|_| self.entry.at);
        automatic.or_else(|| Some(self.entry.clocks.earliest()?.0))
    }

    fn has(&self, id: &Id) -> bool {
        self.fight.state.get(id).is_some()
    }

    fn undo_target(&self, undo: &Undo) -> Result<u64, Problem> {
        self.fight.must_be_at(undo.version)?;
        match undo.to.or(self.fight.pending.undo_to) {
            Some(to) if (1..=self.version()).contains(&to) => Ok(to),
            Some(to) => {
                let detail = format!(
                    "There is no version {to}; the encounter has versions 1 to {}.",
                    self.version()
                );
                Err(Problem::new(Code::INVALID, detail).at("/to"))
            }
            None => Err(Problem::new(Code::NOTHING_TO_UNDO, "No action or order is left to undo.")),
        }
    }

    fn decide(
        &self,
        command: &WriteRequest,
        viewer: &Viewer,
        now: Millis,
        limits: &Limits,
    ) -> Result<Arc<dyn Encounter>, Problem> {
        match self.next(command, viewer, now, limits) {
            Ok(next) => Ok(Arc::new(next)),
            Err(refusal) => Err(Projection::new(self, viewer, limits).problem(&refusal)),
        }
    }

    fn record(&self) -> Result<Vec<u8>, Problem> {
        self.writing().bytes()
    }

    fn fold(&self, record: &[u8]) -> Result<Arc<dyn Encounter>, Problem> {
        let reading = RecordIn::of(record)?;
        if reading.version.checked_sub(1) != Some(self.version()) {
            let detail =
                format!("Version {} cannot follow version {}.", reading.version, self.version());
            return Err(Problem::new(Code::INVALID, detail).at("/version"));
        }
        Ok(Arc::new(self.replay(self.fight.state.clone(), reading)?))
    }

    fn validate(&self, limits: &Limits) -> Result<(), Problem> {
        self.keeps_to_schemas()
            .and_then(|()| self.fight.validate(&self.before, limits))
            .map_err(unsound)?;
        let in_time = (0..END_OF_TIME).contains(&self.entry.at);
        if in_time && self.entry.chain <= self.version() && self.entry.clocks.fit(&self.fight) {
            return Ok(());
        }
        Err(Problem::new(
            Code::INVALID,
            "The entry's time, chain or deadlines do not fit the fight.",
        ))
    }

    fn snapshot(&self) -> Result<Vec<u8>, Problem> {
        let mut writing = self.writing();
        writing.before = Some(&self.before);
        writing.bytes()
    }

    fn view(&self, viewer: &Viewer, limits: &Limits) -> View {
        Projection::new(self, viewer, limits).view()
    }

    fn entry(&self, viewer: &Viewer, limits: &Limits) -> wire::Entry {
        Projection::new(self, viewer, limits).entry()
    }

    fn sentences(&self, viewer: &Viewer) -> Vec<String> {
        Projection::new(self, viewer, &Limits::default()).events().map(|told| told.text).collect()
    }

    fn options(
        &self,
        viewer: &Viewer,
        actor: Option<&Id>,
        limits: &Limits,
    ) -> Result<Options, Problem> {
        Projection::new(self, viewer, limits).options(actor)
    }

    fn preview(
        &self,
        submission: &Submission,
        detail: Detail,
        viewer: &Viewer,
        limits: &Limits,
    ) -> Result<Preview, Problem> {
        Projection::new(self, viewer, limits).preview(submission, detail)
    }

    fn character_of(&self, id: &Id) -> Result<&str, Problem> {
        let combatant = self.fight.state.get(id).ok_or_else(|| no_such_combatant(id))?;
        combatant.profile.character.as_deref().ok_or_else(|| {
            let detail = format!("{} was not copied from a stored character.", combatant.name);
            Problem::new(Code::REQUIREMENT_UNMET, detail)
        })
    }

    fn save(&self, id: &Id, character: NewCharacter) -> Result<NewCharacter, Problem> {
        let combatant = self.fight.state.get(id).ok_or_else(|| no_such_combatant(id))?;
        Ok(character::save(combatant, character)?)
    }
}
