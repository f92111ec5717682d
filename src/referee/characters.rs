//! Stored characters: listing, reading, making, changing and deleting them.

use std::sync::Arc;

use super::{
    GmAccess, Labelled, PlayerAccess, Referee, Result, Terms,
    answer::{Identified, Written},
    campaigns::CurrentCampaign,
    encounters::chosen_or_random,
    listing::bad_cursor,
    random_id, stored,
};
use crate::{
    engine::primitives::{Code, Limits, Refusal, check_id, json_length},
    game::{CharacterRules, Game},
    store::{Change, Holding, Retry},
    wire::{Character, CharacterPage, NewCharacter, Problem},
};

type AnyGame = &'static dyn Game;

/// A character's id and its stored form.
pub(super) type CharacterRow = (String, Vec<u8>);

/// A page of characters ends early once this much has been read for it.
const PAGE_BYTES: usize = 4 << 20;
pub(super) const ROWS_IN_ONE_READ: usize = 16;

impl Referee {
    pub async fn characters(
        &self,
        access: &PlayerAccess,
        game: AnyGame,
        metadata: Option<Labelled>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<CharacterPage> {
        cursor.map(check_id).transpose().map_err(|_| bad_cursor())?;
        let (mut after, mut characters, mut bytes) =
            (cursor.unwrap_or_default().to_owned(), Vec::new(), 0);
        loop {
            let rows = self.rows_for(access, game, &after).await?;
            let is_last = rows.len() < ROWS_IN_ONE_READ;
            let size = rows.iter().map(|(_, row)| row.len()).sum();
            let read = self.with_rules(&access.campaign, game, size, move |rules, _| {
                let show = |(id, row): CharacterRow| {
                    let character = stored::character(game, &row)?;
                    let is_wanted = metadata
                        .map_or(Ok(true), |label| label.is_in(character.metadata.as_ref()))?;
                    Ok((is_wanted.then(|| rules.show(&id, character)).transpose()?, id, row.len()))
                };
                rows.into_iter().map(show).collect::<Result<Vec<_>>>()
            });
            for (shown, id, size) in read.await? {
                if shown.is_some() && characters.len() == limit || bytes >= PAGE_BYTES {
                    return Ok(CharacterPage { characters, next: Some(after) });
                }
                characters.extend(shown);
                (after, bytes) = (id, bytes + size);
            }
            if is_last {
                return Ok(CharacterPage { characters, next: None });
            }
        }
    }

    /// The next few characters that the caller may read.
    async fn rows_for(
        &self,
        access: &PlayerAccess,
        game: AnyGame,
        after: &str,
    ) -> Result<Vec<CharacterRow>> {
        let Some(own) = access.only_characters(game) else {
            return Ok(self
                .store
                .characters(access.campaign.shelf(game), after, ROWS_IN_ONE_READ as i64)
                .await?);
        };
        let (mut ids, mut rows) =
            (Vec::from_iter(own.iter().map(|link| &*link.id).filter(|id| *id > after)), Vec::new());
        ids.sort_unstable();
        for id in ids {
            rows.extend(self.row_for(access, game, id).await?.map(|row| (id.to_owned(), row)));
            if rows.len() == ROWS_IN_ONE_READ {
                break;
            }
        }
        Ok(rows)
    }

    /// A character, unless there is none or it is not the caller's.
    async fn row_for(
        &self,
        access: &PlayerAccess,
        game: AnyGame,
        id: &str,
    ) -> Result<Option<Vec<u8>>> {
        let Some(own) = access.only_characters(game) else {
            return self.character_row(&access.campaign, game, id).await;
        };
        let Some(link) = own.iter().find(|link| link.id == id) else { return Ok(None) };
        let Some(row) = self.character_row(&access.campaign, game, id).await? else {
            return Ok(None);
        };
        Ok((stored::character_key(&row)? == link.key).then_some(row))
    }

    pub(super) async fn character_row(
        &self,
        campaign: &CurrentCampaign,
        game: AnyGame,
        id: &str,
    ) -> Result<Option<Vec<u8>>> {
        if check_id(id).is_err() {
            return Ok(None);
        }
        Ok(self.store.character(campaign.shelf(game), id).await?)
    }

    pub async fn show_character(
        &self,
        access: &PlayerAccess,
        game: AnyGame,
        id: String,
    ) -> Result<Written<Character>> {
        let row = self.row_for(access, game, &id).await?.ok_or_else(|| no_character(&id))?;
        self.with_rules(&access.campaign, game, row.len(), move |rules, _| {
            Written::of(&rules.show(&id, stored::character(game, &row)?)?)
        })
        .await
    }

    /// A character as it would be stored.
    pub async fn preview_character(
        &self,
        access: &PlayerAccess,
        game: AnyGame,
        character: NewCharacter,
    ) -> Result<Written<Character>> {
        let (id, most) = (chosen_or_random(character.id.clone())?, self.settings.max_body_bytes);
        self.with_rules(&access.campaign, game, json_length(&character), move |rules, limits| {
            checked(rules, id, character, limits, most).map(|(_, answer)| answer.body)
        })
        .await
    }

    /// Stores a new character, and answers with it.
    pub async fn create_character(
        &self,
        access: &GmAccess,
        game: AnyGame,
        character: &NewCharacter,
        retry: Option<&Retry>,
    ) -> Result<Identified<Character>> {
        self.once_in(access, retry, |access| async move {
            let (campaign, id) = (&access.campaign, chosen_or_random(character.id.clone())?);
            let (new, own_id, most) = (
                NewCharacter { key: Some(random_id()?), ..character.clone() },
                id.clone(),
                self.settings.max_body_bytes,
            );
            let (row, answer) = self
                .with_rules(campaign, game, json_length(&new), move |rules, limits| {
                    checked(rules, own_id, new, limits, most)
                })
                .await?;
            let change = Change::swap_character(campaign.shelf(game), &id, None, Some(&row));
            let change = self.within_limits(campaign, Some(Holding::Characters), change).await?;
            let answer = self.commit(&campaign.state, change, retry, answer).await?;
            if answer.is_none() && self.character_row(campaign, game, &id).await?.is_some() {
                return Err(Problem::new(
                    Code::ID_TAKEN,
                    format!("There is already a character `{id}`."),
                )
                .at("/id"));
            }
            Ok(answer)
        })
        .await
    }

    /// Replaces a character with what `edit` makes of it, and answers with that.
    pub async fn change_character(
        &self,
        access: &PlayerAccess,
        game: AnyGame,
        id: &str,
        terms: &Terms,
        edit: impl Fn(&dyn CharacterRules, NewCharacter) -> Result<NewCharacter> + Send + Sync + 'static,
    ) -> Result<Identified<Character>> {
        let (edit, retry) = (&(Arc::new(edit) as Arc<Edit>), terms.retry.as_ref());
        self.once_in(access, retry, |access| self.try_change(access, game, id, terms, edit.clone()))
            .await
    }

    async fn try_change(
        &self,
        access: PlayerAccess,
        game: AnyGame,
        id: &str,
        terms: &Terms,
        edit: Arc<Edit>,
    ) -> Result<Option<Identified<Character>>> {
        let (campaign, most) = (&access.campaign, self.settings.max_body_bytes);
        let old_row = self.row_for(&access, game, id).await?.ok_or_else(|| no_character(id))?;
        let (own_id, own_row, own_terms) = (id.to_owned(), old_row.clone(), terms.clone());
        let job = move |rules: &dyn CharacterRules, limits: &Limits| {
            let old = stored::character(game, &own_row)?;
            own_terms
                .must_match("character", || Written::of(&rules.show(&own_id, old.clone())?))?;
            let (key, saved_by, new) = (old.key.clone(), old.saved_by.clone(), edit(rules, old)?);
            if new.id.as_ref().is_some_and(|stated| *stated != own_id) {
                let detail = format!("A character's id cannot change; this one's is `{own_id}`.");
                return Err(Problem::new(Code::INVALID, detail).at("/id"));
            }
            checked(rules, own_id, NewCharacter { key, saved_by, ..new }, limits, most)
        };
        let (row, answer) = self.with_rules(campaign, game, old_row.len(), job).await?;
        let change = Change::swap_character(campaign.shelf(game), id, Some(&old_row), Some(&row));
        self.commit(
            &campaign.state,
            self.within_limits(campaign, None, change).await?,
            terms.retry.as_ref(),
            answer,
        )
        .await
    }

    pub async fn delete_character(
        &self,
        access: &GmAccess,
        game: AnyGame,
        id: &str,
        terms: &Terms,
    ) -> Result<()> {
        self.once_in(access, terms.retry.as_ref(), |access| async move {
            let campaign = &access.campaign;
            let old =
                self.character_row(campaign, game, id).await?.ok_or_else(|| no_character(id))?;
            let (own_id, row, own_terms) = (id.to_owned(), old.clone(), terms.clone());
            self.with_rules(campaign, game, row.len(), move |rules, _| {
                own_terms.must_match("character", || {
                    Written::of(&rules.show(&own_id, stored::character(game, &row)?)?)
                })
            })
            .await?;
            let change = Change::swap_character(campaign.shelf(game), id, Some(&old), None);
            self.commit(&campaign.state, change, terms.retry.as_ref(), ()).await
        })
        .await
    }

    /// Works on about so many `bytes` of characters, by their campaign's rules.
    pub(super) async fn with_rules<T: Send + 'static>(
        &self,
        campaign: &CurrentCampaign,
        game: AnyGame,
        bytes: usize,
        job: impl FnOnce(&dyn CharacterRules, &Limits) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let settings = campaign.settings(game);
        let bytes = bytes + settings.as_ref().map_or(0, |settings| settings.get().len());
        self.work(campaign.shares(), bytes, move |limits| {
            job(&*game.character_rules(settings.as_deref())?, limits)
        })
        .await
    }
}

type Edit = dyn Fn(&dyn CharacterRules, NewCharacter) -> Result<NewCharacter> + Send + Sync;

/// The row to store for a character, and the answer that shows it.
fn checked(
    rules: &dyn CharacterRules,
    id: String,
    character: NewCharacter,
    limits: &Limits,
    most_bytes: usize,
) -> Result<(Vec<u8>, Identified<Character>)> {
    let character = rules.validate(character, limits)?;
    Ok((
        row_of(&character, most_bytes)?,
        Identified { body: Written::of(&rules.show(&id, character)?)?, id },
    ))
}

pub(super) fn row_of(character: &NewCharacter, most_bytes: usize) -> Result<Vec<u8>> {
    let row = stored::write_character(character)?;
    Refusal::within("bytes in a character", row.len(), most_bytes)?;
    Ok(row)
}

pub(super) fn no_character(id: &str) -> Problem {
    let id: String = id.chars().take(128).collect();
    Problem::new(Code::NOT_FOUND, format!("There is no character `{id}` in this ruleset."))
}
