//! Refusing a passive that names what the fight does not have, or could never apply.

use super::{
    effects::Setting,
    vocabulary::{Vocabulary, each, field, never_unless, one_of, texts},
};
use crate::engine::{
    primitives::{Cost, Name, Refusal, pointer_token},
    rules::{CustomTrigger, Filter, Passive},
    ruleset::Ruleset,
};

impl<R: Ruleset> Vocabulary<R> {
    pub(super) fn validate_passive(
        &self,
        rule: &Passive,
        is_of_condition: bool,
    ) -> Result<(), Refusal> {
        let is_triggered = !rule.triggers.is_empty();
        let setting = Setting {
            has_target: true,
            has_rank: is_of_condition || rule.requires.is_some(),
            has_trigger: is_triggered,
            has_no_dice: true,
            ..Setting::default()
        };
        field("/requires", rule.requires.iter().try_for_each(|name| self.condition(name)))?;
        each("/needs", &rule.needs, |name| self.action_or_mark(name))?;
        field("/when", self.validate_filter(&rule.when, setting))?;
        field("/times", self.validate_formula(rule.times.as_ref(), setting))?;
        for (value, formula) in &rule.adds {
            let verdict = self
                .validate_value(value, &rule.when)
                .and_then(|()| self.validate_formula(Some(formula), setting));
            field(&format!("/adds/{}", pointer_token(value)), verdict)?;
        }
        if let Some(stat) = &rule.stand_in {
            field(
                "/stand_in",
                self.stat(stat).and(never_unless(
                    !rule.when.stats.is_empty(),
                    "`when.stats` must say what it stands in for",
                )),
            )?;
        }
        each("/triggers", &rule.triggers, |trigger| {
            field(
                "/type",
                never_unless(
                    matches!(trigger, CustomTrigger::Action { .. }),
                    "a passive is set off only by an `action`",
                ),
            )?;
            self.validate_trigger(trigger)
        })?;
        each("/offers", &rule.offers, |name| {
            one_of("action", name, texts(&self.built_in))?;
            never_unless(
                is_triggered || self.learned.contains(name),
                "anyone can take that action, so offering it needs `triggers`",
            )
        })?;
        field("/cost", Self::validate_cost(&rule.cost, texts(&self.pools)))?;
        each("/other_costs", &rule.other_costs, |cost| {
            Self::validate_cost(cost, texts(&self.pools))
        })?;
        validate_use(rule, is_of_condition)
    }

    fn validate_filter(&self, filter: &Filter, setting: Setting) -> Result<(), Refusal> {
        for (path, names) in
            [("/actions", &filter.actions), ("/with", &filter.with), ("/unless", &filter.unless)]
        {
            each(path, names, |name| self.action_or_mark(name))?;
        }
        each("/unless", &filter.unless, |name| {
            never_unless(!filter.with.contains(name), "`with` asks for the same mark")
        })?;
        each("/rolls", &filter.rolls, |roll| {
            one_of("roll", roll, R::CATALOG.rolls.iter().copied())
        })?;
        each("/stats", &filter.stats, |stat| self.stat(stat))?;
        field("/formula", self.validate_formula(filter.formula.as_ref(), setting))
    }

    fn validate_value(&self, value: &Name, filter: &Filter) -> Result<(), Refusal> {
        if R::CATALOG.modifier_targets.contains(&&**value) {
            return Ok(());
        }
        let values = R::CATALOG
            .modifier_targets
            .iter()
            .copied()
            .chain(R::CATALOG.values.iter().map(|topic| topic.name));
        value
            .strip_suffix("_cost")
            .map_or_else(|| one_of("value", value, values), |pool| self.pool(pool))?;
        never_unless(
            filter.rolls.is_empty() && filter.stats.is_empty() && !filter.defending,
            "`rolls`, `stats` and `defending` pick rolls, and this is no part of a roll",
        )
    }
}

/// Refuses fields that do not go together.
fn validate_use(rule: &Passive, is_of_condition: bool) -> Result<(), Refusal> {
    let (is_paid, names_action) = (
        rule.optional || !rule.offers.is_empty(),
        !(rule.when.actions.is_empty() && rule.when.with.is_empty()),
    );
    let is_offer = !(rule.offers.is_empty() || rule.triggers.is_empty());
    let rules = [
        (
            "",
            rule.is_latent() || !rule.adds.is_empty() || rule.stand_in.is_some(),
            "it needs `adds` or `stand_in`",
        ),
        (
            "",
            !is_of_condition || !rule.is_latent() && rule.aura.is_none(),
            "a condition's passive simply applies to its bearer; use `requires` for any other",
        ),
        ("/aura", rule.aura.is_none() || !rule.is_latent(), "an aura cannot be bought or set off"),
        (
            "/optional",
            !rule.optional || rule.triggers.is_empty() && rule.offers.is_empty(),
            "an option has no `triggers` or `offers`",
        ),
        (
            "/when",
            !rule.optional || names_action,
            "an option must say what it is bought with, in `actions` or `with`",
        ),
        (
            "/when/defending",
            !(rule.is_latent() && rule.when.defending),
            "it is used with its owner's own action",
        ),
        (
            "/any_target",
            is_offer || !rule.any_target,
            "only what is offered as an answer is held to a target",
        ),
        ("/times", rule.optional || rule.times.is_none(), "only an option is bought several times"),
        (
            "/cost",
            is_paid || rule.prices().all(Cost::is_free),
            "only an option or an offer is paid for; to change a cost, add to one such as `ap_cost`",
        ),
    ];
    rules.into_iter().try_for_each(|(path, works, why)| field(path, never_unless(works, why)))
}
