//! Runs shared SQL on whichever database is in use, within a time limit.

use std::{fs::File, path::Path, sync::Arc, time::Duration};

use sqlx::{FromRow, PgPool, SqlitePool, postgres::PgRow, sqlite::SqliteRow};

use super::{
    Change, Location, OpenError, Result, Statement, StoreError, Tuning, health::Health, postgres,
    sqlite,
};

#[derive(Clone)]
pub(super) enum Pools {
    Postgres(PgPool),
    Sqlite { writer: SqlitePool, readers: SqlitePool, folder: Arc<Path>, lock: Arc<File> },
}

#[derive(Clone)]
pub(super) struct Backend {
    pub pools: Pools,
    pub timeout: Duration,
    pub health: Arc<Health>,
}

/// Compiles `$body` once for each database, with `$pool` bound to the named SQLite pool there.
macro_rules! on_either {
    ($pools:expr, $which:ident as $pool:ident => $body:expr) => {
        match $pools {
            Pools::Postgres($pool) => $body,
            Pools::Sqlite { $which: $pool, .. } => $body,
        }
    };
}

impl Backend {
    pub async fn open(location: &Location, tuning: Tuning) -> Result<Self, OpenError> {
        let health = Arc::<Health>::default();
        let pools = match location {
            Location::Postgres(url) => postgres::open(url, tuning, health.clone()).await?,
            Location::Embedded(folder) => sqlite::open(folder, tuning).await?,
        };
        Ok(Self { pools, timeout: tuning.timeout, health })
    }

    /// Gives up on `work` after `steps` times the time limit.
    pub async fn within<T>(
        &self,
        steps: u32,
        work: impl Future<Output = sqlx::Result<T>>,
    ) -> Result<T> {
        let outcome = tokio::time::timeout(self.timeout.saturating_mul(steps), work).await;
        let outcome = outcome.map_err(|_| StoreError::Timeout)?.map_err(StoreError::from);
        if let Err(StoreError::Blocked(obstacle, _)) = outcome {
            self.health.note(obstacle);
        }
        outcome
    }

    pub async fn fetch<T>(&self, statement: Statement<'_>) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow>,
    {
        let rows = async {
            on_either!(&self.pools, readers as pool => {
                let rows = statement.query()?.fetch_all(pool).await?;
                rows.iter().map(T::from_row).collect()
            })
        };
        // Boxed, or the drivers' large futures would be carried by every request that might read.
        Box::pin(self.within(1, rows)).await
    }

    pub async fn fetch_one<T>(&self, statement: Statement<'_>) -> Result<Option<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow>,
    {
        Ok(self.fetch(statement).await?.pop())
    }

    pub async fn transact(&self, Change(statements): &Change<'_>) -> Result<bool> {
        let work = async {
            on_either!(&self.pools, writer as pool => {
                let mut transaction = pool.begin().await?;
                for statement in statements {
                    let done = statement.query()?.execute(&mut *transaction).await?;
                    if statement.required && done.rows_affected() == 0 {
                        return transaction.rollback().await.map(|()| false);
                    }
                }
                transaction.commit().await.map(|()| true)
            })
        };
        // An import is many statements, and is given longer.
        let steps = u32::try_from(1 + statements.len() / 16).unwrap_or(u32::MAX);
        Box::pin(self.within(steps, work)).await
    }

    /// Runs one statement that nothing depends on, and says how many rows it touched.
    pub async fn execute(&self, statement: Statement<'_>) -> Result<u64> {
        let work = async {
            on_either!(&self.pools, writer as pool => {
                Ok(statement.query()?.execute(pool).await?.rows_affected())
            })
        };
        Box::pin(self.within(1, work)).await
    }

    pub async fn close(&self) {
        let closing = async {
            match &self.pools {
                Pools::Postgres(pool) => pool.close().await,
                Pools::Sqlite { writer, readers, lock, .. } => {
                    readers.close().await;
                    writer.close().await;
                    lock.unlock()?;
                }
            }
            Ok(())
        };
        if let Err(error) = self.within(1, closing).await {
            tracing::warn!(%error, "the store did not close cleanly");
        }
    }
}
