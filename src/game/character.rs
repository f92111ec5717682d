//! Stored characters. A sheet is kept as it was written, so that each fight's settings can fill it in.

use std::sync::Arc;

use serde_json::Value;

use super::{
    projection::pools,
    stated::{levels, merge},
};
use crate::{
    engine::{
        model::{Combatant, Profile, State},
        primitives::{Code, Condition, Limits, Refusal, Side, Slot, check_id, refusal},
        ruleset::Ruleset,
        validate::{StatedCombatant, Vocabulary},
    },
    spec::Schemas,
    wire::{Character, CharacterPatch, NewCharacter, PoolLevel},
};

/// The character as it would join a fight with the default settings.
fn build_combatant<R: Ruleset>(
    character: &NewCharacter,
    limits: &Limits,
) -> Result<Combatant<R>, Refusal> {
    let stated = StatedCombatant {
        name: character.name.clone(),
        side: Side::Heroes,
        sheet: character.sheet.parse().map_err(|refusal| refusal.at("/sheet"))?,
        position: None,
        pools: levels(&character.pools),
        conditions: character.conditions.clone(),
        profile: Profile { metadata: character.metadata.clone(), ..Profile::default() },
    };
    State::default().build_combatant("character".into(), stated, None, limits)
}

/// For what is stored already, whatever the limits are today.
const UNLIMITED: Limits =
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
    keep_pools(&combatant, character)
}

/// Stores only the pools that are not as they start, so that the rest follow the sheet.
fn keep_pools<R: Ruleset>(
    combatant: &Combatant<R>,
    character: NewCharacter,
) -> Result<NewCharacter, Refusal> {
    let changed = with_full_pools::<R>(&character)?.pools.into_iter().filter_map(|start| {
        let value = combatant.pool(&start.name)?.value.min(start.max);
        (value != start.value).then_some((start.name, PoolLevel::Value(value)))
    });
    Ok(NewCharacter { pools: changed.collect(), ..character })
}

pub(super) fn patch(
    schemas: &Schemas,
    character: &NewCharacter,
    patch: &Value,
) -> Result<NewCharacter, Refusal> {
    schemas.read(merge::<CharacterPatch>(schemas, character, patch)?)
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

pub(super) fn save<R: Ruleset>(
    combatant: &Combatant<R>,
    character: NewCharacter,
) -> Result<NewCharacter, Refusal> {
    let lasts = |held: &&Condition| {
        R::CATALOG.conditions.iter().any(|info| held.name == info.name && info.lasting)
    };
    let lasting = combatant.conditions.iter().filter(lasts);
    let conditions =
        lasting.map(|held| Condition { source: None, until: None, ..held.clone() }).collect();
    let mut combatant = combatant.clone();
    combatant.pools.retain(|pool| !R::CATALOG.turn_pools.contains(&&*pool.name));
    keep_pools(&combatant, NewCharacter { conditions, ..character })
}
