//! Seats at an encounter.

use axum::{body::Body, http::StatusCode};
use serde::Deserialize;
use serde_json::Value;
use utoipa::IntoParams;

use crate::{
    http::{
        caller::Call,
        params::{AsSeat, At, EncounterPath, IfMatch, RetryKey},
    },
    referee::{Permission, Result, Written},
    wire::{IssuedToken, NewToken, Token, TokenList, TokenPatch},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct TokenPath {
    /// The token's `id`, and not the token itself.
    tid: String,
}

/// Make a token
///
/// For the GM. The token is shown only in this answer, so the route takes no `Idempotency-Key`. A
/// combatant that is not in the fight is refused with `unknown_combatant`.
#[utoipa::path(post, path = "/v1/{ruleset}/encounters/{id}/tokens", operation_id = "create_token",
    params(EncounterPath, AsSeat), request_body = NewToken,
    responses((status = 201, description = "The seat and its token.")))]
pub(super) async fn create(
    mut call: Call,
    body: Body,
) -> Result<(StatusCode, Written<IssuedToken>)> {
    let access = call.authorize(Permission::GmWrite).await?;
    let (new, _) = call.body.read(call.target.game, body).await?;
    let issued = call.referee.issue_token(&call.target, &access, new).await?;
    Ok((StatusCode::CREATED, issued))
}

/// List the tokens
///
/// For the GM.
#[utoipa::path(get, path = "/v1/{ruleset}/encounters/{id}/tokens", operation_id = "list_tokens",
    params(EncounterPath, AsSeat),
    responses((status = 200, description = "The seats, without their secrets.")))]
pub(super) async fn list(mut call: Call) -> Result<Written<TokenList>> {
    Written::of(&call.authorize(Permission::GmRead).await?.tokens())
}

/// Edit a token
///
/// For the GM: hands over control of combatants, or changes a role or an expiry. It holds at once,
/// for open streams too.
#[utoipa::path(patch, path = "/v1/{ruleset}/encounters/{id}/tokens/{tid}",
    operation_id = "patch_token",
    params(EncounterPath, TokenPath, AsSeat, RetryKey, IfMatch), request_body = TokenPatch,
    responses((status = 200, description = "The seat as it is now.")))]
pub(super) async fn patch(
    mut call: Call,
    At(path): At<TokenPath>,
    body: Body,
) -> Result<Written<Token>> {
    let access = call.authorize(Permission::GmWrite).await?;
    let sent = call.body.json(body).await?;
    let (patch, retry) =
        (call.body.conform(call.target.game, sent.clone()).await?, call.body.retry(&sent));
    let patched =
        call.referee.patch_token(&call.target, &access, &path.tid, patch, &sent, retry.as_ref());
    patched.await
}

/// Revoke a token
///
/// For the GM. It stops working at once, on every server, and its streams end.
#[utoipa::path(delete, path = "/v1/{ruleset}/encounters/{id}/tokens/{tid}",
    operation_id = "revoke_token", params(EncounterPath, TokenPath, AsSeat, RetryKey, IfMatch),
    responses((status = 204, description = "It is revoked.")))]
pub(super) async fn revoke(mut call: Call, At(path): At<TokenPath>) -> Result<StatusCode> {
    let access = call.authorize(Permission::GmWrite).await?;
    let retry = call.body.retry(&Value::Null);
    call.referee.revoke_token(&call.target, &access, &path.tid, retry.as_ref()).await?;
    Ok(StatusCode::NO_CONTENT)
}
