//! Stored characters, and copying them into and out of fights.

use std::sync::Arc;

use super::{
    Access, Credential, EncounterCall, Referee, Result,
    answer::{Identified, Written},
    encounters::chosen_or_random,
    listing::bad_cursor,
    random_id, stored,
};
use crate::{
    engine::primitives::{Code, Id, Limits, Refusal, Slot, check_id, json_length},
    game::Game,
    store::{Change, Retry},
    wire::{Character, CharacterPage, NewCharacter, NewCombatant, Problem},
};

type AnyGame = &'static dyn Game;

type Edit = Arc<dyn Fn(NewCharacter) -> Result<NewCharacter> + Send + Sync>;

/// A page of characters ends early once it is this large.
const PAGE_BYTES: usize = 4 << 20;
const ROWS_IN_ONE_READ: usize = 16;

impl Referee {
    pub async fn characters(
        &self,
        game: AnyGame,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<CharacterPage> {
        cursor.map(check_id).transpose().map_err(|_| bad_cursor())?;
        let after = cursor.unwrap_or_default();
        let (mut rows, mut bytes, mut more) = (Vec::<(String, Vec<u8>)>::new(), 0, true);
        while more && rows.len() < limit && bytes < PAGE_BYTES {
            let (after, wanted) =
                (rows.last().map_or(after, |(id, _)| id), ROWS_IN_ONE_READ.min(limit - rows.len()));
            let mut read = self.store.characters(game.info().id, after, wanted as i64 + 1).await?;
            more = read.len() > wanted;
            for row in read.drain(..read.len().min(wanted)) {
                if bytes >= PAGE_BYTES {
                    more = true;
                    break;
                }
                bytes += row.1.len();
                rows.push(row);
            }
        }
        let next = rows.last().filter(|_| more).map(|(id, _)| id.clone());
        self.work(bytes, move |_| {
            let shown = rows.iter().map(|(id, row)| game.show(id, stored::character(game, row)?));
            Ok(CharacterPage { characters: shown.collect::<Result<_>>()?, next })
        })
        .await
    }

    pub async fn show_character(&self, game: AnyGame, id: String) -> Result<Written<Character>> {
        let row = self.character_row(game, &id).await?.ok_or_else(|| no_character(&id))?;
        self.work(row.len(), move |_| Written::of(&game.show(&id, stored::character(game, &row)?)?))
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
            let new = NewCharacter { key: Some(random_id()?), ..character.clone() };
            let answer =
                self.swap(game, &id, None, json_length(&new), move || Ok(new), retry).await?;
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
        change: impl Fn(NewCharacter) -> Result<NewCharacter> + Send + Sync + 'static,
    ) -> Result<Identified<Character>> {
        let change: Edit = Arc::new(change);
        self.once(retry, || self.try_change(game, id, retry, change.clone())).await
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
        call: &EncounterCall,
        access: &Access,
        id: &Id,
        retry: Option<&Retry>,
    ) -> Result<Identified<Character>> {
        let encounter = access.encounter();
        self.once(retry, || async {
            call.must_match(access)?;
            let character = encounter.character_of(id)?;
            let (latest, id) = (access.tip.encounter.clone(), id.clone());
            self.try_change(
                access.cached.game,
                character,
                retry,
                Arc::new(move |old| latest.save(&id, old)),
            )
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
        let Some(id) = &combatant.character else { return Ok(()) };
        let found = self.character_to_copy(call.game, id).await;
        if !matches!(call.credential, Credential::ServerKey)
            && !found.as_ref().is_err_and(|problem| problem.status >= 500)
        {
            let current = self.authorize_from_store(call).await?;
            if !found
                .as_ref()
                .is_ok_and(|(character, _)| current.encounter().has_copy_of(id, character))
            {
                let detail = "Only the server key may bring a stored character into an encounter. \
                              A token may send a `sheet`, or copy a character that is there.";
                return Err(Problem::new(Code::FORBIDDEN, detail).at("/character"));
            }
        }
        Ok(combatant.copy(found?.0)?)
    }

    /// A character, and its size in bytes.
    pub(super) async fn character_to_copy(
        &self,
        game: AnyGame,
        id: &str,
    ) -> Result<(NewCharacter, usize)> {
        let missing = || Problem::new(Code::INVALID, no_character(id).detail).at("/character");
        let row = self.character_row(game, id).await?.ok_or_else(missing)?;
        self.work(row.len(), move |_| {
            let character = stored::character(game, &row)?;
            // Held as text until it is needed, since a setup may name many.
            Ok((NewCharacter { sheet: Slot::of(&character.sheet), ..character }, row.len()))
        })
        .await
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
        change: Edit,
    ) -> Result<Option<Identified<Character>>> {
        let row = self.character_row(game, id).await?.ok_or_else(|| no_character(id))?;
        let (own_id, own_row) = (id.to_owned(), row.clone());
        let make = move || {
            let old = stored::character(game, &own_row)?;
            let (key, new) = (old.key.clone(), change(old)?);
            if new.id.as_ref().is_some_and(|stated| *stated != own_id) {
                let detail = format!("A character's id cannot change; this one's is `{own_id}`.");
                return Err(Problem::new(Code::INVALID, detail).at("/id"));
            }
            Ok(NewCharacter { key, ..new })
        };
        self.swap(game, id, Some(&row), row.len(), make, retry).await
    }

    /// Stores what `make` gives, of about so many `bytes`, in the place of `old`.
    async fn swap(
        &self,
        game: AnyGame,
        id: &str,
        old: Option<&[u8]>,
        bytes: usize,
        make: impl FnOnce() -> Result<NewCharacter> + Send + 'static,
        retry: Option<&Retry>,
    ) -> Result<Option<Identified<Character>>> {
        let (own_id, most) = (id.to_owned(), self.settings.max_body_bytes);
        let job = move |limits: &Limits| {
            let checked = NewCharacter { id: None, ..game.validate_character(make()?, limits)? };
            let row = stored::write_character(&checked)?;
            Refusal::within("bytes in a character", row.len(), most)?;
            Ok((row, Identified { body: Written::of(&game.show(&own_id, checked)?)?, id: own_id }))
        };
        let (row, answer) = self.work(bytes, job).await?;
        self.commit(Change::swap_character(game.info().id, id, old, Some(&row)), retry, answer)
            .await
    }
}

fn no_character(id: &str) -> Problem {
    let id: String = id.chars().take(128).collect();
    Problem::new(Code::NOT_FOUND, format!("There is no character `{id}` in this ruleset."))
}
