//! Each encounter's earliest deadline, indexed so that any server can find those that are due.

use super::{Key, Result, Statement, Store};

pub(crate) struct Due {
    pub encounter: Key,

    pub due: i64,
}

pub(super) fn set(key: Key, due: Option<i64>) -> Statement<'static> {
    let upsert = "INSERT INTO deadlines VALUES ($1, $2)
                  ON CONFLICT (encounter) DO UPDATE SET due = excluded.due";
    match due {
        Some(due) => Statement::new(upsert).int(key).int(due),
        None => Statement::new("DELETE FROM deadlines WHERE encounter = $1").int(key),
    }
}

impl Store {
    /// The encounters whose deadline has come, the longest overdue first.
    pub async fn due(&self, now: i64, limit: i64) -> Result<Vec<Due>> {
        let sql = "SELECT d.encounter, due
                   FROM deadlines d JOIN encounters e ON e.encounter = d.encounter
                   WHERE due <= $1 ORDER BY due LIMIT $2";
        let rows = self.backend.fetch(Statement::new(sql).int(now).int(limit)).await?;
        Ok(rows.into_iter().map(|(encounter, due)| Due { encounter, due }).collect())
    }

    /// Puts off a deadline that could not be met, unless an entry has moved it since.
    pub async fn postpone(&self, key: Key, due: i64, until: i64) -> Result<()> {
        let sql = "UPDATE deadlines SET due = $3 WHERE encounter = $1 AND due = $2";
        self.backend.execute(Statement::new(sql).int(key).int(due).int(until)).await.map(drop)
    }
}
