//! The traits through which the referee and the routes know a game.

use std::{any::Any, sync::Arc};

use serde_json::{Value, value::RawValue};

use super::{
    clocks::Millis,
    hooks::Hooks,
    projection::Detail,
    size::Size,
    standing::Standing,
    version::Origin,
    viewer::{CharacterLink, Viewer},
};
use crate::{
    engine::{
        autoplay::{Playout, PlayoutSettings},
        model::Status,
        primitives::{GameRest, Id, Label, Limits, Metadata, Meter, Seed, Side},
        ruleset::RulesetInfo,
    },
    spec::Schemas,
    wire::{
        Assume, Catalog, Character, Entry, NewCharacter, NewCombatant, Options, Preview, Problem,
        Setup, Submission, Undo, View,
    },
};

pub trait Game: Send + Sync {
    fn info(&self) -> RulesetInfo;
    fn schemas(&self) -> &Schemas;
    fn catalog(&self) -> Catalog;

    fn hooks(&self) -> &Hooks;
    /// The fields of a sheet that hold its gear.
    fn gear(&self) -> &'static [&'static str];

    /// The rules for the characters of a campaign with these settings.
    fn character_rules(
        &self,
        settings: Option<&RawValue>,
    ) -> Result<Box<dyn CharacterRules>, Problem>;
    /// Version 0, on which to decide [`WriteRequest::Create`] or fold the first record.
    fn blank(&self, origin: Origin) -> Arc<dyn Encounter>;
    /// The version that a [`snapshot`](Encounter::snapshot) was taken of.
    fn restore(&self, origin: Origin, snapshot: &[u8]) -> Result<Arc<dyn Encounter>, Problem>;
    /// Checks a setup as creating it would, and readies it for playouts.
    fn prepare_playouts(
        &self,
        setup: &Setup,
        limits: &Limits,
    ) -> Result<Box<dyn Playouts>, Problem>;
}

/// One campaign's rules for its stored characters.
pub trait CharacterRules: Any {
    /// Checks a character, and returns the form of it to store.
    fn validate(&self, character: NewCharacter, limits: &Limits) -> Result<NewCharacter, Problem>;

    /// Applies a JSON merge patch to a stored character. The result has yet to be validated.
    fn patch(&self, character: &NewCharacter, patch: &Value) -> Result<NewCharacter, Problem>;

    /// The character after a rest. It has yet to be validated.
    fn rest(&self, character: NewCharacter, rest: &GameRest) -> Result<NewCharacter, Problem>;

    /// A stored character, with what follows from its sheet.
    fn show(&self, id: &str, character: NewCharacter) -> Result<Character, Problem>;
}

/// One version of an encounter. It never changes, and is cheap to keep beside its neighbours.
pub trait Encounter: Any + Send + Sync {
    fn version(&self) -> u64;
    fn status(&self) -> Status;
    fn name(&self) -> &str;
    fn metadata(&self) -> Option<&Metadata>;
    /// From when [`WriteRequest::Due`] has something to do.
    fn due(&self) -> Option<Millis>;
    fn size(&self) -> Size;

    /// Whether the entry that made this version changed nothing, and is not worth storing.
    fn is_empty(&self) -> bool;

    /// This version as an entry in which nothing happened.
    fn unchanged(&self, player: &Viewer) -> Arc<dyn Encounter>;

    /// This version with nothing in it, for a viewer who is not to see how the fight was prepared.
    fn blanked(&self) -> Arc<dyn Encounter>;

    /// Whether the fight holds a copy of this very character.
    fn has_copy_of(&self, character: &CharacterLink) -> bool;

    fn standing(&self) -> Standing;

    /// Whether a combatant is in the fight.
    fn has(&self, id: &Id) -> bool;
    /// The version that an undo would go back to.
    fn undo_target(&self, undo: &Undo) -> Result<u64, Problem>;

    /// The next version, or why there is none.
    fn decide(
        &self,
        command: &WriteRequest,
        viewer: &Viewer,
        now: Millis,
        meter: &Meter,
    ) -> Result<Arc<dyn Encounter>, Problem>;
    /// The JSON that takes the version before to this one.
    fn record(&self) -> Result<Vec<u8>, Problem>;
    /// The next version, from its record. It runs no rule.
    fn fold(&self, record: &[u8]) -> Result<Arc<dyn Encounter>, Problem>;
    /// Whether this version holds together, given that the one before did. For imports.
    fn validate(&self, limits: &Limits) -> Result<(), Problem>;
    /// The JSON of this version, whole.
    fn snapshot(&self) -> Result<Vec<u8>, Problem>;

    fn view(&self, viewer: &Viewer, meter: &Meter) -> View;
    /// The entry that made this version.
    fn entry(&self, viewer: &Viewer, meter: &Meter) -> Entry;
    /// The `text` of each of that entry's events.
    fn sentences(&self, viewer: &Viewer, meter: &Meter) -> Vec<String>;
    /// That entry's `story`.
    fn story(&self, viewer: &Viewer, meter: &Meter) -> Vec<String>;
    /// With `odds`, each option has them.
    fn options(
        &self,
        viewer: &Viewer,
        actor: Option<&Id>,
        odds: Option<Assume>,
        meter: &Meter,
    ) -> Result<Options, Problem>;
    /// Fails only where the submission is unreadable or forbidden; any other refusal is the answer.
    fn preview(
        &self,
        submission: &Submission,
        detail: Detail,
        assume: Assume,
        viewer: &Viewer,
        meter: &Meter,
    ) -> Result<Preview, Problem>;

    /// The `named` combatants, or else the heroes that were copied from stored characters.
    fn party(&self, named: Option<&[Id]>) -> Result<Vec<PartyMember>, Problem>;

    /// A combatant's character, with what the fight has done to it, in the form to store.
    fn save(
        &self,
        id: &Id,
        character: NewCharacter,
        rules: &dyn CharacterRules,
        how: Saving,
    ) -> Result<NewCharacter, Problem>;
}

/// Everything that writes to a log. A combatant's `character` must have been
/// [copied](NewCombatant::copy) in, and bodies read through the game's [`Schemas`].
#[derive(Clone)]
pub enum WriteRequest {
    Create(Box<Setup>),
    Submit(Submission),
    Join(Box<NewCombatant>),
    /// A JSON merge patch on a combatant, as it was sent.
    Edit(Id, Value),
    Leave(Id),
    /// A JSON merge patch on the encounter, as it was sent.
    Configure(Value),
    Undo {
        past: Arc<dyn Encounter>,
        fresh_dice: bool,
    },
    /// Makes an automatic combatant's move, or takes the default for a deadline that has passed.
    Due,
}

/// A combatant that can be saved.
pub struct PartyMember {
    pub id: Id,
    pub name: Label,
    pub character: CharacterLink,
}

#[derive(Clone, Copy)]
pub struct Saving {
    /// Whether a character that has changed since it was copied is overwritten.
    pub force: bool,
    pub gear: bool,
}

pub trait Playouts: Send + Sync {
    /// Each combatant's id, name and side, in the order of a playout's own list.
    fn cast(&self) -> Vec<(Id, Label, Side)>;
    /// Plays one fight. It gives `None` as soon as `goes_on` says no.
    fn play(
        &self,
        seed: Seed,
        settings: &PlayoutSettings,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Option<Playout>, Problem>;
}
