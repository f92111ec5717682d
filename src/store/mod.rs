//! Appends and reads, on Postgres or the embedded SQLite. Knows no game and no HTTP.
//!
//! Records, snapshots, seats and characters are opaque bytes, and times are Unix milliseconds.
//! A write has committed durably when it returns `Ok(true)`, and changed nothing on `Ok(false)`.

mod backend;
mod characters;
mod deadlines;
mod directory;
mod group_commit;
mod log;
mod migrations;
mod postgres;
mod receipts;
mod sql;
mod sqlite;
mod tokens;
mod wakeups;

use std::{path::PathBuf, sync::Arc, time::Duration};

use self::{backend::Backend, group_commit::Queue, sql::Statement, wakeups::Outbox};

pub(crate) use directory::{Card, Filter, ListingRow, NewEncounter};
pub(crate) use log::{Append, Head, Row};
pub(crate) use receipts::Retry;
pub(crate) use sql::Change;

/// An encounter's internal id. Later encounters have larger ones, and none is reused.
pub(crate) type Key = i64;

/// Where the data lives.
#[derive(Clone)]
pub enum Location {
    /// A Postgres connection URL.
    Postgres(String),
    /// The folder of the embedded store.
    Embedded(PathBuf),
}

/// How much the store takes on, and how long it waits.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub connections: u32,
    pub timeout: Duration,
    pub queue: usize,
}

/// Why a store could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("another Fray is using {0}; stop it, or set FRAY_DATA_DIR to another folder")]
    InUse(PathBuf),
    #[error("the data was written by a newer Fray (schema {0}); upgrade this one")]
    Newer(i64),
    #[error("DATABASE_URL must begin with postgres:// or postgresql://")]
    NotPostgres,
    #[error("cannot use {0}: {1}")]
    Folder(PathBuf, std::io::Error),
    #[error("cannot open the database: {0}")]
    Database(#[from] sqlx::Error),
    #[error("cannot migrate the database: {0}")]
    Migration(sqlx::migrate::MigrateError),
}

impl From<sqlx::migrate::MigrateError> for OpenError {
    fn from(error: sqlx::migrate::MigrateError) -> Self {
        match error {
            sqlx::migrate::MigrateError::VersionMissing(version) => Self::Newer(version),
            other => Self::Migration(other),
        }
    }
}

/// Why the store gave no answer. A write that fails so may still have committed, unless `Busy`.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("the queue of writes is too long")]
    Busy,
    #[error("the database did not answer in time")]
    Timeout,
    #[error(transparent)]
    Database(Arc<sqlx::Error>),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(Arc::new(error))
    }
}

type Result<T, E = StoreError> = std::result::Result<T, E>;

/// The one interface to both databases.
pub(crate) struct Store {
    backend: Backend,
    queue: Queue,
    outbox: Outbox,
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(location: &Location, tuning: Tuning) -> Result<Self, OpenError> {
        let backend = Backend::open(location, tuning).await?;
        let queue = Queue::start(backend.clone(), tuning.queue);
        let outbox = Outbox::start(&backend);
        Ok(Self { backend, queue, outbox })
    }

    /// Makes the whole change, or none of it if one of its conditions fails.
    pub async fn commit(&self, change: Change<'_>) -> Result<bool> {
        self.backend.transact(&change).await
    }

    /// Succeeds if the database answers.
    pub async fn ping(&self) -> Result<()> {
        let probe = Statement::new("SELECT max(encounter) FROM encounters");
        self.backend.fetch::<(Option<i64>,)>(probe).await.map(drop)
    }

    /// Closes every connection, which leaves the embedded store as a single file.
    pub async fn close(&self) {
        self.backend.close().await;
    }
}
