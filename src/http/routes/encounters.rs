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
        caller::{Call, InCampaign},
        params::{self, AsSeat, EncounterPath, EntryForm, IfMatch, RetryKey, Ruleset, RulesetPath},
    },
    referee::{CampaignAccess, Permission, Result, Search, Written},
    wire::{EncounterPage, EncounterPatch, Entry, Setup, View},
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
    /// Only those that wait for this member: `me`, or a member's id. A GM is awaited for whatever no member plays.
    waiting_for: Option<String>,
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
/// The campaign's, newest first. Players and spectators get only those that have started.
#[utoipa::path(get, path = "/v1/encounters", operation_id = "list_encounters", params(ListQuery),
    responses((status = 200, description = "One page.")))]
pub(super) async fn list(
    InCampaign { referee, access, query, .. }: InCampaign<CampaignAccess, ListQuery>,
) -> Result<Written<EncounterPage>> {
    let game = query.ruleset.map(|id| params::game(&id, Code::INVALID)).transpose()?;
    let search = Search {
        ruleset: game.map(|game| game.info().id),
        status: query.status,
        metadata: params::labelled(query.metadata.as_deref(), query.metadata_key.as_deref())?,
        waiting_for: query.waiting_for.as_deref(),
        cursor: query.cursor.as_deref(),
        limit: params::page_size(query.limit, 50, 500)? as usize,
    };
    Written::of(&referee.list(&access, search).await?)
}

/// Create an encounter
///
/// The fight starts at once unless `start` is false. It is for the key or a campaign's GM, and starts from
/// the campaign's settings. An `id` that is in use is refused with `id_taken`.
#[utoipa::path(post, path = "/v1/{ruleset}/encounters", operation_id = "create_encounter",
    params(RulesetPath, RetryKey), request_body = Setup,
    responses((status = 201, description = "The GM's view of version 1.",
        headers(("Location" = String, description = "The encounter's path.")))))]
pub(super) async fn create(
    call: InCampaign,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Stored<View>> {
    let (setup, retry) = call.body.read(game, body).await?;
    Ok(Stored::created(
        game,
        "encounters",
        call.referee.create(&call.access, game, setup, body::size(), retry.as_ref()).await?,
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
/// Its log and tokens go for good, its streams end, and its id is free again. It is for the key or
/// a campaign's GM.
#[utoipa::path(delete, path = "/v1/{ruleset}/encounters/{id}", operation_id = "delete_encounter",
    params(EncounterPath, AsSeat, RetryKey, IfMatch),
    responses((status = 204, description = "It is gone.")))]
pub(super) async fn delete(call: Call) -> Result<StatusCode> {
    let retry = call.body.retry(&Value::Null);
    call.referee.delete(&call.target, retry.as_ref()).await?;
    Ok(StatusCode::NO_CONTENT)
}
