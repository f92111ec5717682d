//! Reads versions back from the log: the latest, a past one, or a run of them.

use std::sync::Arc;

use super::{
    Access, Referee, Result,
    access::no_encounter,
    cached_encounter::{CachedEncounter, Version},
    failure,
    stored::unreadable,
};
use crate::{
    engine::primitives::{Code, Limits, Seed},
    game::{Encounter, Game, Viewer},
    store::Head,
    wire::Problem,
};

/// Every version that is a multiple of this is stored whole, which bounds the cost of reading any.
/// Only an import may skip some.
pub(super) const SNAPSHOT_EVERY: u64 = 64;

/// Up to this many versions are folded or told where they are asked for, and more by a worker.
const FEW: usize = 4;

/// Writes one version's entry for a viewer.
pub(crate) type EntryWriter = fn(&dyn Encounter, &Viewer, &Limits, &mut Vec<u8>) -> Result<()>;

impl Referee {
    /// The encounter of this name, up to date, if there is one.
    pub(super) async fn current(
        &self,
        game: &'static dyn Game,
        id: &str,
    ) -> Result<Option<Arc<CachedEncounter>>> {
        let ruleset = game.info().id;
        if let Some(cached) = self.cache.named(ruleset, id)
            && self.refresh(&cached).await?
        {
            return Ok(Some(cached));
        }
        let Some(found) = self.store.find(ruleset, id).await? else { return Ok(None) };
        let seed = Seed(found.seed[..].try_into().map_err(failure)?);
        let loaded = Arc::new(CachedEncounter::new(found.key, game, id.to_owned(), seed));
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
        if head.seats > tip.seats.revision {
            cached.reseat(tip.seats.reread(head.seats, self.store.tokens(cached.key).await?)?);
        }
        let newest = head.version.cast_unsigned();
        let base = match newest.saturating_sub(tip.encounter.version()) {
            0 => return Ok(true),
            1..=SNAPSHOT_EVERY => tip.encounter,
            _ => self.snapshot(cached, newest - 1).await?,
        };
        let unwanted = newest.saturating_sub(cached.versions_kept() as u64);
        cached.advance(self.fold(cached, base, unwanted, newest).await?, head.log_bytes);
        Ok(true)
    }

    /// The encounter as it stood at `version`.
    pub async fn past(&self, access: &Access, version: u64) -> Result<Version> {
        let latest = access.encounter().version();
        if version == latest {
            return Ok(access.tip.encounter.clone());
        }
        if !(1..latest).contains(&version) {
            let detail = format!("There is no version {version}; they run from 1 to {latest}.");
            return Err(Problem::new(Code::NOT_FOUND, detail));
        }
        let mut found = self.versions(&access.cached, version - 1, version).await?;
        found.pop().ok_or_else(|| failure("a version is missing"))
    }

    /// Tells the entries that follow version `after`, up to `last` or as many as make one batch.
    /// Also returns the version of the last one told.
    pub async fn tell(
        &self,
        access: &Access,
        after: u64,
        last: u64,
        write_entry: EntryWriter,
    ) -> Result<(Vec<u8>, u64)> {
        // A batch ends at a snapshot, from which the next one starts.
        let last = last.min((after / SNAPSHOT_EVERY + 1).saturating_mul(SNAPSHOT_EVERY));
        let versions = self.versions(&access.cached, after, last).await?;
        let (few, viewer) = (versions.len() <= FEW, access.viewer.clone());
        let job = move |limits: &Limits| {
            let mut told = Vec::with_capacity(2048);
            versions
                .iter()
                .try_for_each(|version| write_entry(&**version, &viewer, limits, &mut told))?;
            Ok((told, last))
        };
        if few { job(&self.limits) } else { self.work(job).await }
    }

    async fn versions(
        &self,
        cached: &CachedEncounter,
        after: u64,
        last: u64,
    ) -> Result<Vec<Version>> {
        if let Some(recent) = cached.recent(after + 1, last) {
            return Ok(recent);
        }
        Box::pin(async {
            self.fold(cached, self.snapshot(cached, after).await?, after, last).await
        })
        .await
    }

    /// The latest version stored whole, at or before `version`.
    async fn snapshot(&self, cached: &CachedEncounter, version: u64) -> Result<Version> {
        let (game, origin) = (cached.game, cached.origin.clone());
        if version >= SNAPSHOT_EVERY
            && let Some(snapshot) = self.store.snapshot(cached.key, version.cast_signed()).await?
        {
            return self.work(move |_| game.restore(origin, &snapshot).map_err(unreadable)).await;
        }
        Ok(game.blank(origin))
    }

    /// The versions that follow both `base` and version `after`, up to `last`.
    async fn fold(
        &self,
        cached: &CachedEncounter,
        mut base: Version,
        after: u64,
        last: u64,
    ) -> Result<Vec<Version>> {
        let records = self.records(cached, base.version(), last).await?;
        let few = records.len() <= FEW;
        let mut job = move |_: &Limits| {
            let mut versions = Vec::new();
            for record in &records {
                base = base.fold(record).map_err(unreadable)?;
                versions.extend((base.version() > after).then(|| base.clone()));
            }
            Ok(versions)
        };
        if few { job(&self.limits) } else { self.work(job).await }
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
