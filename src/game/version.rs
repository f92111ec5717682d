//! One version of an encounter in one game.

use std::sync::{Arc, LazyLock};

use super::record::{RecordIn, RecordOut, StoredEntry};
use crate::{
    engine::{
        self,
        model::{Agent, Fight, PromptKey, State},
        primitives::{Code, Refusal, Seed, Slot},
        ruleset::Ruleset,
    },
    spec::Schemas,
    wire::{Author, Problem, Submission},
};

/// A game's schemas, which are built when first needed and shared with its encounters.
pub(super) type LazySchemas = Arc<LazyLock<Schemas, Box<dyn FnOnce() -> Schemas + Send>>>;

pub(super) struct Version<R: Ruleset> {
    shared: Arc<(LazySchemas, Origin)>,
    /// The state one version earlier, which shares whatever the entry left alone.
    pub before: State<R>,
    pub fight: Fight<R>,
    pub entry: StoredEntry<R>,
}

impl<R: Ruleset> Version<R> {
    pub fn blank(schemas: LazySchemas, origin: Origin) -> Self {
        let (at, chain, submission, events, clocks) = Default::default();
        let entry = StoredEntry {
            at,
            by: Author { role: Agent::Rules, token_id: None },
            chain,
            submission,
            events,
            clocks,
        };
        Self {
            shared: Arc::new((schemas, origin)),
            before: State::default(),
            fight: Fight::default(),
            entry,
        }
    }

    pub fn restore(schemas: LazySchemas, origin: Origin, snapshot: &[u8]) -> Result<Self, Problem> {
        let mut reading = RecordIn::of(snapshot)?;
        let before = reading.before.take().unwrap_or_default();
        Self::blank(schemas, origin).replay(before, reading)
    }

    pub fn replay(&self, before: State<R>, reading: RecordIn<R>) -> Result<Self, Problem> {
        let (version, mut state) = (reading.version, before.clone());
        let (entry, pending) = reading.into_parts();
        for (index, event) in entry.events.iter().enumerate() {
            state
                .apply(event)
                .map_err(|refusal| unsound(refusal).at(format_args!("/events/{index}")))?;
        }
        Ok(Self {
            shared: self.shared.clone(),
            before,
            fight: Fight { state, pending, version },
            entry,
        })
    }

    /// The version that follows this one by `entry`.
    pub fn followed_by(&self, fight: Fight<R>, entry: StoredEntry<R>) -> Self {
        Self { shared: self.shared.clone(), before: self.fight.state.clone(), fight, entry }
    }

    pub fn origin(&self) -> &Origin {
        &self.shared.1
    }

    pub fn schemas(&self) -> &Schemas {
        &self.shared.0
    }

    pub fn writing(&self) -> RecordOut<'_, R> {
        RecordOut::new(self.fight.version, &self.entry, &self.fight.pending)
    }
}

/// Whatever is wrong with a stored or imported entry, it is `invalid`.
pub fn unsound(refusal: Refusal) -> Problem {
    Refusal { code: Code::INVALID, pointer: None, ..refusal }.into()
}

/// What an encounter has apart from its log.
#[derive(Clone, Debug)]
pub struct Origin {
    pub id: String,
    /// Unique to this encounter and no secret. It starts every prompt's id.
    pub tag: String,
    pub seed: Seed,
}

impl<R: Ruleset> Version<R> {
    pub fn read_submission(
        &self,
        submission: &Submission,
    ) -> Result<engine::judge::Submission<R>, Refusal> {
        Ok(engine::judge::Submission {
            actor: submission.actor.clone(),
            action: submission.action.parse().map_err(|refusal| refusal.at("/action"))?,
            prompt: submission
                .prompt
                .as_deref()
                .map(|id| self.prompt_key(id).unwrap_or(PromptKey::FOREIGN)),
            version: submission.version,
            faces: submission.faces.clone(),
            force: submission.force == Some(true),
            note: submission.note.clone(),
        })
    }

    pub fn prompt_id(&self, PromptKey(version, index): PromptKey) -> String {
        format!("{}-{version}-{index}", self.origin().tag)
    }

    fn prompt_key(&self, id: &str) -> Option<PromptKey> {
        let (version, index) =
            id.strip_prefix(&self.origin().tag)?.strip_prefix('-')?.split_once('-')?;
        Some(PromptKey(version.parse().ok()?, index.parse().ok()?))
    }
}
