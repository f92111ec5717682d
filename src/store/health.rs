//! Whether the store can be read and written. It finds out by itself, since a server that is not
//! ready is sent no writes to learn from.

use std::{
    io,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{Key, Obstacle, Result, Statement, Store, backend::Pools, sqlite};

/// No encounter has this key.
const TRIAL_KEY: Key = -1;
/// More than the slack in a page or a log, into which a small write fits on a full disk too.
const TRIAL_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Health {
    /// What last blocked a statement, and when. It stays until a trial write succeeds.
    blocked: Mutex<Option<(Obstacle, Instant)>>,
    /// Connections made before this are not used again.
    retired: Mutex<Option<Instant>>,
    /// The last check, and when it ended.
    checked: tokio::sync::Mutex<Option<(Instant, Result<()>)>>,
}

impl Health {
    pub fn note(&self, obstacle: Obstacle) {
        *self.blocked.lock() = Some((obstacle, Instant::now()));
        self.retire_for(obstacle);
    }

    /// A session stays read-only after its database is writable again, or after a failover.
    fn retire_for(&self, obstacle: Obstacle) {
        if obstacle == Obstacle::ReadOnly {
            *self.retired.lock() = Some(Instant::now());
        }
    }

    /// Whether a connection of this age must be replaced.
    pub fn has_retired(&self, age: Duration) -> bool {
        self.retired.lock().is_some_and(|since| age > since.elapsed())
    }
}

impl Store {
    /// Succeeds if the database answers and takes writes. Anyone may ask, so those who ask
    /// during a check share its outcome.
    pub async fn check(&self) -> Result<()> {
        let asked = Instant::now();
        let mut checked = self.backend.health.checked.lock().await;
        if let Some((_, outcome)) = checked.as_ref().filter(|(ended, _)| *ended > asked) {
            return outcome.clone();
        }
        let outcome = self.probe().await;
        *checked = Some((Instant::now(), outcome.clone()));
        outcome
    }

    async fn probe(&self) -> Result<()> {
        let backend = &self.backend;
        let blocked = *backend.health.blocked.lock();
        if let Some((obstacle, _)) = blocked {
            backend.health.retire_for(obstacle);
        }
        let read = Statement::new("SELECT max(encounter) FROM encounters");
        backend.fetch::<(Option<i64>,)>(read).await?;
        // It needs the right to write, and puts nothing on the disk.
        let write = Statement::new("INSERT INTO entries SELECT * FROM entries WHERE false");
        backend.execute(write).await?;
        if let Pools::Sqlite { folder, .. } = &backend.pools {
            backend.within(1, sqlite::check_room(folder.clone())).await?;
        }
        if blocked.is_some() {
            self.try_writing().await?;
            backend.health.blocked.lock().take_if(|latest| Some(*latest) == blocked);
        }
        Ok(())
    }

    async fn try_writing(&self) -> Result<()> {
        // Random, so that it does not compress.
        let mut filler = vec![0; TRIAL_BYTES];
        let version = getrandom::fill(&mut filler).and_then(|()| getrandom::u32());
        let version = version.map_err(|e| sqlx::Error::Io(io::Error::other(e.to_string())))?;
        let sql = "INSERT INTO entries (encounter, version, log_bytes, record)
                   VALUES ($1, $2, 0, $3)";
        let insert = Statement::new(sql).int(TRIAL_KEY).int(version.into()).bytes(&filler[..]);
        self.backend.execute(insert).await?;
        let clear = Statement::new("DELETE FROM entries WHERE encounter = $1").int(TRIAL_KEY);
        self.backend.execute(clear).await.map(drop)
    }
}
