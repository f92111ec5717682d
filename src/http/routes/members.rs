//! A campaign's members.

use axum::{body::Body, http::StatusCode};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    http::{
        caller::InCampaign,
        params::{At, CampaignPath, RetryKey, Ruleset},
    },
    referee::{Result, Written},
    wire::{IssuedMember, Member, MemberList, MemberPatch, NewMember},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct MemberPath {
    /// The member's `id`, and not its token.
    mid: String,
}

/// Add a member
///
/// For the GM. The token is shown only in this answer, so the route takes no `Idempotency-Key`.
#[utoipa::path(post, path = "/v1/{ruleset}/campaigns/{id}/members", operation_id = "create_member",
    params(CampaignPath), request_body = NewMember,
    responses((status = 201, description = "The member and its token.")))]
pub(super) async fn create(
    call: InCampaign,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<(StatusCode, Written<IssuedMember>)> {
    let (new, _) = call.body.read(game, body).await?;
    Ok((StatusCode::CREATED, call.referee.add_member(&call.access, game, &new).await?))
}

/// List the members
///
/// For the GM.
#[utoipa::path(get, path = "/v1/{ruleset}/campaigns/{id}/members", operation_id = "list_members",
    params(CampaignPath),
    responses((status = 200, description = "The members, without their tokens.")))]
pub(super) async fn list(call: InCampaign, Ruleset(game): Ruleset) -> Result<Written<MemberList>> {
    Written::of(&call.access.members(game))
}

/// Edit a member
///
/// For the GM: changes its name, its role or its characters. It holds at once, on every server and for
/// open streams.
#[utoipa::path(patch, path = "/v1/{ruleset}/campaigns/{id}/members/{mid}", operation_id = "patch_member",
    params(CampaignPath, MemberPath, RetryKey), request_body = MemberPatch,
    responses((status = 200, description = "The member as it is now.")))]
pub(super) async fn patch(
    call: InCampaign,
    Ruleset(game): Ruleset,
    At(path): At<MemberPath>,
    body: Body,
) -> Result<Written<Member>> {
    let patch = call.body.json(body).await?;
    call.referee
        .patch_member(&call.access, game, &path.mid, &patch, call.body.retry(&patch).as_ref())
        .await
}

/// Give a member a new token
///
/// For the GM. The old token stops working at once, and so do the GM's seats that it made.
#[utoipa::path(post, path = "/v1/{ruleset}/campaigns/{id}/members/{mid}/token", operation_id = "renew_member",
    params(CampaignPath, MemberPath),
    responses((status = 200, description = "The member and its new token.")))]
pub(super) async fn renew(
    call: InCampaign,
    Ruleset(game): Ruleset,
    At(path): At<MemberPath>,
) -> Result<Written<IssuedMember>> {
    call.referee.renew_member(&call.access, game, &path.mid).await
}

/// Remove a member
///
/// For the GM. Its token stops working at once, on every server, and its streams end. The GM's seats
/// that it made, and the webhooks that see as it, go too.
#[utoipa::path(delete, path = "/v1/{ruleset}/campaigns/{id}/members/{mid}", operation_id = "delete_member",
    params(CampaignPath, MemberPath, RetryKey),
    responses((status = 204, description = "It is removed.")))]
pub(super) async fn delete(call: InCampaign, At(path): At<MemberPath>) -> Result<StatusCode> {
    call.referee.remove_member(&call.access, &path.mid, call.bare_retry().as_ref()).await?;
    Ok(StatusCode::NO_CONTENT)
}
