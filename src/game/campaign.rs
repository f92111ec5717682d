//! What a campaign's fights take from it: its settings, and a character as it then stands.

use serde_json::{Map, Value, json, value::RawValue};
use sha2::{Digest, Sha256};

use super::{
    interface::{Game, WriteRequest},
    version::Origin,
    viewer::Viewer,
};
use crate::{
    engine::primitives::{GameSettings, Meter, Seed, Slot},
    wire::{NewCharacter, Problem, Setup},
};

/// Refuses settings that a fight with nobody in it could not have, so that any fight can start from them.
pub fn check_settings(
    game: &dyn Game,
    settings: &GameSettings,
    meter: &Meter,
) -> Result<(), Problem> {
    let (id, seed, dice, map, metadata, combatants) = Default::default();
    let setup = Setup {
        id,
        name: "Trial".into(),
        seed,
        start: Some(false),
        dice,
        settings: Some(settings.clone()),
        map,
        metadata,
        combatants,
    };
    let blank = game.blank(Origin { id: String::new(), tag: String::new(), seed: Seed([0; 32]) });
    blank.decide(&WriteRequest::Create(Box::new(setup)), &Viewer::KEY, 0, meter).map(drop)
}

/// A fight's `own` settings, laid over its campaign's.
pub fn settings_over(
    game: &dyn Game,
    campaigns: &RawValue,
    own: Option<&GameSettings>,
) -> Result<GameSettings, Problem> {
    let mut settings = own.map_or(Ok(json!({})), Slot::parse)?;
    fill_in(&mut settings, GameSettings::of(&campaigns).parse()?);
    Ok(game.schemas().read(settings).map_err(|refusal| refusal.at("/settings"))?)
}

/// Objects merge by field, and lists of things with ids by id. The fight's own come first, so that
/// a pointer into them is right.
fn fill_in(own: &mut Value, campaigns: Value) {
    let has_ids = |items: &[Value]| items.iter().all(|item| item["id"].is_string());
    match (own, campaigns) {
        (own @ Value::Null, value) => *own = value,
        (Value::Object(own), Value::Object(fields)) => {
            for (name, value) in fields {
                fill_in(own.entry(name).or_insert(Value::Null), value);
            }
        }
        (Value::Array(own), Value::Array(mut items)) if has_ids(own) && has_ids(&items) => {
            items.retain(|item| own.iter().all(|own| own["id"] != item["id"]));
            own.extend(items);
        }
        _ => {}
    }
}

/// A hash of all that a save overwrites: a character's pools, conditions and `gear`.
pub fn fingerprint(gear: &[&str], character: &NewCharacter) -> String {
    let mut sheet: Map<String, Value> = character.sheet.parse().unwrap_or_default();
    sheet.retain(|field, _| gear.contains(&field.as_str()));
    let mut state = json!([character.pools, character.conditions, sheet]);
    state.sort_all_objects();
    let hash = Sha256::digest(state.to_string());
    format!("{:016x}", u64::from_be_bytes(hash.first_chunk().copied().unwrap_or_default()))
}
