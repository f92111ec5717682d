//! Shattered Wilds over HTTP. Its rules are tested by `tests/scenarios/shattered-wilds/`.

mod catalog;
mod equipment;
mod feats;
mod import;
mod play;
mod rest;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use crate::support::{Client, Fray};

const GAME: &str = "shattered-wilds";
const CHARACTERS: &str = "/v1/shattered-wilds/characters";
const IMPORT: &str = "/v1/shattered-wilds/characters/import";

fn share(text: impl AsRef<[u8]>) -> String {
    STANDARD.encode(text)
}

/// Imports a sheet, given as the text inside its share string.
async fn import(server: &Client, text: &str) -> Value {
    server.post(IMPORT, json!({"share": share(text)})).await.ok()
}

async fn catalog() -> Value {
    Fray::start().await.get(&format!("/v1/{GAME}/catalog")).await.ok()
}

/// The rows of the table with this header on a page of the manual.
fn rows_under(page: &str, header: &str) -> Vec<String> {
    let page = std::fs::read_to_string(format!("docs/rulesets/{page}.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with(header)).skip(2);
    rows.take_while(|line| !line.is_empty()).map(String::from).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn read(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap_or_else(|_| panic!("no {path}"))).unwrap()
}

/// Asserts that there is one warning for each of `words`, and that each is mentioned.
#[track_caller]
fn assert_warns(character: &Value, words: &[&str]) {
    let warnings = &character["warnings"];
    assert_eq!(list(warnings).len(), words.len(), "{warnings}");
    assert!(words.iter().all(|word| warnings.to_string().contains(word)), "{warnings}");
}
