//! A campaign's webhooks.

use axum::{body::Body, http::StatusCode};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    http::{
        caller::InCampaign,
        params::{At, CampaignPath, RetryKey, Ruleset},
    },
    referee::{Result, Written},
    wire::{Delivery, DeliveryList, IssuedWebhook, NewWebhook, WebhookList},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct WebhookPath {
    /// The webhook's id.
    wid: String,
}

/// Add a webhook
///
/// For the GM. From now on it is told of each change to the campaign's fights, at least once and in
/// order, signed as Standard Webhooks has it.
#[utoipa::path(post, path = "/v1/{ruleset}/campaigns/{id}/webhooks", operation_id = "create_webhook",
    params(CampaignPath, RetryKey), request_body = NewWebhook,
    responses((status = 201, description = "The webhook and its secret.")))]
pub(super) async fn create(
    call: InCampaign,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<(StatusCode, Written<IssuedWebhook>)> {
    let (new, retry) = call.body.read(game, body).await?;
    Ok((StatusCode::CREATED, call.referee.add_webhook(&call.access, &new, retry.as_ref()).await?))
}

/// List the webhooks
///
/// For the GM.
#[utoipa::path(get, path = "/v1/{ruleset}/campaigns/{id}/webhooks", operation_id = "list_webhooks",
    params(CampaignPath),
    responses((status = 200, description = "The webhooks, without their secrets.")))]
pub(super) async fn list(call: InCampaign) -> Result<Written<WebhookList>> {
    Written::of(&call.referee.webhooks(&call.access).await?)
}

/// Delete a webhook
///
/// For the GM. What it had yet to deliver is dropped.
#[utoipa::path(delete, path = "/v1/{ruleset}/campaigns/{id}/webhooks/{wid}", operation_id = "delete_webhook",
    params(CampaignPath, WebhookPath, RetryKey),
    responses((status = 204, description = "It is gone.")))]
pub(super) async fn delete(call: InCampaign, At(path): At<WebhookPath>) -> Result<StatusCode> {
    call.referee.delete_webhook(&call.access, &path.wid, call.bare_retry().as_ref()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List a webhook's deliveries
///
/// For the GM: the latest attempts, and what came of each.
#[utoipa::path(get, path = "/v1/{ruleset}/campaigns/{id}/webhooks/{wid}/deliveries", operation_id = "list_deliveries",
    params(CampaignPath, WebhookPath),
    responses((status = 200, description = "The attempts.")))]
pub(super) async fn deliveries(
    call: InCampaign,
    At(path): At<WebhookPath>,
) -> Result<Written<DeliveryList>> {
    Written::of(&call.referee.deliveries(&call.access, &path.wid).await?)
}

/// Test a webhook
///
/// For the GM: sends one message now, and says what came of it. If it arrives, a disabled webhook is
/// enabled again.
#[utoipa::path(post, path = "/v1/{ruleset}/campaigns/{id}/webhooks/{wid}/test", operation_id = "test_webhook",
    params(CampaignPath, WebhookPath),
    responses((status = 200, description = "The attempt, whether or not it succeeded.")))]
pub(super) async fn test(call: InCampaign, At(path): At<WebhookPath>) -> Result<Written<Delivery>> {
    Written::of(&call.referee.test_webhook(&call.access, &path.wid).await?)
}
