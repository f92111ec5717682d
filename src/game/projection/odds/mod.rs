//! A preview's figures, as one viewer may have them.

mod answers;
mod chances;
mod subject;

use self::subject::Subject;
use super::Projection;
use crate::{
    engine::{
        judge::{Accepted, Submission},
        odds::{Forecast, Ledger, SeenRoll},
        primitives::{Effort, Id},
        ruleset::Ruleset,
    },
    wire::{Assume, Basis, Expectation, ExpectedRoll, Odds, Preview},
};

/// The trials of one sampled forecast.
const TRIALS: u32 = 2000;
/// Enough trials to tell a roll's own modifiers from those that its faces bring.
const GLIMPSES: u32 = 32;

/// The work that is left to one preview. Exact forecasts may take five sixths of it, and no one of them
/// more than half, so that there is some left for trials.
struct Budget<'a> {
    whole: Effort<'a>,
    exact: Effort<'a>,
    one_exact: u64,
}

impl<'a> Budget<'a> {
    fn new(whole: Effort<'a>) -> Self {
        Self {
            whole: whole.portion(u64::MAX),
            exact: whole.portion(whole.left() / 6 * 5),
            one_exact: whole.left() / 2,
        }
    }

    fn run<R: Ruleset>(&self, forecast: &Forecast<R>) -> Option<(Basis, Ledger<R>)> {
        match forecast.exact(self.exact.portion(self.one_exact)) {
            Some(ledger) => Some((Basis::Exact, ledger)),
            None => Some((Basis::Sampled, forecast.sampled(TRIALS, self.whole)?)),
        }
    }
}

impl<R: Ruleset> Projection<'_, R> {
    pub(super) fn figures(
        &self,
        submission: &Submission<R>,
        accepted: &Accepted<R>,
        detail: Detail,
        assume: Assume,
    ) -> Preview {
        let without = |basis| Preview { basis: Some(basis), ..Preview::default() };
        let Some(subject) = Subject::of(&self.version.fight, accepted) else {
            return Preview { odds: certain(), ..without(Basis::Exact) };
        };
        let Some(fight) = &self.version.fight.as_known_to(&self.sight) else {
            return without(Basis::Secret);
        };
        let likely = self.likely_answers(&subject, assume);
        let forecast = Forecast::new(fight, submission, self.caller).assuming(likely.as_ref());
        let budget = Budget::new(self.caller.effort);
        let (basis, ledger) = match self.knowable(&subject, || budget.run(&forecast)) {
            Ok(figures) => figures,
            Err(Basis::Secret) => return self.own_roll(&forecast, &subject, &budget),
            Err(why) => return without(why),
        };
        let main = subject.main_check(&ledger);
        Preview {
            odds: subject.odds(main, &ledger),
            checks: subject::checks(main, &ledger),
            rolls: ledger.rolls.iter().map(roll).collect(),
            expected: expected(&ledger),
            interrupts: self.interrupts(&subject, &ledger),
            assumed: self.assumed(&ledger),
            defenses: match detail {
                Detail::Defenses => self.defenses(&forecast, &subject, &ledger, &budget),
                _ => Vec::new(),
            },
            ..without(basis)
        }
    }

    /// The ledger that `run` makes, or why the viewer gets none.
    fn knowable(
        &self,
        subject: &Subject,
        run: impl FnOnce() -> Option<(Basis, Ledger<R>)>,
    ) -> Result<(Basis, Ledger<R>), Basis> {
        if !subject.parties().all(|id| self.sight.knows_numbers(id)) {
            return Err(Basis::Secret);
        }
        let (basis, ledger) = run().ok_or(Basis::TooComplex)?;
        // One who has yet to be summoned is on its summoner's side, whose numbers count anyway.
        let is_unborn = |id: &Id| !self.sight.state.used_ids.contains(id);
        let is_known =
            ledger.involved.iter().all(|id| self.sight.knows_numbers(id) || is_unborn(id));
        if is_known { Ok((basis, ledger)) } else { Err(Basis::Secret) }
    }

    /// All that is left when the odds are secret: the first roll, if it is the actor's, less the
    /// difficulty that its target may have a part in.
    fn own_roll(&self, forecast: &Forecast<R>, subject: &Subject, budget: &Budget) -> Preview {
        let glimpse = forecast.sampled(GLIMPSES, budget.whole).unwrap_or_default();
        let own = glimpse.rolls.first().filter(|roll| subject.is_actor(&roll.combatant));
        let own = own.map(|seen| ExpectedRoll { difficulty: Vec::new(), ..roll(seen) });
        Preview { basis: Some(Basis::Secret), rolls: Vec::from_iter(own), ..Preview::default() }
    }
}

/// The odds of a submission that rolls nothing.
fn certain() -> Vec<Odds> {
    vec![Odds { outcome: "done".into(), probability: 1.0 }]
}

/// Twelve significant digits, which hides the noise of adding many branches.
fn tidy(figure: f64) -> f64 {
    format!("{figure:.11e}").parse().unwrap_or(figure)
}

fn roll(seen: &SeenRoll) -> ExpectedRoll {
    ExpectedRoll {
        combatant: seen.combatant.clone(),
        purpose: seen.purpose.clone(),
        dice: seen.dice.clone(),
        modifiers: seen.modifiers.clone(),
        pool: seen.pool.clone(),
        difficulty: seen.difficulty.clone(),
    }
}

fn expected<R: Ruleset>(ledger: &Ledger<R>) -> Vec<Expectation> {
    let fates = ledger.fates.iter().map(|(combatant, fate)| Expectation {
        combatant: combatant.clone(),
        damage: tidy(fate.damage),
        falls: tidy(fate.falls).min(1.0),
        pools: fate.pools.iter().map(|(pool, change)| (pool.clone(), tidy(*change))).collect(),
    });
    fates.collect()
}

/// How much of a preview to work out. Each step takes several times as long as the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Verdict,
    Odds,
    Defenses,
}
