//! Campaigns: ownership, continuity, the feed and webhooks.

mod addresses;
mod continuity;
mod feed;
mod isolation;
mod limits;
mod members;
mod rests;
mod transfer;
mod webhooks;

use serde_json::{Value, json};

use crate::{
    properties::run::{list, text},
    support::{Group, Table, sparring},
};

/// Most of this does not depend on the game.
const GAME: &str = "shattered-wilds";

/// The sparring match with server dice, in which Cook and Mate are stored characters, and Cook acts first.
async fn sparring_setup(group: &Group) -> Value {
    let mut setup = sparring::setup(&group.ruleset, json!({}));
    setup["dice"] = "server".into();
    for hero in &mut setup["combatants"].as_array_mut().unwrap()[..2] {
        let sheet = hero.as_object_mut().unwrap().shift_remove("sheet");
        group.store(json!({"id": hero["id"], "name": hero["name"], "sheet": sheet})).await;
        hero["character"] = hero["id"].clone();
    }
    setup
}

fn with(setup: &Value, patch: Value) -> Value {
    let mut setup = setup.clone();
    json_patch::merge(&mut setup, &patch);
    setup
}

fn column<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    list(items).iter().map(|item| text(&item[field])).collect()
}

async fn set(gm: &Table, target: &str, fields: Value) {
    gm.submit(json!({"action": with(&json!({"type": "set", "target": target}), fields)}))
        .await
        .ok();
}

fn end_turn(actor: &str) -> Value {
    json!({"actor": actor, "action": {"type": "end_turn"}})
}
