//! The odds of every option, within one small budget.

use super::{certain, expected, subject::Subject};
use crate::{
    engine::{
        model::{Action, Fight},
        odds::Forecast,
        primitives::{Effort, Slot},
        ruleset::Ruleset,
        visibility::Caller,
    },
    game::projection::Projection,
    wire::{ActionOption, Assume, Basis, OptionOdds, Submission},
};

/// A whole list may take one part in so many of what a preview may.
const PARTS: u64 = 10;
/// An option may take this many even shares of what is left, since most take far less than one.
const SHARES: u64 = 4;

impl<R: Ruleset> Projection<'_, R> {
    pub fn add_chances(&self, options: &mut [ActionOption], assume: Assume) {
        let whole = self.meter.for_command();
        let (budget, known) =
            (whole.portion(whole.left() / PARTS), self.version.fight.as_known_to(&self.sight));
        let work_out = |option: &mut ActionOption, effort: Effort| {
            let chances = known
                .as_ref()
                .ok_or(Basis::Secret)
                .and_then(|fight| self.chances(fight, &option.submission, assume, effort));
            option.chances = Some(chances.unwrap_or_else(|basis| OptionOdds {
                basis,
                odds: Vec::new(),
                expected: Vec::new(),
            }));
        };
        // The usual attack is the button that matters most, and among the costliest.
        let is_usual = |option: &&mut ActionOption| {
            option
                .submission
                .action
                .parse::<Action<R>>()
                .is_ok_and(|action| action.kind() == R::CATALOG.usual_attack)
        };
        let (attacks, rest): (Vec<_>, Vec<_>) = options.iter_mut().partition(is_usual);
        let (for_attacks, count) = (budget.portion(budget.left() / 3 * 2), rest.len());
        attacks.into_iter().for_each(|option| work_out(option, for_attacks));
        for (index, option) in rest.into_iter().enumerate() {
            work_out(option, budget.portion(budget.left() * SHARES / (count - index) as u64));
        }
    }

    /// Fails with why there are none.
    fn chances(
        &self,
        fight: &Fight<R>,
        submission: &Submission,
        assume: Assume,
        effort: Effort,
    ) -> Result<OptionOdds, Basis> {
        let caller = Caller { effort, ..self.caller };
        // An option is legal, so only a lack of effort can refuse it.
        let submission =
            &self.version.read_submission(submission, caller).or(Err(Basis::TooComplex))?;
        let accepted = self.version.fight.judge(submission, caller).or(Err(Basis::TooComplex))?;
        let Some(subject) = Subject::of(&self.version.fight, &accepted) else {
            return Ok(OptionOdds { basis: Basis::Exact, odds: certain(), expected: Vec::new() });
        };

        let likely = self.likely_answers(&subject, assume);
        let forecast = Forecast::new(fight, submission, caller).assuming(likely.as_ref());
        let (basis, ledger) =
            self.knowable(&subject, || Some((Basis::Exact, forecast.exact(effort)?)))?;
        let odds = subject.odds(subject.main_check(&ledger), &ledger);
        Ok(OptionOdds { basis, odds, expected: expected(&ledger) })
    }
}
