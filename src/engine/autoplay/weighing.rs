//! Choosing among house rules, by what their effects are worth and what they cost.

use super::scales::Scales;
use crate::engine::{
    effects::Effect,
    judge::{Check, Plan},
    model::{Action, Combatant, CommonAction, Hit, Invitation, Numbers},
    primitives::{Cost, Name},
    rules::{ALWAYS, CustomAction, Relation},
    ruleset::Ruleset,
};

/// What is kept in one of the game's own pools when buying an option.
const RESERVE: i32 = 2;
/// The least that a rule must gain to be worth using at all.
const NEGLIGIBLE: f64 = 0.05;

pub(super) struct Choice<R: Ruleset> {
    pub action: Action<R>,
    pub plan: Plan<R>,
}

impl<R: Ruleset> Check<'_, R> {
    /// The game's own advice, if it is legal.
    pub(super) fn advice(&self, advise: fn(&Check<R>) -> Option<R::Action>) -> Option<Choice<R>> {
        self.choice(Action::plain(advise(self)?))
    }

    pub(super) fn choice(&self, action: Action<R>) -> Option<Choice<R>> {
        self.plan(&action).ok().map(|plan| Choice { action, plan })
    }

    fn scales<'s>(
        &'s self,
        plan: &Plan<R>,
        paid: i32,
        pending_damage: Option<&'s Hit>,
    ) -> Scales<'s, R> {
        let (actor, numbers) =
            (self.actor, Numbers { degree: 1, rank: 1, paid, amount: self.asked.amount });
        let (target, region) = (
            plan.targets.first().and_then(|id| self.state.get(id)),
            plan.catch.as_ref().and_then(|catch| catch.region),
        );
        Scales {
            state: self.state,
            actor,
            owner: actor,
            target,
            on: None,
            value: None,
            numbers,
            region,
            pending_damage,
            effort: self.effort,
            depth: 0,
        }
    }

    /// The custom action that gains most, with its gain. `attack_worth` says what the attacks that it would take the
    /// place of are worth, each. Those that are `used` are left out.
    pub(super) fn best_rule(
        &self,
        invited: &Invitation,
        attack_worth: f64,
        used: &[Name],
        pending_damage: Option<&Hit>,
    ) -> Option<(Choice<R>, f64)> {
        let mut best: Option<(Choice<R>, f64)> = None;
        for rule in self
            .offered_rules(invited)
            .filter(|rule| !used.contains(&rule.id) && self.afford(&rule.id, &rule.cost).is_ok())
        {
            let is_stock = self
                .state
                .rules_for(&self.actor.sheet)
                .iter()
                .all(|rules| rules.action(&rule.id).is_none());
            let appraised = is_stock.then(|| R::appraise(self, &rule.id)).flatten();
            if appraised.is_some_and(|gain| gain <= 0.0) {
                continue;
            }
            let weigh = |action: Action<R>| {
                let choice = self.choice(action)?;
                let gain =
                    self.worth(rule, &choice, pending_damage) - self.price_of(&choice.plan.cost);
                let forgone = attack_worth * R::attacks_forgone(&choice.plan.cost, &rule.traits);
                Some((choice, appraised.unwrap_or(gain - forgone)))
            };
            for ways in self.ways_to_use(rule, invited) {
                let is_whole = |action: &Action<R>| match action {
                    Action::Common(CommonAction::Custom { targets, .. }) => targets.len() <= 1,
                    _ => true,
                };
                let mut weighed: Vec<_> = ways
                    .actions
                    .filter(is_whole)
                    .take_while(|_| !self.effort.is_low())
                    .filter_map(weigh)
                    .collect();
                weighed.sort_by(|(_, one), (_, other)| other.total_cmp(one));
                let together = self.best_targets(rule, &weighed, pending_damage).and_then(weigh);
                for (choice, gain) in weighed.into_iter().take(1).chain(together) {
                    if best.as_ref().is_none_or(|(_, most)| gain > *most) {
                        best = Some((choice, gain));
                    }
                }
            }
        }
        best
    }

    /// The action aimed at as many of its best single targets as it can have. With no map, an area is taken to
    /// catch one more than its size.
    fn best_targets(
        &self,
        rule: &CustomAction,
        singles: &[(Choice<R>, f64)],
        pending_damage: Option<&Hit>,
    ) -> Option<Action<R>> {
        let most = self
            .most_targets(rule)
            .or(rule.area.map(|area| area.size.unsigned_abs() as usize + 1))?;
        let Action::Common(CommonAction::Custom { targets, paid, .. }) = &singles.first()?.0.action
        else {
            return None;
        };
        let aim =
            |targets| Action::Common(CommonAction::custom(&rule.id, None, targets, None, *paid));
        let useful = singles.iter().filter(|(choice, _)| {
            !targets.is_empty() && self.worth(rule, choice, pending_damage) > 0.0
        });
        let targets = self.most_that_go_together(
            useful.take(most).flat_map(|(choice, _)| choice.plan.targets.clone()).collect(),
            aim,
        );
        (targets.len() > 1).then(|| aim(targets))
    }

    fn worth(&self, rule: &CustomAction, choice: &Choice<R>, pending_damage: Option<&Hit>) -> f64 {
        let paid =
            if let Action::Common(CommonAction::Custom { paid: Some(paid), .. }) = choice.action {
                paid
            } else {
                1
            };
        let scales = self.scales(&choice.plan, paid, pending_damage);
        let part = |target: Option<&Combatant<R>>, is_for_each: bool| {
            let chance =
                rule.check.as_ref().map_or(1.0, |check| R::chance(self.actor, check, target));
            let outcomes =
                [("success", chance), ("failure", 1.0 - chance), (ALWAYS, 1.0)].into_iter();
            let weigh = |(outcome, chance): (&str, f64)| {
                let effects = rule
                    .effects
                    .get(outcome)
                    .into_iter()
                    .flatten()
                    .filter(|effect| effect.needs_target() == is_for_each);
                chance * Scales { target, ..scales }.weigh(effects)
            };
            outcomes.map(weigh).sum::<f64>()
        };
        let each = choice.plan.targets.iter().map(|id| part(self.state.get(id), true)).sum::<f64>();
        let on_self =
            if rule.target.is_none() && rule.area.is_none() { part(None, true) } else { 0.0 };
        each + on_self + part(scales.target, false)
    }

    /// What paying is worth avoiding, apart from the turn's own budget. Nothing is worth one's last point.
    fn price_of(&self, cost: &Cost) -> f64 {
        let price = |(pool, amount): (&Name, i32)| match &**pool {
            pool if R::CATALOG.turn_pools.contains(&pool) => 0.0,
            pool if R::CATALOG.vitals.contains(&pool) && amount >= self.actor.value(pool) => {
                f64::INFINITY
            }
            pool if is_the_games::<R>(pool) => 0.15 * f64::from(amount),
            _ => 0.01,
        };
        cost.iter().map(price).sum()
    }

    /// Whether what it takes to go from the `old` cost to the `new` leaves enough in the game's own pools.
    pub(super) fn can_spare(&self, old: &Cost, new: &Cost) -> bool {
        new.iter().filter(|(pool, amount)| *amount > old.get(pool)).all(|(pool, amount)| {
            !is_the_games::<R>(pool)
                || R::CATALOG.turn_pools.contains(&&**pool)
                || self.actor.value(pool) - amount >= RESERVE
        })
    }

    /// An attack with each option that is worth its price and can be spared.
    pub(super) fn with_options(&self, mut choice: Choice<R>) -> Choice<R> {
        let is_attack = choice.plan.attack;
        for option in self.state.passives(self.actor).filter(|rule| is_attack && rule.optional) {
            let Some(bought) =
                choice.action.clone().and_using(&option.id).and_then(|action| self.choice(action))
            else {
                continue;
            };
            let (old, new) = (&choice.plan.cost, &bought.plan.cost);
            let is_spared = self.can_spare(old, new);
            let price = self.price_of(new) - self.price_of(old) + R::attacks_forgone(new, &[])
                - R::attacks_forgone(old, &[]);
            // One that adds nothing is a mark that some other rule waits for.
            let worth = if option.adds.is_empty() {
                0.5
            } else {
                self.scales(&bought.plan, 1, None).passive(option)
            };
            if is_spared && worth > price {
                choice = bought;
            }
        }
        choice
    }

    /// What to do with a turn: a house rule, if one gains more than the game's own advice would.
    pub(super) fn best_move(&self, used: &[Name]) -> Option<Choice<R>> {
        let advice = self.advice(R::policy);
        let attack_worth = f64::from(advice.as_ref().is_some_and(|advice| advice.plan.attack));
        let rule = self
            .best_rule(&Invitation::default(), attack_worth, used, None)
            .filter(|(_, gain)| *gain > NEGLIGIBLE);
        Some(self.with_options(rule.map(|(choice, _)| choice).or(advice)?))
    }

    /// How far off the actor can hurt an enemy with a house rule, again and again.
    pub fn farthest_harm(&self) -> i32 {
        let is_lasting = |rule: &CustomAction| {
            let refills = |pool: &Name| {
                self.state
                    .custom_pools(self.actor)
                    .any(|own| own.id == *pool && own.each_turn > Some(0))
            };
            rule.cost.iter().all(|(pool, amount)| {
                R::CATALOG.turn_pools.contains(&&**pool)
                    || refills(pool)
                    || self.actor.value(pool) > amount
            })
        };
        let harms = |rule: &&CustomAction| {
            rule.trigger.is_none()
                && rule.target.is_some_and(Relation::takes_enemies)
                && is_lasting(rule)
                && rule.requires.as_ref().is_none_or(|condition| self.actor.has(condition))
                && rule.all_effects().iter().any(|effect| matches!(effect, Effect::Damage(_)))
        };
        self.state
            .custom_actions(self.actor)
            .filter(harms)
            .filter_map(|rule| rule.range)
            .max()
            .unwrap_or(0)
    }
}

fn is_the_games<R: Ruleset>(pool: &str) -> bool {
    R::CATALOG.pools.iter().any(|own| own.name == pool)
}
