//! Stored characters. A sheet is kept as it was written, so that each fight's settings can fill it in.

use std::sync::Arc;

use serde_json::Value;

use super::{
    projection::pools,
    stated::{levels, merge},
};
use crate::{
    engine::{
        model::{Combatant, Pool, Profile, State},
        primitives::{Code, Limits, Refusal, Side, Slot, check_id, refusal},
        ruleset::Ruleset,
        validate::{StatedCombatant, Vocabulary},
    },
    spec::Schemas,
    wire::{Character, CharacterPatch, NewCharacter, PoolLevel, StatedPool},
};

/// The character as it would join a fight with the default settings.
fn build_combatant<R: Ruleset>(
    character: &NewCharacter,
    limits: &Limits,
) -> Result<Combatant<R>, Refusal> {
    let mut stated = StatedCombatant {
        name: character.name.clone(),
        side: Side::Heroes,
        sheet: character.sheet.parse().map_err(|refusal| refusal.at("/sheet"))?,
        position: None,
        pools: levels(&character.pools),
        carried_pools: Vec::new(),
        conditions: character.conditions.clone(),
        profile: Profile { metadata: character.metadata.clone(), ..Profile::default() },
    };
    let alone = |stated| State::default().build_combatant("character".into(), stated, None, limits);
    let bare = alone(StatedCombatant { pools: Vec::new(), ..stated.clone() })?;
    let from_a_table =
        stated.pools.extract_if(.., |(name, _, max)| max.is_some() && bare.pool(name).is_none());
    let from_a_table: Vec<_> = from_a_table
        .map(|(name, value, max)| Pool {
            value: value.min(max.unwrap_or(0)).max(0),
            ..Pool::full(&name, max.unwrap_or(0))
        })
        .collect();
    let mut combatant = alone(stated)?;
    combatant.pools.extend(from_a_table);
    Ok(combatant)
}

/// For what is stored already, whatever the limits are today.
pub(super) const UNLIMITED: Limits =
    Limits { name_length: usize::MAX, metadata_bytes: usize::MAX, ..Limits::DEFAULT };

fn with_full_pools<R: Ruleset>(character: &NewCharacter) -> Result<Combatant<R>, Refusal> {
    build_combatant(&NewCharacter { pools: Default::default(), ..character.clone() }, &UNLIMITED)
}

pub(super) fn validate<R: Ruleset>(
    mut character: NewCharacter,
    limits: &Limits,
) -> Result<NewCharacter, Refusal> {
    if character.id.as_deref() == Some("import") {
        return Err(refusal!(Code::INVALID, "The id `import` is the name of a route.").at("/id"));
    }
    character.id.take().as_deref().map_or(Ok(()), check_id).map_err(|refusal| refusal.at("/id"))?;
    let combatant = Arc::new(build_combatant::<R>(&character, limits)?);
    let alone = State { roster: vec![combatant.clone()], ..State::default() };
    alone.validate_stated_combatant(&combatant, None, &Vocabulary::of(&alone))?;
    character.derived = None;
    keep_pools::<R>(&combatant.pools, character)
}

/// Stores only the pools that are not as they start, so that the rest follow the sheet. One that the
/// sheet lacks is stored with its maximum, which is what marks it as a table's.
pub(super) fn keep_pools<R: Ruleset>(
    pools: &[Pool],
    character: NewCharacter,
) -> Result<NewCharacter, Refusal> {
    let fresh = with_full_pools::<R>(&character)?;
    let changed = pools.iter().filter_map(|pool| {
        let level = match fresh.pool(&pool.name) {
            Some(start) => {
                let value = pool.value.min(start.max);
                (value != start.value || character.cut_off.contains(&pool.name))
                    .then_some(PoolLevel::Value(value))?
            }
            None => PoolLevel::Pool(StatedPool { value: pool.value, max: Some(pool.max) }),
        };
        Some((pool.name.clone(), level))
    });
    Ok(NewCharacter { pools: changed.collect(), ..character })
}

/// As in a fight, a new maximum neither heals nor wounds.
pub(super) fn patch<R: Ruleset>(
    schemas: &Schemas,
    old: &NewCharacter,
    patch: &Value,
) -> Result<NewCharacter, Refusal> {
    let mut new: NewCharacter = schemas.read(merge::<CharacterPatch>(schemas, old, patch)?)?;
    let (then, now) = (with_full_pools::<R>(old)?, with_full_pools::<R>(&new)?);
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

pub(super) fn show<R: Ruleset>(id: &str, character: NewCharacter) -> Result<Character, Refusal> {
    let combatant = build_combatant::<R>(&character, &UNLIMITED)?;
    let NewCharacter { name, sheet, conditions, metadata, .. } = character;
    let derived = Slot::of(&R::derive(&combatant.sheet));
    Ok(Character {
        id: id.into(),
        name,
        sheet,
        pools: pools(&combatant),
        conditions,
        metadata,
        derived,
    })
}
