//! Stepping copies of a fight from one roll to the next.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{
    Forecast,
    classes::{Class, classes},
    ledger::Ledger,
};
use crate::engine::{
    model::{Action, Agent, Answer, Asks, Fight, State, Task, Throw, Wait},
    primitives::{DiceCursor, Effort, RollRequest, Seed, Thrown},
    resolve::Cx,
    ruleset::Ruleset,
    visibility::Caller,
};

/// The dice of trials, which have nothing to do with those of any encounter.
const TRIAL_SEED: Seed = Seed([0x5a; 32]);
const COPY: usize = 100;

/// The fewest steps that lead from one roll to the next, or to the end.
const LEAST_STEPS: usize = 2;

/// One way that things may have gone so far.
#[derive(Clone)]
struct Branch<R: Ruleset> {
    fight: Fight<R>,
    /// The checks that it has made, by their places in the ledger.
    checks: Vec<usize>,
    chance: f64,
}

enum Reached {
    Roll,
    End,
}

pub(super) struct Explorer<'a, R: Ruleset> {
    forecast: &'a Forecast<'a, R>,
    effort: Effort<'a>,
    pub ledger: Ledger<R>,
}

impl<'a, R: Ruleset> Explorer<'a, R> {
    pub fn new(forecast: &'a Forecast<'a, R>, effort: Effort<'a>) -> Self {
        Self { forecast, effort, ledger: Ledger::default() }
    }

    pub fn follow_all(&mut self) -> Option<()> {
        let mut waiting = Vec::from_iter(self.submit(1.0)?);
        while !waiting.is_empty() {
            let (mut next, count) = (Junction::default(), waiting.len());
            for (index, branch) in waiting.into_iter().enumerate() {
                let rolls = self.ways_to_fall(&branch.fight)?;
                let ways = rolls.iter().map(Vec::len).try_fold(1, usize::checked_mul)?;
                // Giving up early leaves the effort to others, when the end is plainly out of reach.
                let least = (count - index) * LEAST_STEPS * branch.fight.state.step_effort();
                (ways.checked_mul(least)? as u64 <= self.effort.left()).then_some(())?;
                for way in 0..ways {
                    if let Some(fork) = self.go_on(branch.fork(&rolls, way), |_| Some(()))? {
                        next.join(fork, self.effort)?;
                    }
                }
            }
            waiting = next.0.into_values().flatten().collect();
        }
        Some(())
    }

    pub fn follow_one(&mut self, trial: u32, chance: f64) -> Option<()> {
        let mut dice = DiceCursor { epoch: trial.into(), count: 0 };
        let mut waiting = self.submit(chance)?;
        while let Some(mut branch) = waiting {
            branch.fight.throw(|request| dice.draw(TRIAL_SEED, &request.dice));
            waiting = self.go_on(branch, |_| Some(()))?;
        }
        Some(())
    }

    fn submit(&mut self, chance: f64) -> Option<Option<Branch<R>>> {
        let Forecast { fight, submission, caller, .. } = *self.forecast;
        let accepted = fight.judge(submission, Caller { effort: self.effort, ..caller }).ok()?;
        self.go_on(Branch { fight: fight.clone(), checks: Vec::new(), chance }, |cx| {
            // The ledger tells the submission from what is assumed by who gave it.
            cx.by = Agent::Player;
            let taken = cx.accept(accepted, submission.clone());
            cx.by = Agent::Rules;
            taken.ok()
        })
    }

    fn ways_to_fall(&mut self, fight: &Fight<R>) -> Option<Vec<Vec<Class>>> {
        let task = &fight.pending.stack.last()?.task;
        let ways = |roll: &RollRequest| {
            let class_of = |faces: &[u8]| match task {
                Task::Game(frame) => R::roll_class(&fight.state, frame, roll, faces),
                Task::House(frame) => frame.roll_class(&fight.state, roll, faces),
                Task::Void => Vec::new(),
            };
            classes(&roll.dice, class_of, self.effort)
        };
        fight.unthrown().map(ways).collect()
    }

    /// Runs a branch on, and gives it back if it has come to another roll.
    fn go_on(
        &mut self,
        mut branch: Branch<R>,
        first: impl FnOnce(&mut Cx<R>) -> Option<()>,
    ) -> Option<Option<Branch<R>>> {
        branch.fight.version = branch.fight.version.saturating_add(1);
        // For the copy that made this branch.
        self.effort.spend(COPY + 4 * branch.fight.state.roster.len());
        let mut cx = Cx::new(&mut branch.fight, TRIAL_SEED, self.effort, Agent::Rules);
        cx.is_stored = false;
        first(&mut cx)?;
        let reached = self.run(&mut cx).filter(|_| !self.effort.is_spent())?;
        for event in &cx.events {
            self.ledger.note(event, branch.chance, &mut branch.checks);
        }
        match reached {
            Reached::Roll => Some(Some(branch)),
            Reached::End => {
                self.ledger.close(&self.forecast.fight.state, &branch.fight.state, branch.chance);
                Some(None)
            }
        }
    }

    /// The engine's own loop, but for stopping before dice are drawn and before the next turn.
    fn run(&mut self, cx: &mut Cx<R>) -> Option<Reached> {
        loop {
            self.effort.charge(cx.state().step_effort()).ok().filter(|()| cx.fault.is_none())?;
            if cx.open_moment() {
                continue;
            }
            if cx.fight.unthrown().next().is_some() {
                return Some(Reached::Roll);
            }
            if cx.fight.pending.stack.is_empty() {
                let emitted = cx.events.len();
                R::reconcile(cx);
                if cx.events.len() == emitted {
                    return Some(Reached::End);
                }
            } else if !cx.step() && !cx.review_offers() {
                self.answer(cx)?;
            }
        }
    }

    /// Answers the prompt that the fight is waiting on.
    fn answer(&mut self, cx: &mut Cx<R>) -> Option<()> {
        let (fight, gm) = (&*cx.fight, Caller::gm(cx.effort));
        let prompt = *fight.pending.prompts().first()?;
        let key = prompt.key;
        let Asks::Answer(actor, _) = prompt.asks else {
            return cx.take_default(key, prompt.default_action(), gm).ok();
        };
        self.ledger.note_prompt(fight, &prompt, gm);
        let stance = self.forecast.stance.filter(|(who, action)| {
            *who == actor && fight.plan_answer(prompt.depth, actor, action, gm, false).is_ok()
        });
        let likely = || {
            let allows = self.forecast.likely?;
            let (action, _) = fight.likely_answer(prompt.depth, actor, gm)?;
            allows(actor, &action.name()).then_some(action)
        };
        let action =
            stance.map(|(_, action)| action.clone()).or_else(likely).unwrap_or(Action::PASS);
        cx.answer(key, Answer { action, faces: None, by: Agent::Rules, forced: false });
        Some(())
    }
}

impl<R: Ruleset> Branch<R> {
    /// The `way`th way in which these rolls can fall together.
    fn fork(&self, rolls: &[Vec<Class>], mut way: usize) -> Self {
        let (mut fork, mut rolls) = (self.clone(), rolls.iter());
        fork.fight.throw(|_| {
            let Some(classes) = rolls.next() else { return Vec::new() };
            let class = &classes[way % classes.len()];
            way /= classes.len();
            fork.chance *= class.chance;
            class.faces.clone()
        });
        fork
    }
}

impl<R: Ruleset> Fight<R> {
    /// The dice that the top frame is waiting for.
    fn unthrown(&self) -> impl Iterator<Item = &RollRequest> {
        let throws = match self.pending.stack.last().map(|item| &item.wait) {
            Some(Wait::Dice(throws)) => throws.as_slice(),
            _ => &[],
        };
        throws.iter().filter(|throw| !matches!(throw, Throw::Made(_))).map(Throw::request)
    }

    fn throw(&mut self, mut faces: impl FnMut(&RollRequest) -> Vec<u8>) {
        let Some(Wait::Dice(throws)) = self.pending.stack.last_mut().map(|item| &mut item.wait)
        else {
            return;
        };
        for throw in throws.iter_mut().filter(|throw| !matches!(throw, Throw::Made(_))) {
            let request = throw.request().clone();
            *throw = Throw::Made(Thrown { faces: faces(&request), request, entered: false });
        }
    }
}

/// Branches that wait for dice, filed by what is left to resolve in them.
#[derive(Default)]
struct Junction<R: Ruleset>(IndexMap<Vec<u8>, Vec<Branch<R>>>);

impl<R: Ruleset> Junction<R> {
    fn join(&mut self, mut branch: Branch<R>, effort: Effort) -> Option<()> {
        // Closed offers only explain refusals, and would keep like branches apart.
        branch.fight.pending.closed.clear();
        let key = serde_json::to_vec(&(&branch.fight.pending, &branch.checks)).ok()?;
        effort.spend(key.len() / 2);
        let alike = self.0.entry(key).or_default();
        effort.spend(alike.len() * (4 + branch.fight.state.roster.len()));
        match alike.iter_mut().find(|other| is_same(&other.fight.state, &branch.fight.state)) {
            Some(same) => same.chance += branch.chance,
            None => alike.push(branch),
        }
        Some(())
    }
}

/// Equality, without reading what the two still share.
fn is_same<R: Ruleset>(one: &State<R>, other: &State<R>) -> bool {
    let mut pairs = one.roster.iter().zip(&*other.roster);
    pairs.clone().all(|(one, other)| Arc::ptr_eq(one, other) || one.pools == other.pools)
        && pairs.all(|(one, other)| Arc::ptr_eq(one, other) || one == other)
        && one.roster.len() == other.roster.len()
        && one.definitions.len() == other.definitions.len()
        && one
            .definitions
            .iter()
            .zip(&*other.definitions)
            .all(|(one, other)| Arc::ptr_eq(one, other) || one == other)
        && one.progress == other.progress
        && one.zones == other.zones
        && (Arc::ptr_eq(&one.config, &other.config) || one.config.map == other.config.map)
        && one.game == other.game
}
