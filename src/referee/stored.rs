//! Reading and writing what the store keeps as bytes.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Result, failure, json};
use crate::{
    engine::primitives::{Code, Part},
    format::{self, Kind, Stamped},
    game::Game,
    wire::{NewCharacter, Problem, Token},
};

/// A character or a seat, as it is stored.
pub(super) fn write(value: &impl Serialize) -> Result<Vec<u8>> {
    json(&Stamped::new(value))
}

pub(super) fn character(game: &dyn Game, stored: &[u8]) -> Result<NewCharacter> {
    let Part(Keyed { key, character }) =
        read(Kind::Character, "character", game.info().id, stored)?;
    Ok(NewCharacter { key, ..character })
}

pub(super) fn write_character(character: &NewCharacter) -> Result<Vec<u8>> {
    write(&Keyed { key: character.key.clone(), character })
}

/// A character with its key, which no request or answer holds.
#[derive(Serialize, Deserialize)]
struct Keyed<C> {
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(flatten)]
    character: C,
}

pub(super) fn seat(stored: &[u8]) -> Result<Token> {
    read(Kind::Seat, "seat", "", stored)
}

fn read<T: DeserializeOwned>(kind: Kind, what: &str, ruleset: &str, stored: &[u8]) -> Result<T> {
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
