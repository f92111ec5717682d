//! Which of a chain's checks a preview is about, and each one's odds.

use super::tidy;
use crate::{
    engine::{
        judge::Accepted,
        model::{Asks, Fight, Trigger},
        odds::{Ledger, WeighedCheck},
        primitives::{Id, Name},
        ruleset::Ruleset,
    },
    wire::{CheckOdds, Odds},
};

/// Less than this is what is left of adding fractions, and no chance at all.
const NOISE: f64 = 1e-10;

pub struct Subject {
    /// Who submits. None is the GM, with a ruling.
    actor: Option<Id>,
    /// Whom the submission is aimed at.
    pub targets: Vec<Id>,
    /// The action that its prompt is about.
    cause: Option<Trigger>,
    /// Whether it is an action in its own right, and not just a part in another's.
    stands_alone: bool,
}

impl Subject {
    /// None for what is nobody's action: an order, or the opening rolls.
    pub fn of<R: Ruleset>(fight: &Fight<R>, accepted: &Accepted<R>) -> Option<Self> {
        let targets = accepted.plan().map(|plan| plan.targets.clone()).unwrap_or_default();
        let key = match accepted {
            Accepted::Order(_) | Accepted::Talk(..) => return None,
            Accepted::Unprompted(actor, _) => {
                let actor = Some(actor.clone());
                return Some(Self { actor, targets, cause: None, stands_alone: true });
            }
            Accepted::Answer(key, _) | Accepted::Roll(key, _) | Accepted::Ruling { key, .. } => key,
        };
        let prompt = fight.pending.prompts().into_iter().find(|prompt| prompt.key == *key)?;
        let cause = fight.pending.stack.get(prompt.depth)?.trigger.clone();
        let stands_alone = matches!(prompt.asks, Asks::Answer(_, window) if R::CATALOG.is_triggered(&window.kind))
            && accepted.plan().is_some();
        let actor = prompt.actor().cloned();
        (stands_alone || cause.is_some()).then_some(Self { actor, targets, cause, stands_alone })
    }

    pub fn is_actor(&self, id: &Id) -> bool {
        self.actor.as_ref() == Some(id)
    }

    /// Those whose numbers are sure to count.
    pub fn parties(&self) -> impl Iterator<Item = &Id> {
        let cause = self.cause.iter().flat_map(|cause| cause.targets.iter().chain([&cause.actor]));
        self.targets.iter().chain(cause)
    }

    pub fn main_check<'l, R: Ruleset>(&self, ledger: &'l Ledger<R>) -> Option<&'l WeighedCheck> {
        let by = |actor: Option<&Id>| {
            let checks = ledger.checks.iter().filter(|check| Some(&check.actor) == actor);
            checks.min_by_key(|check| check.target.is_none())
        };
        let (own, answered) =
            (by(self.actor.as_ref()), by(self.cause.as_ref().map(|cause| &cause.actor)));
        if self.stands_alone { own.or(answered) } else { answered.or(own) }
    }

    /// The odds in `ledger` of `main`, which may come from another forecast of the same submission.
    pub fn odds<R: Ruleset>(&self, main: Option<&WeighedCheck>, ledger: &Ledger<R>) -> Vec<Odds> {
        let Some(main) = main else {
            let lost = self.actor.as_ref().and_then(|actor| ledger.lost.get(actor));
            return with_rest(lost.map(|lost| ("lost".into(), *lost)), "done");
        };
        let is_main = |check: &&WeighedCheck| {
            check.actor == main.actor && check.action == main.action && check.nth == main.nth
        };
        ledger.checks.iter().find(is_main).map_or_else(|| with_rest(None, "none"), outcomes::<R>)
    }
}

pub(super) fn checks<R: Ruleset>(
    main: Option<&WeighedCheck>,
    ledger: &Ledger<R>,
) -> Vec<CheckOdds> {
    let is_main = |check: &WeighedCheck| main.is_some_and(|main| std::ptr::eq(main, check));
    let checks = main.into_iter().chain(ledger.checks.iter().filter(|check| !is_main(check)));
    let checks = checks.map(|check| CheckOdds {
        actor: check.actor.clone(),
        action: check.action.clone(),
        target: check.target.clone(),
        against: check.against.clone(),
        odds: outcomes::<R>(check),
    });
    checks.collect()
}

fn outcomes<R: Ruleset>(check: &WeighedCheck) -> Vec<Odds> {
    let mut outcomes = Vec::from_iter(check.outcomes.clone());
    outcomes
        .sort_by_key(|(outcome, _)| R::CATALOG.outcomes.iter().position(|known| outcome == known));
    with_rest(outcomes, "none")
}

/// Gives whatever chance is left over to the outcome `rest`.
fn with_rest(chances: impl IntoIterator<Item = (Name, f64)>, rest: &str) -> Vec<Odds> {
    let mut chances = Vec::from_iter(chances);
    let left = 1.0 - chances.iter().map(|(_, chance)| chance).sum::<f64>();
    chances.extend((left > NOISE).then(|| (rest.into(), left)));
    let odds = |(outcome, chance)| Odds { outcome, probability: tidy(chance).min(1.0) };
    chances.into_iter().map(odds).collect()
}
