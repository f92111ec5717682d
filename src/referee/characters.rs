//! Stored characters, and copying them into and out of fights.

use super::{
    Access, Credential, EncounterCall, Referee, Result,
    answer::{Identified, Written},
    encounters::chosen_or_random,
    listing::bad_cursor,
    stored,
};
use crate::{
    engine::primitives::{Code, Id, check_id},
    game::{Game, Viewer},
    store::{Change, Retry},
    wire::{Character, CharacterPage, NewCharacter, NewCombatant, Problem},
};

type AnyGame = &'static dyn Game;

impl Referee {
    /// A character as it is stored.
    pub async fn character(&self, game: AnyGame, id: &str) -> Result<NewCharacter> {
        stored::character(
            game,
            &self.character_row(game, id).await?.ok_or_else(|| no_character(id))?,
        )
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
            let shown = rows.iter().map(|(id, row)| game.show(id, stored::character(game, row)?));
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
    ) -> Result<Identified<Character>> {
        self.once(retry, || async {
            let id = chosen_or_random(character.id.clone())?;
            let answer = self.swap(game, &id, None, character.clone(), retry).await?;
            if answer.is_none() && self.character_row(game, &id).await?.is_some() {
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
    ) -> Result<Identified<Character>> {
        self.once(retry, || self.try_change(game, id, retry, &change)).await
    }

    pub async fn delete_character(
        &self,
        game: AnyGame,
        id: &str,
        retry: Option<&Retry>,
    ) -> Result<()> {
        let attempt = || async {
            let old = self.character_row(game, id).await?.ok_or_else(|| no_character(id))?;
            let change = Change::swap_character(game.info().id, id, Some(&old), None);
            self.commit(change, retry, ()).await
        };
        self.once(retry, attempt).await
    }

    /// Writes a combatant's wounds and spent resources back to the character it was copied from.
    pub async fn save(
        &self,
        access: &Access,
        id: &Id,
        retry: Option<&Retry>,
    ) -> Result<Identified<Character>> {
        let encounter = access.encounter();
        self.once(retry, || async {
            let character = encounter.character_of(id)?;
            self.try_change(access.cached.game, character, retry, |old| encounter.save(id, old))
                .await
        })
        .await
    }

    /// Gives a joining combatant its character's sheet. A token is good for one encounter, so it
    /// reaches only the characters that the key has brought into that.
    pub async fn copy_joining_character(
        &self,
        call: &EncounterCall,
        combatant: &mut NewCombatant,
    ) -> Result<()> {
        if combatant.character.is_some() && !matches!(call.credential, Credential::ServerKey) {
            let current = self.authorize_from_store(call).await?;
            let cast = current.encounter().view(&Viewer::KEY, &self.limits).combatants;
            if !cast.iter().any(|member| member.character == combatant.character) {
                let detail = "Only the server key may bring a stored character into an encounter. \
                              A token may send a `sheet`, or copy a character that is there.";
                return Err(Problem::new(Code::FORBIDDEN, detail).at("/character"));
            }
        }
        self.copy_character(call.game, combatant).await
    }

    pub(super) async fn copy_character(
        &self,
        game: AnyGame,
        combatant: &mut NewCombatant,
    ) -> Result<()> {
        let Some(id) = &combatant.character else { return Ok(()) };
        let missing = || Problem::new(Code::INVALID, no_character(id).detail).at("/character");
        let row = self.character_row(game, id).await?.ok_or_else(missing)?;
        Ok(combatant.copy(stored::character(game, &row)?)?)
    }

    async fn character_row(&self, game: AnyGame, id: &str) -> Result<Option<Vec<u8>>> {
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
    ) -> Result<Option<Identified<Character>>> {
        let old = self.character_row(game, id).await?.ok_or_else(|| no_character(id))?;
        let new = change(stored::character(game, &old)?)?;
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
    ) -> Result<Option<Identified<Character>>> {
        let checked = NewCharacter { id: None, ..game.validate_character(new, &self.limits)? };
        let row = stored::write(&checked)?;
        let answer = Identified { id: id.to_owned(), body: Written::of(&game.show(id, checked)?)? };
        let change = Change::swap_character(game.info().id, id, old, Some(&row));
        self.commit(change, retry, answer).await
    }
}

fn no_character(id: &str) -> Problem {
    let id: String = id.chars().take(128).collect();
    Problem::new(Code::NOT_FOUND, format!("There is no character `{id}` in this ruleset."))
}
