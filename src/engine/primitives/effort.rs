//! The one count of work. It is a count and not a clock, so every server gives the same verdict.
//!
//! A unit is about 10 ns of an optimised build's time. What is stored or sent is charged more than
//! its time, so that the same count bounds the size of an entry.

use std::{
    cell::Cell,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{
    limits::Limits,
    refusal::{Code, Refusal, refusal},
};

/// Counts the work of one job.
#[derive(Debug)]
pub struct Meter {
    pub limits: Limits,
    used: Cell<u64>,
    /// The count at which the job stops, so that it can be run again on a slower lane.
    quit_at: u64,
    /// Set once nobody waits for the job.
    abandoned: Option<Arc<AtomicBool>>,
    interrupted: Cell<bool>,
}

impl Meter {
    /// A meter whose job is never interrupted.
    pub fn new(limits: &Limits) -> Self {
        Self::interruptible(limits, u64::MAX, None)
    }

    pub fn interruptible(
        limits: &Limits,
        quit_at: u64,
        abandoned: Option<Arc<AtomicBool>>,
    ) -> Self {
        Self {
            limits: *limits,
            used: Cell::new(0),
            quit_at,
            abandoned,
            interrupted: Cell::new(false),
        }
    }

    pub fn used(&self) -> u64 {
        self.used.get()
    }

    /// Whether the job was stopped from outside. Its result then means nothing.
    pub fn was_interrupted(&self) -> bool {
        self.interrupted.get()
    }

    /// Counts work that is no part of any verdict, and refuses it if the job is to stop.
    pub fn count_bulk(&self, units: usize) -> Result<(), Refusal> {
        self.add(units);
        if self.was_interrupted() { Err(too_much_work(&self.limits)) } else { Ok(()) }
    }

    /// An allowance for a submission, or for any other command.
    pub fn for_command(&self) -> Effort<'_> {
        self.allow(3, 1)
    }

    pub fn for_options(&self) -> Effort<'_> {
        self.allow(2, 1)
    }

    /// An allowance for the options in one view's or entry's prompts.
    pub fn for_prompts(&self) -> Effort<'_> {
        self.allow(32, 16)
    }

    /// An allowance that runs low at one fraction of the limit, and out at another.
    fn allow(&self, low: u64, out: u64) -> Effort<'_> {
        let mark = |fraction| self.used().saturating_add(self.limits.effort as u64 / fraction);
        Effort { meter: self, low_at: mark(low), out_at: mark(out) }
    }

    #[inline]
    fn add(&self, units: usize) {
        self.used.set(self.used().saturating_add(units as u64));
        let abandoned = self.abandoned.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        if abandoned || self.used() > self.quit_at {
            self.interrupted.set(true);
        }
    }
}

/// An allowance of work. Once it is low, whatever is optional is left out. Once it is spent,
/// every search comes back empty, so whoever set it must check before trusting a result.
#[derive(Clone, Copy, Debug)]
pub struct Effort<'a> {
    meter: &'a Meter,
    low_at: u64,
    out_at: u64,
}

impl<'a> Effort<'a> {
    /// Judging one action, apart from what grows with the fight.
    pub const PLAN: usize = 80;
    /// One step of the stack, likewise.
    pub const STEP: usize = 40;
    /// An event that is stored and told.
    pub const EVENT: usize = 1000;
    /// An option that is sent.
    pub const OPTION: usize = 1500;
    /// One of an option's choices, or any other small part of an entry.
    pub const DETAIL: usize = 300;
    /// A byte of what is left to resolve, which is stored again with every entry.
    pub const PENDING_BYTE: usize = 10;
    /// Up to this many items or prompts, what is left to resolve is not worth measuring.
    pub const SHALLOW_STACK: usize = 8;

    #[inline]
    pub fn limits(self) -> &'a Limits {
        &self.meter.limits
    }

    #[inline]
    pub fn spend(self, units: usize) {
        self.meter.add(units);
    }

    /// Spends, and refuses if that leaves nothing.
    #[inline]
    pub fn charge(self, units: usize) -> Result<(), Refusal> {
        self.spend(units);
        self.must_remain()
    }

    #[inline]
    pub fn must_remain(self) -> Result<(), Refusal> {
        if self.is_spent() { Err(too_much_work(self.limits())) } else { Ok(()) }
    }

    #[inline]
    pub fn is_low(self) -> bool {
        self.meter.used() > self.low_at || self.meter.was_interrupted()
    }

    #[inline]
    pub fn is_spent(self) -> bool {
        self.meter.used() > self.out_at || self.meter.was_interrupted()
    }

    pub fn left(self) -> u64 {
        self.out_at.saturating_sub(self.meter.used())
    }

    /// Up to `units` of what is left, for work that is done whole or not at all.
    pub fn portion(self, units: u64) -> Self {
        let out_at = self.out_at.min(self.meter.used().saturating_add(units));
        Self { low_at: out_at, out_at, ..self }
    }
}

fn too_much_work(limits: &Limits) -> Refusal {
    refusal!(
        Code::LIMIT_REACHED,
        "The limit on the effort of one request is {limit}, and this needs more. The GM can `cancel` the action, or take out rules or combatants.",
        limit = limits.effort
    )
}
