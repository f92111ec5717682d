//! Moves writes from `fray.db-wal` into `fray.db` whenever the store is idle, so that the one file
//! is whole even if Fray is then killed. By itself SQLite waits for 4 MB of them.

use std::time::Duration;

use sqlx::{Row, SqliteConnection};

use crate::store::{Store, backend::Pools};

const PAUSE: Duration = Duration::from_secs(1);

/// The connection's count of changed rows, at the last look and at the last whole checkpoint.
#[derive(Default)]
struct Progress {
    seen: Option<i64>,
    moved: Option<i64>,
}

impl Store {
    /// Runs until the store closes. On Postgres it has nothing to do.
    pub async fn checkpoint_when_idle(&self) {
        let Pools::Sqlite { writer, .. } = &self.backend.pools else { return };
        let mut progress = Progress::default();
        while !writer.is_closed() {
            if let Some(mut connection) = writer.try_acquire()
                && let Err(error) = self.backend.within(1, progress.step(&mut connection)).await
            {
                tracing::debug!(%error, "a checkpoint failed");
            }
            tokio::time::sleep(PAUSE).await;
        }
    }
}

impl Progress {
    async fn step(&mut self, writer: &mut SqliteConnection) -> sqlx::Result<()> {
        let changes = sqlx::query_scalar("SELECT total_changes()").fetch_one(&mut *writer).await?;
        let is_idle = self.seen.replace(changes).is_none_or(|seen| seen == changes);
        if is_idle && self.moved != self.seen {
            // It waits for no reader, and so may have to leave some pages for the next time.
            let pages = sqlx::query("PRAGMA wal_checkpoint(PASSIVE)").fetch_one(writer).await?;
            let [busy, logged, moved] = [0, 1, 2].map(|column| pages.try_get::<i64, _>(column));
            if busy? == 0 && logged? == moved? {
                self.moved = self.seen;
            }
        }
        Ok(())
    }
}
