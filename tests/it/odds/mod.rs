//! Previews against real play, automatic combatants, and the simulator.

mod automatic;
mod command;
mod figures;
mod previews;
mod rules;
mod secrecy;
mod simulations;
mod trials;

use serde_json::{Value, json};

use crate::support::{Fray, Table};

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// One of a game's stock of combatants, with a merge patch on it.
fn cast(ruleset: &str, id: &str, patch: Value) -> Value {
    let file = std::fs::read(format!("tests/scenarios/{ruleset}/cast.json")).unwrap();
    let mut combatant = serde_json::from_slice::<Value>(&file).unwrap()[id].take();
    combatant["id"] = id.into();
    json_patch::merge(&mut combatant, &patch);
    combatant
}

/// A setup in which the combatants act in the order given.
fn lineup(mut combatants: Vec<Value>) -> Value {
    for (place, combatant) in combatants.iter_mut().enumerate() {
        combatant["initiative"] = (30 - place).into();
    }
    json!({"name": "Odds", "seed": 7, "combatants": combatants})
}

async fn duel(fray: &Fray, ruleset: &str, first: (&str, Value), second: (&str, Value)) -> Table {
    let combatants = [first, second].map(|(id, patch)| cast(ruleset, id, patch));
    fray.create(ruleset, lineup(combatants.into())).await
}

fn attack(actor: &str, kind: &str, target: &str) -> Value {
    json!({"actor": actor, "action": {"type": kind, "target": target}})
}

async fn preview(seat: &Table, submission: &Value) -> Value {
    let preview = seat.post("/preview", submission.clone()).await.ok();
    assert_eq!(preview["legal"], true, "{submission}: {preview}");
    preview
}

/// The chance of an outcome in whatever has `odds`, which must sum to 1.
#[track_caller]
fn chance(figures: &Value, outcome: &str) -> f64 {
    let probability = |odds: &Value| odds["probability"].as_f64().unwrap();
    let all = list(&figures["odds"]);
    assert_near(all.iter().map(probability).sum(), 1.0, 1e-9);
    all.iter().filter(|odds| odds["outcome"] == outcome).map(probability).sum()
}

/// What `figures` expect for one combatant, or null.
fn fate<'a>(figures: &'a Value, id: &str) -> &'a Value {
    list(&figures["expected"]).iter().find(|fate| fate["combatant"] == id).unwrap_or(&Value::Null)
}

fn defense<'a>(preview: &'a Value, kind: &str) -> &'a Value {
    let found = list(&preview["defenses"]).iter().find(|one| one["action"]["type"] == kind);
    found.unwrap_or_else(|| panic!("no {kind} among {}", preview["defenses"]))
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
