//! Plays one setup many times, on several threads.
//!
//! Each run's dice follow from the seed and the run's number, and the tally holds only whole
//! numbers, so the result does not depend on which thread plays which run. It names no game and
//! stores nothing.

mod tally;

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
};

use self::tally::Tally;
use crate::{
    engine::{
        autoplay::PlayoutSettings,
        primitives::{Code, Limits, Seed},
    },
    game::{Game, Playouts},
    wire::{NewSimulation, Problem, Simulation},
};

pub const DEFAULT_RUNS: u32 = 1000;
pub const DEFAULT_MAX_ROUNDS: u32 = 100;

pub struct Simulator {
    playouts: Box<dyn Playouts>,
    settings: PlayoutSettings,
    seed: i64,
    runs: u64,
    /// How many runs have been handed out.
    begun: AtomicU64,
    stopped: AtomicBool,
}

/// Whether a simulation's threads give way to the rest of the process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    Usual,
    Low,
}

impl Simulator {
    /// Refuses a setup as creating it would, with a pointer from the setup's root.
    pub fn new(game: &dyn Game, request: &NewSimulation, limits: &Limits) -> Result<Self, Problem> {
        let settings = PlayoutSettings {
            heroes: request.heroes.unwrap_or_default(),
            foes: request.foes.unwrap_or_default(),
            max_rounds: request.max_rounds.unwrap_or(DEFAULT_MAX_ROUNDS),
            limits: *limits,
        };
        let seed = request.seed.or(request.encounter.seed);
        Ok(Self {
            playouts: game.prepare_playouts(&request.encounter, limits)?,
            settings,
            seed: seed.map_or_else(|| getrandom::u32().map(i64::from), Ok).map_err(failed)?,
            runs: request.runs.unwrap_or(DEFAULT_RUNS).into(),
            begun: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
        })
    }

    /// How many runs have begun, and of how many.
    pub fn progress(&self) -> (u64, u64) {
        (self.begun.load(Relaxed).min(self.runs), self.runs)
    }

    /// Has [`run`](Self::run) return within one move, with the fights that are over.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn run(&self, threads: usize, priority: Priority) -> Result<Simulation, Problem> {
        let share = || {
            if priority == Priority::Low {
                give_way();
            }
            self.play_share().inspect_err(|_| self.stop())
        };
        let shares: Vec<_> = thread::scope(|scope| {
            let start =
                |_| thread::Builder::new().name("playouts".into()).spawn_scoped(scope, share);
            let started: Vec<_> = (0..self.runs).take(threads.max(1)).map(start).collect();
            let finish = |thread: std::io::Result<thread::ScopedJoinHandle<_>>| {
                thread.map_err(failed)?.join().map_err(|_| failed("a playout panicked"))?
            };
            started.into_iter().map(finish).collect::<Result<_, Problem>>()
        })?;
        let tally = shares.into_iter().fold(Tally::default(), Tally::merge);
        Ok(tally.report(self.playouts.cast(), self.seed, self.runs))
    }

    fn play_share(&self) -> Result<Tally, Problem> {
        let (mut tally, seed) = (Tally::default(), Seed::from(self.seed));
        let goes_on = || !self.stopped.load(Relaxed);
        loop {
            let run = self.begun.fetch_add(1, Relaxed);
            if run >= self.runs {
                return Ok(tally);
            }
            match self.playouts.play(seed.branch(run), &self.settings, &goes_on) {
                Ok(Some(playout)) => tally.add(&playout),
                Ok(None) => return Ok(tally),
                Err(Problem { detail, .. }) => {
                    let seed = self.seed;
                    return Err(failed(format_args!("in run {run} of seed {seed}: {detail}")));
                }
            }
        }
    }
}

fn failed(cause: impl std::fmt::Display) -> Problem {
    Problem::new(Code::INTERNAL, format!("The simulation failed: {cause}"))
}

/// Lowers the calling thread's priority. Only on Linux is niceness a thread's own.
pub fn give_way() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
