//! What others could answer with, what is assumed of them, and what each defense would change.

use indexmap::IndexSet;

use super::{Budget, expected, subject::Subject};
use crate::{
    engine::{
        judge::{Accepted, LegalAction, Plan, Submission},
        odds::{Forecast, Ledger, SeenPrompt},
        primitives::{Id, Name, Slot},
        rules::Timing,
        ruleset::Ruleset,
        visibility::Caller,
    },
    game::projection::Projection,
    wire::{Assume, Assumption, Basis, DefenseOdds, Interrupt},
};

const MOST_DEFENSES: usize = 12;

impl<R: Ruleset> Projection<'_, R> {
    /// Whether the viewer can tell that `actor` has this answer. A foe's abilities and plans are
    /// its secret until it uses them.
    fn is_evident(&self, actor: &Id, answer: &Name) -> bool {
        let is_privy = self.sight.find(actor).is_some_and(|found| self.sight.is_privy_to(found));
        is_privy
            || self.sight.knows_numbers(actor) && R::CATALOG.evident_answers.contains(&&**answer)
    }

    /// Which answers figures may take as likely, if any. The actor's own answers are its to choose.
    pub(super) fn likely_answers(
        &self,
        subject: &Subject,
        assume: Assume,
    ) -> Option<impl Fn(&Id, &Name) -> bool> {
        (assume == Assume::Likely).then_some(|actor: &Id, answer: &Name| {
            !subject.is_actor(actor) && self.is_evident(actor, answer)
        })
    }

    fn evident<'l>(&self, prompt: &'l SeenPrompt<R>) -> impl Iterator<Item = &'l LegalAction<R>> {
        prompt.answers.iter().filter(|answer| self.is_evident(&prompt.actor, &answer.action.name()))
    }

    pub(super) fn interrupts(&self, subject: &Subject, ledger: &Ledger<R>) -> Vec<Interrupt> {
        let mut interrupts: Vec<Interrupt> = Vec::new();
        for prompt in ledger.prompts.iter().filter(|prompt| !subject.is_actor(&prompt.actor)) {
            for action in self.evident(prompt).map(|answer| answer.action.name()) {
                let (actor, kind) = (prompt.actor.clone(), prompt.kind.clone());
                match interrupts.iter_mut().find(|one| one.actor == actor && one.kind == kind) {
                    Some(known) if known.actions.contains(&action) => {}
                    Some(known) => known.actions.push(action),
                    None => interrupts.push(Interrupt { actor, kind, actions: vec![action] }),
                }
            }
        }
        interrupts
    }

    /// One trial finds them, since a reaction comes before the action has had any effect.
    pub(in crate::game::projection) fn provoked(
        &self,
        submission: &Submission<R>,
        accepted: &Accepted<R>,
    ) -> Option<Vec<Id>> {
        let Accepted::Unprompted(actor, Plan { frame: Some(_), .. }) = accepted else {
            return None;
        };
        let subject = Subject::of(&self.version.fight, accepted)?;
        let fight = &self.version.fight.as_known_to(&self.sight)?;
        let caller = Caller { effort: self.meter.for_command(), ..self.caller };
        let forecast = Forecast::new(fight, submission, caller);
        let trial = || {
            Some((
                Basis::Sampled,
                forecast.sampled(1, caller.effort.portion(caller.effort.left() / 20))?,
            ))
        };
        let (_, ledger) = self.knowable(&subject, trial).ok()?;
        let threatens = |prompt: &&SeenPrompt<R>| {
            prompt.kind == <&str>::from(Timing::Reaction)
                && self
                    .evident(prompt)
                    .any(|answer| answer.is_attack && answer.targets.contains(actor))
        };
        let ids: IndexSet<_> =
            ledger.prompts.iter().filter(threatens).map(|prompt| prompt.actor.clone()).collect();
        Some(ids.into_iter().collect())
    }

    pub(super) fn assumed(&self, ledger: &Ledger<R>) -> Vec<Assumption> {
        let is_told = |(actor, kind, answer): &&(Option<Id>, Name, Name)| {
            let Some(actor) = actor else { return true };
            let mut asked =
                ledger.prompts.iter().filter(|seen| seen.actor == *actor && seen.kind == *kind);
            self.is_evident(actor, answer) || asked.any(|seen| self.evident(seen).next().is_some())
        };
        let told = ledger.assumed.iter().filter(is_told).cloned();
        told.map(|(actor, kind, answer)| Assumption { actor, kind, answer }).collect()
    }

    /// A target's answers to a `defense` prompt or, if it gets none, those that strike nobody.
    fn choices_of_defense<'l>(
        &self,
        subject: &Subject,
        ledger: &'l Ledger<R>,
    ) -> Vec<(&'l Id, &'l LegalAction<R>)> {
        let asked = ledger.prompts.iter().filter(|prompt| {
            subject.targets.contains(&prompt.actor) && !subject.is_actor(&prompt.actor)
        });
        let has_defense = asked.clone().any(|prompt| R::CATALOG.is_defense(&prompt.kind));
        let mut choices: Vec<(&Id, &LegalAction<R>)> = Vec::new();
        for prompt in asked.filter(|prompt| !has_defense || R::CATALOG.is_defense(&prompt.kind)) {
            for answer in self.evident(prompt) {
                let is_listed = |(actor, other): &(&Id, &LegalAction<R>)| {
                    **actor == prompt.actor && other.action == answer.action
                };
                let strikes = answer.targets.iter().any(|target| *target != prompt.actor);
                if (has_defense || !strikes) && !choices.iter().any(is_listed) {
                    choices.push((&prompt.actor, answer));
                }
            }
        }
        choices.truncate(MOST_DEFENSES);
        choices
    }

    pub(super) fn defenses(
        &self,
        forecast: &Forecast<R>,
        subject: &Subject,
        undefended: &Ledger<R>,
        budget: &Budget,
    ) -> Vec<DefenseOdds> {
        let main = subject.main_check(undefended);
        let weigh = |(actor, answer): (&Id, &LegalAction<R>)| {
            let forecast = Forecast { stance: Some((actor, &answer.action)), ..*forecast };
            let (basis, odds, expected) = match self.knowable(subject, || budget.run(&forecast)) {
                Ok((basis, ledger)) => (basis, subject.odds(main, &ledger), expected(&ledger)),
                Err(why) => (why, Vec::new(), Vec::new()),
            };
            DefenseOdds {
                actor: actor.clone(),
                action: Slot::of(&answer.action),
                label: self.label(actor, &answer.action),
                cost: answer.cost.clone(),
                basis,
                odds,
                expected,
            }
        };
        self.choices_of_defense(subject, undefended).into_iter().map(weigh).collect()
    }
}
