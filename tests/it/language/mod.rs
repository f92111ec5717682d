//! The rule language and the GM's moves, in every game. The cookbook's recipes are in `manual/`.

mod bestiary;
mod formulas;
mod ground;
mod mistakes;
mod orders;
mod passives;
mod saving;
mod targets;
mod triggers;

use serde_json::{Value, json};

use crate::support::{
    Fray, rulesets,
    sparring::{self, Sparring},
};

const WILDS: &str = "shattered-wilds";

async fn fight(fray: &Fray, ruleset: &str, rules: Value) -> Sparring {
    Sparring::start(fray, ruleset, sparring::setup(ruleset, rules)).await
}

/// A fight in each game, in which Cook has these rules.
async fn fights(fray: &Fray, rules: Value) -> Vec<Sparring> {
    let mut all = Vec::new();
    for ruleset in rulesets() {
        all.push(fight(fray, &ruleset, rules.clone()).await);
    }
    all
}

fn damage(formula: impl Into<Value>) -> Value {
    json!({"type": "damage", "formula": formula.into()})
}

fn apply(targets: &[&str], effect: Value) -> Value {
    json!({"type": "apply", "targets": targets, "effects": [effect]})
}

fn of_type<'a>(events: &'a [Value], kind: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event["type"] == kind).collect()
}

/// An attack that the game's own defenses meet, with these further fields.
fn volley(ruleset: &str, more: Value) -> Value {
    let (mark, check) = match ruleset {
        WILDS => ("body_attack", json!({"roll": ["str"], "against": "body_defense"})),
        "scarterra" => ("missile_attack", json!({"roll": ["dexterity"]})),
        _ => (
            "ranged",
            json!({"roll": ["attack"], "against": if ruleset == "skysea" { "grace" } else { "guard" }}),
        ),
    };
    let mut rule = json!({"id": "volley", "target": "enemy", "traits": [mark], "check": check, "effects": {"success": [damage(1)]}});
    json_patch::merge(&mut rule, &more);
    rule
}
