//! The one path by which a log grows: decide, append, publish.

use std::sync::Arc;

use super::{
    Access, EncounterCall, Referee, Result, TRIES,
    access::CachedAccess,
    answer::Written,
    cached_encounter::{CachedEncounter, Tip, Version},
    history::SNAPSHOT_EVERY,
    json, listing, now, overloaded, retries,
};
use crate::{
    engine::{
        model::Status,
        primitives::{Code, Limits, Refusal, refusal},
    },
    game::{Encounter, Millis, Viewer, WriteRequest},
    store::{Append, Retry, Row},
    wire::{Entry, Problem, Undo},
};

/// What a caller wants written.
pub(crate) enum Intent {
    WriteRequest(WriteRequest),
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
        intent: Result<Intent>,
    ) -> Result<Written<Entry>> {
        let _writing = self.in_time(cached.write_lock.lock()).await?;
        let mut refused = None;
        if let (Ok(access), Ok(intent)) = (call.access_to(cached), &intent) {
            match self.try_write(&access, retry, intent).await {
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
        intent: Result<Intent>,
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
            if let Some(entry) = self.try_write(&access, retry, intent).await? {
                return Ok(entry);
            }
        }
        Err(overloaded())
    }

    async fn entry_again(&self, access: &Access, version: u64) -> Result<Written<Entry>> {
        let told = self.tell(access, version - 1, version, |encounter, viewer, limits, out| {
            json(&encounter.entry(viewer, limits)).map(|entry| *out = entry)
        });
        Ok(Written::assembled(told.await?.0))
    }

    /// Gives `None` if the store is no longer as `access` has it.
    async fn try_write(
        self: &Arc<Self>,
        access: &Access,
        retry: Option<Retry>,
        intent: &Intent,
    ) -> Result<Option<Written<Entry>>> {
        let (encounter, viewer) = (access.encounter(), &access.viewer);
        let decide = |command: &WriteRequest| {
            decide(&access.cached, encounter, command, viewer, now(), &self.limits)
        };
        let next = match intent {
            Intent::WriteRequest(command) => decide(command)?,
            Intent::Undo(undo) => {
                let past = Box::pin(self.past(access, encounter.undo_target(undo)?)).await?;
                let command =
                    WriteRequest::Undo { past, fresh_dice: undo.fresh_dice == Some(true) };
                decide(&command)?
            }
        };
        // Told first, so that an entry which cannot be told is never stored.
        let entry = Written::of(&next.entry(viewer, &self.limits))?;
        Ok(self.append(&access.cached, &access.tip, next, retry).await?.then_some(entry))
    }

    /// Commits and publishes the version after `tip`, unless the store has moved on.
    pub(super) async fn append(
        self: &Arc<Self>,
        cached: &CachedEncounter,
        tip: &Tip,
        next: Version,
        retry: Option<Retry>,
    ) -> Result<bool> {
        let (before, due, status) = (&*tip.encounter, next.due(), next.status());
        let row = row(&*next, tip.log_bytes, true)?;
        if status != Status::Ended || before.status() == Status::Ended {
            self.check_room(&row)?;
        }
        let log_bytes = row.log_bytes;
        let append = Append {
            key: cached.key,
            seats: tip.seats.revision,
            row,
            retry,
            due: (due != before.due()).then_some(due),
            status: (status != before.status()).then(|| listing::status_name(status)),
            card: listing::card_if_changed(before, &*next)?,
        };
        if !self.store.append(append).await? {
            self.metrics.conflicts.inc();
            return Ok(false);
        }
        self.metrics.entries.inc();
        cached.advance([next], log_bytes);
        self.set_alarm(cached, due);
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
                "The limit on an import is {limit} bytes, which this encounter's export would \
                 pass. It can only be ended.",
                limit = bytes,
            ));
        }
        Ok(())
    }
}

/// Asks the rules for the version after `latest`.
pub(super) fn decide(
    cached: &CachedEncounter,
    latest: &dyn Encounter,
    command: &WriteRequest,
    viewer: &Viewer,
    now: Millis,
    limits: &Limits,
) -> Result<Version> {
    tracing::trace!(encounter = cached.origin.id, version = latest.version(), "deciding");
    latest.decide(command, viewer, now, limits)
}

/// The row of a version, in a log that held `log_bytes` before it.
pub(super) fn row(encounter: &dyn Encounter, log_bytes: i64, snapshots: bool) -> Result<Row> {
    let (version, record) = (encounter.version(), encounter.record()?);
    let snapshot =
        (snapshots && version.is_multiple_of(SNAPSHOT_EVERY)).then(|| encounter.snapshot());
    Ok(Row {
        version: version.cast_signed(),
        log_bytes: log_bytes + record.len() as i64,
        record,
        snapshot: snapshot.transpose()?,
    })
}
