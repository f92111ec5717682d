//! The only writer: it loads an encounter, has the game decide, appends, and tells the followers.
//!
//! Memory is only a cache. A write is tried on the cached version, since the append itself fails if
//! that is stale; a read or a refusal first confirms the head with the store. The referee names no
//! game and knows no HTTP. What it answers is typed JSON, ready to send.

mod access;

mod alarms;
mod answer;
mod cache;
mod cached_encounter;
mod campaigns;
mod characters;
mod chores;
mod credentials;
mod encounters;
mod following;
mod history;
mod listing;
mod metrics;
mod notices;
mod party;
mod reading;
mod retries;
mod seats;
mod shares;
mod simulations;
mod stored;
mod tokens;
mod transfer;
mod workers;
mod writing;

use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use chrono::{DateTime, Utc};
use serde::Serialize;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Settings,
    engine::primitives::{Code, Limits, to_json},
    game::Millis,
    store::{Key, Store, StoreError},
    webhooks::Sender,
    wire::Problem,
};

pub(crate) use access::{Access, CachedAccess, EncounterCall, Permission};
pub(crate) use answer::{Identified, Written};
pub(crate) use campaigns::{CampaignAccess, CampaignCall, CampaignExport, GmAccess, PlayerAccess};
pub(crate) use credentials::Credential;
pub(crate) use following::Follower;
pub(crate) use listing::{Labelled, Search};
pub(crate) use notices::FeedReader;
pub(crate) use reading::{LogCursor, event_lines, story_lines};
pub(crate) use retries::{RetryHasher, Terms};
pub(crate) use shares::{Shares, Turn};
pub(crate) use transfer::Export;
pub(crate) use writing::Intent;

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// How often a write that loses a race is decided again.
const TRIES: usize = 64;

pub(crate) struct Referee {
    pub settings: Settings,
    pub limits: Limits,
    pub metrics: metrics::Metrics,
    pub stopping: CancellationToken,
    /// For work that is no campaign's.
    pub own_shares: Arc<Shares>,
    store: Store,
    key_hash: [u8; 32],
    cache: cache::Cache,
    campaigns: campaigns::Cache,
    feeds: notices::Feeds,
    deliveries: notices::Deliveries,
    alarms: alarms::Alarms,
    changed_elsewhere: following::ChangedElsewhere,
    tasks: TaskTracker,
    lanes: workers::Lanes,
    simulating: Arc<Semaphore>,
    /// An import holds its whole log in memory, so they take turns.
    importing: Arc<Semaphore>,
    /// How many values the large bodies that are held as trees of JSON may have between them.
    parsing: Arc<Semaphore>,
}

impl Referee {
    pub fn start(store: Store, settings: Settings, key: &str, sender: Sender) -> Arc<Self> {
        let referee = Arc::new(Self {
            limits: settings.limits(),
            metrics: metrics::Metrics::default(),
            stopping: CancellationToken::new(),
            store,
            key_hash: Sha256::digest(key).into(),
            cache: cache::Cache::new(settings.cache_encounters, settings.cache_bytes),
            own_shares: Arc::new(Shares::whole()),
            campaigns: campaigns::Cache::default(),
            feeds: notices::Feeds::default(),
            deliveries: notices::Deliveries::new(sender),
            alarms: alarms::Alarms::default(),
            changed_elsewhere: following::ChangedElsewhere::default(),
            tasks: TaskTracker::new(),
            lanes: workers::Lanes::new(),
            simulating: Arc::new(Semaphore::new(shares::LONG_JOBS)),
            importing: Arc::new(Semaphore::new(shares::LONG_JOBS)),
            parsing: Arc::new(Semaphore::new(2 * settings.body_values())),
            settings,
        });
        referee.spawn(Self::watch_deadlines);
        referee.spawn(Self::listen_for_changes);
        referee.spawn(Self::wake_followers);
        referee.spawn(Self::do_chores);
        referee.spawn(Self::keep_feeds_current);
        referee.spawn(Self::deliver_webhooks);
        referee
    }

    /// Runs `task` in the background, until it ends or the referee stops.
    fn spawn<F>(self: &Arc<Self>, task: impl FnOnce(Arc<Self>) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(task(self.clone())));
    }

    /// Waits until there is room for the tree of a body of this size.
    pub async fn room_to_parse(&self, shares: &Shares, bytes: usize) -> Result<Turn> {
        let values = (bytes / 2).min(self.settings.body_values()).try_into().map_err(failure)?;
        self.in_time(Turn::take(&shares.parsing, &self.parsing, values)).await?
    }

    /// Waits for a turn at something, but sheds the request if that takes too long.
    async fn in_time<T>(&self, turn: impl Future<Output = T>) -> Result<T> {
        tokio::time::timeout(self.settings.database_timeout, turn).await.map_err(|_| overloaded())
    }

    /// Succeeds if requests can be served.
    pub async fn ready(&self) -> Result<()> {
        if self.stopping.is_cancelled() {
            return Err(Problem::new(Code::UNAVAILABLE, "The server is shutting down."));
        }
        self.store.check().await.map_err(|error| {
            tracing::warn!(%error, "not ready");
            let reason = match error {
                StoreError::Blocked(obstacle, _) => obstacle.to_string(),
                StoreError::Mistake(_) => "its tables are not as Fray made them".to_owned(),
                _ => "it does not answer".to_owned(),
            };
            Problem::new(Code::UNAVAILABLE, format!("The store cannot be used: {reason}."))
        })
    }

    pub async fn close(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.store.close().await;
    }
}

fn now() -> Millis {
    chrono::Utc::now().timestamp_millis()
}

fn time(millis: Millis) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(millis).unwrap_or_default()
}

fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

fn millis(duration: Duration) -> Millis {
    Millis::try_from(duration.as_millis()).unwrap_or(Millis::MAX)
}

/// How long it is until `time`, if that is still to come.
fn until(time: Millis) -> Duration {
    Duration::from_millis(time.saturating_sub(now()).try_into().unwrap_or_default())
}

fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(failure)?;
    Ok(bytes)
}

/// The bits of a key that follow its time, to keep servers from choosing the same.
const RANDOM_BITS: u32 = 20;

fn new_key() -> Result<Key> {
    static LAST: AtomicI64 = AtomicI64::new(0);
    let fresh =
        now() << RANDOM_BITS | Key::from(u32::from_be_bytes(random()?) >> (32 - RANDOM_BITS));
    LAST.fetch_max(fresh, Ordering::Relaxed);
    Ok(LAST.fetch_add(1, Ordering::Relaxed))
}

/// When the thing with this key was stored.
fn made_at(key: Key) -> Millis {
    key >> RANDOM_BITS
}

fn random_id() -> Result<String> {
    Ok(format!("{:016x}", u64::from_be_bytes(random()?)))
}

pub(crate) fn json(value: &impl Serialize) -> Result<Vec<u8>> {
    to_json(value).map_err(failure)
}

/// Logs a fault of Fray's own, of which the caller is told only that it happened.
pub(crate) fn failure(cause: impl std::fmt::Display) -> Problem {
    tracing::error!(%cause, "internal failure");
    Problem::new(Code::INTERNAL, "Fray failed. Its log has the cause, under this request's id.")
}

fn overloaded() -> Problem {
    Problem::new(Code::UNAVAILABLE, "The server is too busy. Nothing was changed; try again.")
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        let detail = match &error {
            StoreError::Busy => return overloaded(),
            StoreError::Mistake(cause) => return failure(cause),
            StoreError::Blocked(obstacle, _) => format!(
                "The store cannot be used: {obstacle}. Once whoever runs Fray has seen to that, \
                 retry with the same Idempotency-Key."
            ),
            StoreError::Timeout | StoreError::Away(_) => {
                "The store did not answer, so a write may or may not have been made. \
                 Retry with the same Idempotency-Key."
                    .to_owned()
            }
        };
        tracing::warn!(%error, "the store is unavailable");
        Self::new(Code::UNAVAILABLE, detail)
    }
}
