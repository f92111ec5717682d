//! Stored characters. Every route here takes the server key.

use axum::{body::Body, http::StatusCode};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    http::{
        answer::Stored,
        caller::Keyed,
        params::{self, At, RetryKey, Ruleset, RulesetPath},
    },
    referee::{Result, Written},
    wire::{Character, CharacterPage, CharacterPatch, NewCharacter},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct CharacterPath {
    /// The character's id.
    pub id: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ListQuery {
    /// The `next` of the page before.
    cursor: Option<String>,
    /// The most to list. The default is 50, and a page holds up to 200, or about 4 MiB.
    #[param(minimum = 1)]
    limit: Option<u64>,
}

/// Store a character
///
/// An encounter can then copy it. An `id` that is in use is refused with `id_taken`. Every route
/// for characters takes the server key.
#[utoipa::path(post, path = "/v1/{ruleset}/characters", operation_id = "create_character",
    params(RulesetPath, RetryKey), request_body = NewCharacter,
    responses((status = 201, description = "The character.",
        headers(("Location" = String, description = "The character's path.")))))]
pub(super) async fn create(
    key: Keyed,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Stored<Character>> {
    let (value, retry) = key.json(body).await?;
    let stored = key.referee.create_character(game, key.read(game, value).await?, retry.as_ref());
    Ok(Stored::created(game, "characters", stored.await?))
}

/// List characters
///
/// In the order of their ids.
#[utoipa::path(get, path = "/v1/{ruleset}/characters", operation_id = "list_characters",
    params(RulesetPath, ListQuery),
    responses((status = 200, description = "One page.")))]
pub(super) async fn list(
    key: Keyed<ListQuery>,
    Ruleset(game): Ruleset,
) -> Result<Written<CharacterPage>> {
    let limit = params::page_size(key.query.limit, 50, 200)? as usize;
    Written::of(&key.referee.characters(game, key.query.cursor.as_deref(), limit).await?)
}

/// Read a character
///
/// With what follows from its sheet.
#[utoipa::path(get, path = "/v1/{ruleset}/characters/{id}", operation_id = "get_character",
    params(RulesetPath, CharacterPath),
    responses((status = 200, description = "The character.")))]
pub(super) async fn read(
    key: Keyed,
    Ruleset(game): Ruleset,
    At(CharacterPath { id }): At<CharacterPath>,
) -> Result<Written<Character>> {
    key.referee.show_character(game, id).await
}

/// Replace a character
///
/// No fight that it has joined changes.
#[utoipa::path(put, path = "/v1/{ruleset}/characters/{id}", operation_id = "replace_character",
    params(RulesetPath, CharacterPath, RetryKey), request_body = NewCharacter,
    responses((status = 200, description = "The character as it is now.")))]
pub(super) async fn replace(
    key: Keyed,
    Ruleset(game): Ruleset,
    At(CharacterPath { id }): At<CharacterPath>,
    body: Body,
) -> Result<Written<Character>> {
    let (value, retry) = key.json(body).await?;
    let new: NewCharacter = key.read(game, value).await?;
    let changed = key.referee.change_character(game, &id, retry.as_ref(), move |_| Ok(new.clone()));
    Ok(changed.await?.body)
}

/// Edit a character
///
/// No fight that it has joined changes.
#[utoipa::path(patch, path = "/v1/{ruleset}/characters/{id}", operation_id = "patch_character",
    params(RulesetPath, CharacterPath, RetryKey), request_body = CharacterPatch,
    responses((status = 200, description = "The character as it is now.")))]
pub(super) async fn patch(
    key: Keyed,
    Ruleset(game): Ruleset,
    At(CharacterPath { id }): At<CharacterPath>,
    body: Body,
) -> Result<Written<Character>> {
    let (patch, retry) = key.json(body).await?;
    let change = move |old| game.patch(&old, &patch);
    Ok(key.referee.change_character(game, &id, retry.as_ref(), change).await?.body)
}

/// Delete a character
///
/// No fight that it has joined changes.
#[utoipa::path(delete, path = "/v1/{ruleset}/characters/{id}", operation_id = "delete_character",
    params(RulesetPath, CharacterPath, RetryKey),
    responses((status = 204, description = "It is gone.")))]
pub(super) async fn delete(
    key: Keyed,
    Ruleset(game): Ruleset,
    At(CharacterPath { id }): At<CharacterPath>,
) -> Result<StatusCode> {
    let retry = key.attempt.map(|attempt| attempt.of_bytes(b""));
    key.referee.delete_character(game, &id, retry.as_ref()).await?;
    Ok(StatusCode::NO_CONTENT)
}
