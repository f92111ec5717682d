//! Stored characters, and copying them into and out of fights.

use super::{
    Access, Credential, Referee, Result, Visit, encounters::chosen_or_random, failure, json,
    listing::bad_cursor,
};
use crate::{
    engine::{Code, Id, check_id},
    game::{Game, Viewer},
    store::{Change, Retry},
    wire::{CharacterPage, NewCharacter, NewCombatant, Problem},
};

type AnyGame = &'static dyn Game;

impl Referee {
    /// A character as it is stored.
    pub async fn character(&self, game: AnyGame, id: &str) -> Result<NewCharacter> {
        read(&self.stored(game, id).await?.ok_or_else(|| no_character(id))?)
    }

    pub async fn characters(
        &self,
        game: AnyGame,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<CharacterPage> {
        cursor.map(check_id).transpose().map_err(|_| bad_cursor())?;
        let after = cursor.unwrap_or_default();
        let mut rows = self.store.characters(game.info().id, after, limit as i64 + 1).await?;
        let more = rows.len() > limit;
        rows.truncate(limit);
        let next = rows.last().filter(|_| more).map(|(id, _)| id.clone());
        self.work(move |_| {
            let shown = rows.iter().map(|(id, stored)| game.show(id, read(stored)?));
            Ok(CharacterPage { characters: shown.collect::<Result<_>>()?, next })
        })
        .await
    }

    /// Stores a new character, and answers with it.
    pub async fn create_character(
        &self,
        game: AnyGame,
        character: NewCharacter,
        retry: Option<&Retry>,
    ) -> Result<Vec<u8>> {
        self.once(retry, || async {
            let id = chosen_or_random(character.id.clone())?;
            let answer = self.swap(game, &id, None, character.clone(), retry).await?;
            if answer.is_none() && self.stored(game, &id).await?.is_some() {
                let detail = format!("There is already a character `{id}`.");
                return Err(Problem::new(Code::ID_TAKEN, detail).at("/id"));
            }
            Ok(answer)
        })
        .await
    }

    /// Replaces a character with what `change` makes of it, and answers with that.
    pub async fn change_character(
        &self,
        game: AnyGame,
        id: &str,
        retry: Option<&Retry>,
        change: impl Fn(NewCharacter) -> Result<NewCharacter>,
    ) -> Result<Vec<u8>> {
        self.once(retry, || self.try_change(game, id, retry, &change)).await
    }

    pub async fn delete_character(
        &self,
        game: AnyGame,
        id: &str,
        retry: Option<&Retry>,
    ) -> Result<()> {
        let attempt = || async {
            let old = self.stored(game, id).await?.ok_or_else(|| no_character(id))?;
            let change = Change::swap_character(game.info().id, id, Some(&old), None);
            self.commit(change, retry, b"").await
        };
        self.once(retry, attempt).await.map(drop)
    }

    /// Writes a combatant's wounds and spent resources back to the character it was copied from.
    pub async fn save(&self, access: &Access, id: &Id, retry: Option<&Retry>) -> Result<Vec<u8>> {
        let encounter = access.encounter();
        self.once(retry, || async {
            let character = encounter.character_of(id)?;
            self.try_change(access.table.game, character, retry, |old| encounter.save(id, old))
                .await
        })
        .await
    }

    /// Gives a joining combatant its character's sheet. A token is good for one encounter, so it
    /// reaches only the characters that the key has brought into that.
    pub async fn recruit(
        &self,
        visit: &Visit,
        access: &Access,
        combatant: &mut NewCombatant,
    ) -> Result<()> {
        if combatant.character.is_some() && !matches!(visit.credential, Credential::ServerKey) {
            let current = self.confirm(visit).await?;
            let cast = current.encounter().view(&Viewer::KEY, &self.limits).combatants;
            if !cast.iter().any(|member| member.character == combatant.character) {
                let detail = "Only the server key may bring a stored character into an encounter. \
                              A token may send a `sheet`, or copy a character that is there.";
                return Err(Problem::new(Code::FORBIDDEN, detail).at("/character"));
            }
        }
        self.copy_character(access.table.game, combatant).await
    }

    pub(super) async fn copy_character(
        &self,
        game: AnyGame,
        combatant: &mut NewCombatant,
    ) -> Result<()> {
        let Some(id) = &combatant.character else { return Ok(()) };
        let missing = || Problem::new(Code::INVALID, no_character(id).detail).at("/character");
        let stored = self.stored(game, id).await?.ok_or_else(missing)?;
        Ok(combatant.copy(read(&stored)?)?)
    }

    async fn stored(&self, game: AnyGame, id: &str) -> Result<Option<Vec<u8>>> {
        if check_id(id).is_err() {
            return Ok(None);
        }
        Ok(self.store.character(game.info().id, id).await?)
    }

    async fn try_change(
        &self,
        game: AnyGame,
        id: &str,
        retry: Option<&Retry>,
        change: impl Fn(NewCharacter) -> Result<NewCharacter>,
    ) -> Result<Option<Vec<u8>>> {
        let old = self.stored(game, id).await?.ok_or_else(|| no_character(id))?;
        let new = change(read(&old)?)?;
        if new.id.as_ref().is_some_and(|stated| stated != id) {
            let detail = format!("A character's id cannot change; this one's is `{id}`.");
            return Err(Problem::new(Code::INVALID, detail).at("/id"));
        }
        self.swap(game, id, Some(&old), new, retry).await
    }

    async fn swap(
        &self,
        game: AnyGame,
        id: &str,
        old: Option<&[u8]>,
        new: NewCharacter,
        retry: Option<&Retry>,
    ) -> Result<Option<Vec<u8>>> {
        let admitted = NewCharacter { id: None, ..game.admit(new, &self.limits)? };
        let stored = json(&admitted)?;
        let answer = json(&game.show(id, admitted)?)?;
        let change = Change::swap_character(game.info().id, id, old, Some(&stored));
        self.commit(change, retry, &answer).await
    }
}

fn read(stored: &[u8]) -> Result<NewCharacter> {
    serde_json::from_slice(stored).map_err(failure)
}

fn no_character(id: &str) -> Problem {
    let id: String = id.chars().take(128).collect();
    Problem::new(Code::NOT_FOUND, format!("There is no character `{id}` in this ruleset."))
}
