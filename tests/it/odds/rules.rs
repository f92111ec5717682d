//! Previews of house rules with dice, saves and several targets, against every throw made for real.

use serde_json::{Value, json};

use super::{preview, trials::Trial};
use crate::support::{
    Fray,
    sparring::{self, Sparring},
};

/// Cook uses `rule` on Near and then Next, of whom the second is watched.
async fn assert_enumerates(ruleset: &str, mut rule: Value) {
    json_patch::merge(&mut rule, &json!({"id": "trick", "target": "enemy", "max_targets": 2}));
    let mut setup =
        sparring::setup(ruleset, json!({"actions": [rule], "conditions": [{"id": "first"}]}));
    setup["combatants"][2]["conditions"] = json!([{"name": "first"}]);
    if ruleset == "scarterra" {
        for (index, wits) in [(0, 1), (2, 0), (3, 1)] {
            setup["combatants"][index]["sheet"]["attributes"] = json!({"wits": wits});
        }
    }
    setup["combatants"][3]["sheet"]["house_rules"] = json!({"resistances": {"fire": "half"}});
    let fray = Fray::start().await;
    let fight = Sparring::start(&fray, ruleset, setup).await;
    let submission = json!({"actor": "cook", "action": {"type": "custom", "id": "trick", "targets": ["near", "next"]}});
    let figures = preview(&fight.gm, &submission).await;
    Trial {
        gm: &fight.gm,
        submission,
        actor: "cook",
        watched: ("next", fight.vital()),
        answer: "pass",
    }
    .assert_enumerates_to(&figures)
    .await;
}

fn fire(formula: &str) -> Value {
    json!({"type": "damage", "formula": formula, "kind": "fire"})
}

fn save(roll: &str, failure: &str) -> Value {
    json!({"type": "save", "check": {"roll": [roll]}, "effects": {"failure": [fire(failure)], "success": [fire("degree")]}})
}

#[tokio::test]
async fn one_check_against_two_targets_with_dice_for_each() {
    for (ruleset, guard) in [("wsswnn", "guard"), ("skysea", "grace")] {
        let rule = json!({"check": {"roll": ["attack"], "against": guard}, "effects": {"success": [fire("1d3 + degree")]}});
        assert_enumerates(ruleset, rule).await;
    }
    let rule = json!({"check": {"roll": ["wits"], "against": "wits"}, "effects": {"success": [fire("1d2 + degree")]}});
    assert_enumerates("scarterra", rule).await;
    let rule = json!({"check": {"roll": ["str"], "difficulty": 22}, "effects": {"success": [fire("1d2 + degree")]}});
    assert_enumerates("shattered-wilds", rule).await;
}

#[tokio::test]
async fn two_saves_with_dice_after_each() {
    assert_enumerates("wsswnn", json!({"effects": {"success": [save("maneuver", "2 * 1d2")]}}))
        .await;
    assert_enumerates("scarterra", json!({"effects": {"success": [save("wits", "1d3")]}})).await;
    // Two saves of two twelve-sided dice each would be 6,000 throws, so only the second target makes one.
    let second_only =
        json!({"type": "if", "formula": "1 - target.first", "then": [save("agility", "2 * 1d2")]});
    assert_enumerates("shattered-wilds", json!({"effects": {"success": [second_only]}})).await;
}
