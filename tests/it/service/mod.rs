//! The service around the games: routes, seats, retries, streams, clocks, stores and limits.
//!
//! None of it depends on the game, so most tests play just one.

mod access;
mod characters;
mod clocks;
mod command_line;
mod connections;
mod durability;
mod effort;
mod faults;
mod fuzz;
mod history;
mod limits;
mod listing;
mod panics;
mod preconditions;
mod retries;
mod routes;
mod servers;
mod size;
mod streams;
mod tokens;

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use crate::support::{Client, Table, example};

const GAME: &str = "skysea";
const ENCOUNTERS: &str = "/v1/skysea/encounters";
const CHARACTERS: &str = "/v1/skysea/characters";
const IMPORTS: &str = "/v1/skysea/imports";
const HERO: &str = "ilsa";
const FRIEND: &str = "tamu";

/// A game's example with fixed dice, and with `patch` merged in.
fn setup_of(ruleset: &str, patch: Value) -> Value {
    let mut setup = example(ruleset);
    setup["seed"] = 7.into();
    json_patch::merge(&mut setup, &patch);
    setup
}

fn setup(patch: Value) -> Value {
    setup_of(GAME, patch)
}

async fn fight(server: &Client) -> Table {
    server.create(GAME, setup(json!({}))).await
}

fn sheet() -> Value {
    example(GAME)["combatants"][0]["sheet"].take()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn column(list: &[Value], field: &str) -> Vec<Value> {
    list.iter().map(|item| item[field].clone()).collect()
}

fn combatant<'a>(view: &'a Value, id: &str) -> &'a Value {
    items(&view["combatants"]).iter().find(|combatant| combatant["id"] == id).unwrap()
}

async fn choose(table: &Table) -> Option<Value> {
    pick(&table.get("/options").await.ok())
}

/// A legal submission, the same for the same options and version. It likes those with a target.
fn pick(listed: &Value) -> Option<Value> {
    let rank = |(index, option): &(usize, &Value)| {
        let mut hasher = DefaultHasher::new();
        (listed["version"].as_u64(), index).hash(&mut hasher);
        let weight = if option["submission"]["action"]["target"].is_null() { 1 } else { 3 };
        hasher.finish() % 1000 * weight
    };
    let (_, option) = items(&listed["options"]).iter().enumerate().max_by_key(rank)?;
    Some(option["submission"].clone())
}

/// Makes one move, and returns its entry.
async fn play(table: &Table) -> Value {
    table.submit(choose(table).await.expect("the fight is over")).await.ok()
}

/// Plays until a prompt is open within `depth` actions, starting over if the fight ends first.
async fn play_until_prompt(table: &Table, depth: usize) -> Value {
    for _ in 0..2000 {
        let entry = play(table).await;
        if !items(&entry["prompts"]).is_empty() && items(&entry["resolving"]).len() >= depth {
            return entry;
        }
        if entry["status"] == "ended" {
            table.post("/undo", json!({"to": 1})).await.ok();
        }
    }
    panic!("no prompt opened at depth {depth}");
}

/// Writes one entry, which any fight accepts at any time.
async fn rename(table: &Table, name: impl ToString) -> Value {
    table.patch("", json!({"name": name.to_string()})).await.ok()
}

/// The value of a metric that has no labels.
async fn metric(server: &Client, name: &str) -> u64 {
    let text = server.get("/metrics").await.text;
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    value.unwrap_or_else(|| panic!("no {name} in {text}")).parse().unwrap()
}
