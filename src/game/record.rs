//! The stored form of an entry, and of a snapshot. What a release has written must open for ever.

use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::clocks::{Clocks, Millis};
use crate::{
    engine::{
        model::{Combatant, Config, Event, Pending, Progress, State, Zone},
        primitives::{Code, Id, Part, to_json},
        rules::CustomCondition,
        ruleset::Ruleset,
    },
    format::{self, FORMAT, Kind},
    wire::{Author, Problem},
};

/// What an entry holds beside the frames that it left pending.
#[derive(Debug)]
pub(super) struct StoredEntry<R: Ruleset> {
    pub at: Millis,
    pub by: Author,
    pub chain: u64,
    /// As it was sent. Nothing reads it back; it is there for whoever audits a log.
    pub submission: Option<Box<RawValue>>,
    pub events: Vec<Event<R>>,
    pub clocks: Clocks,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub(super) struct RecordOut<'a, R: Ruleset> {
    format: u32,
    version: u64,
    at: Millis,
    by: &'a Author,
    chain: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    submission: Option<&'a RawValue>,
    events: &'a [Event<R>],
    pending: &'a Pending<R>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clocks: Option<&'a Clocks>,
    /// Only in a snapshot: the state on which the events fell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<&'a State<R>>,
    /// Only in a snapshot: what the story has yet to tell.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub untold: &'a [Event<R>],
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(super) struct RecordIn<R: Ruleset> {
    #[serde(rename = "format")]
    _format: u32,
    pub version: u64,
    at: Millis,
    by: Author,
    chain: u64,
    submission: Option<Box<RawValue>>,
    events: Vec<Event<R>>,
    pending: Part<Pending<R>>,
    #[serde(default)]
    clocks: Part<Clocks>,
    before: Option<StateIn<R>>,
    #[serde(default = "Vec::new")]
    pub untold: Vec<Event<R>>,
}

/// A [`State`], read part by part.
#[derive(Deserialize)]
#[serde(bound = "")]
struct StateIn<R: Ruleset> {
    config: Part<Arc<Config<R>>>,
    roster: Vec<Part<Arc<Combatant<R>>>>,
    used_ids: BTreeSet<Id>,
    #[serde(default)]
    definitions: Vec<Part<Arc<CustomCondition>>>,
    progress: Part<Progress>,
    #[serde(default)]
    zones: Vec<Part<Arc<Zone>>>,
    game: Part<R::Scene>,
}

impl<'a, R: Ruleset> RecordOut<'a, R> {
    pub fn new(version: u64, entry: &'a StoredEntry<R>, pending: &'a Pending<R>) -> Self {
        let StoredEntry { at, by, chain, submission, events, clocks } = entry;
        let (submission, clocks) =
            (submission.as_deref(), Some(clocks).filter(|clocks| !clocks.is_empty()));
        Self {
            format: FORMAT,
            version,
            at: *at,
            by,
            chain: *chain,
            submission,
            events,
            pending,
            clocks,
            before: None,
            untold: &[],
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Problem> {
        to_json(self).map_err(|error| {
            Problem::new(Code::INTERNAL, format!("The entry cannot be written: {error}."))
        })
    }
}

impl<R: Ruleset> RecordIn<R> {
    pub fn of(bytes: &[u8]) -> Result<Self, Problem> {
        format::read(Kind::Record, R::CATALOG.info.id, bytes)
            .map_err(|cause| Problem::unreadable("entry", &cause))
    }

    /// The state on which a snapshot's events fell.
    pub fn take_before(&mut self) -> State<R> {
        let Some(StateIn { config, roster, used_ids, definitions, progress, zones, game }) =
            self.before.take()
        else {
            return State::default();
        };
        let definitions =
            Arc::new(definitions.into_iter().map(|Part(definition)| definition).collect());
        let mut state = State {
            config: config.0,
            roster: Arc::default(),
            used_ids: used_ids.into(),
            definitions,
            progress: progress.0.into(),
            zones: zones.into_iter().map(|Part(zone)| zone).collect(),
            game: game.0,
            rule_index: Default::default(),
        };
        for Part(mut combatant) in roster {
            state.share_sheet(&mut combatant);
            state.roster_mut().push(combatant);
        }
        state.refresh_rules();
        state
    }

    pub fn into_parts(self) -> (StoredEntry<R>, Pending<R>) {
        let Self {
            at,
            by,
            chain,
            submission,
            events,
            pending: Part(pending),
            clocks: Part(clocks),
            ..
        } = self;
        (StoredEntry { at, by, chain, submission, events, clocks }, pending)
    }
}
