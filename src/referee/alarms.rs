//! Deadlines and automatic moves, made with no caller.
//!
//! Every server looks in the store for what is about to fall due, and each may try. The move is an
//! ordinary append, so the version key lets exactly one of them make it.

use std::{collections::HashMap, panic::AssertUnwindSafe, sync::Arc, time::Duration};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::{
    Referee, Result, TRIES,
    cached_encounter::CachedEncounter,
    failure, millis, now, until,
    writing::{Decided, decide},
};
use crate::{
    engine::primitives::{Code, Meter},
    game::{Millis, Viewer, WriteRequest},
    store::Key,
};

const POLL: Duration = Duration::from_millis(500);
/// An alarm is set only for what falls due this soon. The rest waits in the store.
const HORIZON: Duration = Duration::from_secs(1);
const ALARMS_IN_ONE_POLL: i64 = 1024;
const LOADS_AT_ONCE: usize = 32;
/// How long a move that cannot be made is left, so that it does not crowd out the others.
const SETBACK: Duration = Duration::from_secs(60);

pub(super) struct Alarms {
    /// The time of each encounter's earliest alarm.
    set: Mutex<HashMap<Key, Millis>>,
    loading: Semaphore,
}

impl Default for Alarms {
    fn default() -> Self {
        Self { set: Mutex::default(), loading: Semaphore::new(LOADS_AT_ONCE) }
    }
}

struct Alarm {
    key: Key,
    due: Millis,
}

/// Takes an alarm off the list, so that the next can be set.
struct RingingAlarm<'a>(&'a Alarms, &'a Alarm);

impl Drop for RingingAlarm<'_> {
    fn drop(&mut self) {
        let (mut set, alarm) = (self.0.set.lock(), self.1);
        if set.get(&alarm.key) == Some(&alarm.due) {
            set.remove(&alarm.key);
        }
    }
}

impl Referee {
    pub(super) async fn watch_deadlines(self: Arc<Self>) {
        loop {
            // While the store is away nothing can be written, so there is nothing to do.
            let soon = self.store.due(now() + millis(HORIZON), ALARMS_IN_ONE_POLL).await;
            for found in soon.unwrap_or_default() {
                self.arm(Alarm { key: found.encounter, due: found.due });
            }
            tokio::time::sleep(POLL).await;
        }
    }

    pub(super) fn set_alarm(self: &Arc<Self>, cached: &CachedEncounter, due: Option<Millis>) {
        if let Some(due) = due.filter(|due| until(*due) <= HORIZON) {
            self.arm(Alarm { key: cached.key, due });
        }
    }

    fn arm(self: &Arc<Self>, alarm: Alarm) {
        let mut set = self.alarms.set.lock();
        if set.get(&alarm.key).is_none_or(|earliest| alarm.due < *earliest) {
            set.insert(alarm.key, alarm.due);
            drop(set);
            self.spawn(|referee| referee.ring(alarm).boxed());
        }
    }

    async fn ring(self: Arc<Self>, alarm: Alarm) {
        while alarm.due > now() {
            tokio::time::sleep(until(alarm.due)).await;
        }

        let outcome = AssertUnwindSafe(self.make_move(&alarm)).catch_unwind().await;
        if let Err(problem) = outcome.unwrap_or_else(|_| Err(failure("a due move panicked")))
            && problem.code != Code::UNAVAILABLE.name
        {
            tracing::warn!(
                encounter = self.cache.get(alarm.key).map(|cached| cached.origin.id.clone()),
                code = problem.code,
                "a due move is put off"
            );
            let _ = self.store.postpone(alarm.key, alarm.due, now() + millis(SETBACK)).await;
        }
    }

    async fn make_move(self: &Arc<Self>, alarm: &Alarm) -> Result<()> {
        let ringing = RingingAlarm(&self.alarms, alarm);
        let turn = self.alarms.loading.acquire().await;
        let cached = self.current(alarm.key).await?;
        drop(turn);
        let Some(cached) = cached else { return Ok(()) };
        let _writing = self.in_time(cached.write_lock.lock()).await?;
        drop(ringing);
        for _ in 0..TRIES {
            // A run of automatic moves must not keep the runtime to itself.
            tokio::task::yield_now().await;
            let (tip, now) = (cached.tip(), now());
            let due = tip.encounter.due();
            if due.is_none_or(|due| due > now) {
                self.set_alarm(&cached, due);
                break;
            }
            let (at, before) = (cached.clone(), tip.clone());
            let job = move |meter: &Meter| {
                Decided::new(
                    decide(&at, &*before.encounter, &WriteRequest::Due, &Viewer::KEY, now, meter)?,
                    &before,
                )
            };
            let decided = self.decide(&cached, &*tip.encounter, job).await?;
            if self.append(&cached, &tip, decided, None).await? {
                self.metrics.due_moves.inc();
                break;
            }
            if !self.refresh(&cached).await? {
                break;
            }
        }
        Ok(())
    }
}
