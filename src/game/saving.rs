//! Writing what a fight has done to a combatant back to its stored character.

use serde_json::{Map, Value, json};

use super::{
    campaign::fingerprint,
    character::{Table, UNLIMITED},
    interface::{PartyMember, Saving},
    stated::json,
    version::Version,
    viewer::CharacterLink,
};
use crate::{
    engine::{
        model::{Combatant, Pool, State},
        primitives::{
            Code, Condition, GameSheet, Id, Name, Refusal, Side, Slot, no_such_combatant, refusal,
        },
        rules::{CustomCondition, Refill},
        ruleset::Ruleset,
    },
    wire::{NewCharacter, PoolLevel, Problem, SavedBy, StatedPool},
};

pub(super) fn party<R: Ruleset>(
    state: &State<R>,
    named: Option<&[Id]>,
) -> Result<Vec<PartyMember>, Problem> {
    let member = |one: &Combatant<R>| {
        Some(PartyMember {
            id: one.id.clone(),
            name: one.name.clone(),
            character: CharacterLink::of(&one.profile)?,
        })
    };
    let Some(named) = named else {
        return Ok(state
            .combatants()
            .filter(|one| one.side == Side::Heroes)
            .filter_map(member)
            .collect());
    };
    named
        .iter()
        .map(|id| {
            let one = state.get(state.unaliased(id)).ok_or_else(|| no_such_combatant(id))?;
            member(one).ok_or_else(|| {
                Problem::new(
                    Code::REQUIREMENT_UNMET,
                    format!("{} was not copied from a stored character.", one.name),
                )
            })
        })
        .collect()
}

pub(super) fn save<R: Ruleset>(
    version: &Version<R>,
    combatant: &Combatant<R>,
    mut character: NewCharacter,
    table: &Table<R>,
    how: Saving,
) -> Result<NewCharacter, Refusal> {
    let (state, original) = (&version.fight.state, combatant.profile.original.as_ref());
    let stamp = |character: &NewCharacter| SavedBy {
        copy: format!("{}/{}", version.origin().tag, combatant.id),
        fingerprint: fingerprint(R::CATALOG.gear, character),
    };
    let found = stamp(&character);
    if !how.force
        && original.is_some_and(|original| original.fingerprint != found.fingerprint)
        && character.saved_by != Some(found)
    {
        return Err(refusal!(
            Code::STALE_VERSION,
            "The wounds, conditions or gear of {name} have changed since it joined this fight. Save with `force` to overwrite them.",
            name = &character.name
        ));
    }
    if how.gear {
        character.sheet = with_gear(state, combatant, &character.sheet)?;
    }
    let mut saved = table.check(with_wounds(state, combatant, character, table)?, &UNLIMITED)?;
    if original
        .is_some_and(|original| original.standing_orders != combatant.profile.standing_orders)
    {
        // One that names what only this fight has is left behind.
        let mut standing_orders = combatant.profile.standing_orders.clone();
        standing_orders.retain(|order| {
            table
                .check(
                    NewCharacter { standing_orders: vec![order.clone()], ..saved.clone() },
                    &UNLIMITED,
                )
                .is_ok()
        });
        saved.standing_orders = standing_orders;
    }
    Ok(NewCharacter { saved_by: Some(stamp(&saved)), ..saved })
}

/// The `written` sheet with the combatant's gear. What has not changed stays as it was written.
fn with_gear<R: Ruleset>(
    state: &State<R>,
    combatant: &Combatant<R>,
    written: &GameSheet,
) -> Result<GameSheet, Refusal> {
    let (mut came_with, mut carried) = (written.parse::<R::Sheet>()?, (*combatant.sheet).clone());
    R::complete_sheet(&mut came_with, state.settings())?;
    R::retrieve_gear(state, &mut carried, &came_with);
    let (before, after, mut sheet) =
        (json(&came_with)?, json(&carried)?, written.parse::<Map<String, Value>>()?);
    for &field in R::CATALOG.gear.iter().filter(|field| before[**field] != after[**field]) {
        match after.get(field) {
            Some(gear) => sheet.insert(field.into(), gear.clone()),
            None => sheet.shift_remove(field),
        };
    }
    Ok(Slot::of(&sheet))
}

fn with_wounds<R: Ruleset>(
    state: &State<R>,
    combatant: &Combatant<R>,
    mut character: NewCharacter,
    table: &Table<R>,
) -> Result<NewCharacter, Refusal> {
    let came_with = std::mem::take(&mut character.conditions);
    for held in &combatant.conditions {
        let built_in = R::CATALOG.conditions.iter().find(|info| held.name == info.name);
        let is_endless = held.until.is_none()
            && (built_in.is_none() || came_with.iter().any(|old| old.name == held.name));
        let stated =
            built_in.is_none().then(|| state.meaning(combatant, &held.name)?.lasting).flatten();
        if !stated.unwrap_or(is_endless || built_in.is_some_and(|info| info.lasting))
            || character.conditions.iter().any(|kept| kept.name == held.name)
        {
            continue;
        }
        if built_in.is_none() {
            define(table, &mut character, &held.name, state.meaning(combatant, &held.name))?;
        }
        character.conditions.push(Condition { source: None, until: None, ..held.clone() });
    }
    let is_untouched = |pool: &&Pool| {
        state
            .table_settings()
            .house_rules
            .pools
            .iter()
            .any(|rule| rule.id == pool.name && pool.value == rule.start.unwrap_or(rule.max))
    };
    let own = R::house_rules(&combatant.sheet);
    let is_for_one_fight = |pool: &Pool| {
        state
            .custom_pools(combatant)
            .any(|rule| rule.id == pool.name && rule.refill == Some(Refill::Fight))
    };
    let spent = combatant.pools.iter().filter(|pool| {
        !is_for_one_fight(pool)
            && !R::CATALOG.turn_pools.contains(&&*pool.name)
            && (!is_untouched(pool)
                || own.pools.iter().any(|rule| rule.id == pool.name)
                || table.gives_pool(combatant, &pool.name).is_some())
    });
    let mut pools: Vec<_> = spent.cloned().collect();
    // What another table gave it waits for a fight that has that pool.
    for (name, level) in character.pools.iter().filter(|(name, _)| combatant.pool(name).is_none()) {
        if let PoolLevel::Pool(StatedPool { value, max: Some(max) }) = *level {
            pools.push(Pool { value, ..Pool::full(name, max) });
        }
    }
    table.keep_pools(&pools, character)
}

/// Puts a house condition's meaning on the character's sheet, unless it or its campaign has one. A meaning that
/// names what only this fight has is left behind, and the condition stays as a marker.
fn define<R: Ruleset>(
    table: &Table<R>,
    character: &mut NewCharacter,
    name: &Name,
    meaning: Option<&CustomCondition>,
) -> Result<(), Refusal> {
    if R::house_rules(&character.sheet.parse()?).condition(name).is_some()
        || table.state.table_settings().house_rules.condition(name).is_some()
    {
        return Ok(());
    }
    let sheet: Value = character.sheet.parse()?;
    let with = |definition: &CustomCondition| {
        let mut sheet = sheet.clone();
        let defined = sheet["house_rules"]["conditions"].as_array().into_iter().flatten().cloned();
        sheet["house_rules"]["conditions"] = defined.chain([json!(definition)]).collect();
        Slot::of(&sheet)
    };
    let stands_alone = |sheet: &GameSheet| {
        let trial =
            NewCharacter { sheet: sheet.clone(), pools: Default::default(), ..character.clone() };
        table.check(trial, &UNLIMITED).is_ok()
    };
    character.sheet = meaning
        .map(with)
        .filter(stands_alone)
        .unwrap_or_else(|| with(&CustomCondition::marker(name)));
    Ok(())
}
