//! Reading and writing what the store keeps as bytes.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Result, failure, json};
use crate::{
    engine::primitives::{Code, Part},
    format::{self, Kind, Stamped},
    game::Game,
    wire::{NewCharacter, Problem, SavedBy, Token},
};

/// Anything but a record, as it is stored.
pub(super) fn write(value: &impl Serialize) -> Result<Vec<u8>> {
    json(&Stamped::new(value))
}

pub(super) fn character(game: &dyn Game, stored: &[u8]) -> Result<NewCharacter> {
    imported_character(game, stored).map_err(unreadable)
}

/// The same, where it is the caller's fault if it cannot be read.
pub(super) fn imported_character(game: &dyn Game, stored: &[u8]) -> Result<NewCharacter> {
    let read = format::read(Kind::Character, game.info().id, stored);
    let Part(Keyed { key, saved_by, character }) =
        read.map_err(|cause| Problem::unreadable("character", &cause))?;
    Ok(NewCharacter { key, saved_by, ..character })
}

pub(super) fn character_key(stored: &[u8]) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct OnlyKey {
        key: Option<String>,
    }
    Ok(serde_json::from_slice::<OnlyKey>(stored).map_err(failure)?.key)
}

pub(super) fn write_character(character: &NewCharacter) -> Result<Vec<u8>> {
    write(&Keyed { key: character.key.clone(), saved_by: character.saved_by.clone(), character })
}

/// A character with what no request or answer holds.
#[derive(Serialize, Deserialize)]
struct Keyed<C> {
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    saved_by: Option<SavedBy>,
    #[serde(flatten)]
    character: C,
}

pub(super) fn seat(stored: &[u8]) -> Result<Token> {
    read(Kind::Seat, "seat", "", stored)
}

pub(super) fn read<T: DeserializeOwned>(
    kind: Kind,
    what: &str,
    ruleset: &str,
    stored: &[u8],
) -> Result<T> {
    format::read(kind, ruleset, stored)
        .map_err(|cause| unreadable(Problem::unreadable(what, &cause)))
}

/// Stored data that cannot be read is no fault of the caller's, and its text may hold secrets.
pub(super) fn unreadable(problem: Problem) -> Problem {
    // During an upgrade, a newer server on the same database can answer.
    if problem.pointer.as_deref() == Some("/format") {
        return Problem::new(Code::UNAVAILABLE, problem.detail);
    }
    failure(format!("stored data is unreadable: {}", problem.detail))
}
