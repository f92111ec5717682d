//! Refusing a house rule that names what the fight does not have, or could never work.

use indexmap::IndexMap;

use super::{
    effects::{LARGEST_COPY, Setting},
    vocabulary::{Vocabulary, each, field, never_unless, one_of, texts},
};
use crate::engine::{
    effects::Effect,
    model::{Combatant, HouseAction, State, is_common_type},
    primitives::{Code, Cost, Name, Refusal, Slot, json_length, pointer_token, refusal},
    rules::{
        ALWAYS, Creature, CustomAction, CustomCondition, CustomTrigger, Happening, HouseCheck,
        HouseRules, Relation, Resistance,
    },
    ruleset::Ruleset,
};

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
    pub(in crate::engine) fn validate_table(&self, state: &State<R>) -> Result<(), Refusal> {
        field("/settings/house_rules", self.validate_rules(&state.table_settings().house_rules))
    }

    /// The rules that are written on a sheet and its gear, where they are not as on the `old` one.
    pub(super) fn validate_sheet(
        &self,
        sheet: &R::Sheet,
        old: Option<&R::Sheet>,
    ) -> Result<(), Refusal> {
        if old.is_none_or(|old| R::house_rules(old) != R::house_rules(sheet)) {
            field("/house_rules", self.validate_rules(R::house_rules(sheet)))?;
        }
        let before = old.map(R::gear_rules).unwrap_or_default();
        let mut gear = R::gear_rules(sheet)
            .into_iter()
            .filter(|(_, rules)| before.iter().all(|(_, old)| old != rules));
        gear.try_for_each(|(path, rules)| {
            field(
                &path,
                field(
                    "/pools",
                    never_unless(
                        rules.pools.is_empty(),
                        "a pool belongs on the sheet, and not on an item",
                    ),
                )
                .and(self.validate_rules(rules)),
            )
        })
    }

    fn validate_rules(&self, rules: &HouseRules) -> Result<(), Refusal> {
        let reserved =
            |id: &str| self.built_in.contains(id) && R::reserves(id) || is_common_type(id);
        fresh_ids("/actions", rules.actions.iter().map(|rule| &rule.id), reserved)?;
        fresh_ids("/conditions", rules.conditions.iter().map(|rule| &rule.id), |id| {
            R::CATALOG.conditions.iter().any(|c| c.name == id)
        })?;
        fresh_ids("/pools", rules.pools.iter().map(|rule| &rule.id), |id| {
            R::CATALOG.pools.iter().any(|pool| pool.name == id)
        })?;
        fresh_ids("/passives", rules.passives.iter().map(|rule| &rule.id), |_| false)?;
        fresh_ids("/creatures", rules.creatures.iter().map(|rule| &rule.id), |_| false)?;
        each("/pools", &rules.pools, |pool| match pool.start {
            Some(start) if start > pool.max => {
                Err(refusal!(Code::INVALID, "A pool cannot start above its `max`.").at("/start"))
            }
            _ => Ok(()),
        })?;
        each("/actions", &rules.actions, |rule| {
            self.validate_action(rule).and_then(|()| validate_workable(rule, rules))
        })?;
        each("/conditions", &rules.conditions, |rule| self.validate_condition(rule))?;
        each("/passives", &rules.passives, |rule| self.validate_passive(rule, false))?;
        each("/creatures", &rules.creatures, |creature| {
            field("/sheet", self.validate_creature(creature))
        })?;
        self.validate_resistances(&rules.resistances)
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
        let setting = Setting {
            has_target: rule.target.is_some(),
            has_area: rule.area.is_some(),
            has_rank: rule.requires.is_some(),
            has_trigger: rule.trigger.is_some(),
            has_pending_damage: matches!(
                rule.trigger,
                Some(CustomTrigger::Event { event: Happening::DamagePending, .. })
            ),
            ..Setting::default()
        };
        field(
            "/times",
            self.validate_formula(rule.times.as_ref(), Setting { has_no_dice: true, ..setting }),
        )?;
        self.validate_outcomes(&rule.effects, setting)
    }

    /// What custom and improvised actions both have.
    fn validate_terms<'a>(
        cost: &Cost,
        pools: impl Iterator<Item = &'a str> + Clone,
        traits: &[Name],
        check: Option<&HouseCheck>,
        aimed: bool,
    ) -> Result<(), Refusal> {
        field("/cost", Self::validate_cost(cost, pools))?;
        each("/traits", traits, |name| {
            one_of("trait", name, R::CATALOG.traits.iter().map(|topic| topic.name))
        })?;
        if !aimed && check.is_some_and(|check| check.against.is_some()) {
            return Err(refusal!(Code::INVALID, "Only an action with a `target` can be resisted.")
                .at("/check/against"));
        }
        field("/check", check.map_or(Ok(()), R::validate_check))
    }

    pub(super) fn validate_cost<'a>(
        cost: &Cost,
        pools: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), Refusal> {
        for (pool, _) in cost.iter() {
            field(&format!("/{}", pointer_token(pool)), one_of("pool", pool, pools.clone()))?;
        }
        cost.validate()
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

    fn validate_condition(&self, rule: &CustomCondition) -> Result<(), Refusal> {
        let setting = Setting { has_rank: true, ..Setting::default() };
        each("/modifiers", &rule.modifiers, |modifier| {
            self.validate_modifier(modifier, Setting { has_no_dice: true, ..setting })
        })?;
        each("/forbids", &rule.forbids, |name| self.action(name))?;
        each("/locks", &rule.locks, |name| self.pool(name))?;
        field("/each_turn", self.validate_effects(&rule.each_turn, setting))?;
        each("/passives", &rule.passives, |passive| self.validate_passive(passive, true))?;
        self.validate_resistances(&rule.resistances)
    }

    /// A kind of damage is any name, so a key can be known for a condition but never for a mistake.
    fn validate_resistances(
        &self,
        resistances: &IndexMap<Name, Resistance>,
    ) -> Result<(), Refusal> {
        resistances.iter().try_for_each(|(name, resistance)| {
            let is_built_in = R::CATALOG.conditions.iter().any(|info| *name == info.name)
                && !R::CATALOG.damage_forms.contains(&&**name);
            let verdict = match resistance {
                Resistance::Less(number) if !(-1000..=1000).contains(number) => {
                    Err(refusal!(Code::INVALID, "A resistance is from -1000 to 1000."))
                }
                _ => never_unless(
                    !is_built_in || *resistance == Resistance::IMMUNE,
                    "a condition is kept off only by `immune`",
                ),
            };
            field(&format!("/resistances/{}", pointer_token(name)), verdict)
        })
    }

    fn validate_creature(&self, creature: &Creature) -> Result<(), Refusal> {
        Refusal::within("bytes in a creature's sheet", json_length(&creature.sheet), LARGEST_COPY)?;
        let (mut sheet, mut vocabulary) = (creature.sheet.parse()?, self.clone());
        R::complete_sheet(&mut sheet, &self.config.settings.game)?;
        vocabulary.learn_sheet(&sheet);
        vocabulary.validate_sheet(&sheet, None)
    }
}

/// Refuses an action whose parts do not go together. `rules` are those that it is written among.
fn validate_workable(rule: &CustomAction, rules: &HouseRules) -> Result<(), Refusal> {
    let is_for_others = rule.target.is_some_and(|target| target != Relation::Owner);
    field(
        "/forced",
        never_unless(!rule.forced || rule.trigger.is_some(), "a forced rule needs a `trigger`"),
    )?;
    field(
        "/times",
        never_unless(
            rule.times.is_none() || !rule.forced,
            "nobody is asked how much to pay for a forced rule",
        ),
    )?;
    field(
        "/max_targets",
        never_unless(
            rule.max_targets.is_none() || is_for_others,
            "`target` must say who they can be",
        ),
    )?;
    let effects = || rule.effects.values().flatten();
    let catches_nobody =
        rule.area.is_some() && rule.target.is_none() && effects().any(Effect::needs_target);
    field("/target", never_unless(!catches_nobody, "`target` must say whom the area touches"))?;

    for (outcome, effects) in
        rule.effects.iter().filter(|(outcome, _)| *outcome != "success" && *outcome != ALWAYS)
    {
        let is_idle = rule.check.is_none() && !effects.iter().all(Effect::stands_anywhere);
        field(
            &format!("/effects/{}", pointer_token(outcome)),
            never_unless(!is_idle, "an action with no `check` always succeeds"),
        )?;
    }
    let max = |pool: &Name| rules.pools.iter().find(|own| own.id == *pool).map(|own| own.max);
    if let Some(CustomTrigger::Event { name: Some(pool), below: Some(mark), .. }) = &rule.trigger {
        let is_above = mark.constant().zip(max(pool)).is_some_and(|(mark, max)| mark > max);
        field("/trigger/below", never_unless(!is_above, "the pool is never that high"))?;
    }
    let is_lenient = !rule.forced
        && rule.area.is_none()
        && rule.max_targets.is_none()
        && effects().all(Effect::stands_anywhere);
    for (pool, amount) in rule.cost.iter().filter(|_| !is_lenient) {
        field(
            &format!("/cost/{}", pointer_token(pool)),
            never_unless(
                max(pool).is_none_or(|max| amount <= max),
                "the pool never holds that much",
            ),
        )?;
    }
    Ok(())
}
