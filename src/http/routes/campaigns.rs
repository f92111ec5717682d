//! Making, finding, changing and deleting campaigns.

use axum::{
    body::Body,
    http::{StatusCode, request::Parts},
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    http::{
        answer::{Stored, Tagged},
        caller::{InCampaign, Keyed, ToCampaign},
        params::{self, CampaignPath, IfTag, Nothing, RetryKey, Ruleset, RulesetPath},
    },
    referee::{CampaignAccess, Result, Terms, Written},
    wire::{Campaign, CampaignPage, CampaignPatch, NewCampaign, Usage},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ListQuery {
    /// The `next` of the page before.
    cursor: Option<String>,
    /// The most to list. The default is 50, and a page holds up to 200.
    #[param(minimum = 1)]
    limit: Option<u64>,
}

/// Create a campaign
///
/// It takes the server key. Add a member that is a `gm` next, whose token does everything else.
#[utoipa::path(post, path = "/v1/{ruleset}/campaigns", operation_id = "create_campaign",
    params(RulesetPath, RetryKey), request_body = NewCampaign,
    responses((status = 201, description = "The campaign.",
        headers(("Location" = String, description = "The campaign's path.")))))]
pub(super) async fn create(
    key: Keyed,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Tagged<Stored<Campaign>>> {
    let (new, retry) = key.body.read(game, body).await?;
    Ok(Tagged::created(
        game,
        "campaigns",
        key.referee.create_campaign(game, &new, retry.as_ref()).await?,
    ))
}

/// List campaigns
///
/// Every one for the server key, and for a member its own. The default campaign is not listed.
#[utoipa::path(get, path = "/v1/campaigns", operation_id = "list_campaigns",
    params(ListQuery),
    responses((status = 200, description = "One page.")))]
pub(super) async fn list(
    call: InCampaign<CampaignAccess, ListQuery>,
) -> Result<Written<CampaignPage>> {
    let limit = params::page_size(call.query.limit, 50, 200)? as usize;
    Written::of(
        &call.referee.list_campaigns(&call.access, call.query.cursor.as_deref(), limit).await?,
    )
}

/// Read a campaign
///
/// For any of its members.
#[utoipa::path(get, path = "/v1/{ruleset}/campaigns/{id}", operation_id = "get_campaign",
    params(CampaignPath),
    responses((status = 200, description = "The campaign.")))]
pub(super) async fn read(
    call: InCampaign<CampaignAccess>,
    Ruleset(game): Ruleset,
) -> Result<Tagged<Written<Campaign>>> {
    call.access.show(game).map(Tagged::of)
}

/// Edit a campaign
///
/// For its GM. Settings that take away something which a stored character names are refused with
/// `invalid`.
#[utoipa::path(patch, path = "/v1/{ruleset}/campaigns/{id}", operation_id = "patch_campaign",
    params(CampaignPath, RetryKey, IfTag), request_body = CampaignPatch,
    responses((status = 200, description = "The campaign as it is now.")))]
pub(super) async fn patch(
    call: InCampaign,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Tagged<Written<Campaign>>> {
    let patch = call.body.json(body).await?;
    let terms = call.terms(call.body.retry(&patch));
    call.referee.patch_campaign(&call.access, game, &patch, &terms).await.map(Tagged::of)
}

/// Delete a campaign
///
/// For its GM. Its characters, fights, members and webhooks go for good.
#[utoipa::path(delete, path = "/v1/{ruleset}/campaigns/{id}", operation_id = "delete_campaign",
    params(CampaignPath, RetryKey, IfTag),
    responses((status = 204, description = "It is gone.")))]
pub(super) async fn delete(
    request: ToCampaign,
    Ruleset(game): Ruleset,
    parts: Parts,
) -> Result<StatusCode> {
    let call = request.call.clone();
    let (Nothing {}, reader, tag) = request.rest(&parts)?;
    let terms = Terms { retry: reader.attempt.map(|attempt| attempt.of_bytes(b"")), tag };
    reader.referee.delete_campaign(&call, game, &terms).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Read a campaign's usage
///
/// For its GM: what it holds, against its limits.
#[utoipa::path(get, path = "/v1/{ruleset}/campaigns/{id}/usage", operation_id = "get_campaign_usage",
    params(CampaignPath),
    responses((status = 200, description = "What it holds.")))]
pub(super) async fn usage(call: InCampaign) -> Result<Written<Usage>> {
    Written::of(&call.referee.usage(&call.access).await?)
}
