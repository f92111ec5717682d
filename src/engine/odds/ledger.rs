//! The events of every branch, each weighed by its chance.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::engine::{
    judge::LegalAction,
    model::{Agent, Asks, CoreEvent, Event, Fight, OpenPrompt, State, Wait, damage},
    primitives::{Die, Id, Name, Roll, Term},
    ruleset::Ruleset,
    visibility::Caller,
};

/// What may come of a submission. Every list is in the order in which things were first met.
#[derive(Debug, Default)]
pub struct Ledger<R: Ruleset> {
    pub checks: Vec<WeighedCheck>,
    pub rolls: Vec<SeenRoll>,
    pub fates: IndexMap<Id, Fate>,
    pub prompts: Vec<SeenPrompt<R>>,
    /// Who gave an answer that was not the submission, to what, and which. None is the GM.
    pub assumed: Vec<(Option<Id>, Name, Name)>,
    /// The chance that an action is lost, by its actor.
    pub lost: IndexMap<Id, f64>,
    /// Everyone whose numbers went into any of this.
    pub involved: BTreeSet<Id>,
}

#[derive(Debug)]
pub struct WeighedCheck {
    pub actor: Id,
    pub action: Name,
    /// How many checks of this actor and action come before it.
    pub nth: usize,
    /// What is the same in every branch.
    pub target: Option<Id>,
    pub against: Vec<Term>,
    pub outcomes: IndexMap<Name, f64>,
}

/// What one roll has in every branch that makes it.
#[derive(Debug)]
pub struct SeenRoll {
    pub combatant: Id,
    pub purpose: Name,
    /// How many checks come before it.
    after: usize,
    pub dice: Option<Vec<Die>>,
    pub modifiers: Vec<Term>,
    pub pool: Vec<Term>,
    pub difficulty: Vec<Term>,
}

#[derive(Debug, Default)]
pub struct Fate {
    pub damage: f64,
    pub falls: f64,
    pub pools: IndexMap<Name, f64>,
}

#[derive(Debug)]
pub struct SeenPrompt<R: Ruleset> {
    pub actor: Id,
    pub kind: Name,
    offered: Vec<Name>,
    pub answers: Vec<LegalAction<R>>,
}

impl<R: Ruleset> Ledger<R> {
    /// `made` holds the checks that the branch has made so far.
    pub(in crate::engine) fn note(&mut self, event: &Event<R>, chance: f64, made: &mut Vec<usize>) {
        let Event::Core(event) = event else { return };
        match event {
            CoreEvent::Declared { actor: Some(actor), action, targets, kind, by, .. } => {
                self.involve(targets.iter().chain([actor]));
                if let Some(kind) = kind.as_ref().filter(|_| *by != Agent::Player) {
                    self.assume(Some(actor), kind, action);
                }
            }
            CoreEvent::Passed { combatant, kind, by } if *by != Agent::Player => {
                self.assume(Some(combatant), kind, "pass");
            }
            CoreEvent::Ruling { topic, choice: Some(choice), .. } => {
                self.assume(None, topic, choice);
            }
            CoreEvent::Rolled { combatant, roll } => {
                self.involve([combatant]);
                self.note_roll(combatant, roll, made.len());
            }
            CoreEvent::Resolved {
                actor: Some(actor), action, target, outcome, against, ..
            } => {
                self.involve(target.iter().chain([actor]));
                let check = self.next_check(actor, action, target, against, made);
                check.target.take_if(|first| Some(&*first) != target.as_ref());
                check.against.retain(|term| against.contains(term));
                *check.outcomes.entry(outcome.clone()).or_default() += chance;
            }
            CoreEvent::ActionLost { actor: Some(actor), .. } => {
                *self.lost.entry(actor.clone()).or_default() += chance;
            }
            CoreEvent::PoolChanged { combatant, pool, change, cause, .. } if *change != 0 => {
                self.involve([combatant]);
                let fate = self.fates.entry(combatant.clone()).or_default();
                fate.damage += chance * f64::from(damage::<R>(pool, *change, cause));
                *fate.pools.entry(pool.clone()).or_default() += chance * f64::from(*change);
            }
            _ => {}
        }
    }

    /// Notes who has fallen at the end of a branch.
    pub(super) fn close(&mut self, before: &State<R>, after: &State<R>, chance: f64) {
        for down in after.combatants().filter(|combatant| !R::is_standing(combatant)) {
            if before.get(&down.id).is_some_and(R::is_standing) {
                self.involve([&down.id]);
                self.fates.entry(down.id.clone()).or_default().falls += chance;
            }
        }
    }

    pub(super) fn note_prompt(&mut self, fight: &Fight<R>, prompt: &OpenPrompt, caller: Caller) {
        let (Asks::Answer(actor, window), Some(Wait::Answers { offers, .. })) =
            (prompt.asks, fight.pending.stack.get(prompt.depth).map(|item| &item.wait))
        else {
            return;
        };
        let Some(offer) = offers.iter().find(|offer| offer.actor == *actor) else { return };
        let is_this = |seen: &SeenPrompt<R>| {
            seen.actor == *actor && seen.kind == window.kind && seen.offered == offer.actions
        };
        if !self.prompts.iter().any(is_this) {
            self.prompts.push(SeenPrompt {
                actor: actor.clone(),
                kind: window.kind.clone(),
                offered: offer.actions.clone(),
                answers: fight.list_answers(prompt.depth, actor, caller, true).legal,
            });
        }
    }

    fn involve<'i>(&mut self, ids: impl IntoIterator<Item = &'i Id>) {
        self.involved.extend(ids.into_iter().cloned());
    }

    fn assume(&mut self, actor: Option<&Id>, kind: &Name, answer: &str) {
        let assumption = (actor.cloned(), kind.clone(), answer.into());
        if !self.assumed.contains(&assumption) {
            self.assumed.push(assumption);
        }
    }

    fn next_check(
        &mut self,
        actor: &Id,
        action: &Name,
        target: &Option<Id>,
        against: &[Term],
        made: &mut Vec<usize>,
    ) -> &mut WeighedCheck {
        let is_like = |check: &WeighedCheck| check.actor == *actor && check.action == *action;
        let nth = made.iter().filter(|index| is_like(&self.checks[**index])).count();
        let known = self.checks.iter().position(|check| is_like(check) && check.nth == nth);
        let index = known.unwrap_or(self.checks.len());
        if known.is_none() {
            self.checks.push(WeighedCheck {
                actor: actor.clone(),
                action: action.clone(),
                nth,
                target: target.clone(),
                against: against.to_vec(),
                outcomes: IndexMap::new(),
            });
        }
        made.push(index);
        &mut self.checks[index]
    }

    fn note_roll(&mut self, combatant: &Id, roll: &Roll, after: usize) {
        let dice = || roll.dice.iter().map(|die| Die { sides: die.sides, role: die.role.clone() });
        let is_this = |seen: &&mut SeenRoll| {
            seen.combatant == *combatant && seen.purpose == roll.purpose && seen.after == after
        };
        let Some(seen) = self.rolls.iter_mut().find(is_this) else {
            return self.rolls.push(SeenRoll {
                combatant: combatant.clone(),
                purpose: roll.purpose.clone(),
                after,
                dice: Some(dice().collect()),
                modifiers: roll.modifiers.clone(),
                pool: roll.pool.clone(),
                difficulty: roll.difficulty.clone(),
            });
        };
        seen.dice.take_if(|first| !first.iter().cloned().eq(dice()));
        for (common, terms) in [
            (&mut seen.modifiers, &roll.modifiers),
            (&mut seen.pool, &roll.pool),
            (&mut seen.difficulty, &roll.difficulty),
        ] {
            // Going on from the last match keeps long lists, which are mostly alike, from being searched over and over.
            let mut next = 0;
            common.retain(|term| {
                let mut places = (next..terms.len()).chain(0..next);
                places
                    .find(|place| terms[*place] == *term)
                    .inspect(|place| next = place + 1)
                    .is_some()
            });
        }
    }
}
