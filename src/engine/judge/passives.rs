//! The passives that an action is taken with, and what they do to its cost.

use super::check::{Check, Plan};
use crate::engine::{
    model::{Action, Circumstances, Engaged, Scope},
    primitives::{Code, Cost, Formula, Name, Refusal, refusal},
    rules::Passive,
    ruleset::Ruleset,
};

/// Where a refusal points if an option does not go with an action, whoever that is aimed at.
pub(super) const USING: &str = "/action/using";

impl<'a, R: Ruleset> Check<'a, R> {
    /// In order: the passive that offers the action, the one that teaches it, its options, and the rest that are set off.
    pub(super) fn engage(&self, action: &Action<R>, offer: Option<&Passive>) -> Vec<Engaged> {
        let (kind, all) = (action.kind(), || self.state.passives(self.actor));

        let teacher = all()
            .find(|rule| rule.triggers.is_empty() && rule.offers.iter().any(|name| name == kind));
        let options = action
            .using()
            .iter()
            .filter_map(|id| all().find(|rule| rule.optional && rule.id == *id));
        let boosts = self.asked.set_off.iter().copied().filter(|rule| rule.offers.is_empty());
        let mut engaged: Vec<Engaged> = Vec::new();
        offer.into_iter().chain(teacher).chain(options).chain(boosts).for_each(
            |rule| match engaged.iter_mut().find(|other| other.id == rule.id) {
                Some(again) => again.paid += i32::from(rule.times.is_some()),
                None => engaged.push(Engaged {
                    id: rule.id.clone(),
                    paid: 1,
                    amount: self.asked.amount,
                }),
            },
        );
        engaged
    }

    /// The passives that are engaged, but for those that were only set off with the action.
    pub fn chosen_passives(&self) -> impl Iterator<Item = (&'a Passive, &'a Engaged)> {
        self.engaged_passives().filter(|(rule, _)| rule.optional || !rule.offers.is_empty())
    }

    fn engaged_passives(&self) -> impl Iterator<Item = (&'a Passive, &'a Engaged)> {
        let (state, actor) = (self.state, self.actor);
        self.engaged.iter().filter_map(move |engaged| {
            Some((state.passives(actor).find(|rule| rule.id == *engaged.id)?, engaged))
        })
    }

    /// Holds the action to what the engaged passives ask, and brings its cost into line with all that apply.
    pub(super) fn apply_passives(
        &self,
        action: &Action<R>,
        name: &Name,
        plan: &mut Plan<R>,
    ) -> Result<(), Refusal> {
        let deed = plan.frame.as_ref().and_then(R::deed);
        for id in action.using() {
            let option =
                self.state.passives(self.actor).find(|rule| rule.optional && rule.id == *id);
            if !option.zip(deed).is_some_and(|(option, deed)| option.when.suits(deed)) {
                let (code, actor) = (Code::REQUIREMENT_UNMET, &self.actor.id);
                let refusal = match option {
                    Some(_) => refusal!(
                        code,
                        "`{ability}` does not go with this {action}.",
                        actor = actor,
                        ability = &**id,
                        action = name
                    ),
                    None => refusal!(
                        code,
                        "{actor} has no ability `{ability}` to declare with {action}.",
                        actor = actor,
                        ability = &**id,
                        action = name
                    ),
                };
                return Err(refusal.at(USING));
            }
        }
        let now = Circumstances::acting(
            deed.unwrap_or(name),
            plan.targets.first().and_then(|id| self.state.get(id)),
        );
        let mut pool =
            if let Action::Game(action, _) = action { R::chosen_pool(action) } else { None };
        for (rule, engaged) in self.engaged_passives() {
            let scope = rule.scope(self.state, self.actor, now.other, Some(engaged));
            let applies = rule.when.holds(self.actor, &now, &scope);
            if rule.optional || !rule.offers.is_empty() {
                self.require(applies, || {
                    refusal!(
                        Code::REQUIREMENT_UNMET,
                        "{rule} does not apply to this {action}.",
                        rule = &rule.id,
                        action = name
                    )
                })?;
                self.require_ready(rule)?;
                self.require_times(&rule.id, rule.times.as_ref(), engaged.paid, &scope)?;
                plan.cost.add_times(&self.price(name, rule.prices(), pool.take())?, engaged.paid);
            }
            let only_teaches = rule.triggers.is_empty() && !rule.offers.is_empty();
            if applies
                && !only_teaches
                && self.state.rule_index().has_passives
                && self.state.house_passives(self.actor).any(|own| own.id == rule.id)
            {
                plan.using.push(rule.id.clone());
            }
        }
        if self.state.may_change_costs() {
            for one in
                self.state.applying(self.actor, &now, &|rule| rule.cost_changes().next().is_some())
            {
                one.rule
                    .cost_changes()
                    .for_each(|(pool, by)| plan.cost.change(pool, one.scope.value(by)));
            }
        }
        let provoker = self
            .asked
            .provoker
            .filter(|_| self.offer.is_some_and(|offer| !offer.any_target) && plan.attack);
        provoker.map_or(Ok(()), |provoker| {
            self.require(plan.targets.contains(provoker), || {
                refusal!(
                    Code::INVALID_TARGET,
                    "This {action} must be aimed at whoever set it off.",
                    action = name
                )
            })
        })
    }

    fn require_ready(&self, rule: &Passive) -> Result<(), Refusal> {
        self.require_condition(&rule.id, rule.requires.as_ref())?;
        let lacking = rule.needs.iter().find(|need| !R::has_in_hand(&self.actor.sheet, need));
        lacking.map_or(Ok(()), |need| {
            self.require(false, || {
                refusal!(
                    Code::REQUIREMENT_UNMET,
                    "{action} needs {actor} to have this: {need}.",
                    action = &rule.id,
                    actor = &self.actor.id,
                    need = need
                )
            })
        })
    }

    pub(super) fn require_condition(
        &self,
        rule: &Name,
        needed: Option<&Name>,
    ) -> Result<(), Refusal> {
        let Some(needed) = needed else { return Ok(()) };
        self.require(self.actor.has(needed), || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "{action} needs {actor} to be {condition}.",
                action = rule,
                actor = &self.actor.id,
                condition = needed
            )
        })
    }

    pub(super) fn require_times(
        &self,
        rule: &Name,
        times: Option<&Formula>,
        paid: i32,
        scope: &Scope<R>,
    ) -> Result<(), Refusal> {
        let most = times.map_or(1, |times| scope.value(times));
        self.require(paid <= most, || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "The most times that {action} can be paid for is {most}, and this is {paid}.",
                action = rule,
                most = most,
                paid = paid
            )
        })
    }

    /// The one of `prices` that takes from `pool`, or else the first that the actor can afford.
    pub fn price<'p>(
        &self,
        action: &Name,
        mut prices: impl Iterator<Item = &'p Cost> + Clone,
        pool: Option<&Name>,
    ) -> Result<Cost, Refusal> {
        let Some(pool) = pool else {
            let affordable = prices
                .clone()
                .find(|cost| cost.iter().all(|(pool, amount)| self.actor.value(pool) >= amount));
            return Ok(affordable.or(prices.next()).cloned().unwrap_or_default());
        };
        prices.find(|cost| cost.get(pool) > 0).cloned().ok_or_else(|| {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "{action} is not paid for with {pool}.",
                action = action,
                pool = pool
            )
        })
    }
}
