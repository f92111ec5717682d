//! The one path by which a log grows: decide, append, publish.

use std::sync::Arc;

use super::{
    Access, EncounterCall, Referee, Result, TRIES,
    access::CachedAccess,
    answer::Written,
    cached_encounter::{CachedEncounter, Tip, Version},
    failure,
    history::snapshot_interval,
    json, listing, now, overloaded,
    reading::LogCursor,
    retries,
};
use crate::{
    engine::{
        model::Status,
        primitives::{Code, Meter, Refusal, refusal},
    },
    game::{Encounter, Millis, Viewer, WriteRequest},
    store::{Append, Card, Retry, Row},
    wire::{Entry, Problem, Undo},
};

/// What a caller wants written.
pub(crate) enum Intent {
    Request(WriteRequest),
    /// Becomes a command once the version to go back to has been read.
    Undo(Undo),
}

/// A refusal that was decided on the cache's word.
struct CachedRefusal {
    access: Access,
    problem: Problem,
}

impl CachedRefusal {
    /// Whether the cache was current, so that deciding again would say the same.
    fn holds_for(&self, confirmed: &Access) -> bool {
        self.access.cached.key == confirmed.cached.key
            && self.access.encounter().version() == confirmed.encounter().version()
            && self.access.viewer == confirmed.viewer
    }
}

impl Referee {
    /// Writes an entry, and answers with it. An `intent` that is already a refusal is given as
    /// one, but only to a caller that still has its seat and is not repeating an accepted request.
    pub async fn write(
        self: &Arc<Self>,
        call: &EncounterCall,
        CachedAccess(cached): &CachedAccess,
        retry: Option<Retry>,
        intent: Result<Arc<Intent>>,
    ) -> Result<Written<Entry>> {
        let _writing = self.in_time(cached.write_lock.lock()).await?;
        let mut refused = None;
        if let (Ok(access), Ok(intent)) = (call.access_to(cached), &intent) {
            match self.try_write(call, &access, retry, intent).await {
                Ok(Some(entry)) => return Ok(entry),
                Err(problem) if problem.status >= 500 => return Err(problem),
                Err(problem) => refused = Some(CachedRefusal { access, problem }),
                Ok(None) => {}
            }
        }
        Box::pin(self.write_confirmed(call, retry, intent, refused)).await
    }

    async fn write_confirmed(
        self: &Arc<Self>,
        call: &EncounterCall,
        retry: Option<Retry>,
        intent: Result<Arc<Intent>>,
        mut refused: Option<CachedRefusal>,
    ) -> Result<Written<Entry>> {
        for _ in 0..TRIES {
            let access = self.authorize_from_store(call).await?;
            if let Some(retry) = &retry
                && let Some((version, request)) =
                    self.store.retried(access.cached.key, retry).await?
            {
                retries::same_request(retry, &request)?;
                return self.entry_again(&access, version.cast_unsigned()).await;
            }
            if let Some(refusal) = refused.take().filter(|refusal| refusal.holds_for(&access)) {
                return Err(refusal.problem);
            }
            let intent = intent.as_ref().map_err(Clone::clone)?;
            if let Some(entry) = self.try_write(call, &access, retry, intent).await? {
                return Ok(entry);
            }
        }
        Err(overloaded())
    }

    async fn entry_again(&self, access: &Access, version: u64) -> Result<Written<Entry>> {
        let mut cursor = LogCursor::after(version - 1);
        let told = self.tell(access, &mut cursor, version, |encounter, viewer, meter, out| {
            json(&encounter.entry(viewer, meter)).map(|entry| *out = entry)
        });
        Ok(Written::assembled(told.await?))
    }

    /// Gives `None` if the store is no longer as `access` has it.
    async fn try_write(
        self: &Arc<Self>,
        call: &EncounterCall,
        access: &Access,
        retry: Option<Retry>,
        intent: &Arc<Intent>,
    ) -> Result<Option<Written<Entry>>> {
        call.must_match(access)?;
        let past = match &**intent {
            Intent::Request(_) => None,
            Intent::Undo(undo) => {
                Some(Box::pin(self.past(access, access.encounter().undo_target(undo)?)).await?)
            }
        };
        let (held, intent, now) = (access.clone(), intent.clone(), now());
        let job = move |meter: &Meter| {
            let (latest, viewer) = (held.encounter(), &*held.viewer);
            let decide = |command| decide(&held.cached, latest, command, viewer, now, meter);
            let next = match (&*intent, past.clone()) {
                (Intent::Request(command), _) => decide(command)?,
                (Intent::Undo(undo), past) => {
                    let past =
                        past.ok_or_else(|| failure("an undo has no version to go back to"))?;
                    decide(&WriteRequest::Undo { past, fresh_dice: undo.fresh_dice == Some(true) })?
                }
            };
            if next.is_empty() {
                return Ok((None, Written::of(&latest.unchanged(viewer).entry(viewer, meter))?));
            }
            let next = Decided::new(next, &held.tip)?;
            // Told first, so that an entry which cannot be told is never stored.
            let entry = Written::of(&next.version.entry(viewer, meter))?;
            Ok((Some(next), entry))
        };
        let (next, entry) = self.decide(&access.cached, access.encounter(), job).await?;
        let stands = match next {
            Some(next) => self.append(&access.cached, &access.tip, next, retry).await?,
            // No append will say whether the cache was stale, so the store is asked.
            None => {
                self.authorize_from_store(call).await?.encounter().version()
                    == access.encounter().version()
            }
        };
        Ok(stands.then_some(entry))
    }

    /// Commits and publishes the version after `tip`, unless the store has moved on.
    pub(super) async fn append(
        self: &Arc<Self>,
        cached: &CachedEncounter,
        tip: &Tip,
        Decided { version: next, row, card }: Decided,
        retry: Option<Retry>,
    ) -> Result<bool> {
        let (before, due, status) = (&*tip.encounter, next.due(), next.status());

        if status != Status::Ended || before.status() == Status::Ended {
            self.check_room(&row)?;
            self.spend_bytes(&cached.campaign, row.log_bytes - tip.log_bytes).await?;
        }
        let log_bytes = row.log_bytes;
        let append = Append {
            key: cached.key,
            campaign: cached.campaign.key,
            revisions: tip.seats.revision + tip.campaign.revision,
            row,
            retry,
            due: (due != before.due()).then_some(due),
            status: (status != before.status() || status == Status::Ended)
                .then(|| listing::status_name(status)),
            saves_party: tip.campaign.stored.save_on_end
                && status == Status::Ended
                && status != before.status(),
            card,
        };
        if !self.store.append(append).await? {
            self.metrics.conflicts.inc();
            return Ok(false);
        }
        self.metrics.entries.inc();
        cached.advance([next], log_bytes);
        self.cache.reweigh(cached);
        self.set_alarm(cached, due);
        self.feeds.stir(&cached.campaign);
        Ok(true)
    }

    /// Keeps a log small enough to be imported, with room left for the entry that ends the fight.
    pub(super) fn check_room(&self, row: &Row) -> Result<(), Refusal> {
        let (entries, bytes) = (self.settings.max_entries, self.settings.max_import_bytes);
        if row.version.cast_unsigned() > entries as u64 {
            return Err(refusal!(
                Code::LIMIT_REACHED,
                "The limit on entries in an encounter is {limit}. This one can only be ended.",
                limit = entries,
            ));
        }
        // An export puts a comma and a line break after each record.
        let exported = (row.log_bytes + 2 * row.version).cast_unsigned();
        if exported > (bytes - (bytes / 8).min(1 << 20)) as u64 {
            return Err(refusal!(
                Code::LIMIT_REACHED,
                "The limit on an import is {limit} bytes, which this encounter's log and \
                 snapshots would pass. It can only be ended.",
                limit = bytes,
            ));
        }
        Ok(())
    }
}

/// A new version, with all that its append needs worked out.
pub(super) struct Decided {
    version: Version,
    row: Row,
    card: Option<Card>,
}

impl Decided {
    pub fn new(version: Version, tip: &Tip) -> Result<Self> {
        let (row, card) = (
            row(&*version, tip.log_bytes, true)?,
            listing::card_if_changed(tip.campaign.key, &*tip.encounter, &*version)?,
        );
        Ok(Self { version, row, card })
    }
}

/// Asks the rules for the version after `latest`.
pub(super) fn decide(
    cached: &CachedEncounter,
    latest: &dyn Encounter,
    command: &WriteRequest,
    viewer: &Viewer,
    now: Millis,
    meter: &Meter,
) -> Result<Version> {
    tracing::trace!(encounter = cached.origin.id, version = latest.version(), "deciding");
    latest.decide(command, viewer, now, meter)
}

/// The row of a version, in a log that held `log_bytes` before it.
pub(super) fn row(encounter: &dyn Encounter, log_bytes: i64, snapshots: bool) -> Result<Row> {
    let (version, record) = (encounter.version(), encounter.record()?);
    let is_due = version.is_multiple_of(snapshot_interval(encounter.size()));
    let snapshot = (is_due && snapshots).then(|| encounter.snapshot()).transpose()?;
    let stored = record.len() + snapshot.as_ref().map_or(0, Vec::len);
    Ok(Row {
        version: version.cast_signed(),
        log_bytes: log_bytes + stored as i64,
        record,
        snapshot,
        standing: json(&encounter.standing())?,
    })
}
