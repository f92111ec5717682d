//! Making, finding, changing and deleting encounters.

use axum::{body::Body, http::StatusCode};
use serde::Deserialize;
use serde_json::Value;
use utoipa::IntoParams;

use crate::{
    engine::{model::Status, primitives::Code},
    game::WriteRequest,
    http::{
        answer::Stored,
        body,
        caller::{Call, Keyed},
        params::{self, AsSeat, EncounterPath, EntryForm, IfMatch, RetryKey, Ruleset, RulesetPath},
    },
    referee::{Permission, Result, Search, Written},
    wire::{EncounterPage, EncounterPatch, Entry, Problem, Setup, View},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ListQuery {
    /// Only this game's.
    ruleset: Option<String>,
    /// Only those that stand so.
    status: Option<Status>,
    /// Only those whose `metadata` holds this string, number or boolean.
    metadata: Option<String>,
    /// The field of `metadata` that must hold it, such as `channel` or `discord.channel`.
    metadata_key: Option<String>,
    /// The `next` of the page before.
    cursor: Option<String>,
    /// The most to list. The default is 50, and a page holds up to 500.
    #[param(minimum = 1)]
    limit: Option<u64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ViewQuery {
    /// A past version to see. The default is the latest.
    #[param(minimum = 1)]
    version: Option<u64>,
}

/// List encounters
///
/// Newest first. It takes the server key.
#[utoipa::path(get, path = "/v1/encounters", operation_id = "list_encounters", params(ListQuery),
    responses((status = 200, description = "One page.")))]
pub(super) async fn list(
    Keyed { referee, query, .. }: Keyed<ListQuery>,
) -> Result<Written<EncounterPage>> {
    if query.metadata_key.is_some() && query.metadata.is_none() {
        return Err(Problem::new(Code::INVALID, "`metadata_key` needs a value in `metadata`."));
    }
    let game = query.ruleset.map(|id| params::game(&id, Code::INVALID)).transpose()?;
    let search = Search {
        ruleset: game.map(|game| game.info().id),
        status: query.status,
        metadata: query.metadata.as_deref().map(|value| (query.metadata_key.as_deref(), value)),
        cursor: query.cursor.as_deref(),
        limit: params::page_size(query.limit, 50, 500)? as usize,
    };
    Written::of(&referee.list(search).await?)
}

/// Create an encounter
///
/// The fight starts at once unless `start` is false. It takes the server key. An `id` that is in
/// use is refused with `id_taken`.
#[utoipa::path(post, path = "/v1/{ruleset}/encounters", operation_id = "create_encounter",
    params(RulesetPath, RetryKey), request_body = Setup,
    responses((status = 201, description = "The GM's view of version 1.",
        headers(("Location" = String, description = "The encounter's path.")))))]
pub(super) async fn create(key: Keyed, Ruleset(game): Ruleset, body: Body) -> Result<Stored<View>> {
    let (value, retry) = key.json(body).await?;
    let setup = key.read(game, value).await?;
    Ok(Stored::created(
        game,
        "encounters",
        key.referee.create(game, setup, body::size(), retry.as_ref()).await?,
    ))
}

/// View an encounter
///
/// What the caller may see of it, now or at a past version.
#[utoipa::path(get, path = "/v1/{ruleset}/encounters/{id}", operation_id = "get_encounter",
    params(EncounterPath, ViewQuery, AsSeat),
    responses((status = 200, description = "The caller's view.")))]
pub(super) async fn read(mut call: Call<ViewQuery>) -> Result<Written<View>> {
    let access = call.authorize(Permission::Read).await?;
    let version = call.query.version.unwrap_or(access.encounter().version());
    let encounter = call.referee.past(&access, version).await?;
    let viewer = access.viewer.clone();
    call.referee
        .read(&access, move |meter| {
            meter.count_bulk(encounter.size().whole() / 2)?;
            Written::of(&encounter.view(&viewer, meter))
        })
        .await
}

/// Edit an encounter
///
/// For the GM: changes its name, dice, settings, map or metadata, as an entry in the log.
#[utoipa::path(patch, path = "/v1/{ruleset}/encounters/{id}", operation_id = "patch_encounter",
    params(EncounterPath, AsSeat, RetryKey, IfMatch, EntryForm), request_body = EncounterPatch,
    responses((status = 200, description = "The new entry.")))]
pub(super) async fn patch(call: Call, body: Body) -> Result<Written<Entry>> {
    call.command(Permission::GmWrite, body, WriteRequest::Configure).await
}

/// Delete an encounter
///
/// Its log and tokens go for good, its streams end, and its id is free again. It takes the server
/// key.
#[utoipa::path(delete, path = "/v1/{ruleset}/encounters/{id}", operation_id = "delete_encounter",
    params(EncounterPath, AsSeat, RetryKey, IfMatch),
    responses((status = 204, description = "It is gone.")))]
pub(super) async fn delete(mut call: Call) -> Result<StatusCode> {
    let retry = call.retry(&Value::Null);
    call.referee.delete(&call.target, retry.as_ref()).await?;
    Ok(StatusCode::NO_CONTENT)
}
