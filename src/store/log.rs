//! An encounter's append-only log. The key (encounter, version) decides between writers.

use super::{Card, Key, Result, Retry, Statement, Store, deadlines};

/// One entry as it is stored.
pub(crate) struct Row {
    pub version: i64,
    /// The size of all the records and snapshots up to and including this one.
    pub log_bytes: i64,
    pub record: Vec<u8>,
    /// The whole state after this entry, now and then.
    pub snapshot: Option<Vec<u8>>,
    /// Whom the fight then waits for.
    pub standing: Vec<u8>,
}

impl Row {
    /// Fills in encounter, version, log_bytes, record, snapshot and standing, in that order.
    pub(super) fn columns<'a>(&'a self, statement: Statement<'a>, key: Key) -> Statement<'a> {
        let statement = statement.then_arg("").int(key).then_arg(", ").int(self.version);
        let statement = statement.then_arg(", ").int(self.log_bytes);
        statement
            .then_arg(", ")
            .bytes(&self.record[..])
            .then_arg(", ")
            .bytes(self.snapshot.as_deref())
            .then_arg(", ")
            .bytes(&self.standing[..])
    }
}

/// An entry, with what it assumes and what else it changes.
pub(crate) struct Append {
    pub key: Key,
    pub campaign: Key,
    /// The revisions of the tokens and of the campaign by which the caller was let in, added up. Both
    /// only rise, so the sum is current only if both are.
    pub revisions: i64,
    pub row: Row,
    pub retry: Option<Retry>,
    /// The earliest deadline or its absence, if that changes.
    pub due: Option<Option<i64>>,
    /// The status if it changes, or if the fight has ended, so that the feed looks at it again.
    pub status: Option<&'static str>,
    /// Whether the party is to be saved from this version. It goes with a status.
    pub saves_party: bool,
    pub card: Option<Card>,
}

impl Append {
    pub(super) fn retry_key(&self) -> Option<&[u8]> {
        self.retry.as_ref().map(|retry| &retry.key[..])
    }

    pub(super) fn request(&self) -> Option<&[u8]> {
        self.retry.as_ref().map(|retry| &retry.request[..])
    }

    pub(super) fn unsaved(&self) -> i64 {
        if self.saves_party { self.row.version } else { 0 }
    }

    pub(super) fn card_statements(&self) -> Vec<Statement<'_>> {
        self.card.as_ref().map(|card| card.replace(self.key)).unwrap_or_default()
    }

    /// Everything but the entry itself.
    pub(super) fn side_effects(&self) -> std::vec::IntoIter<Statement<'_>> {
        let mut statements = self.card_statements();
        statements.extend(self.due.map(|due| deadlines::set(self.key, due)));
        statements.extend(self.status.map(|status| {
            let sql =
                "UPDATE encounters SET status = $2, unsettled = $3, unsaved = max(unsaved, $4)
                       WHERE encounter = $1";

            Statement::new(sql).int(self.key).text(status).int(self.row.version).int(self.unsaved())
        }));
        statements.into_iter()
    }
}

/// How far an encounter has got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Head {
    pub version: i64,
    pub log_bytes: i64,
    pub seats: i64,
    /// Its campaign's.
    pub revision: i64,
}

const HEADS: &str = "
    SELECT e.encounter, n.version, n.log_bytes, e.seats, c.revision
    FROM encounters e JOIN campaigns c ON c.campaign = e.campaign
    JOIN entries n ON n.encounter = e.encounter
        AND n.version = (SELECT max(version) FROM entries WHERE encounter = e.encounter)
    WHERE e.encounter IN (";

impl Store {
    /// Appends, unless the version or the retry key is taken, a token or the campaign has changed, or the
    /// encounter is gone. Reads nothing first.
    pub async fn append(&self, append: Append) -> Result<bool> {
        let (key, campaign) = (append.key, append.campaign);
        let added = self.queue.append(append).await?;
        if added {
            self.announce(key);
            self.announce(campaign);
        }
        Ok(added)
    }

    /// How many appends wait to commit.
    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    pub async fn head(&self, key: Key) -> Result<Option<Head>> {
        Ok(self.heads(&[key]).await?.pop().map(|(_, head)| head))
    }

    /// The heads of those of `keys` that exist.
    pub async fn heads(&self, keys: &[Key]) -> Result<Vec<(Key, Head)>> {
        let mut heads = Vec::new();
        for chunk in keys.chunks(64) {
            // Padded by repeating, so that few distinct statements are prepared.
            let padded = chunk.iter().cycle().take(chunk.len().next_power_of_two());
            let statement = padded.enumerate().fold(Statement::new(HEADS), |sql, (index, key)| {
                sql.then_arg(if index == 0 { "" } else { ", " }).int(*key)
            });
            let rows = self.backend.fetch(statement.then(")")).await?.into_iter();
            heads.extend(rows.map(|(key, version, log_bytes, seats, revision)| {
                (key, Head { version, log_bytes, seats, revision })
            }));
        }
        Ok(heads)
    }

    /// The records of the versions after `after`, up to and including `until`.
    pub async fn records(&self, key: Key, after: i64, until: i64) -> Result<Vec<Vec<u8>>> {
        let sql = "SELECT record FROM entries
                   WHERE encounter = $1 AND version > $2 AND version <= $3 ORDER BY version";
        let rows = self.backend.fetch(Statement::new(sql).int(key).int(after).int(until)).await?;
        Ok(rows.into_iter().map(|(record,)| record).collect())
    }

    /// The latest snapshot at or before `version`.
    pub async fn snapshot(&self, key: Key, version: i64) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT snapshot FROM entries
                   WHERE encounter = $1 AND version <= $2 AND snapshot IS NOT NULL
                   ORDER BY version DESC LIMIT 1";
        let row = self.backend.fetch_one(Statement::new(sql).int(key).int(version)).await?;
        Ok(row.map(|(snapshot,)| snapshot))
    }

    /// Gives an entry of format 1 its standing.
    pub async fn fill_in_standing(&self, key: Key, version: i64, standing: &[u8]) -> Result<()> {
        let sql = "UPDATE entries SET standing = $3 WHERE encounter = $1 AND version = $2";
        self.backend
            .execute(Statement::new(sql).int(key).int(version).bytes(standing))
            .await
            .map(drop)
    }

    /// The version that was written under this retry key, and the hash of its request.
    pub async fn retried(&self, key: Key, retry: &Retry) -> Result<Option<(i64, Vec<u8>)>> {
        let sql = "SELECT version, request FROM entries WHERE encounter = $1 AND retry_key = $2";
        self.backend.fetch_one(Statement::new(sql).int(key).bytes(&retry.key[..])).await
    }
}
