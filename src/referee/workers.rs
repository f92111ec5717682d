//! Where work runs, so that no table's can hold up another's.
//!
//! Counted work starts on the async runtime, which is quickest for an ordinary action. If it passes
//! a small count it is thrown away and run again on the short lane, and past a larger one on the long
//! lane, whose threads give way to everything else. A table has one read and one write in the lanes at a
//! time, and they are served in order, so heavy tables take turns. The count is the same wherever a
//! job runs, and so is its result.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU8, Ordering::Relaxed},
};

use tokio::sync::{Semaphore, oneshot};

use super::{
    Referee, Result,
    access::Access,
    cached_encounter::CachedEncounter,
    cores, failure,
    shares::{Shares, Turn, places},
};
use crate::{
    engine::primitives::{Limits, Meter},
    game::Encounter,
    simulator::give_way,
};

/// The effort at which a job leaves the runtime, and the short lane: about 2 ms and 200 ms.
const INLINE_EFFORT: u64 = 200_000;
const SHORT_EFFORT: u64 = 20_000_000;
/// The bytes of JSON that may be worked through on the runtime, and on the short lane.
pub(super) const INLINE_BYTES: usize = 256 << 10;
const SHORT_BYTES: usize = 512 << 10;

/// It may be run more than once.
pub(super) type CountedJob<T> = Arc<dyn Fn(&Meter) -> Result<T> + Send + Sync>;

pub(super) struct Lanes {
    short: Arc<Semaphore>,
    long: Arc<Semaphore>,
}

#[derive(Clone, Copy, PartialEq)]
enum Lane {
    Short,
    Long,
}

impl Lanes {
    pub fn new() -> Self {
        Self { short: places(2 * cores() + 2), long: places(cores()) }
    }

    pub fn half() -> Self {
        Self { short: places(cores() + 1), long: places(cores().div_ceil(2)) }
    }

    fn of(&self, lane: Lane) -> &Arc<Semaphore> {
        if lane == Lane::Short { &self.short } else { &self.long }
    }
}

/// How often an encounter's recent jobs were long. One long preview does not make it heavy.
#[derive(Default)]
pub(super) struct Habit(AtomicU8);

impl Habit {
    /// A long job counts for as much as this many short ones.
    const LONG: u8 = 4;

    fn note(&self, effort: u64) {
        let score = self.0.load(Relaxed);
        let score = if effort > SHORT_EFFORT {
            (score + Self::LONG).min(3 * Self::LONG)
        } else {
            score.saturating_sub(1)
        };
        self.0.store(score, Relaxed);
    }

    fn is_heavy(&self) -> bool {
        self.0.load(Relaxed) > Self::LONG
    }
}

/// Tells a job that its request has been dropped, as it is once the caller has gone.
#[derive(Default)]
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Referee {
    /// Does pure work that takes time in proportion to `bytes` of JSON, off the runtime.
    pub async fn work<T: Send + 'static>(
        &self,
        shares: &Shares,
        bytes: usize,
        job: impl FnOnce(&Limits) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (lane, limits) =
            (if bytes <= SHORT_BYTES { Lane::Short } else { Lane::Long }, self.limits);
        self.run_on(shares, lane, Box::new(move || job(&limits))).await
    }

    /// Does counted work for a read of one encounter.
    pub async fn read<T: Send + 'static>(
        &self,
        access: &Access,
        job: impl Fn(&Meter) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        if let Some(done) = self.try_inline(access.encounter(), &job) {
            return done;
        }
        let _turn = self.in_time(access.cached.read_turn.lock()).await?;
        self.run_counted(access.shares(), Some(&access.cached), Arc::new(job)).await
    }

    /// The same for a write to `latest`, whose caller holds the write lock.
    pub(super) async fn decide<T: Send + 'static>(
        &self,
        cached: &CachedEncounter,
        latest: &dyn Encounter,
        job: impl Fn(&Meter) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        match self.try_inline(latest, &job) {
            Some(done) => done,
            None => Box::pin(self.run_counted(cached.shares(), Some(cached), Arc::new(job))).await,
        }
    }

    fn try_inline<T>(
        &self,
        encounter: &dyn Encounter,
        job: &dyn Fn(&Meter) -> Result<T>,
    ) -> Option<Result<T>> {
        if encounter.size().whole() > INLINE_BYTES {
            return None;
        }
        let meter = Meter::interruptible(&self.limits, INLINE_EFFORT, None);
        Some(job(&meter)).filter(|_| !meter.was_interrupted())
    }

    /// An encounter whose jobs are often long skips the short lane, so that it cannot fill it with false starts.
    pub(super) async fn run_counted<T: Send + 'static>(
        &self,
        shares: &Shares,
        cached: Option<&CachedEncounter>,
        job: CountedJob<T>,
    ) -> Result<T> {
        let guard = StopOnDrop::default();
        let mut lane = if cached.is_some_and(|cached| cached.habit.is_heavy()) {
            Lane::Long
        } else {
            Lane::Short
        };
        loop {
            let quit_at = if lane == Lane::Short { SHORT_EFFORT } else { u64::MAX };
            let meter = Meter::interruptible(&self.limits, quit_at, Some(guard.0.clone()));
            let job = job.clone();
            let (done, meter) =
                self.run_on(shares, lane, Box::new(move || Ok((job(&meter), meter)))).await?;

            if !meter.was_interrupted() {
                cached.inspect(|cached| cached.habit.note(meter.used()));
                self.metrics
                    .greatest_effort
                    .set(self.metrics.greatest_effort.get().max(meter.used().cast_signed()));
                return done;
            }
            lane = Lane::Long;
        }
    }

    async fn run_on<T: Send + 'static>(
        &self,
        shares: &Shares,
        lane: Lane,
        job: Box<dyn FnOnce() -> Result<T> + Send>,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.start_on(shares, lane, Box::new(move || drop(reply.send(job())))).await?;
        answer.await.map_err(|_| failure("a job panicked"))?
    }

    async fn start_on(
        &self,
        shares: &Shares,
        lane: Lane,
        job: Box<dyn FnOnce() + Send>,
    ) -> Result<()> {
        let place =
            self.in_time(Turn::take(shares.lanes.of(lane), self.lanes.of(lane), 1)).await??;
        let (span, busy) = (tracing::Span::current(), self.metrics.busy_workers.clone());
        let run = move || {
            let _held = (place, span.enter());
            busy.inc();
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job));
            busy.dec();
        };
        match lane {
            Lane::Short => drop(tokio::task::spawn_blocking(run)),
            // A thread cannot take its priority back, so each job gets a new one.
            Lane::Long => drop(
                std::thread::Builder::new()
                    .name("long work".into())
                    .spawn(|| {
                        give_way();
                        run();
                    })
                    .map_err(failure)?,
            ),
        }
        Ok(())
    }
}
