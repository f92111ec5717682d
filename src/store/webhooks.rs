//! Webhooks, and how far each has got. The number of its next step decides between servers.

use super::{Change, Key, Result, Statement, Store};

pub(crate) struct WebhookRow {
    pub key: Key,
    pub campaign: Key,
    pub body: Vec<u8>,
    pub progress: Progress,
    pub deliveries: Option<Vec<u8>>,
}

/// The columns that a step of delivery writes. The migration explains them.
#[derive(Clone)]
pub(crate) struct Progress {
    pub step: i64,
    pub noticed: i64,
    pub held: i64,
    pub due: i64,
    pub disabled: bool,
    pub outbox: Option<Vec<u8>>,
}

const WEBHOOKS: &str = "
    SELECT webhook, campaign, body, step, noticed, held, due, disabled <> 0, outbox, deliveries
    FROM webhooks WHERE ";

/// Keeps a campaign's webhooks from being told an imported fight's past.
pub(super) fn skip_to(campaign: Key, encounter: Key, version: i64) -> Statement<'static> {
    let sql = "INSERT INTO bookmarks SELECT webhook, $2, $3 FROM webhooks WHERE campaign = $1";
    Statement::new(sql).int(campaign).int(encounter).int(version)
}

impl<'a> Change<'a> {
    /// It starts from the campaign's latest notices.
    pub fn create_webhook(campaign: Key, key: Key, body: &'a [u8]) -> Self {
        let insert = "INSERT INTO webhooks (webhook, campaign, body, noticed)
                      SELECT $2, campaign, $3, noticed FROM campaigns WHERE campaign = $1";
        let mark = "INSERT INTO bookmarks SELECT $2, encounter, version FROM notices
                    WHERE campaign = $1 AND deleted = 0";
        Self(vec![
            Statement::new(insert).int(campaign).int(key).bytes(body),
            Statement::new(mark).int(campaign).int(key),
        ])
    }

    pub fn delete_webhook(key: Key) -> Self {
        let delete =
            ["DELETE FROM webhooks WHERE webhook = $1", "DELETE FROM bookmarks WHERE webhook = $1"];
        Self(delete.map(|sql| Statement::new(sql).int(key)).into())
    }

    /// Fails if that step has been taken.
    pub fn step_webhook(key: Key, progress: &'a Progress) -> Self {
        let Progress { step, noticed, held, due, disabled, ref outbox } = *progress;
        let sql = "UPDATE webhooks SET step = $2, noticed = $3, held = $4, due = $5, disabled = $6, outbox = $7
                   WHERE webhook = $1 AND step = $2 - 1";
        let sql = Statement::new(sql).int(key).int(step).int(noticed).int(held).int(due);
        Self(vec![sql.int(disabled.into()).bytes(outbox.as_deref()).required()])
    }

    pub fn bookmark(key: Key, encounter: Key, version: i64) -> Self {
        let sql = "INSERT INTO bookmarks VALUES ($1, $2, $3)
                   ON CONFLICT (webhook, encounter) DO UPDATE SET version = excluded.version";
        Self(vec![Statement::new(sql).int(key).int(encounter).int(version)])
    }

    pub fn note_deliveries(key: Key, deliveries: &'a [u8]) -> Self {
        let sql = "UPDATE webhooks SET deliveries = $2 WHERE webhook = $1";
        Self(vec![Statement::new(sql).int(key).bytes(deliveries)])
    }

    /// Has it tried again at once.
    pub fn revive_webhook(key: Key) -> Self {
        Self(vec![
            Statement::new("UPDATE webhooks SET disabled = 0, due = 0 WHERE webhook = $1").int(key),
        ])
    }
}

impl Store {
    pub async fn webhook(&self, key: Key) -> Result<Option<WebhookRow>> {
        Ok(self.webhooks_where("webhook = $1", key).await?.pop())
    }

    /// Oldest first.
    pub async fn webhooks(&self, campaign: Key) -> Result<Vec<WebhookRow>> {
        self.webhooks_where("campaign = $1 ORDER BY webhook", campaign).await
    }

    async fn webhooks_where(&self, condition: &'static str, key: Key) -> Result<Vec<WebhookRow>> {
        let rows = self.backend.fetch(Statement::new(WEBHOOKS).then(condition).int(key)).await?;
        let row =
            |(key, campaign, body, step, noticed, held, due, disabled, outbox, deliveries)| {
                let progress = Progress { step, noticed, held, due, disabled, outbox };
                WebhookRow { key, campaign, body, progress, deliveries }
            };
        Ok(rows.into_iter().map(row).collect())
    }

    /// The webhooks that have something to send, and that no server is sending for.
    pub async fn due_webhooks(&self, now: i64, limit: i64) -> Result<Vec<Key>> {
        let sql = "SELECT webhook FROM webhooks w WHERE disabled = 0 AND due <= $1 AND held <= $1
                       AND (outbox IS NOT NULL OR EXISTS (
                           SELECT 1 FROM notices WHERE campaign = w.campaign AND number > w.noticed))
                   ORDER BY due LIMIT $2";
        let rows = self.backend.fetch(Statement::new(sql).int(now).int(limit)).await?;
        Ok(rows.into_iter().map(|(key,)| key).collect())
    }

    pub async fn campaigns_with_webhooks(&self) -> Result<Vec<Key>> {
        let sql = Statement::new("SELECT DISTINCT campaign FROM webhooks WHERE disabled = 0");
        Ok(self.backend.fetch(sql).await?.into_iter().map(|(key,)| key).collect())
    }

    /// The version of a fight that a webhook has been told up to.
    pub async fn bookmark(&self, key: Key, encounter: Key) -> Result<i64> {
        let sql =
            Statement::new("SELECT version FROM bookmarks WHERE webhook = $1 AND encounter = $2");
        Ok(self
            .backend
            .fetch_one(sql.int(key).int(encounter))
            .await?
            .map_or(0, |(version,)| version))
    }
}
