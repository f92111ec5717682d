//! Stored characters. They are the key's and the campaign's GMs'. A player reads and edits its own.

use axum::{body::Body, http::StatusCode};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    engine::primitives::GameRest,
    http::{
        answer::{Stored, Tagged},
        caller::InCampaign,
        params::{self, At, IfTag, RetryKey, Ruleset, RulesetPath},
    },
    referee::{PlayerAccess, Result, Written},
    wire::{Character, CharacterPage, CharacterPatch, NewCharacter},
};

type Shown = Tagged<Written<Character>>;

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
    /// Only those whose `metadata` holds this string, number or boolean.
    metadata: Option<String>,
    /// The field of `metadata` that must hold it, such as `kind` or `foundry.actor`.
    metadata_key: Option<String>,
}

/// Store a character
///
/// An encounter can then copy it. An `id` that is in use is refused with `id_taken`. It is for the key or a
/// campaign's GM.
#[utoipa::path(post, path = "/v1/{ruleset}/characters", operation_id = "create_character",
    params(RulesetPath, RetryKey), request_body = NewCharacter,
    responses((status = 201, description = "The character.",
        headers(("Location" = String, description = "The character's path.")))))]
pub(super) async fn create(
    call: InCampaign,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Tagged<Stored<Character>>> {
    let (new, retry) = call.body.read(game, body).await?;
    let stored = call.referee.create_character(&call.access, game, &new, retry.as_ref()).await?;
    Ok(Tagged::created(game, "characters", stored))
}

/// Try a character
///
/// Answers as storing it would, with what follows from its sheet or with the refusal, but stores nothing. A player may
/// call it too.
#[utoipa::path(post, path = "/v1/{ruleset}/sheets/preview", operation_id = "preview_character",
    params(RulesetPath), request_body = NewCharacter,
    responses((status = 200, description = "The character as it would be.")))]
pub(super) async fn preview(
    call: InCampaign<PlayerAccess>,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Written<Character>> {
    let (new, _) = call.body.read(game, body).await?;
    call.referee.preview_character(&call.access, game, new).await
}

/// List characters
///
/// In the order of their ids. A player gets only its own.
#[utoipa::path(get, path = "/v1/{ruleset}/characters", operation_id = "list_characters",
    params(RulesetPath, ListQuery), responses((status = 200, description = "One page.")))]
pub(super) async fn list(
    InCampaign { referee, access, query, .. }: InCampaign<PlayerAccess, ListQuery>,
    Ruleset(game): Ruleset,
) -> Result<Written<CharacterPage>> {
    let limit = params::page_size(query.limit, 50, 200)? as usize;
    let metadata = params::labelled(query.metadata.as_deref(), query.metadata_key.as_deref())?;
    Written::of(&referee.characters(&access, game, metadata, query.cursor.as_deref(), limit).await?)
}

/// Read a character
///
/// With what follows from its sheet.
#[utoipa::path(get, path = "/v1/{ruleset}/characters/{id}", operation_id = "get_character",
    params(RulesetPath, CharacterPath), responses((status = 200, description = "The character.")))]
pub(super) async fn read(
    call: InCampaign<PlayerAccess>,
    Ruleset(game): Ruleset,
    At(CharacterPath { id }): At<CharacterPath>,
) -> Result<Shown> {
    call.referee.show_character(&call.access, game, id).await.map(Tagged::of)
}

/// Replace a character
///
/// No fight that it has joined changes.
#[utoipa::path(put, path = "/v1/{ruleset}/characters/{id}", operation_id = "replace_character",
    params(RulesetPath, CharacterPath, RetryKey, IfTag), request_body = NewCharacter,
    responses((status = 200, description = "The character as it is now.")))]
pub(super) async fn replace(
    call: InCampaign<PlayerAccess>,
    Ruleset(game): Ruleset,
    At(CharacterPath { id }): At<CharacterPath>,
    body: Body,
) -> Result<Shown> {
    let (new, retry) = call.body.read::<NewCharacter>(game, body).await?;
    let changed = call
        .referee
        .change_character(&call.access, game, &id, &call.terms(retry), move |_, _| Ok(new.clone()))
        .await?;
    Ok(Tagged::of(changed.body))
}

/// Edit a character
///
/// No fight that it has joined changes.
#[utoipa::path(patch, path = "/v1/{ruleset}/characters/{id}", operation_id = "patch_character",
    params(RulesetPath, CharacterPath, RetryKey, IfTag), request_body = CharacterPatch,
    responses((status = 200, description = "The character as it is now.")))]
pub(super) async fn patch(
    call: InCampaign<PlayerAccess>,
    Ruleset(game): Ruleset,
    At(CharacterPath { id }): At<CharacterPath>,
    body: Body,
) -> Result<Shown> {
    let patch = call.body.json(body).await?;
    let terms = call.terms(call.body.retry(&patch));
    let changed = call
        .referee
        .change_character(&call.access, game, &id, &terms, move |rules, old| {
            rules.patch(&old, &patch)
        })
        .await?;
    Ok(Tagged::of(changed.body))
}

/// Rest a character
///
/// No fight that it has joined changes. Save the party first, so that its wounds are the character's.
#[utoipa::path(post, path = "/v1/{ruleset}/characters/{id}/rest", operation_id = "rest_character",
    params(RulesetPath, CharacterPath, RetryKey, IfTag), request_body = GameRest,
    responses((status = 200, description = "The character as it is now.")))]
pub(super) async fn rest(
    call: InCampaign<PlayerAccess>,
    Ruleset(game): Ruleset,
    At(CharacterPath { id }): At<CharacterPath>,
    body: Body,
) -> Result<Shown> {
    let (rest, retry) = call.body.read::<GameRest>(game, body).await?;
    let rested = call
        .referee
        .change_character(&call.access, game, &id, &call.terms(retry), move |rules, old| {
            rules.rest(old, &rest)
        })
        .await?;
    Ok(Tagged::of(rested.body))
}

/// Delete a character
///
/// No fight that it has joined changes.
#[utoipa::path(delete, path = "/v1/{ruleset}/characters/{id}", operation_id = "delete_character",
    params(RulesetPath, CharacterPath, RetryKey, IfTag), responses((status = 204, description = "It is gone.")))]
pub(super) async fn delete(
    call: InCampaign,
    Ruleset(game): Ruleset,
    At(CharacterPath { id }): At<CharacterPath>,
) -> Result<StatusCode> {
    call.referee.delete_character(&call.access, game, &id, &call.terms(call.bare_retry())).await?;
    Ok(StatusCode::NO_CONTENT)
}
