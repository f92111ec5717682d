//! Refusing a house rule that names what the fight does not have.

use std::marker::PhantomData;

use indexmap::IndexSet;

use crate::engine::{
    model::{Combatant, HouseAction, IMPROVISE, State, is_common_type},
    primitives::{Code, Cost, Modifier, Name, Refusal, pointer_token, refusal},
    rules::{
        CustomAction, CustomCondition, CustomTrigger, Effect, Happening, HouseCheck, HouseRules,
        Timing,
    },
    ruleset::Ruleset,
};

/// The names that a rule may use: the game's own, and all that the table and the sheets define.
pub struct Vocabulary<R> {
    pools: IndexSet<Name>,
    conditions: IndexSet<Name>,
    built_in: IndexSet<Name>,
    custom: IndexSet<Name>,
    game: PhantomData<R>,
}

/// Refuses a `name` that is not among the `known`.
fn one_of<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Refusal> {
    if known.clone().any(|known| known == name) {
        Ok(())
    } else {
        Err(Refusal::unknown(what, name, known))
    }
}

/// Validates each of `items`, which stand in a list at `path`.
fn each<T>(
    path: &str,
    items: &[T],
    validate: impl Fn(&T) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let validate = |(index, item)| {
        validate(item).map_err(|refusal: Refusal| refusal.at(format_args!("{path}/{index}")))
    };
    items.iter().enumerate().try_for_each(validate)
}

fn field(path: &str, verdict: Result<(), Refusal>) -> Result<(), Refusal> {
    verdict.map_err(|refusal| refusal.at(path))
}

fn texts(names: &IndexSet<Name>) -> impl Iterator<Item = &str> + Clone {
    names.iter().map(|name| &**name)
}

/// Refuses ids, of the rules in the list at `path`, that are ill-formed, repeated or `taken`.
fn fresh_ids<'a>(
    path: &str,
    ids: impl Iterator<Item = &'a Name>,
    taken: impl Fn(&str) -> bool,
) -> Result<(), Refusal> {
    let mut seen = Vec::new();
    for (index, id) in ids.enumerate() {
        let at = format!("{path}/{index}/id");
        if !(1..=64).contains(&id.chars().count())
            || !id.chars().all(|c| c.is_alphanumeric() || c == '_')
        {
            return field(
                &at,
                Err(refusal!(Code::INVALID, "A rule's id is 1 to 64 letters, digits and `_`.")),
            );
        }
        if taken(id) || seen.contains(&id) {
            return field(
                &at,
                Err(refusal!(Code::INVALID, "The id `{id}` is taken by another rule.", id = &**id)),
            );
        }
        seen.push(id);
    }
    Ok(())
}

impl<R: Ruleset> Vocabulary<R> {
    pub fn of(state: &State<R>) -> Self {
        let mut vocabulary = Self {
            pools: R::CATALOG.pools.iter().map(|pool| pool.name.into()).collect(),
            conditions: R::CATALOG
                .conditions
                .iter()
                .map(|condition| condition.name.into())
                .collect(),
            built_in: (R::CATALOG.actions)().into_iter().map(|action| action.kind).collect(),
            custom: [IMPROVISE.into()].into(),
            game: PhantomData,
        };
        for rules in state.all_house_rules() {
            vocabulary.pools.extend(rules.pools.iter().map(|pool| pool.id.clone()));
            vocabulary
                .conditions
                .extend(rules.conditions.iter().map(|condition| condition.id.clone()));
            vocabulary.custom.extend(rules.actions.iter().map(|action| action.id.clone()));
        }
        vocabulary
    }

    pub(in crate::engine) fn condition(&self, name: &Name) -> Result<(), Refusal> {
        if self.conditions.contains(name) {
            return Ok(());
        }
        Err(Refusal::unknown("condition", name, texts(&self.conditions)))
    }

    fn pool(&self, name: &Name) -> Result<(), Refusal> {
        if self.pools.contains(name) {
            return Ok(());
        }
        Err(Refusal::unknown("pool", name, texts(&self.pools)))
    }

    fn action(&self, name: &Name) -> Result<(), Refusal> {
        if self.built_in.contains(name) || self.custom.contains(name) {
            return Ok(());
        }
        Err(Refusal::unknown("action", name, texts(&self.built_in).chain(texts(&self.custom))))
    }

    pub(in crate::engine) fn validate_table(&self, state: &State<R>) -> Result<(), Refusal> {
        field("/settings/house_rules", self.validate_rules(&state.table_settings().house_rules))
    }

    pub(super) fn validate_rules(&self, rules: &HouseRules) -> Result<(), Refusal> {
        let reserved =
            |id: &str| texts(&self.built_in).any(|name| name == id) || is_common_type(id);
        fresh_ids("/actions", rules.actions.iter().map(|rule| &rule.id), reserved)?;
        fresh_ids("/conditions", rules.conditions.iter().map(|rule| &rule.id), |id| {
            R::CATALOG.conditions.iter().any(|c| c.name == id)
        })?;
        fresh_ids("/pools", rules.pools.iter().map(|rule| &rule.id), |id| {
            R::CATALOG.pools.iter().any(|pool| pool.name == id)
        })?;
        each("/pools", &rules.pools, |pool| match pool.start {
            Some(start) if start > pool.max => {
                Err(refusal!(Code::INVALID, "A pool cannot start above its `max`.").at("/start"))
            }
            _ => Ok(()),
        })?;
        each("/actions", &rules.actions, |rule| self.validate_action(rule))?;
        each("/conditions", &rules.conditions, |rule| self.validate_condition(rule))
    }

    fn validate_action(&self, rule: &CustomAction) -> Result<(), Refusal> {
        Self::validate_terms(
            &rule.cost,
            texts(&self.pools),
            &rule.traits,
            rule.check.as_ref(),
            rule.target.is_some(),
        )?;
        field("/requires", rule.requires.iter().try_for_each(|name| self.condition(name)))?;
        field(
            "/trigger",
            rule.trigger.iter().try_for_each(|trigger| self.validate_trigger(trigger)),
        )?;
        rule.effects.iter().try_for_each(|(outcome, effects)| {
            let known =
                one_of("outcome", outcome, R::CATALOG.outcomes.iter().copied().chain(["always"]));
            field(
                &format!("/effects/{}", pointer_token(outcome)),
                known.and_then(|()| self.validate_effects(effects)),
            )
        })
    }

    /// What custom and improvised actions both have.
    fn validate_terms<'a>(
        cost: &Cost,
        pools: impl Iterator<Item = &'a str> + Clone,
        traits: &[Name],
        check: Option<&HouseCheck>,
        aimed: bool,
    ) -> Result<(), Refusal> {
        for (pool, _) in cost.iter() {
            field(&format!("/cost/{}", pointer_token(pool)), one_of("pool", pool, pools.clone()))?;
        }
        field("/cost", cost.validate())?;
        each("/traits", traits, |name| {
            one_of("trait", name, R::CATALOG.traits.iter().map(|topic| topic.name))
        })?;
        if !aimed && check.is_some_and(|check| check.against.is_some()) {
            return Err(refusal!(Code::INVALID, "Only an action with a `target` can be resisted.")
                .at("/check/against"));
        }
        field("/check", check.map_or(Ok(()), R::validate_check))
    }

    pub(in crate::engine) fn validate_improvised(
        actor: &Combatant<R>,
        deed: &HouseAction,
    ) -> Result<(), Refusal> {
        let pools = R::CATALOG
            .pools
            .iter()
            .map(|pool| pool.name)
            .chain(actor.pools.iter().map(|pool| &*pool.name));
        Self::validate_terms(
            &deed.cost,
            pools,
            &deed.traits,
            deed.check.as_ref(),
            deed.target.is_some(),
        )
    }

    fn validate_trigger(&self, trigger: &CustomTrigger) -> Result<(), Refusal> {
        match trigger {
            CustomTrigger::Action { kind: Timing::Reaction, outcomes, .. }
                if !outcomes.is_empty() =>
            {
                Err(refusal!(Code::INVALID, "A reaction comes before its trigger has an outcome.")
                    .at("/outcomes"))
            }
            CustomTrigger::Action { actions, outcomes, .. } => {
                each("/actions", actions, |name| self.action(name))?;
                each("/outcomes", outcomes, |name| {
                    one_of("outcome", name, R::CATALOG.outcomes.iter().copied())
                })
            }
            CustomTrigger::Event { event, name: Some(name), .. } => field(
                "/name",
                match event {
                    Happening::PoolLost | Happening::PoolGained => self.pool(name),
                    Happening::ConditionGained | Happening::ConditionEnded => self.condition(name),
                    Happening::TurnStarted | Happening::TurnEnded => {
                        Err(refusal!(Code::INVALID, "A turn has no `name`."))
                    }
                },
            ),
            CustomTrigger::Event { .. } | CustomTrigger::Gm { .. } | CustomTrigger::Grant {} => {
                Ok(())
            }
        }
    }

    fn validate_condition(&self, rule: &CustomCondition) -> Result<(), Refusal> {
        each("/modifiers", &rule.modifiers, Self::validate_modifier)?;
        each("/forbids", &rule.forbids, |name| self.action(name))?;
        field("/each_turn", self.validate_effects(&rule.each_turn))
    }

    pub(in crate::engine) fn validate_effects(&self, effects: &[Effect]) -> Result<(), Refusal> {
        Refusal::within("effects in one list", effects.len(), 50)?;
        each("", effects, |effect| match effect {
            Effect::ChangePool { pool, .. } => field("/pool", self.pool(pool)),
            Effect::AddCondition { condition, .. } | Effect::ClearCondition { condition, .. } => {
                field("/condition", self.condition(condition))
            }
            Effect::AddModifier { modifier, .. } => {
                field("/modifier", Self::validate_modifier(modifier))
            }
            Effect::Grant { actions, .. } => each("/actions", actions, |name| self.action(name)),
            Effect::AskGm { .. } => Ok(()),
        })
    }

    pub(in crate::engine) fn validate_modifier(modifier: &Modifier) -> Result<(), Refusal> {
        field(
            "/to",
            modifier.to.iter().try_for_each(|to| {
                one_of("modifier target", to, R::CATALOG.modifier_targets.iter().copied())
            }),
        )?;
        each("/rolls", &modifier.rolls, |roll| {
            one_of("roll", roll, R::CATALOG.rolls.iter().copied())
        })
    }

    /// Players edit these, so the names on offer come from the owner's rules and no one else's.
    pub(super) fn validate_standing_orders(
        &self,
        state: &State<R>,
        owner: &Combatant<R>,
    ) -> Result<(), Refusal> {
        let own: Vec<_> = state.custom_actions(owner).map(|rule| &*rule.id).collect();
        let kinds = R::CATALOG.prompts.iter().map(|info| info.topic.name);
        let known = texts(&self.built_in).chain(kinds).chain(own.iter().copied());
        each("", &owner.profile.standing_orders, |order| {
            field("/on", one_of("prompt or action", &order.on, known.clone()))?;
            let pools = owner.pools.iter().map(|pool| &*pool.name);
            field(
                "/keep",
                order.keep.iter().try_for_each(|(pool, _)| one_of("pool", pool, pools.clone())),
            )
        })
    }
}
