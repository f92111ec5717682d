//! The directory of encounters: making, finding, listing and deleting them.

use super::{Change, Key, Result, Row, Statement, Store, deadlines, notices, webhooks};

/// Rows in one `INSERT`, and in one `DELETE` of a log.
const INSERT_ROWS: usize = 64;
const DELETE_ROWS: i64 = 2000;

/// One campaign's things of one game, among which an id is unique.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shelf {
    pub campaign: Key,
    pub ruleset: &'static str,
}

impl Shelf {
    /// With the campaign as `$1` and the ruleset as `$2`.
    pub(super) fn statement(self, sql: &'static str) -> Statement<'static> {
        Statement::new(sql).int(self.campaign).text(self.ruleset)
    }
}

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
    pub shelf: Shelf,
    pub id: String,
    pub seed: Vec<u8>,
    pub status: &'static str,
    pub card: Card,
    pub due: Option<i64>,
    pub rows: Vec<Row>,
}

pub(crate) struct Found {
    pub campaign: Key,
    pub ruleset: String,
    pub id: String,
    pub seed: Vec<u8>,
}

pub(crate) struct ListingRow {
    pub encounter: Key,
    pub ruleset: String,
    pub id: String,
    pub status: String,
    pub card: Vec<u8>,
    pub version: i64,
    pub standing: Option<Vec<u8>>,
}

/// Which encounters to list, newest first.
#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub campaign: Key,
    pub only_started: bool,
    pub ruleset: Option<&'a str>,
    pub status: Option<&'a str>,
    pub label: Option<i64>,
    pub before: Key,
    pub limit: i64,
}

impl<'a> Change<'a> {
    /// Fails if the id is taken.
    pub fn create_encounter(new: &'a NewEncounter) -> Self {
        let sql = "INSERT INTO encounters (campaign, ruleset, encounter, id, seed, status, card)
                   VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
        let named = new.shelf.statement(sql).int(new.key).text(&new.id);
        let listed = named.bytes(&new.seed[..]).text(new.status).bytes(&new.card.body[..]);
        let mut statements = vec![listed.required()];
        statements.extend(new.card.label(new.key));
        statements.extend(new.due.map(|due| deadlines::set(new.key, Some(due))));
        statements.extend(new.rows.chunks(INSERT_ROWS).map(|rows| {
            Statement::new(
                "INSERT INTO entries (encounter, version, log_bytes, record, snapshot, standing)",
            )
            .values(rows, |sql, row| row.columns(sql, new.key))
        }));
        if let [.., before_last, _] = &new.rows[..] {
            statements.push(webhooks::skip_to(new.shelf.campaign, new.key, before_last.version));
        }
        Self(statements)
    }

    /// Takes the encounter out of the directory; [`Store::purge`] then frees its rows.
    pub fn delete_encounter(campaign: Key, key: Key, now: i64) -> Self {
        notices::of_deletion(campaign, key, now).and(Self(vec![
            Statement::new("DELETE FROM encounters WHERE encounter = $1").int(key).required(),
            Statement::new("INSERT INTO graves VALUES ($1, $2)").int(key).int(now),
        ]))
    }
}

impl Store {
    pub async fn encounter_key(&self, shelf: Shelf, id: &str) -> Result<Option<Key>> {
        let sql =
            "SELECT encounter FROM encounters WHERE campaign = $1 AND ruleset = $2 AND id = $3";
        Ok(self.backend.fetch_one(shelf.statement(sql).text(id)).await?.map(|(key,)| key))
    }

    pub async fn encounter(&self, key: Key) -> Result<Option<Found>> {
        let sql = "SELECT campaign, ruleset, id, seed FROM encounters WHERE encounter = $1";
        let row = self.backend.fetch_one(Statement::new(sql).int(key)).await?;
        Ok(row.map(|(campaign, ruleset, id, seed)| Found { campaign, ruleset, id, seed }))
    }

    pub async fn list(&self, filter: Filter<'_>) -> Result<Vec<ListingRow>> {
        let mut sql = Statement::new(
            "SELECT e.encounter, ruleset, id, status, card, n.version, n.standing
             FROM encounters e JOIN entries n ON n.encounter = e.encounter
                 AND n.version = (SELECT max(version) FROM entries WHERE encounter = e.encounter)",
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
        sql = sql.then_arg(" AND campaign = ").int(filter.campaign);
        if filter.only_started {
            sql = sql.then(" AND status <> 'setup'");
        }
        if let Some(ruleset) = filter.ruleset {
            sql = sql.then_arg(" AND ruleset = ").text(ruleset);
        }
        if let Some(status) = filter.status {
            sql = sql.then_arg(" AND status = ").text(status);
        }
        let rows = self.backend.fetch(sql.then_arg(order).int(filter.limit)).await?;
        let row = |(encounter, ruleset, id, status, card, version, standing)| ListingRow {
            encounter,
            ruleset,
            id,
            status,
            card,
            version,
            standing,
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
