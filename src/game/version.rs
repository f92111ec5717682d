//! One version of an encounter in one game.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock, OnceLock},
};

use serde_json::Value;

use super::{
    record::{RecordIn, RecordOut, StoredEntry},
    size::Size,
    viewer::Viewer,
};
use crate::{
    engine::{
        self,
        model::{Agent, CoreEvent, Event, Fight, PromptKey, RecordEvent, State},
        primitives::{Code, Id, Refusal, Seed, Slot, json_length},
        ruleset::Ruleset,
        visibility::Caller,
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
    /// Earlier entries' events of the exchange that is under way, which no story has told yet.
    pub untold: Vec<Event<R>>,
    state_size: OnceLock<Size>,
    /// Known once the record has been written or read.
    pub record_length: OnceLock<usize>,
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
            untold: Vec::new(),
            state_size: OnceLock::new(),
            record_length: OnceLock::new(),
        }
    }

    pub fn restore(schemas: LazySchemas, origin: Origin, snapshot: &[u8]) -> Result<Self, Problem> {
        let mut reading = RecordIn::of(snapshot)?;
        let (before, untold) = (reading.take_before(), std::mem::take(&mut reading.untold));
        Ok(Self { untold, ..Self::blank(schemas, origin).replay(before, reading)? })
    }

    pub fn replay(&self, before: State<R>, reading: RecordIn<R>) -> Result<Self, Problem> {
        let (version, mut state) = (reading.version, before.clone());
        let (mut entry, pending) = reading.into_parts();
        for (index, event) in entry.events.iter_mut().enumerate() {
            if let Event::Record(RecordEvent::Joined { combatant }) = event {
                state.share_sheet(combatant);
            }
            state
                .apply(event)
                .map_err(|refusal| unsound(refusal).at(format_args!("/events/{index}")))?;
        }
        Ok(Self { before, ..self.followed_by(Fight { state, pending, version }, entry) })
    }

    /// The version that follows this one by `entry`.
    pub fn followed_by(&self, fight: Fight<R>, entry: StoredEntry<R>) -> Self {
        let known =
            self.state_size.get().filter(|_| Size::carries_over(&self.fight.state, &fight.state));
        let (state_size, record_length) =
            (known.copied().map(OnceLock::from).unwrap_or_default(), OnceLock::new());
        Self {
            shared: self.shared.clone(),
            before: self.fight.state.clone(),
            fight,
            entry,
            untold: self.left_untold(),
            state_size,
            record_length,
        }
    }

    /// `fight` at this version's time, with no events.
    pub fn without_events(&self, fight: Fight<R>) -> Self {
        let StoredEntry { at, by, chain, clocks, .. } = &self.entry;
        let entry = StoredEntry {
            at: *at,
            by: by.clone(),
            chain: *chain,
            submission: None,
            events: Vec::new(),
            clocks: clocks.clone(),
        };
        Self { before: fight.state.clone(), untold: Vec::new(), ..self.followed_by(fight, entry) }
    }

    /// Whether its entry is the GM's `set`, which brings in something that a request has stated.
    pub fn is_set(&self) -> bool {
        self.entry.events.iter().any(
            |event| matches!(event, Event::Core(CoreEvent::Ruling { topic, .. }) if topic == "set"),
        )
    }

    pub fn state_size(&self) -> Size {
        *self.state_size.get_or_init(|| Size::of(&self.fight.state))
    }

    pub fn measure(&self) -> Size {
        let mut size = self.state_size();
        size.record = *self.record_length.get_or_init(|| json_length(&self.writing()));
        size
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
        caller: Caller,
    ) -> Result<engine::judge::Submission<R>, Refusal> {
        let mut action = Cow::Borrowed(&submission.action);
        if caller.seat.is_gm()
            && self.fight.state.combatants().any(|one| one.profile.alias.is_some())
        {
            let mut fields: Value = action.parse()?;
            let aimed = fields
                .as_object_mut()
                .into_iter()
                .flatten()
                .filter(|(field, _)| matches!(field.as_str(), "target" | "targets"));
            let targets = aimed.flat_map(|(_, value)| match value {
                Value::Array(items) => items.as_mut_slice(),
                one => std::slice::from_mut(one),
            });
            for target in targets {
                if let Value::String(id) = target {
                    *id = self.meant_by(&id.as_str().into(), caller).to_string();
                }
            }
            action = Cow::Owned(Slot::of(&fields));
        }
        Ok(engine::judge::Submission {
            actor: submission.actor.as_ref().map(|actor| self.meant_by(actor, caller).clone()),
            action: action.parse().map_err(|refusal| refusal.at("/action"))?,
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

    /// A player also controls the copies of its characters and whatever its combatants have summoned, up to the
    /// entry in which they leave.
    pub fn with_control<'v>(&self, viewer: &'v Viewer) -> Cow<'v, Viewer> {
        let mut viewer = Cow::Borrowed(viewer);
        for one in self.before.combatants().chain(self.fight.state.combatants()) {
            let is_its = one.summoner().is_some_and(|by| viewer.combatants.contains(by))
                || viewer.characters.iter().any(|link| link.is_original_of(&one.profile));
            if is_its && !viewer.combatants.contains(&one.id) {
                viewer.to_mut().combatants.push(one.id.clone());
            }
        }
        viewer
    }

    /// The id that a caller means. Only the GM knows aliases.
    pub fn meant_by<'a>(&'a self, id: &'a Id, caller: Caller) -> &'a Id {
        if caller.seat.is_gm() { self.fight.state.unaliased(id) } else { id }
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
