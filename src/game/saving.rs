//! Writing what a fight has done to a combatant back to its stored character.

use serde_json::{Value, json};

use super::character::{self, keep_pools};
use crate::{
    engine::{
        model::{Combatant, Pool, State},
        primitives::{Condition, GameSheet, Name, Refusal, Slot},
        rules::{CustomCondition, Refill},
        ruleset::Ruleset,
    },
    wire::{NewCharacter, PoolLevel, StatedPool},
};

pub(super) fn save<R: Ruleset>(
    state: &State<R>,
    combatant: &Combatant<R>,
    mut character: NewCharacter,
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
            define::<R>(&mut character, &held.name, state.meaning(combatant, &held.name))?;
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
            && (!is_untouched(pool) || own.pools.iter().any(|rule| rule.id == pool.name))
    });
    let mut pools: Vec<_> = spent.cloned().collect();
    // What another table gave it waits for a fight that has that pool.
    for (name, level) in character.pools.iter().filter(|(name, _)| combatant.pool(name).is_none()) {
        if let PoolLevel::Pool(StatedPool { value, max: Some(max) }) = *level {
            pools.push(Pool { value, ..Pool::full(name, max) });
        }
    }
    keep_pools::<R>(&pools, character)
}

/// Puts a house condition's meaning on the character's sheet, unless it has one there. A meaning that
/// names what only this fight has is left behind, and the condition stays as a marker.
fn define<R: Ruleset>(
    character: &mut NewCharacter,
    name: &Name,
    meaning: Option<&CustomCondition>,
) -> Result<(), Refusal> {
    if R::house_rules(&character.sheet.parse()?).condition(name).is_some() {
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
        character::validate::<R>(trial, &character::UNLIMITED).is_ok()
    };
    character.sheet = meaning
        .map(with)
        .filter(stands_alone)
        .unwrap_or_else(|| with(&CustomCondition::marker(name)));
    Ok(())
}
