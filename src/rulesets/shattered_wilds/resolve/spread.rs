//! One roll against several targets. All choose their defenses first, and then each is settled alone.

use super::{
    act::{Act, What},
    stages::Stage,
};
use crate::{
    engine::{
        model::HouseAction,
        primitives::{Effort, Id},
    },
    rulesets::shattered_wilds::{Cx, catalog::Kind},
};

impl Act {
    /// Its house rule, if that has an area or several targets.
    pub fn spread(&self) -> Option<&HouseAction> {
        if let What::House(deed) = &self.what { deed.is_spread().then_some(deed) } else { None }
    }

    pub fn is_area(&self) -> bool {
        self.spread().is_some_and(HouseAction::is_area)
    }

    /// The targets that have yet to be settled.
    pub fn unsettled(&self) -> impl Iterator<Item = &Id> {
        self.targets.iter().chain(self.spread().into_iter().flat_map(HouseAction::waiting))
    }

    /// Turns to the next target that can still be got at, and says whether there was one.
    pub fn turn_to_next(&mut self, cx: &mut Cx) -> bool {
        loop {
            let What::House(deed) = &mut self.what else { return false };
            if !deed.next_target() {
                return false;
            }
            self.targets = deed.target.iter().cloned().collect();
            cx.effort().spend(Effort::PLAN);
            self.added_damage = None;
            self.boosts_taken.retain(|kind| *kind != Kind::DistributedShifts);
            if self.lost_target(cx.state()).is_none() {
                break;
            }
        }
        if let Some((contest, target)) = self.contest.as_mut().zip(self.targets.first()) {
            contest.stance = std::mem::take(contest.stance_of(target, true));
        }
        self.find_rivals(cx);
        true
    }

    /// The present target is settled, so the next is rolled against.
    pub fn go_round_again(&mut self, cx: &mut Cx) {
        if self.turn_to_next(cx) {
            self.stage = Stage::Roll;
        } else if self.spread().is_some() {
            self.finish_attack(cx);
        }
    }
}
