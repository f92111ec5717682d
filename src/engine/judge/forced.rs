//! Judging a forced rule, which nobody aims.

use super::check::{Asked, Check, Occasion, Plan};
use crate::engine::{
    model::{Action, CommonAction, Fight, Invitation, State},
    primitives::{AreaShape, Effort, Id, Name},
    rules::{CustomAction, CustomTrigger, Relation},
    ruleset::Ruleset,
    visibility::Caller,
};

impl<R: Ruleset> Fight<R> {
    /// None if it cannot happen: its owner is down or cannot pay, or it has nobody to fall on.
    pub(in crate::engine) fn plan_forced(
        &self,
        owner: &Id,
        rule: &Name,
        cause: &Invitation,
        effort: Effort,
    ) -> Option<Plan<R>> {
        let asked = Asked { amount: cause.amount, is_forced_rule: true, ..Asked::default() };
        let plan = |check: &Check<R>| {
            let is_kept_secret = check.actor.profile.has_secret_rules
                && State::<R>::sheet_rules(&check.actor.sheet)
                    .any(|own| own.action(rule).is_some());
            let rule = check.state.custom_action(check.actor, rule).filter(|_| !is_kept_secret)?;
            check.plan(&Action::Common(check.aim_forced(rule, cause)?)).ok()
        };
        self.with_check(
            &self.state,
            owner,
            (Occasion::Granted, &asked),
            (Caller::gm(effort), false),
            plan,
        )
        .ok()?
    }
}

impl<R: Ruleset> Check<'_, R> {
    /// It falls on whoever set it off. One with an area or several targets, or that a time of the fight sets off,
    /// falls on all that it can.
    fn aim_forced(&self, rule: &CustomAction, cause: &Invitation) -> Option<CommonAction> {
        let custom = |target: Option<&Id>, targets| {
            CommonAction::custom(&rule.id, target.cloned(), targets, None, None)
        };
        let suits = |id: &&Id| {
            self.state.get(id).is_some_and(|other| {
                rule.target.is_none_or(|relation| relation.holds(self.actor, other))
            })
        };
        let mut parties = cause.provoker.iter().chain(&cause.culprit).filter(suits);
        let provoker = parties.clone().find(|id| **id != self.actor.id);
        if let Some(area) = rule.area.filter(|_| self.state.place_of(self.actor).is_some()) {
            let stays_home =
                area.shape == AreaShape::Burst && rule.range.is_none_or(|range| range == 0);
            return Some(custom(provoker.filter(|_| !stays_home), Vec::new()));
        }
        let Some(relation) = rule.target.filter(|relation| *relation != Relation::Owner) else {
            return Some(custom(None, Vec::new()));
        };
        let is_a_time = match &rule.trigger {
            Some(CustomTrigger::Event { event, to, .. }) => {
                event.is_a_time() && to.is_none_or(|to| to == Relation::Owner)
            }
            trigger => matches!(trigger, Some(CustomTrigger::Gm { .. })),
        };
        if !is_a_time && rule.area.is_none() && rule.max_targets.is_none() {
            return Some(custom(Some(parties.next()?), Vec::new()));
        }
        let mut targets = self.state.in_order(|other| {
            let alone = || Action::Common(custom(Some(&other.id), Vec::new()));
            State::can_catch(self.actor, relation, other)
                && self.actor.notices(other)
                && self.plan(&alone()).is_ok()
        });
        targets.sort_by_key(|id| Some(id) != provoker);
        targets.truncate(rule.max_targets.map_or(usize::MAX, usize::from));
        Some(custom(None, targets))
    }
}
