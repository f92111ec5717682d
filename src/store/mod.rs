//! Appends and reads, on Postgres or the embedded SQLite. Knows no game and no HTTP.
//!
//! Records, snapshots, seats, characters and campaigns are opaque bytes, and times are Unix milliseconds.
//! A write has committed durably when it returns `Ok(true)`, and changed nothing on `Ok(false)`.

mod backend;
mod campaigns;
mod characters;
mod deadlines;
mod directory;
mod error;
mod group_commit;
mod health;
mod log;
mod migrations;
mod notices;
mod postgres;
mod receipts;
mod sql;
mod sqlite;
mod tokens;
mod wakeups;
mod webhooks;

use std::{path::PathBuf, time::Duration};

use self::{backend::Backend, group_commit::Queue, sql::Statement, wakeups::Outbox};

pub(crate) use campaigns::{CampaignHead, DEFAULT_CAMPAIGN, Holding};
pub(crate) use directory::{Card, Filter, ListingRow, NewEncounter, Shelf};
pub(crate) use error::{Obstacle, OpenError, StoreError};
pub(crate) use log::{Append, Head, Row};
pub(crate) use notices::NoticeRow;
pub(crate) use receipts::Retry;
pub(crate) use sql::Change;
pub(crate) use sqlite::back_up;
pub(crate) use webhooks::{Progress, WebhookRow};

/// The internal id of a campaign, an encounter or a webhook. Later ones have larger ones, and none is reused.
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

    /// Closes every connection, which leaves the embedded store as a single file.
    pub async fn close(&self) {
        self.backend.close().await;
    }
}
