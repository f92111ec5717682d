//! The directory of encounters: making, finding, listing and deleting them.

use super::{Change, Key, Result, Row, Statement, Store, deadlines};

/// Rows in one `INSERT`, and in one `DELETE` of a log.
const INSERT_ROWS: usize = 64;
const DELETE_ROWS: i64 = 2000;

/// What a listing shows of an encounter, and the labels that it can be found by.
pub(crate) struct Card {
    pub body: Vec<u8>,
    /// Without repeats.
    pub labels: Vec<i64>,
}

impl Card {
    pub(super) fn replace(&self, key: Key) -> Vec<Statement<'_>> {
        let update = Statement::new("UPDATE encounters SET card = $2 WHERE encounter = $1");
        let clear = Statement::new("DELETE FROM labels WHERE encounter = $1").int(key);
        let mut statements = vec![update.int(key).bytes(&self.body[..]), clear];
        statements.extend(self.label(key));
        statements
    }

    fn label(&self, key: Key) -> impl Iterator<Item = Statement<'_>> {
        self.labels.chunks(INSERT_ROWS).map(move |labels| {
            Statement::new("INSERT INTO labels")
                .values(labels, |sql, label| sql.then_arg("").int(key).then_arg(", ").int(*label))
        })
    }
}

/// An encounter with its first entry or, when imported, its whole log.
pub(crate) struct NewEncounter {
    pub key: Key,
    pub ruleset: &'static str,
    pub id: String,
    pub seed: Vec<u8>,
    pub status: &'static str,
    pub card: Card,
    pub due: Option<i64>,
    pub rows: Vec<Row>,
}

pub(crate) struct Found {
    pub key: Key,
    pub seed: Vec<u8>,
}

pub(crate) struct ListingRow {
    pub encounter: Key,
    pub ruleset: String,
    pub id: String,
    pub status: String,
    pub card: Vec<u8>,
    pub version: i64,
}

/// Which encounters to list, newest first.
pub(crate) struct Filter<'a> {
    pub ruleset: Option<&'a str>,
    pub status: Option<&'a str>,
    pub label: Option<i64>,
    pub before: Key,
    pub limit: i64,
}

impl<'a> Change<'a> {
    /// Fails if the id is taken.
    pub fn create_encounter(new: &'a NewEncounter) -> Self {
        let sql = "INSERT INTO encounters (encounter, ruleset, id, seed, status, card)
                   VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
        let named = Statement::new(sql).int(new.key).text(new.ruleset).text(&new.id);
        let listed = named.bytes(&new.seed[..]).text(new.status).bytes(&new.card.body[..]);
        let mut statements = vec![listed.required()];
        statements.extend(new.card.label(new.key));
        statements.extend(new.due.map(|due| deadlines::set(new.key, Some(due))));
        statements.extend(new.rows.chunks(INSERT_ROWS).map(|rows| {
            Statement::new("INSERT INTO entries (encounter, version, log_bytes, record, snapshot)")
                .values(rows, |sql, row| row.columns(sql, new.key))
        }));
        Self(statements)
    }

    /// Takes the encounter out of the directory; [`Store::purge`] then frees its rows.
    pub fn delete_encounter(key: Key, now: i64) -> Self {
        Self(vec![
            Statement::new("DELETE FROM encounters WHERE encounter = $1").int(key).required(),
            Statement::new("INSERT INTO graves VALUES ($1, $2)").int(key).int(now),
        ])
    }
}

impl Store {
    pub async fn find(&self, ruleset: &str, id: &str) -> Result<Option<Found>> {
        let sql = "SELECT encounter, seed FROM encounters WHERE ruleset = $1 AND id = $2";
        let row = self.backend.fetch_one(Statement::new(sql).text(ruleset).text(id)).await?;
        Ok(row.map(|(key, seed)| Found { key, seed }))
    }

    pub async fn list(&self, filter: Filter<'_>) -> Result<Vec<ListingRow>> {
        let mut sql = Statement::new(
            "SELECT e.encounter, ruleset, id, status, card,
                    (SELECT max(version) FROM entries WHERE encounter = e.encounter) AS version
             FROM encounters e",
        );
        // The order is asked of whichever index narrows the search.
        let mut order = " ORDER BY e.encounter DESC LIMIT ";
        if let Some(label) = filter.label {
            sql =
                sql.then_arg(" JOIN labels l ON l.encounter = e.encounter AND label = ").int(label);
            sql = sql.then_arg(" WHERE l.encounter < ").int(filter.before);
            order = " ORDER BY l.encounter DESC LIMIT ";
        } else {
            sql = sql.then_arg(" WHERE e.encounter < ").int(filter.before);
        }
        if let Some(ruleset) = filter.ruleset {
            sql = sql.then_arg(" AND ruleset = ").text(ruleset);
        }
        if let Some(status) = filter.status {
            sql = sql.then_arg(" AND status = ").text(status);
        }
        let rows = self.backend.fetch(sql.then_arg(order).int(filter.limit)).await?;
        let row = |(encounter, ruleset, id, status, card, version)| ListingRow {
            encounter,
            ruleset,
            id,
            status,
            card,
            version,
        };
        Ok(rows.into_iter().map(row).collect())
    }

    /// Frees the rows of a deleted encounter, a few at a time so that other writers get a turn.
    pub async fn purge(&self, key: Key) -> Result<()> {
        for sql in [
            "DELETE FROM deadlines WHERE encounter = $1",
            "DELETE FROM tokens WHERE encounter = $1",
            "DELETE FROM labels WHERE encounter = $1",
        ] {
            self.backend.execute(Statement::new(sql).int(key)).await?;
        }
        let sql = "DELETE FROM entries WHERE encounter = $1
                   AND version > (SELECT max(version) FROM entries WHERE encounter = $1) - $2";
        while self.backend.execute(Statement::new(sql).int(key).int(DELETE_ROWS)).await? > 0 {}
        Ok(())
    }

    /// Purges for the last time the encounters deleted before `time`. The table `graves` holds their
    /// tombstones.
    pub async fn sweep_tombstones(&self, time: i64) -> Result<()> {
        let old = Statement::new("SELECT encounter FROM graves WHERE at < $1 LIMIT 10000");
        for (key,) in self.backend.fetch::<(Key,)>(old.int(time)).await? {
            self.purge(key).await?;
            let forget = Statement::new("DELETE FROM graves WHERE encounter = $1");
            self.backend.execute(forget.int(key)).await?;
        }
        Ok(())
    }
}
