//! A [`Version`] as an [`Encounter`].

use std::{any::Any, sync::Arc};

use super::{
    clocks::Millis,
    interface::{CharacterRules, Encounter, PartyMember, Saving, WriteRequest},
    projection::{Detail, Projection},
    record::{RecordIn, StoredEntry},
    saving,
    size::{ENCOUNTER_BYTES, Size},
    standing::Standing,
    version::{Version, unsound},
    viewer::{CharacterLink, Viewer},
};
use crate::{
    engine::{
        model::{Agent, Event, Fight, RecordEvent, Status},
        primitives::{
            Code, Id, Limits, Metadata, Meter, Refusal, json_length, no_such_combatant, raw_json,
        },
        ruleset::Ruleset,
        visibility::Caller,
    },
    wire::{self, Assume, Author, NewCharacter, Options, Preview, Problem, Submission, Undo, View},
};

impl<R: Ruleset> Version<R> {
    fn next(
        &self,
        command: &WriteRequest,
        viewer: &Viewer,
        now: Millis,
        meter: &Meter,
    ) -> Result<Self, Refusal> {
        let is_edit = !matches!(command, WriteRequest::Submit(_) | WriteRequest::Due);
        if let WriteRequest::Edit(_, patch) | WriteRequest::Configure(patch) = command {
            meter.count_bulk(8 * json_length(patch))?;
        }
        // Editing goes through trees of JSON, and anything may take a snapshot.
        meter.count_bulk(if is_edit {
            4 * self.measure().whole()
        } else {
            self.measure().whole() / 4
        })?;
        let caller = Caller::new(viewer.seat(), meter.for_command());
        let decision =
            self.fight.decide(self.translate(command, caller, now)?, caller, self.origin().seed)?;

        let submission = match command {
            WriteRequest::Submit(submission) => raw_json(submission).ok(),
            _ => None,
        };
        let entry = StoredEntry {
            // Servers' clocks differ, and a log that ran backwards would puzzle its readers.
            at: now.max(self.entry.at),
            by: Author { role: decision.by, token_id: viewer.token.clone() },
            chain: decision.chain,
            submission,
            clocks: self.entry.clocks.after(
                &self.fight.state,
                &decision.fight,
                &decision.events,
                now,
            ),
            events: decision.events,
        };
        let next = self.followed_by(decision.fight, entry);
        let (old, new) = (self.state_size().state, next.state_size().state);
        // Play itself is never refused for what it adds, and what is too large already may shrink.
        if new > old && (is_edit && !matches!(command, WriteRequest::Undo { .. }) || next.is_set())
        {
            Refusal::within(ENCOUNTER_BYTES, new, meter.limits.encounter_bytes)?;
        }
        Ok(next)
    }
}

/// The year 10000, which RFC 3339 cannot write.
const END_OF_TIME: Millis = 253_402_300_800_000;
/// When an automatic move is due, whatever any server's clock says.
const AT_ONCE: Millis = 0;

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

    fn metadata(&self) -> Option<&Metadata> {
        self.fight.state.config.metadata.as_ref()
    }

    fn due(&self) -> Option<Millis> {
        let automatic = self.fight.next_automatic_move(false).map(|_| AT_ONCE);
        automatic.or_else(|| Some(self.entry.clocks.earliest()?.0))
    }

    fn size(&self) -> Size {
        self.measure()
    }

    fn is_empty(&self) -> bool {
        let is_idle = |event: &Event<R>| match event {
            Event::Record(RecordEvent::Edited { combatant }) => {
                self.before.get(&combatant.id) == Some(combatant)
            }
            _ => false,
        };
        self.entry.by.role == Agent::Player
            && !self.entry.events.is_empty()
            && self.entry.events.iter().all(is_idle)
    }

    fn unchanged(&self, player: &Viewer) -> Arc<dyn Encounter> {
        let mut version = self.without_events(self.fight.clone());
        version.entry.by = Author { role: Agent::Player, token_id: player.token.clone() };
        Arc::new(version)
    }

    fn blanked(&self) -> Arc<dyn Encounter> {
        Arc::new(self.without_events(Fight { version: self.version(), ..Fight::default() }))
    }

    fn standing(&self) -> Standing {
        Standing::of(self)
    }

    fn has_copy_of(&self, character: &CharacterLink) -> bool {
        self.fight.state.combatants().any(|one| character.is_original_of(&one.profile))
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
        meter: &Meter,
    ) -> Result<Arc<dyn Encounter>, Problem> {
        match self.next(command, &self.with_control(viewer), now, meter) {
            Ok(next) => Ok(Arc::new(next)),
            Err(refusal) => {
                Err(Projection::new(self, &self.with_control(viewer), meter).problem(&refusal))
            }
        }
    }

    fn record(&self) -> Result<Vec<u8>, Problem> {
        self.writing().bytes().inspect(|record| _ = self.record_length.set(record.len()))
    }

    fn fold(&self, record: &[u8]) -> Result<Arc<dyn Encounter>, Problem> {
        let reading = RecordIn::of(record)?;
        if reading.version.checked_sub(1) != Some(self.version()) {
            let detail =
                format!("Version {} cannot follow version {}.", reading.version, self.version());
            return Err(Problem::new(Code::INVALID, detail).at("/version"));
        }
        let next = self.replay(self.fight.state.clone(), reading)?;
        next.record_length.get_or_init(|| record.len());
        Ok(Arc::new(next))
    }

    fn validate(&self, limits: &Limits) -> Result<(), Problem> {
        let is_undo = self
            .entry
            .events
            .iter()
            .any(|event| matches!(event, Event::Record(RecordEvent::Undone { .. })));
        self.keeps_to_schemas()
            .and_then(|()| self.fight.validate(&self.before, is_undo, limits))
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
        (writing.before, writing.untold) = (Some(&self.before), &self.untold);
        writing.bytes()
    }

    fn view(&self, viewer: &Viewer, meter: &Meter) -> View {
        Projection::new(self, &self.with_control(viewer), meter).view()
    }

    fn entry(&self, viewer: &Viewer, meter: &Meter) -> wire::Entry {
        Projection::new(self, &self.with_control(viewer), meter).entry()
    }

    fn sentences(&self, viewer: &Viewer, meter: &Meter) -> Vec<String> {
        Projection::new(self, &self.with_control(viewer), meter)
            .events()
            .map(|told| told.text)
            .collect()
    }

    fn story(&self, viewer: &Viewer, meter: &Meter) -> Vec<String> {
        Projection::new(self, &self.with_control(viewer), meter).story()
    }

    fn options(
        &self,
        viewer: &Viewer,
        actor: Option<&Id>,
        odds: Option<Assume>,
        meter: &Meter,
    ) -> Result<Options, Problem> {
        Projection::new(self, &self.with_control(viewer), meter).options(actor, odds)
    }

    fn preview(
        &self,
        submission: &Submission,
        detail: Detail,
        assume: Assume,
        viewer: &Viewer,
        meter: &Meter,
    ) -> Result<Preview, Problem> {
        Projection::new(self, &self.with_control(viewer), meter).preview(submission, detail, assume)
    }

    fn party(&self, named: Option<&[Id]>) -> Result<Vec<PartyMember>, Problem> {
        saving::party(&self.fight.state, named)
    }

    fn save(
        &self,
        id: &Id,
        character: NewCharacter,
        rules: &dyn CharacterRules,
        how: Saving,
    ) -> Result<NewCharacter, Problem> {
        let combatant = self.fight.state.get(id).ok_or_else(|| no_such_combatant(id))?;
        let table = (rules as &dyn Any).downcast_ref();
        let table = table
            .ok_or_else(|| Problem::new(Code::INTERNAL, "That campaign is of another game."))?;
        Ok(saving::save(self, combatant, character, table, how)?)
    }
}
