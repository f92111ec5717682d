//! Stored characters. A sheet is kept as it was written, so that each fight's settings can fill it in.

use std::sync::Arc;

use serde_json::{Value, value::RawValue};

use super::{
    hooks::RestHook,
    interface::CharacterRules,
    projection::pools,
    stated::{levels, merge},
    version::LazySchemas,
};
use crate::{
    engine::{
        model::{Combatant, Pool, Profile, State},
        primitives::{
            Code, Condition, GameRest, GameSettings, Limits, Refusal, Side, Slot, check_id, refusal,
        },
        rules::CustomPool,
        ruleset::Ruleset,
        validate::{StatedCombatant, Vocabulary},
    },
    wire::{Character, CharacterPatch, NewCharacter, PoolLevel, Problem, StatedPool},
};

/// For what is stored already, whatever the limits are today.
pub(super) const UNLIMITED: Limits =
    Limits { name_length: usize::MAX, metadata_bytes: usize::MAX, ..Limits::DEFAULT };

/// A campaign's table between fights: its settings, and nobody at it.
pub(super) struct Table<R: Ruleset> {
    schemas: LazySchemas,
    rest: RestHook,
    pub state: State<R>,
}

impl<R: Ruleset> Table<R> {
    pub fn new(
        schemas: LazySchemas,
        rest: RestHook,
        settings: Option<&RawValue>,
    ) -> Result<Self, Refusal> {
        let mut state = State::<R>::default();
        if let Some(settings) = settings {
            Arc::make_mut(&mut state.config).settings = GameSettings::of(&settings).parse()?;
            state.refresh_rules();
        }
        Ok(Self { schemas, rest, state })
    }

    /// The character as it would join a fight with the campaign's settings.
    fn build_combatant(
        &self,
        character: &NewCharacter,
        limits: &Limits,
    ) -> Result<Combatant<R>, Refusal> {
        let (metadata, standing_orders) =
            (character.metadata.clone(), character.standing_orders.clone());
        let mut stated = StatedCombatant {
            name: character.name.clone(),
            side: Side::Heroes,
            sheet: character.sheet.parse().map_err(|refusal| refusal.at("/sheet"))?,
            position: None,
            pools: levels(&character.pools),
            carried_pools: Vec::new(),
            conditions: character.conditions.clone(),
            profile: Profile { metadata, standing_orders, ..Profile::default() },
        };
        let alone = |stated| self.state.build_combatant("character".into(), stated, None, limits);
        let bare = alone(StatedCombatant { pools: Vec::new(), ..stated.clone() })?;
        let is_a_tables =
            |name: &str| bare.pool(name).is_none() || self.gives_pool(&bare, name).is_some();
        let from_a_table: Vec<_> = stated
            .pools
            .extract_if(.., |(name, _, max)| max.is_some() && is_a_tables(name))
            .collect();
        stated.carried_pools =
            from_a_table.iter().map(|(name, value, _)| (name.clone(), *value)).collect();
        let mut combatant = alone(stated)?;
        for (name, value, max) in
            from_a_table.into_iter().filter(|(name, ..)| bare.pool(name).is_none())
        {
            let pool = Pool::full(&name, max.unwrap_or(0));
            combatant.pools.push(Pool { value: value.clamp(0, pool.max), ..pool });
        }
        Ok(combatant)
    }

    /// The rule for a pool that a combatant has from the campaign, and not from its sheet.
    pub fn gives_pool(&self, combatant: &Combatant<R>, name: &str) -> Option<&CustomPool> {
        let is_own = State::<R>::sheet_rules(&combatant.sheet)
            .any(|rules| rules.pools.iter().any(|rule| rule.id == name));
        self.state.table_settings().house_rules.pools.iter().find(|rule| rule.id == name && !is_own)
    }

    fn with_full_pools(&self, character: &NewCharacter) -> Result<Combatant<R>, Refusal> {
        self.build_combatant(
            &NewCharacter { pools: Default::default(), ..character.clone() },
            &UNLIMITED,
        )
    }

    pub fn check(
        &self,
        mut character: NewCharacter,
        limits: &Limits,
    ) -> Result<NewCharacter, Refusal> {
        if character.id.as_deref() == Some("import") {
            return Err(
                refusal!(Code::INVALID, "The id `import` is the name of a route.").at("/id")
            );
        }
        character
            .id
            .take()
            .as_deref()
            .map_or(Ok(()), check_id)
            .map_err(|refusal| refusal.at("/id"))?;
        let combatant = Arc::new(self.build_combatant(&character, limits)?);
        let mut alone = State { roster: vec![combatant.clone()].into(), ..self.state.clone() };
        alone.refresh_rules();
        alone.validate_stated_combatant(&combatant, None, &Vocabulary::of(&alone))?;
        character.derived = None;
        self.keep_pools(&combatant.pools, character)
    }

    /// Stores only the pools that are not as they start, so that the rest follow the sheet. One that the
    /// sheet lacks is stored with its maximum, which is what marks it as a table's.
    pub fn keep_pools(
        &self,
        pools: &[Pool],
        character: NewCharacter,
    ) -> Result<NewCharacter, Refusal> {
        let fresh = self.with_full_pools(&character)?;
        let changed = pools.iter().filter_map(|pool| {
            let with_max =
                |pool: &Pool, value| PoolLevel::Pool(StatedPool { value, max: Some(pool.max) });
            let Some(start) = fresh.pool(&pool.name) else {
                return Some((pool.name.clone(), with_max(pool, pool.value)));
            };
            let value = pool.value.min(start.max);
            let level = if self.gives_pool(&fresh, &pool.name).is_some() {
                with_max(start, value)
            } else {
                PoolLevel::Value(value)
            };
            (value != start.value || character.cut_off.contains(&pool.name))
                .then(|| (pool.name.clone(), level))
        });
        Ok(NewCharacter { pools: changed.collect(), ..character })
    }
}

impl<R: Ruleset> CharacterRules for Table<R> {
    fn validate(&self, character: NewCharacter, limits: &Limits) -> Result<NewCharacter, Problem> {
        Ok(self.check(character, limits)?)
    }

    /// As in a fight, a new maximum neither heals nor wounds.
    fn patch(&self, old: &NewCharacter, patch: &Value) -> Result<NewCharacter, Problem> {
        let mut new: NewCharacter =
            self.schemas.read(merge::<CharacterPatch>(&self.schemas, old, patch)?)?;
        let (then, now) = (self.with_full_pools(old)?, self.with_full_pools(&new)?);
        for (name, level) in
            new.pools.iter_mut().filter(|(name, _)| patch["pools"].get(&***name).is_none())
        {
            let (PoolLevel::Value(value), Some(then), Some(now)) =
                (level, then.pool(name), now.pool(name))
            else {
                continue;
            };
            if R::CATALOG.tracks.contains(&&**name) {
                *value = (*value + now.max - then.max).max(0);
            } else if *value == now.max {
                new.cut_off.push(name.clone());
            }
        }
        Ok(new)
    }

    /// The game sees to its own pools and conditions. Those of house rules go by their own fields.
    fn rest(&self, character: NewCharacter, rest: &GameRest) -> Result<NewCharacter, Problem> {
        let before = self.build_combatant(&character, &UNLIMITED)?;
        let (mut rested, length) = (self.rest.take)(rest, character)?;
        let Some(length) = length else { return Ok(rested) };
        for pool in self
            .state
            .custom_pools(&before)
            .filter(|pool| pool.refill.is_some_and(|refill| refill <= length))
        {
            rested.pools.shift_remove(&pool.id);
        }
        let is_built_in =
            |held: &Condition| R::CATALOG.conditions.iter().any(|info| held.name == info.name);
        let is_lasting = |held: &&Condition| {
            let mut rules = [&self.state.table_settings().house_rules]
                .into_iter()
                .chain(State::<R>::sheet_rules(&before.sheet));
            rules
                .find_map(|rules| rules.condition(&held.name))
                .is_some_and(|rule| rule.lasting == Some(true))
        };
        rested.conditions.retain(is_built_in);
        rested.conditions.extend(before.conditions.iter().filter(is_lasting).cloned());
        Ok(rested)
    }

    fn show(&self, id: &str, character: NewCharacter) -> Result<Character, Problem> {
        let combatant = self.build_combatant(&character, &UNLIMITED)?;
        let NewCharacter { name, sheet, conditions, standing_orders, metadata, .. } = character;
        let derived = Slot::of(&R::derive(&combatant.sheet));
        Ok(Character {
            id: id.into(),
            name,
            sheet,
            pools: pools(&combatant),
            conditions,
            standing_orders,
            metadata,
            derived,
        })
    }
}
