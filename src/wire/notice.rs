//! Who is awaited, and the feed and the webhooks that tell of it.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{
    model::Status,
    primitives::{Id, Label, Name},
};

/// Someone whom a fight waits for.
#[derive(Clone, Serialize, ToSchema)]
pub struct Awaited {
    /// It is null where the GM must rule.
    #[schema(required)]
    pub combatant: Option<Id>,
    /// The combatant's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub name: Option<Label>,
    /// The id of the member that plays it. With none, it is the GM's or a token's to play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    /// `turn`, or a prompt's kind.
    pub kind: Name,
}

/// Where one fight stands.
#[derive(Clone, Serialize, ToSchema)]
pub struct Notice {
    /// The encounter's id.
    pub encounter: String,
    /// The game's id.
    pub ruleset: String,
    /// The version that this tells of.
    pub version: u64,
    /// A deleted fight has `ended`.
    pub status: Status,
    /// Empty unless the fight is active.
    pub waiting_on: Vec<Awaited>,
    /// When that version was made.
    pub updated_at: DateTime<Utc>,
    /// Present if the encounter has been deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deleted: Option<bool>,
}

/// A piece of a campaign's feed.
#[derive(Serialize, ToSchema)]
pub struct FeedPage {
    /// At most one for each fight, the latest change last.
    pub notices: Vec<Notice>,
    /// The `after` with which to read on.
    pub next: String,
}

/// A `json` webhook is sent a signed notice with its story. A `discord` one posts the story to a channel.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WebhookFormat {
    #[default]
    Json,
    Discord,
}

/// A webhook to add.
#[derive(Clone, Deserialize, ToSchema)]
#[schema(examples(json!({"url": "https://bot.example/fray"})))]
pub struct NewWebhook {
    /// Its host must be one that the server's operator has listed.
    #[schema(max_length = 2000)]
    pub url: String,
    /// The default is `json`.
    pub format: Option<WebhookFormat>,
    /// The id of the member as whom it sees fights. The default is to see them as a spectator.
    pub member: Option<String>,
}

/// A webhook.
#[derive(Serialize, ToSchema)]
pub struct Webhook {
    /// Its name in paths.
    pub id: String,
    /// A Discord URL is a secret, so only its origin is shown.
    pub url: String,
    /// What it is sent.
    pub format: WebhookFormat,
    /// The id of the member as whom it sees fights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    /// It is false after a 410, or five days of failure. A test message that arrives makes it true again.
    pub enabled: bool,
}

/// A new webhook, with its secret.
#[derive(Serialize, ToSchema)]
pub struct IssuedWebhook {
    /// The `whsec_…` with which to verify its messages. It is shown only here.
    pub secret: String,
    #[serde(flatten)]
    pub webhook: Webhook,
}

/// A campaign's webhooks.
#[derive(Serialize, ToSchema)]
pub struct WebhookList {
    /// Oldest first.
    pub webhooks: Vec<Webhook>,
}

/// One attempt to deliver a message.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Delivery {
    /// The message's `webhook-id`.
    pub id: String,
    /// When it was sent.
    pub at: DateTime<Utc>,
    /// Whether the receiver answered with a 2xx.
    pub delivered: bool,
    /// The receiver's HTTP status, if it answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// Why there was no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// A webhook's latest attempts.
#[derive(Serialize, ToSchema)]
pub struct DeliveryList {
    /// Up to 20, newest first.
    pub deliveries: Vec<Delivery>,
}
