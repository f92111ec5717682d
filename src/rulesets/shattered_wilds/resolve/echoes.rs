//! Echoes: one roll that is held against someone else, or against its target once more.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{
    act::{Act, What},
    contest::{Contest, Stance},
    stages::Stage,
};
use crate::{
    engine::{model::HouseAction, primitives::Id, rules::CustomAction},
    rulesets::shattered_wilds::{
        Next,
        catalog::{Against, Kind},
    },
};

/// By how much a shot may miss its target, and hit whoever has stepped into its way.
const NEAR_MISS: i32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Echo {
    /// It has its action's own effect.
    Whole,
    /// It deals just so many points, whatever the shifts.
    Points(i32),
}

impl Echo {
    /// Only the target has anything left to decide or to roll.
    pub fn goes_through(stage: Stage) -> bool {
        use Stage::*;
        matches!(
            stage,
            Begin
                | Defense
                | Conviction
                | Roll
                | Rolled
                | Karma
                | Reroll
                | Rerolled
                | Verdict
                | Settle
                | Effect
                | Done
        )
    }
}

impl Act {
    fn echo_on(&self, target: &Id, what: What, echo: Echo) -> Self {
        let contest = self.contest.as_ref().map(|contest| Contest {
            stance: Stance::default(),
            later_stances: Vec::new(),
            rivals: Vec::new(),
            ..contest.clone()
        });
        Self {
            targets: vec![target.clone()],
            arms: self.arms.clone(),
            contest,
            forced: true,
            echo: Some(echo),
            ..Self::new(&self.actor, what)
        }
    }

    /// Moves a point of damage to each of `targets`, as often as it is named.
    pub fn distribute(&mut self, targets: &[Id]) {
        *self.added_damage.get_or_insert(0) -= targets.len() as i32;
        for target in targets.iter().collect::<IndexSet<_>>() {
            let points = targets.iter().filter(|id| *id == target).count() as i32;
            self.sequels.push(self.echo_on(target, What::Rule(Kind::Strike), Echo::Points(points)));
        }
    }

    /// A shot that only just misses hits whoever is in its way, with no shifts and no defense.
    pub fn catch_near_miss(&mut self) -> Option<()> {
        let (guard, contest) = (self.guard.as_ref()?, self.contest.as_ref()?);
        let hit = Self { contest: None, ..self.echo_on(guard, self.what.clone(), Echo::Whole) };
        let is_near = contest.score?.misses_within(self.rivals().next()?.total?, NEAR_MISS);
        is_near.then(|| self.sequels.push(hit))
    }

    /// Has the target resist `rule` too, against the total that is already rolled.
    pub fn follow_with(&mut self, rule: &CustomAction) -> Option<()> {
        let (target, skill) =
            (self.target()?, rule.check.as_ref()?.against.as_ref()?.parse().ok()?);
        let mut sequel = self.echo_on(
            target,
            What::House(Box::new(HouseAction::against(rule, &self.actor, target))),
            Echo::Whole,
        );
        sequel.contest.as_mut()?.against = Some(Against::Skill(skill));
        self.sequels.push(sequel);
        Some(())
    }

    pub fn next_sequel(&mut self) -> Option<Next> {
        let sequel = (!self.sequels.is_empty()).then(|| self.sequels.remove(0))?;
        self.stage = Stage::Sequel;
        Some(Next::Call(sequel.into_frame()))
    }
}
