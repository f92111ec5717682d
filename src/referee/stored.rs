//! Reading and writing what the store keeps as bytes.

use serde::{Serialize, de::DeserializeOwned};

use super::{Result, failure, json};
use crate::{
    engine::primitives::Code,
    format::{self, Kind, Stamped},
    game::Game,
    wire::{NewCharacter, Problem, Token},
};

/// A character or a seat, as it is stored.
pub(super) fn write(value: &impl Serialize) -> Result<Vec<u8>> {
    json(&Stamped::new(value))
}

pub(super) fn character(game: &dyn Game, stored: &[u8]) -> Result<NewCharacter> {
    read(Kind::Character, "character", game.info().id, stored)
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
