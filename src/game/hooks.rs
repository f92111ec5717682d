//! What a game may do with stored characters, between fights.

use serde::de::DeserializeOwned;
use serde_json::json;
use utoipa::ToSchema;

use crate::{
    engine::{
        primitives::{Code, GameRest, GameShare, Refusal, Slot, refusal},
        rules::Refill,
    },
    spec::Filling,
    wire::{NewCharacter, Problem, Share},
};

#[derive(Clone, Copy)]
pub struct Hooks {
    pub rest: RestHook,
    pub share: Option<ShareHook>,
}

/// A character, and the length of its rest.
type Rested = (NewCharacter, Option<Refill>);

/// Resting a character.
#[derive(Clone, Copy)]
pub struct RestHook {
    pub take: fn(&GameRest, NewCharacter) -> Result<Rested, Refusal>,
    describe: fn(&mut Filling),
}

/// A request to rest, in one game's terms.
pub trait Rest: DeserializeOwned + ToSchema {
    /// The JSON of one such request.
    const EXAMPLE: &str;

    /// What it counts as for house rules, if it is a rest at all.
    fn length(&self) -> Option<Refill>;

    /// Restores the game's own pools, and clears its own conditions.
    fn take(self, character: NewCharacter) -> Result<NewCharacter, Refusal>;
}

/// Why a rest is refused to the dead.
pub fn beyond_rest(character: &NewCharacter) -> Refusal {
    refusal!(Code::CONDITION_FORBIDS, "{name} is dead, and no rest helps.", name = &character.name)
}

impl RestHook {
    fn of<T: Rest>() -> Self {
        Self {
            take: |rest, character| {
                let rest = rest.parse::<T>()?;
                let length = rest.length();
                Ok((rest.take(character)?, length))
            },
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
    pub fn resting_by<T: Rest>() -> Self {
        Self { rest: RestHook::of::<T>(), share: None }
    }

    /// Adds the schemas of the hooks' requests to a game's own.
    pub(super) fn describe(&self, game: &mut Filling) {
        (self.rest.describe)(game);
        if let Some(share) = self.share {
            game.request::<GameShare, Share>(json!({"share": share.example}));
        }
    }
}
