//! A house rule's one roll against several targets, each of whom reacts, evades and suffers alone.

use super::{
    act::{Act, Stage},
    steps::Step,
};
use crate::{
    engine::{
        model::{HouseAction, Settled, State},
        primitives::Id,
        resolve::Cx,
    },
    rulesets::sky::{Sky, edition::Edition},
};

impl Act {
    /// Its house rule, if that has an area or several targets.
    pub fn spread(&self) -> Option<&HouseAction> {
        self.deed.as_deref().filter(|deed| deed.is_spread())
    }

    /// Whether `id` is or has been one of several targets.
    pub fn falls_on(&self, id: &Id) -> bool {
        self.spread().is_some_and(|deed| {
            deed.waiting().contains(id)
                || deed.settled().iter().any(|settled| settled.target.as_ref() == Some(id))
        })
    }

    /// Whether the present one of several targets can no longer be got at.
    pub fn must_skip<E: Edition>(&self, state: &State<Sky<E>>) -> bool {
        self.spread().is_some()
            && self.target.is_some()
            && (self.victim(state).is_none() || self.lost_target(state).is_some())
    }

    /// Goes on with the next target or, after the last, with what follows from the action.
    pub fn turn_to_next<E: Edition>(&mut self, cx: &mut Cx<Sky<E>>) -> Step<E> {
        while let Some(target) =
            self.deed.as_mut().and_then(|deed| deed.next_target().then(|| deed.target.clone()))
        {
            self.target = target;
            (self.course.evasion, self.course.dodging, self.course.outcome, self.course.margin) =
                (None, None, None, 0);
            if !self.must_skip(cx.state()) {
                self.course.stage = Stage::Reactions;
                return self.invite_reactions(cx.state(), true);
            }
        }
        if let Some(deed) = self.spread() {
            self.recall(deed.best_outcome()?.clone());
        }
        self.invite_following(cx)
    }

    /// Stands as it did when it was settled against one of its targets.
    pub fn recall(&mut self, Settled { target, outcome, degree }: Settled) {
        (self.target, self.course.outcome, self.course.margin) =
            (target, outcome.parse().ok(), degree);
    }
}
