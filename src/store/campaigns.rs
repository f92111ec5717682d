//! Campaigns: one row each, which every write of theirs checks, and what they hold.

use super::{Change, Key, Result, Statement, Store};

/// It holds whatever is stored with no other named, and cannot be deleted.
pub(crate) const DEFAULT_CAMPAIGN: Key = 0;

/// How far a campaign has got.
#[derive(Clone, Copy)]
pub(crate) struct CampaignHead {
    pub revision: i64,
    pub edits: i64,
    pub noticed: i64,
    /// Whether a fight has ended whose party has yet to be saved.
    pub has_unsaved: bool,
}

pub(crate) struct CampaignRow {
    pub id: String,
    pub revision: i64,
    pub body: Vec<u8>,
    pub has_webhooks: bool,
}

/// Something of which a campaign may hold only so many.
#[derive(Clone, Copy)]
pub(crate) enum Holding {
    Characters,
    Encounters,
    Webhooks,
}

impl Holding {
    fn count(self) -> &'static str {
        match self {
            Self::Characters => "(SELECT count(*) FROM characters WHERE campaign = $1)",
            Self::Encounters => "(SELECT count(*) FROM encounters WHERE campaign = $1)",
            Self::Webhooks => "(SELECT count(*) FROM webhooks WHERE campaign = $1)",
        }
    }
}

impl<'a> Change<'a> {
    /// Fails if the id is taken.
    pub fn create_campaign(key: Key, id: &'a str, body: &'a [u8]) -> Self {
        let sql =
            "INSERT INTO campaigns (campaign, id, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        Self(vec![Statement::new(sql).int(key).text(id).bytes(body).required()])
    }

    /// Fails unless the campaign is still at `revision`. Its other writes wait for this one, but for appends.
    pub fn within_campaign(key: Key, revision: i64) -> Self {
        let sql = "UPDATE campaigns SET edits = edits + 1 WHERE campaign = $1 AND revision = $2";
        Self(vec![Statement::new(sql).int(key).int(revision).required()])
    }

    /// Fails if the campaign has had a write since it had this many `edits`, apart from this one.
    pub fn unless_edited(key: Key, edits: i64) -> Self {
        let sql = "UPDATE campaigns SET edits = edits WHERE campaign = $1 AND edits <= $2 + 1";
        Self(vec![Statement::new(sql).int(key).int(edits).required()])
    }

    /// Fails if the campaign now holds more than `most`.
    pub fn unless_over(key: Key, holding: Holding, most: i64) -> Self {
        let sql =
            Statement::new("UPDATE campaigns SET edits = edits WHERE campaign = $1 AND $2 >= ");
        Self(vec![sql.then(holding.count()).int(key).int(most).required()])
    }

    /// Raises the revision, with a new `body` if there is one. Fails unless it is still `revision`.
    pub fn revise_campaign(key: Key, revision: i64, body: Option<&'a [u8]>) -> Self {
        let sql = "UPDATE campaigns SET revision = revision + 1, body = coalesce($3, body)
             WHERE campaign = $1 AND revision = $2";
        Self(vec![Statement::new(sql).int(key).int(revision).bytes(body).required()])
    }

    /// Its logs are freed when their tombstones are swept.
    pub fn delete_campaign(key: Key, revision: i64, now: i64) -> Self {
        let delete = Statement::new("DELETE FROM campaigns WHERE campaign = $1 AND revision = $2");
        let bury = "INSERT INTO graves SELECT encounter, $2 FROM encounters WHERE campaign = $1";
        let mut statements =
            vec![delete.int(key).int(revision).required(), Statement::new(bury).int(key).int(now)];
        statements.extend(
            [
                "DELETE FROM encounters WHERE campaign = $1",
                "DELETE FROM characters WHERE campaign = $1",
                "DELETE FROM notices WHERE campaign = $1",
                "DELETE FROM receipts WHERE campaign = $1 AND campaign > 0",
                "DELETE FROM bookmarks WHERE webhook IN (SELECT webhook FROM webhooks WHERE campaign = $1)",
                "DELETE FROM webhooks WHERE campaign = $1",
            ]
            .map(|sql| Statement::new(sql).int(key)),
        );
        Self(statements)
    }

    /// Notes that the party has been saved from `version`. Fails if another server has seen to it.
    pub fn party_saved(encounter: Key, version: i64) -> Self {
        let sql = "UPDATE encounters SET unsaved = 0 WHERE encounter = $1 AND unsaved = $2";
        Self(vec![Statement::new(sql).int(encounter).int(version).required()])
    }
}

impl Store {
    pub async fn campaign_key(&self, id: &str) -> Result<Option<Key>> {
        let sql = Statement::new("SELECT campaign FROM campaigns WHERE id = $1");
        Ok(self.backend.fetch_one(sql.text(id)).await?.map(|(key,)| key))
    }

    pub async fn campaign_head(&self, key: Key) -> Result<Option<CampaignHead>> {
        let sql = "SELECT revision, edits, noticed,
                 EXISTS (SELECT 1 FROM encounters WHERE campaign = $1 AND unsaved > 0)
             FROM campaigns WHERE campaign = $1";
        let row = self.backend.fetch_one(Statement::new(sql).int(key)).await?;
        Ok(row.map(|(revision, edits, noticed, has_unsaved)| CampaignHead {
            revision,
            edits,
            noticed,
            has_unsaved,
        }))
    }

    pub async fn campaign(&self, key: Key) -> Result<Option<CampaignRow>> {
        let sql = "SELECT id, revision, body, EXISTS (SELECT 1 FROM webhooks WHERE campaign = $1)
             FROM campaigns WHERE campaign = $1";
        let row = self.backend.fetch_one(Statement::new(sql).int(key)).await?;
        Ok(row.map(|(id, revision, body, has_webhooks)| CampaignRow {
            id,
            revision,
            body,
            has_webhooks,
        }))
    }

    /// Keys, ids and bodies in order of id, from just past `after`, without the default campaign.
    pub async fn campaigns(&self, after: &str, limit: i64) -> Result<Vec<(Key, String, Vec<u8>)>> {
        let sql = "SELECT campaign, id, body FROM campaigns WHERE id > $1 AND campaign <> 0 ORDER BY id LIMIT $2";
        self.backend.fetch(Statement::new(sql).text(after).int(limit)).await
    }

    /// The oldest fight whose party has yet to be saved, and the version at which it ended.
    pub async fn unsaved(&self, campaign: Key) -> Result<Option<(Key, i64)>> {
        let sql = "SELECT encounter, unsaved FROM encounters WHERE campaign = $1 AND unsaved > 0
             ORDER BY encounter LIMIT 1";
        self.backend.fetch_one(Statement::new(sql).int(campaign)).await
    }

    pub async fn count(&self, campaign: Key, holding: Holding) -> Result<i64> {
        let sql = Statement::new("SELECT ").then(holding.count()).int(campaign);
        Ok(self.backend.fetch_one(sql).await?.map_or(0, |(count,)| count))
    }

    /// The size of a campaign's characters, logs and receipts.
    pub async fn bytes_held(&self, campaign: Key) -> Result<i64> {
        let sql = "SELECT CAST(coalesce(sum(size), 0) AS bigint) FROM (
                 SELECT length(body) AS size FROM characters WHERE campaign = $1
                 UNION ALL SELECT length(answer) FROM receipts WHERE campaign = $1 AND campaign > 0
                 UNION ALL SELECT (SELECT log_bytes FROM entries WHERE encounter = e.encounter
                                   ORDER BY version DESC LIMIT 1)
                           FROM encounters e WHERE campaign = $1
             ) AS sizes";
        Ok(self
            .backend
            .fetch_one(Statement::new(sql).int(campaign))
            .await?
            .map_or(0, |(bytes,)| bytes))
    }
}
