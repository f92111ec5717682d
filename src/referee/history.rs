//! Reads versions back from the log, and keeps the cached one current.

use std::sync::Arc;

use super::{
    Referee, Result,
    access::no_encounter,
    cached_encounter::{CachedEncounter, Version},
    failure,
    stored::unreadable,
    workers::INLINE_BYTES,
};
use crate::{
    engine::primitives::{Limits, Seed},
    game::Size,
    rulesets,
    store::{Head, Key, Shelf},
};

/// How many entries are told in one piece, and the fewest between two snapshots.
pub(super) const BATCH: u64 = 64;
/// Records of up to this many bytes are folded where they are asked for.
const FEW_BYTES: usize = 16 << 10;

/// How many entries lie between two snapshots. A large fight takes fewer, so that they come to at most
/// 4 KiB an entry.
pub(super) fn snapshot_interval(size: Size) -> u64 {
    BATCH * size.whole().div_ceil(256 << 10).next_power_of_two() as u64
}

impl Referee {
    /// The encounter of this name, up to date, if there is one.
    pub(super) async fn named(
        &self,
        shelf: Shelf,
        id: &str,
    ) -> Result<Option<Arc<CachedEncounter>>> {
        let Some(key) = self.store.encounter_key(shelf, id).await? else { return Ok(None) };
        self.current(key).await
    }

    /// The same, by key.
    pub(super) async fn current(&self, key: Key) -> Result<Option<Arc<CachedEncounter>>> {
        if let Some(cached) = self.cache.get(key) {
            return Ok(self.refresh(&cached).await?.then_some(cached));
        }
        let Some(found) = self.store.encounter(key).await? else { return Ok(None) };
        let Some(campaign) = self.campaign_in_memory(found.campaign).await? else {
            return Ok(None);
        };
        let game = rulesets::find(&found.ruleset)
            .ok_or_else(|| failure("a fight is of an unknown game"))?;
        let seed = Seed(found.seed[..].try_into().map_err(failure)?);
        let loaded = Arc::new(CachedEncounter::new(key, campaign, game, found.id, seed));
        self.metrics.loads.inc();
        if !self.refresh(&loaded).await? {
            return Ok(None);
        }
        let cached = self.cache.insert(loaded.clone());
        // Another request's copy may have been read before this request began.
        let exists = Arc::ptr_eq(&cached, &loaded) || self.refresh(&cached).await?;
        Ok(exists.then_some(cached))
    }

    /// Brings an encounter up to date, and says whether its encounter still exists.
    pub(super) async fn refresh(&self, cached: &CachedEncounter) -> Result<bool> {
        let head = self.store.head(cached.key).await?;
        self.catch_up(cached, head).await
    }

    pub(super) async fn catch_up(
        &self,
        cached: &CachedEncounter,
        head: Option<Head>,
    ) -> Result<bool> {
        let Some(head) = head else {
            self.cache.forget(cached);
            return Ok(false);
        };
        let tip = cached.tip();
        // Seats first, so that a revoked token's stream gets nothing that was written after.
        if head.revision > tip.campaign.revision {
            self.reload_campaign(cached.campaign.key).await?;
        }
        if head.seats > tip.seats.revision {
            cached.reseat(tip.seats.reread(head.seats, self.store.tokens(cached.key).await?)?);
        }
        let newest = head.version.cast_unsigned();
        let base = match newest.saturating_sub(tip.encounter.version()) {
            0 => return Ok(true),
            behind if behind <= snapshot_interval(tip.encounter.size()) => tip.encounter,
            _ => self.snapshot(cached, newest - 1).await?,
        };
        let unwanted = newest.saturating_sub(cached.versions_kept() as u64);
        cached.advance(self.fold(cached, base, unwanted, newest).await?, head.log_bytes);
        self.cache.reweigh(cached);
        Ok(true)
    }

    /// The versions that follow both `base` and version `after`, up to `last`.
    pub(super) async fn fold(
        &self,
        cached: &CachedEncounter,
        mut base: Version,
        after: u64,
        last: u64,
    ) -> Result<Vec<Version>> {
        let records = self.records(cached, base.version(), last).await?;
        let (bytes, known) = (records.iter().map(Vec::len).sum::<usize>(), base.size().whole());
        let job = move |_: &Limits| {
            let mut versions = Vec::new();
            for record in records {
                base = base.fold(&record).map_err(unreadable)?;
                versions.extend((base.version() > after).then(|| measured(base.clone())));
            }
            Ok(versions)
        };
        if bytes <= FEW_BYTES && known <= INLINE_BYTES {
            job(&self.limits)
        } else {
            self.work(cached.shares(), bytes + known, job).await
        }
    }

    /// The latest version stored whole, at or before `version`.
    pub(super) async fn snapshot(&self, cached: &CachedEncounter, version: u64) -> Result<Version> {
        let (game, origin) = (cached.game, cached.origin.clone());
        if version >= BATCH
            && let Some(snapshot) = self.store.snapshot(cached.key, version.cast_signed()).await?
        {
            let (bytes, restore) = (snapshot.len(), move || game.restore(origin, &snapshot));
            return self
                .work(cached.shares(), bytes, move |_| restore().map(measured).map_err(unreadable))
                .await;
        }
        Ok(game.blank(origin))
    }

    pub(super) async fn records(
        &self,
        cached: &CachedEncounter,
        after: u64,
        last: u64,
    ) -> Result<Vec<Vec<u8>>> {
        let records =
            self.store.records(cached.key, after.cast_signed(), last.cast_signed()).await?;
        if records.len() as u64 == last.saturating_sub(after) {
            return Ok(records);
        }
        match self.store.head(cached.key).await? {
            None => Err(no_encounter(&cached.origin.id)),
            Some(_) => Err(failure(format!("the log of {} has a gap", cached.origin.id))),
        }
    }
}

/// Works out a version's size while it is still with a worker.
fn measured(version: Version) -> Version {
    version.size();
    version
}
