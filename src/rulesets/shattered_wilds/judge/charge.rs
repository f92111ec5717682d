//! Judging a Charge: a straight run, and the melee attack at its end.

use super::{
    PlanBuilder,
    attacks::matching_arms,
    moves::{budget, given_path, line},
};
use crate::{
    engine::primitives::{Code, Refusal, refusal},
    rulesets::shattered_wilds::{
        Combatant,
        action::Action,
        catalog::{BAD_PATH, Kind},
        map::{Hex, Walker},
        sheet::Stat,
    },
};

impl PlanBuilder<'_> {
    pub fn charge(&mut self, action: &Action) -> Result<(), Refusal> {
        let Action::Charge { target, attack, .. } = action else { return Ok(()) };
        let target = self.aim_at_enemy(target)?;
        self.turn_into(*attack)?;
        let distance = match self.walker(Kind::Charge).zip(target.position) {
            Some((walker, goal)) => {
                let path = self.run_up(&walker, action, target, goal)?;
                let distance = path.last().map_or(1, |end| end.distance(goal));
                self.follow(&walker, Kind::Charge, path)?;
                distance
            }
            None => self.state_move(Kind::Charge, action.way()).map(|_| 1)?,
        };
        self.arm(action, target, distance)?;
        self.act.contest.iter_mut().for_each(|contest| contest.stat = Stat::Muscles);
        if self.act.is(Kind::Shove) {
            self.act.add_bonus("tackle", 3);
        }
        self.reach(target)
    }

    fn run_up(
        &self,
        walker: &Walker,
        action: &Action,
        target: &Combatant,
        goal: Hex,
    ) -> Result<Vec<Hex>, Refusal> {
        let (actor, way) = (self.actor(), action.way());
        let path = match (way.path, way.to) {
            (Some(path), to) => given_path(walker, path, to)?,
            (None, Some(to)) => given_path(walker, &line(walker.start, to), None)?,
            (None, None) => {
                let melee =
                    matching_arms(&actor.sheet, action.wield()).filter(|arms| arms.mode.is_melee());
                let longest = melee.map(|arms| i32::from(arms.range)).max();
                let reach = longest
                    .filter(|_| !self.act.kind().is_some_and(Kind::needs_adjacency))
                    .unwrap_or(1);
                return shortest_run(walker, budget(actor, Kind::Charge), goal, reach).ok_or_else(
                    || {
                        refusal!(
                            Code::OUT_OF_RANGE,
                            "No straight run brings {actor} within reach of {target}.",
                            actor = &actor.id,
                            target = &target.id
                        )
                    },
                );
            }
        };
        let strides = || walker.legs(&path).map(|(from, to)| to.axial() - from.axial());
        let straight = strides().zip(strides().skip(1)).all(|(a, b)| a == b);
        self.check.require(straight, || {
            refusal!(BAD_PATH, "A Charge keeps to one of the six directions.")
        })?;
        Ok(path)
    }
}

/// The cheapest straight path that ends within `reach` of `goal`.
fn shortest_run(walker: &Walker, budget: i32, goal: Hex, reach: i32) -> Option<Vec<Hex>> {
    if walker.start.distance(goal) > budget + reach {
        return None;
    }
    let run = |first: Hex| {
        let (mut from, mut to, mut used) = (walker.start, first, 0);
        loop {
            used += walker.step(from, to).ok()?;
            if used > budget {
                return None;
            }
            if walker.map.reach_between(to, goal) <= reach && walker.may_stop_at(to) {
                let path = line(walker.start, to);
                return Some(((used, walker.provoked_along(&path).len()), path));
            }
            (from, to) = (to, to.away_from(from));
        }
    };
    walker.start.neighbors().into_iter().filter_map(run).min().map(|(_, path)| path)
}
