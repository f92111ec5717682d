//! Stories, talk, fewer questions, and errors that help.

mod hints;
mod lines;
mod pace;

use serde_json::{Value, json};

use crate::support::{Client, Table};

const WILDS: &str = "shattered-wilds";

/// Kira is up, beside a goblin. Level 1 gives each +1 to all, and a Fighter 1 more Strength.
async fn duel(fray: &Client, settings: Value) -> Table {
    let fighter = |name: &str, side: &str, initiative: i32| json!({"name": name, "side": side, "initiative": initiative, "sheet": {}});
    let combatants = [fighter("Kira", "heroes", 20), fighter("Goblin", "foes", 10)];
    fray.create(
        WILDS,
        json!({"name": "Duel", "seed": 1, "settings": settings, "combatants": combatants}),
    )
    .await
}

fn strike() -> Value {
    json!({"actor": "kira", "action": {"type": "strike", "target": "goblin"}, "faces": [8, 9]})
}

fn list(items: &Value) -> &[Value] {
    items.as_array().map_or(&[], Vec::as_slice)
}

/// Gives every open prompt its default, and returns the last entry.
async fn settle(gm: &Table, mut entry: Value) -> Value {
    while let Some(prompt) = list(&entry["prompts"]).first() {
        entry = gm.submit(prompt["default"].clone()).await.ok();
    }
    entry
}
