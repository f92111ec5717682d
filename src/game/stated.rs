//! Settings and combatants as a request states them, to and from the engine's own types.

use indexmap::IndexMap;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    engine::{
        commands::Newcomer,
        model::{Combatant, Config, Original, Profile},
        primitives::{Code, Name, Refusal, Slot, refusal},
        rules::{Creature, HouseRules},
        ruleset::Ruleset,
        validate::StatedCombatant,
    },
    spec::Schemas,
    wire::{Configuration, NewCombatant, PoolLevel},
};

pub(super) fn json(value: &impl Serialize) -> Result<Value, Refusal> {
    serde_json::to_value(value)
        .map_err(|error| refusal!(Code::INTERNAL, "{cause}", cause = &*error.to_string()))
}

/// `current` with a JSON merge patch applied, once the patch has been held to `P`'s fields.
pub(super) fn merge<P: DeserializeOwned + ToSchema>(
    schemas: &Schemas,
    current: &impl Serialize,
    patch: &Value,
) -> Result<Value, Refusal> {
    schemas.read::<P>(patch.clone())?;
    let mut document = json(current)?;
    crate::spec::merge(&mut document, patch.clone());
    Ok(document)
}

pub(super) fn config<R: Ruleset>(stated: Configuration) -> Result<Config<R>, Refusal> {
    let Configuration { name, dice, settings, map, metadata } = stated;
    let settings = settings.parse().map_err(|refusal| refusal.at("/settings"))?;
    let map = map.map(|map| map.parse()).transpose().map_err(|refusal| refusal.at("/map"))?;
    Ok(Config { name, dice, settings, map, metadata })
}

pub(super) fn configuration<R: Ruleset>(config: &Config<R>) -> Configuration {
    Configuration {
        name: config.name.clone(),
        dice: config.dice,
        settings: Slot::of(&config.settings),
        map: config.map.as_ref().map(Slot::of),
        metadata: config.metadata.clone(),
    }
}

/// `table` holds the rules of the encounter that it joins.
pub(super) fn newcomer<R: Ruleset>(
    stated: &NewCombatant,
    table: &HouseRules,
) -> Result<Newcomer<R>, Refusal> {
    let creature = stated
        .creature
        .as_ref()
        .map(|id| find_creature::<R>(id, stated, table))
        .transpose()
        .map_err(|refusal| refusal.at("/creature"))?;
    let sheet = match (&stated.sheet, creature) {
        (Some(sheet), _) => sheet.parse(),
        (None, Some(creature)) => creature.sheet.parse(),
        (None, None) => Err(refusal!(
            Code::INVALID,
            "Give a `sheet`, the id of a stored `character`, or that of a `creature`."
        )),
    };
    let sheet = sheet.map_err(|refusal| refusal.at("/sheet"))?;
    let usual =
        stated.copied.as_ref().map(|copied| copied.name.clone()).or(creature.map(Creature::name));
    let name = stated.name.as_ref().or(usual.as_ref());
    let name = name
        .ok_or_else(|| refusal!(Code::INVALID, "A combatant needs a `name`.").at("/name"))?
        .clone();
    let position = stated
        .position
        .as_ref()
        .map(Slot::parse)
        .transpose()
        .map_err(|refusal| refusal.at("/position"))?;
    let profile = Profile {
        character: stated.character.clone(),
        character_key: stated.copied.as_ref().and_then(|copied| copied.key.clone()),
        original: stated.copied.as_ref().map(|copied| Original {
            fingerprint: copied.fingerprint.clone(),
            standing_orders: stated.standing_orders.clone(),
        }),
        creature: stated.creature.clone(),
        has_secret_rules: false,
        awaits_number: false,
        alias: None,
        hidden: stated.hidden == Some(true),
        automatic: stated.automatic == Some(true),
        dice: stated.dice,
        initiative: stated.initiative,
        standing_orders: stated.standing_orders.clone(),
        notes: stated.notes.clone(),
        metadata: stated.metadata.clone(),
    };
    let carried_pools =
        stated.copied.iter().flat_map(|copied| &copied.table_pools).cloned().collect();
    let (side, pools, conditions) = (stated.side, levels(&stated.pools), stated.conditions.clone());
    let combatant =
        StatedCombatant { name, side, sheet, position, pools, carried_pools, conditions, profile };
    Ok(Newcomer { id: stated.id.clone(), numbered: stated.name.is_none(), stated: combatant })
}

fn find_creature<'a, R: Ruleset>(
    id: &Name,
    stated: &NewCombatant,
    table: &'a HouseRules,
) -> Result<&'a Creature, Refusal> {
    if stated.sheet.is_some() {
        return Err(refusal!(
            Code::INVALID,
            "Give only one of `sheet`, `character` and `creature`."
        ));
    }
    let known = || table.creatures.iter().chain((R::CATALOG.bestiary)());
    known()
        .find(|creature| creature.id == *id)
        .ok_or_else(|| Refusal::unknown("creature", id, known().map(|creature| &*creature.id)))
}

pub(super) fn levels(pools: &IndexMap<Name, PoolLevel>) -> Vec<(Name, i32, Option<i32>)> {
    let level = |(name, level): (&Name, &PoolLevel)| match *level {
        PoolLevel::Value(value) => (name.clone(), value, None),
        PoolLevel::Pool(pool) => (name.clone(), pool.value, pool.max),
    };
    pools.iter().map(level).collect()
}

/// A combatant as a request would state it. Its pools are left out, so that an edit refits them,
/// and so are its conditions, of which play can give more than a request may state.
pub(super) fn restate<R: Ruleset>(combatant: &Combatant<R>) -> NewCombatant {
    let Profile { hidden, automatic, dice, initiative, standing_orders, notes, metadata, .. } =
        (*combatant.profile).clone();
    NewCombatant {
        id: None,
        name: Some(combatant.name.clone()),
        side: combatant.side,
        sheet: Some(Slot::of(&combatant.sheet)),
        character: None,
        creature: None,
        position: combatant.position.as_ref().map(Slot::of),
        pools: IndexMap::new(),
        conditions: Vec::new(),
        initiative,
        hidden: Some(hidden),
        dice,
        standing_orders,
        automatic: Some(automatic),
        notes,
        metadata,
        copied: None,
    }
}
