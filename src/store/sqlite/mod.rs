//! What is particular to the embedded store: opening it, and appending a batch.

mod backup;
mod checkpoints;
mod files;

use std::{path::Path, sync::Arc};

use sqlx::{
    ConnectOptions, Connection, Row, SqliteConnection, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{
    Append, Key, OpenError, Statement, Tuning, backend::Pools, group_commit::MAX_BATCH, migrations,
};

pub(crate) use backup::back_up;
pub(super) use files::check_room;

const READERS: u32 = 4;

pub(super) async fn open(folder: &Path, tuning: Tuning) -> Result<Pools, OpenError> {
    let lock = Arc::new(files::lock(folder)?);
    files::check(folder)?;
    let file = folder.join(files::DATABASE);
    let options = SqliteConnectOptions::new()
        .filename(&file)
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        // On macOS a plain fsync stops at the drive's cache.
        .pragma("fullfsync", "on")
        .statement_cache_capacity(2 * MAX_BATCH)
        .disable_statement_logging();
    let pool = |size| {
        SqlitePoolOptions::new()
            .max_connections(size)
            .acquire_timeout(tuning.timeout)
            .test_before_acquire(false)
    };
    let place = file.display().to_string();
    let failed = |error| OpenError::at(&place, &error);
    // Never reopened, since SQLite would settle for reading if the file's mode had changed.
    let writer = pool(1).idle_timeout(None).max_lifetime(None);
    let writer = writer.connect_with(options.clone()).await.map_err(failed)?;
    let mut connection = writer.acquire().await.map_err(failed)?;
    let own_place = "set FRAY_DATA_DIR to another folder";
    migrations::run(&mut *connection, migrations::SQLITE, &place, own_place).await?;
    let readers = pool(READERS).connect_lazy_with(options.pragma("query_only", "on"));
    Ok(Pools::Sqlite { writer, readers, folder: folder.into(), lock })
}

/// Commits what it can of the batch, and says for which encounters it did.
pub(super) async fn append(writer: &SqlitePool, batch: &[Append]) -> sqlx::Result<Vec<Key>> {
    let mut connection = writer.acquire().await?;
    if batch.iter().all(|append| append.side_effects().next().is_none()) {
        return insert(&mut connection, batch).await;
    }
    let mut transaction = connection.begin().await?;
    let added = insert(&mut transaction, batch).await?;
    for append in batch.iter().filter(|append| added.contains(&append.key)) {
        for statement in append.side_effects() {
            statement.query()?.execute(&mut *transaction).await?;
        }
    }
    transaction.commit().await?;
    Ok(added)
}

async fn insert(connection: &mut SqliteConnection, batch: &[Append]) -> sqlx::Result<Vec<Key>> {
    let statement = Statement::new(
        "INSERT INTO entries (encounter, version, log_bytes, record, snapshot, standing, retry_key, request)
         SELECT column1, column2, column3, column4, column5, column6, column7, column8 FROM (",
    )
    .values(batch, |statement, append| {
        let statement = append.row.columns(statement, append.key);
        let statement = statement.then_arg(", ").bytes(append.retry_key());
        statement.then_arg(", ").bytes(append.request()).then_arg(", ").int(append.revisions)
    })
    .then(
        ") WHERE column9 = (SELECT seats + revision FROM encounters JOIN campaigns USING (campaign)
                            WHERE encounter = column1)
         ON CONFLICT DO NOTHING RETURNING encounter",
    );
    let rows = statement.query()?.fetch_all(connection).await?;
    rows.iter().map(|row| row.try_get(0)).collect()
}
