//! Fights of Shattered Wilds that make as much work as their size allows. The benchmark uses them too.

use serde_json::{Value, json};

pub const GAME: &str = "shattered-wilds";

/// The heroes `c0`, `c1` and so on, who act in that order, and one last combatant, the `foe`.
pub fn crowd(size: usize, house_rules: Value) -> Value {
    let one = |index: usize| {
        let (id, side) =
            if index + 1 < size { (format!("c{index}"), "heroes") } else { ("foe".into(), "foes") };
        json!({"id": id, "name": id, "side": side, "initiative": 1000 - index,
            "sheet": {"level": 3, "points": {"body": 2}, "equipment": [{"id": "mace"}]}})
    };
    let settings = json!({"chain_limit": 1000, "house_rules": house_rules});
    json!({"name": "A crowd", "seed": 1, "settings": settings, "combatants": (0..size).map(one).collect::<Vec<_>>()})
}

pub fn each_combatant(setup: &mut Value, patch: &Value) {
    for combatant in setup["combatants"].as_array_mut().unwrap() {
        json_patch::merge(combatant, patch);
    }
}

fn rules(count: usize, rule: &Value) -> Vec<Value> {
    let numbered = |index| {
        let mut rule = rule.clone();
        rule["id"] = format!("rule_{index}").into();
        rule
    };
    (0..count).map(numbered).collect()
}

/// Whenever a friend gains a spark, `c0` gains `effects` more, one by one. A [`spark`] sets it off.
pub fn cascade(size: usize, effects: usize) -> Value {
    let gain = json!({"type": "change_pool", "pool": "sparks", "amount": 1, "on": "self"});
    let trigger =
        json!({"type": "event", "event": "pool_gained", "name": "sparks", "to": "friend"});
    let echo =
        json!({"id": "echo", "trigger": trigger, "effects": {"success": vec![gain; effects]}});
    let mut setup = crowd(
        size,
        json!({"pools": [{"id": "sparks", "max": 1_000_000, "start": 0}], "actions": [echo]}),
    );
    each_combatant(&mut setup, &json!({"standing_orders": [{"on": "echo", "answer": "never"}]}));
    setup["combatants"][0]["standing_orders"][0]["answer"] = "always".into();
    setup
}

pub fn spark() -> Value {
    json!({"action": {"type": "set", "target": "c0", "pools": {"sparks": 1}}})
}

fn on_an_allys_wound() -> Value {
    json!({"type": "event", "event": "pool_lost", "name": "vp", "to": "ally"})
}

/// A [`wound`] offers every other hero `count` rules, each of which may be aimed at any ally.
pub fn wide_prompts(size: usize, count: usize) -> Value {
    crowd(
        size,
        json!({"actions": rules(count, &json!({"target": "ally", "trigger": on_an_allys_wound()}))}),
    )
}

pub fn wound() -> Value {
    json!({"action": {"type": "set", "target": "c0", "pools": {"vp": 1}}})
}

/// The foe is first to act, and its [`strike`] on `c0` may set off `count` checks by every other hero.
pub fn checks_on_a_wound(size: usize, count: usize) -> Value {
    let rule =
        json!({"trigger": on_an_allys_wound(), "check": {"roll": ["str"], "difficulty": 12}});
    let fury = json!({"id": "fury", "modifiers": [{"source": "Fury", "amount": 12}]});
    let mut setup = crowd(size, json!({"actions": rules(count, &rule), "conditions": [fury]}));
    each_combatant(
        &mut setup,
        &json!({"standing_orders": [{"on": "reaction", "answer": "always"}, {"on": "defense", "answer": "never"}]}),
    );
    json_patch::merge(
        &mut setup["combatants"][size - 1],
        &json!({"initiative": 2000, "conditions": [{"name": "fury"}]}),
    );
    setup
}

pub fn strike() -> Value {
    json!({"actor": "foe", "action": {"type": "strike", "target": "c0"}})
}

/// The foe is first to act, and has 20 modifiers from each of `count` conditions.
pub fn many_modifiers(size: usize, count: usize) -> Value {
    let condition = |index: usize| {
        let modifier = |place: i32| json!({"source": format!("Omen {index} {place}"), "amount": place % 2 * 2 - 1});
        json!({"id": format!("omen_{index}"), "modifiers": (0..20).map(modifier).collect::<Vec<_>>()})
    };
    let mut setup =
        crowd(size, json!({"conditions": (0..count).map(condition).collect::<Vec<_>>()}));
    let held: Vec<_> = (0..count).map(|index| json!({"name": format!("omen_{index}")})).collect();
    json_patch::merge(
        &mut setup["combatants"][size - 1],
        &json!({"initiative": 2000, "conditions": held}),
    );
    setup
}

/// A sheet with `count` actions of its own, each with `effects` effects.
pub fn long_sheet(count: usize, effects: usize) -> Value {
    let harm = json!({"type": "change_pool", "pool": "vp", "amount": -1});
    let rule =
        json!({"target": "anyone", "cost": {"ap": 1}, "effects": {"success": vec![harm; effects]}});
    json!({"level": 3, "equipment": [{"id": "mace"}], "house_rules": {"actions": rules(count, &rule)}})
}

/// A crowd of copies of one stored character.
pub fn copies(size: usize, character: &str) -> Value {
    let mut setup = crowd(size, json!({}));
    each_combatant(&mut setup, &json!({"sheet": null, "character": character}));
    setup
}

/// Every combatant has 15 KB of metadata, in the shape that makes the largest tree.
pub fn dense_metadata(size: usize) -> Value {
    let mut setup = crowd(size, json!({}));
    each_combatant(&mut setup, &json!({"metadata": vec![json!({"a": [[0]]}); 1250]}));
    setup
}

/// A duel on a square map whose every hex is stated.
pub fn stated_map(side: usize) -> Value {
    let hex = |index: usize| json!({"q": index % side, "r": index / side, "terrain": "difficult"});
    let bounds = json!({"min": {"q": 0, "r": 0}, "max": {"q": side - 1, "r": side - 1}});
    let mut setup = crowd(2, json!({}));
    setup["map"] =
        json!({"bounds": bounds, "hexes": (0..side * side).map(hex).collect::<Vec<_>>()});
    setup["combatants"][0]["position"] = json!({"q": 0, "r": 0});
    setup["combatants"][1]["position"] = json!({"q": side - 1, "r": side - 1});
    setup
}

pub fn door(terrain: &str) -> Value {
    json!({"action": {"type": "set", "terrain": [{"q": 3, "r": 3, "terrain": terrain}]}})
}
