//! Odds, found by running the real engine on a copy of the fight.
//!
//! The copy forks at each roll, once for each class of faces that the game judges alike, and copies
//! that come to the same state are joined again. No rule is written a second time, and none of the
//! encounter's own dice are drawn.

mod classes;
mod explore;
mod ledger;

pub use ledger::{Ledger, SeenPrompt, SeenRoll, WeighedCheck};

use self::explore::Explorer;
use crate::engine::{
    judge::Submission,
    model::{Action, Fight},
    primitives::{Effort, Id, Name},
    ruleset::Ruleset,
    visibility::Caller,
};

type AllowsAnswer<'a> = dyn Fn(&Id, &Name) -> bool + 'a;

/// One submission, to be followed to the end of its chain.
pub struct Forecast<'a, R: Ruleset> {
    pub fight: &'a Fight<R>,
    pub submission: &'a Submission<R>,
    pub caller: Caller<'a>,
    /// An answer that one combatant gives whenever it may. Any other prompt gets its default.
    pub stance: Option<(&'a Id, &'a Action<R>)>,
    /// If given, a prompt gets the policy's answer wherever this allows it to that combatant.
    pub likely: Option<&'a AllowsAnswer<'a>>,
}

impl<'a, R: Ruleset> Forecast<'a, R> {
    /// Every prompt gets its default.
    pub fn new(fight: &'a Fight<R>, submission: &'a Submission<R>, caller: Caller<'a>) -> Self {
        Self { fight, submission, caller, stance: None, likely: None }
    }

    pub fn assuming(self, likely: Option<&'a impl Fn(&Id, &Name) -> bool>) -> Self {
        Self { likely: likely.map(|allows| allows as _), ..self }
    }

    /// Follows every way that the dice can fall, unless that takes more than `effort`.
    pub fn exact(&self, effort: Effort) -> Option<Ledger<R>> {
        let mut explorer = Explorer::new(self, effort);
        explorer.follow_all()?;
        Some(explorer.ledger)
    }

    /// Follows `trials` of them, at random.
    pub fn sampled(&self, trials: u32, effort: Effort) -> Option<Ledger<R>> {
        let mut explorer = Explorer::new(self, effort);
        (0..trials).try_for_each(|trial| explorer.follow_one(trial, 1.0 / f64::from(trials)))?;
        Some(explorer.ledger)
    }
}
