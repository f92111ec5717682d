//! What a game may do with stored characters, between fights. Each hook that it supplies is a route.

use serde::de::DeserializeOwned;
use serde_json::json;
use utoipa::ToSchema;

use crate::{
    engine::primitives::{GameRest, GameShare, Refusal, Slot},
    spec::Filling,
    wire::{NewCharacter, Problem, Share},
};

#[derive(Clone, Copy, Default)]
pub struct Hooks {
    pub rest: Option<RestHook>,
    pub share: Option<ShareHook>,
}

/// Resting a character.
#[derive(Clone, Copy)]
pub struct RestHook {
    pub take: fn(&GameRest, NewCharacter) -> Result<NewCharacter, Refusal>,
    describe: fn(&mut Filling),
}

/// A request to rest, in one game's terms.
pub trait Rest: DeserializeOwned + ToSchema {
    /// The JSON of one such request.
    const EXAMPLE: &str;

    fn take(self, character: NewCharacter) -> Result<NewCharacter, Refusal>;
}

impl RestHook {
    pub fn of<T: Rest>() -> Self {
        Self {
            take: |rest, character| rest.parse::<T>()?.take(character),
            describe: |game| {
                game.request::<GameRest, T>(serde_json::from_str(T::EXAMPLE).unwrap_or_default())
            },
        }
    }
}

/// Importing a character from the share string of a game's sheet app.
#[derive(Clone, Copy)]
pub struct ShareHook {
    pub example: &'static str,
    pub read: fn(&str) -> Result<Imported, Problem>,
    /// Gives the imported character what the one that it replaces had, and no string carries.
    pub replace: fn(old: NewCharacter, new: NewCharacter) -> Result<NewCharacter, Problem>,
    /// Turns a problem with the imported character's field into one with the string.
    pub blame: fn(Problem) -> Problem,
}

/// A character that has yet to be held to its schema and checked.
pub struct Imported {
    pub character: NewCharacter,
    pub warnings: Vec<String>,
}

impl Hooks {
    /// Adds the schemas of the hooks' requests to a game's own.
    pub(super) fn describe(&self, game: &mut Filling) {
        if let Some(rest) = self.rest {
            (rest.describe)(game);
        }
        if let Some(share) = self.share {
            game.request::<GameShare, Share>(json!({"share": share.example}));
        }
    }
}
