//! Adding, listing, testing and deleting a campaign's webhooks.

use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use url::Url;

use super::messages::test_message;
use crate::{
    engine::primitives::Code,
    format::Kind,
    referee::{
        GmAccess, Referee, Result, answer::Written, campaigns::CurrentCampaign, new_key, random,
        stored,
    },
    store::{Change, Holding, Key, Retry, WebhookRow},
    webhooks::{self, discord},
    wire::{
        Delivery, DeliveryList, IssuedWebhook, NewWebhook, Problem, Webhook, WebhookFormat,
        WebhookList,
    },
};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredWebhook {
    pub url: String,
    #[serde(rename = "kind")]
    pub format: WebhookFormat,
    pub member: Option<String>,
    pub secret: String,
}

impl StoredWebhook {
    pub fn of(row: &WebhookRow) -> Result<Self> {
        stored::read(Kind::Webhook, "webhook", "", &row.body)
    }

    fn shown(self, key: Key, enabled: bool) -> Webhook {
        let url = match self.format {
            WebhookFormat::Json => self.url,
            WebhookFormat::Discord => Url::parse(&self.url)
                .map(|url| url.origin().ascii_serialization())
                .unwrap_or_default(),
        };
        Webhook { id: format!("{key:x}"), url, format: self.format, member: self.member, enabled }
    }
}

pub(super) fn deliveries_of(row: &WebhookRow) -> Vec<Delivery> {
    row.deliveries
        .as_deref()
        .and_then(|stored| serde_json::from_slice(stored).ok())
        .unwrap_or_default()
}

impl Referee {
    pub async fn add_webhook(
        &self,
        access: &GmAccess,
        stated: &NewWebhook,
        retry: Option<&Retry>,
    ) -> Result<Written<IssuedWebhook>> {
        self.once_in(access, retry, |access| async move {
            let (campaign, format) = (&access.campaign, stated.format.unwrap_or_default());
            let url = self
                .deliveries
                .sender
                .hosts
                .admit(&stated.url)
                .map_err(|reason| Problem::new(Code::INVALID, reason).at("/url"))?;
            let url = if format == WebhookFormat::Discord { discord::waiting(url) } else { url };
            stated
                .member
                .as_ref()
                .map(|id| access.member_named(id))
                .transpose()
                .map_err(|problem| Problem::new(Code::INVALID, problem.detail).at("/member"))?;
            let (key, secret) = (new_key()?, webhooks::secret(&random::<32>()?));
            let webhook = StoredWebhook {
                url: url.into(),
                format,
                member: stated.member.clone(),
                secret: secret.clone(),
            };
            let body = stored::write(&webhook)?;
            let answer = Written::of(&IssuedWebhook { secret, webhook: webhook.shown(key, true) })?;
            // What has happened so far is not news to it.
            self.number_notices(&campaign.cached).await?;
            let change = self
                .within_limits(
                    campaign,
                    Some(Holding::Webhooks),
                    Change::create_webhook(campaign.cached.key, key, &body),
                )
                .await?;
            self.revise(campaign, None, change, retry, answer).await
        })
        .await
    }

    pub async fn webhooks(&self, access: &GmAccess) -> Result<WebhookList> {
        let rows = self.store.webhooks(access.campaign.cached.key).await?;
        let shown = rows
            .iter()
            .map(|row| Ok(StoredWebhook::of(row)?.shown(row.key, !row.progress.disabled)));
        Ok(WebhookList { webhooks: shown.collect::<Result<_>>()? })
    }

    pub async fn delete_webhook(
        &self,
        access: &GmAccess,
        id: &str,
        retry: Option<&Retry>,
    ) -> Result<()> {
        self.once_in(access, retry, |access| async move {
            let row = self.webhook_named(&access, id).await?;
            self.revise(&access.campaign, None, Change::delete_webhook(row.key), retry, ()).await
        })
        .await
    }

    /// The change that deletes the webhooks which see as a member.
    pub(in crate::referee) async fn removal_of_webhooks_as(
        &self,
        campaign: &CurrentCampaign,
        member: &str,
    ) -> Result<Change<'static>> {
        let mut change = Change::default();
        for row in self.store.webhooks(campaign.cached.key).await? {
            if StoredWebhook::of(&row)?.member.as_deref() == Some(member) {
                change = change.and(Change::delete_webhook(row.key));
            }
        }
        Ok(change)
    }

    pub async fn deliveries(&self, access: &GmAccess, id: &str) -> Result<DeliveryList> {
        Ok(DeliveryList { deliveries: deliveries_of(&self.webhook_named(access, id).await?) })
    }

    /// Sends a message at once. If it arrives, whatever is waiting is tried again.
    pub async fn test_webhook(&self, access: &GmAccess, id: &str) -> Result<Delivery> {
        let row = self.webhook_named(access, id).await?;
        let busy =
            |_| Problem::new(Code::RATE_LIMITED, "A campaign sends one test message at a time.");
        let _turn = access.shares().testing.try_acquire().map_err(busy)?;
        let webhook = StoredWebhook::of(&row)?;
        let message = test_message(&webhook, &access.campaign)?;
        let (delivery, _) =
            self.attempt(&webhook, &message, Instant::now() + self.settings.webhook_timeout).await;
        let noted =
            super::deliveries::with_latest(&self.webhook_named(access, id).await?, &delivery)?;
        let revival =
            if delivery.delivered { Change::revive_webhook(row.key) } else { Change::default() };
        self.store.commit(Change::note_deliveries(row.key, &noted).and(revival)).await?;
        self.spread_news(&access.campaign.cached);
        Ok(delivery)
    }

    async fn webhook_named(&self, access: &GmAccess, id: &str) -> Result<WebhookRow> {
        let row = match Key::from_str_radix(id, 16) {
            Ok(key) => self.store.webhook(key).await?,
            Err(_) => None,
        };
        let row = row.filter(|row| row.campaign == access.campaign.cached.key);
        row.ok_or_else(|| Problem::new(Code::NOT_FOUND, "This campaign has no webhook of that id."))
    }
}
