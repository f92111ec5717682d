//! Waiting for an encounter to move on, whichever server moves it.
//!
//! A follower has no queue: it is only woken, and reads from its own cursor at its own pace. So a
//! slow one costs nothing, and holds up nobody.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use futures_util::StreamExt;
use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;
use tokio::{
    sync::{Notify, OwnedSemaphorePermit, watch},
    time::{Instant, MissedTickBehavior, timeout_at},
};

use super::{
    Access, EncounterCall, Referee, Result, Shares,
    cached_encounter::{CachedEncounter, Live},
    campaigns::CampaignState,
    seats::RateLimiter,
    until,
};
use crate::{engine::primitives::Code, game::Viewer, store::Key, wire::Problem};

/// How often the store is asked about every followed encounter, in case a wake-up was lost.
const POLL: Duration = Duration::from_secs(1);
const CATCH_UPS_AT_ONCE: usize = 8;

/// The encounters that may have changed elsewhere.
#[derive(Default)]
pub(super) struct ChangedElsewhere {
    keys: Mutex<HashSet<Key>>,
    arrived: Notify,
}

impl ChangedElsewhere {
    fn note(&self, key: Key) {
        self.keys.lock().insert(key);
        self.arrived.notify_one();
    }
}

/// One open stream or long poll.
pub(crate) struct Follower {
    referee: Arc<Referee>,
    call: EncounterCall,
    cached: Arc<CachedEncounter>,
    changes: watch::Receiver<Live>,
    revisions: watch::Receiver<Arc<CampaignState>>,
    _place: StreamPlace,
    /// The seat's rights, as its client last knew them.
    pub viewer: Arc<Viewer>,
}

impl Follower {
    pub fn new(referee: &Arc<Referee>, call: EncounterCall, access: &Access) -> Result<Self> {
        let cached = access.cached.clone();
        let _place = referee.open_stream(cached.shares(), call.credential.limiter(&access.tip))?;
        let (changes, revisions) = (cached.changes(), cached.campaign.revisions());
        // A wake-up that came just before there was a follower has been passed over.
        referee.changed_elsewhere.note(cached.key);
        Ok(Self {
            referee: referee.clone(),
            call,
            cached,
            changes,
            revisions,
            _place,
            viewer: access.viewer.clone(),
        })
    }

    /// Waits until there is a version past `after`, the seat's rights change, `patience` runs out
    /// or the server stops. Fails as soon as the caller loses its seat or the encounter is deleted.
    pub async fn wait(&mut self, after: u64, patience: Duration) -> Result<Access> {
        let (deadline, stopping) = (Instant::now() + patience, &self.referee.stopping);
        loop {
            self.changes.mark_unchanged();
            self.revisions.mark_unchanged();
            let access = self.call.access_to(&self.cached)?;
            let now = Instant::now();
            let has_news = access.encounter().version() > after || access.viewer != self.viewer;
            if has_news || now >= deadline || stopping.is_cancelled() {
                return Ok(access);
            }
            let expiry =
                self.call.credential.seat(&access.tip.seats).and_then(|seat| seat.token.expiry());
            let wake =
                expiry.map_or(deadline, |expiry| deadline.min(now + until(expiry).min(patience)));
            drop(access);
            tokio::select! {
                _ = timeout_at(wake, self.changes.changed()) => {}
                _ = self.revisions.changed() => {}
                () = stopping.cancelled() => {}
            }
        }
    }
}

/// A stream's place among the server's, its campaign's and its token's.
pub(super) struct StreamPlace {
    open: Gauge,
    _held: (OwnedSemaphorePermit, Option<Arc<()>>),
}

impl Drop for StreamPlace {
    fn drop(&mut self) {
        self.open.dec();
    }
}

impl Referee {
    pub(super) fn open_stream(
        &self,
        shares: &Shares,
        limiter: Option<&RateLimiter>,
    ) -> Result<StreamPlace> {
        let (settings, open) = (&self.settings, self.metrics.streams.clone());
        let own = limiter.map(|limiter| limiter.open_stream(settings.token_streams)).transpose()?;
        let place = StreamPlace { open, _held: (shares.open_stream()?, own) };
        if place.open.inc() >= settings.max_streams as i64 {
            let detail = format!("The server holds its limit of {} streams.", settings.max_streams);
            return Err(Problem::new(Code::UNAVAILABLE, detail));
        }
        Ok(place)
    }

    pub(super) async fn listen_for_changes(self: Arc<Self>) {
        self.store
            .listen(|key| match self.campaigns.get(key) {
                Some(campaign) => self.feeds.stir(&campaign),
                None => self.changed_elsewhere.note(key),
            })
            .await;
    }

    pub(super) async fn wake_followers(self: Arc<Self>) {
        let mut poll = tokio::time::interval(POLL);
        poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let keys = tokio::select! {
                _ = poll.tick() => None,
                () = self.changed_elsewhere.arrived.notified() => Some(std::mem::take(&mut *self.changed_elsewhere.keys.lock())),
            };
            let encounters = self.cache.followed(keys);
            let keys: Vec<Key> = encounters.iter().map(|cached| cached.key).collect();
            // While the store is away followers wait, and the next poll catches them up.
            let Ok(heads) = self.store.heads(&keys).await else { continue };
            let heads: HashMap<_, _> = heads.into_iter().collect();
            let catch_up = |cached: Arc<CachedEncounter>| {
                let (referee, head) = (self.clone(), heads.get(&cached.key).copied());
                // In a task of its own, so that a panic in one game ends no more than that.
                let task = tokio::spawn(async move { referee.catch_up(&cached, head).await });
                async { drop(task.await) }
            };
            futures_util::stream::iter(encounters)
                .for_each_concurrent(CATCH_UPS_AT_ONCE, catch_up)
                .await;
        }
    }
}
