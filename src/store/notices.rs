//! Each fight's latest notice, numbered within its campaign.
//!
//! Numbers are given out under the lock on the campaign's row, so they become visible in order, and a
//! reader that has seen one can never miss a lower.

use super::{Change, Key, Result, Statement, Store};

const INSERT_ROWS: usize = 32;

pub(crate) struct NoticeRow {
    pub encounter: Key,
    pub number: i64,
    pub ruleset: String,
    pub id: String,
    pub status: String,
    pub version: i64,
    /// Missing for an entry of format 1.
    pub standing: Option<Vec<u8>>,
    /// When the encounter was deleted, or 0.
    pub deleted: i64,
}

type Columns = (Key, i64, String, String, String, i64, Option<Vec<u8>>, i64);

fn notice(
    (encounter, number, ruleset, id, status, version, standing, deleted): Columns,
) -> NoticeRow {
    NoticeRow { encounter, number, ruleset, id, status, version, standing, deleted }
}

pub(super) fn of_deletion(campaign: Key, encounter: Key, now: i64) -> Change<'static> {
    let raise = Statement::new("UPDATE campaigns SET noticed = noticed + 1 WHERE campaign = $1");
    let mark = "UPDATE notices SET deleted = $3, number = (SELECT noticed FROM campaigns WHERE campaign = $1)
                WHERE encounter = $2";
    Change(vec![raise.int(campaign), Statement::new(mark).int(campaign).int(encounter).int(now)])
}

impl<'a> Change<'a> {
    /// Numbers what [`Store::unnoticed`] gave. Fails if any number has been given out since.
    pub fn number_notices(campaign: Key, news: &'a [NoticeRow]) -> Self {
        let noticed = news.first().map_or(0, |row| row.number);
        let raise = Statement::new(
            "UPDATE campaigns SET noticed = noticed + $3 WHERE campaign = $1 AND noticed = $2",
        );
        let mut statements =
            vec![raise.int(campaign).int(noticed).int(news.len() as i64).required()];
        let numbered: Vec<_> = (noticed + 1..).zip(news).collect();
        statements.extend(numbered.chunks(INSERT_ROWS).map(|rows| {
            Statement::new(
                "INSERT INTO notices (encounter, campaign, number, ruleset, id, status, version, standing)",
            )
            .values(rows, |sql, (number, row)| {
                let sql = sql
                    .then_arg("")
                    .int(row.encounter)
                    .then_arg(", ")
                    .int(campaign)
                    .then_arg(", ")
                    .int(*number);
                let sql = sql
                    .then_arg(", ")
                    .text(&row.ruleset)
                    .then_arg(", ")
                    .text(&row.id)
                    .then_arg(", ")
                    .text(&row.status);
                sql.then_arg(", ").int(row.version).then_arg(", ").bytes(row.standing.as_deref())
            })
            .then(
                " ON CONFLICT (encounter) DO UPDATE SET number = excluded.number, status = excluded.status,
                     version = excluded.version, standing = excluded.standing",
            )
        }));
        let settle = "UPDATE encounters SET unsettled = 0 WHERE encounter = $1 AND unsettled <= $2";
        let ended = news.iter().filter(|row| row.status == "ended");
        statements
            .extend(ended.map(|row| Statement::new(settle).int(row.encounter).int(row.version)));
        Self(statements)
    }
}

impl Store {
    /// The fights after key `after` that have moved on since their notices. Each has the campaign's latest number.
    pub async fn unnoticed(&self, campaign: Key, after: Key, limit: i64) -> Result<Vec<NoticeRow>> {
        let sql = "SELECT e.encounter, (SELECT noticed FROM campaigns WHERE campaign = $1), ruleset, id, status,
                       n.version, n.standing, CAST(0 AS bigint)
                   FROM encounters e JOIN entries n ON n.encounter = e.encounter
                       AND n.version = (SELECT max(version) FROM entries WHERE encounter = e.encounter)
                   WHERE campaign = $1 AND unsettled > 0 AND e.encounter > $2
                       AND n.version > coalesce((SELECT version FROM notices WHERE encounter = e.encounter), 0)
                   ORDER BY e.encounter LIMIT $3";
        let rows =
            self.backend.fetch(Statement::new(sql).int(campaign).int(after).int(limit)).await?;
        Ok(rows.into_iter().map(notice).collect())
    }

    /// The notices after number `after`, in order. Up to number `floor`, those of finished fights are left out.
    pub async fn notices(
        &self,
        campaign: Key,
        after: i64,
        floor: i64,
        limit: i64,
    ) -> Result<Vec<NoticeRow>> {
        let sql = "SELECT encounter, number, ruleset, id, status, version, standing, deleted FROM notices
                   WHERE campaign = $1 AND number > $2 AND (number > $3 OR status <> 'ended' AND deleted = 0)
                   ORDER BY number LIMIT $4";
        let rows = self
            .backend
            .fetch(Statement::new(sql).int(campaign).int(after).int(floor).int(limit))
            .await?;
        Ok(rows.into_iter().map(notice).collect())
    }

    /// Forgets the fights that were deleted before `time`.
    pub async fn sweep_notices(&self, time: i64) -> Result<()> {
        for sql in [
            "DELETE FROM bookmarks WHERE (webhook, encounter) IN (
                 SELECT webhook, encounter FROM notices JOIN webhooks USING (campaign)
                 WHERE deleted > 0 AND deleted < $1)",
            "DELETE FROM notices WHERE deleted > 0 AND deleted < $1",
        ] {
            self.backend.execute(Statement::new(sql).int(time)).await?;
        }
        Ok(())
    }
}
