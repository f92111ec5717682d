//! Modifiers under a filter, stand-in stats, changed costs and ranges, and offers.

use serde_json::json;

use super::{WILDS, apply, fight, of_type};
use crate::support::{
    Fray, rulesets,
    sparring::{self, Sparring},
};

#[tokio::test]
async fn a_better_stat_stands_in_for_the_one_that_is_rolled() {
    let fray = Fray::start().await;
    for (ruleset, usual, better, sheet, roll) in [
        (
            WILDS,
            "str",
            "con",
            json!({"overrides": {"con": 7}}),
            json!({"source": "con", "amount": 7}),
        ),
        (
            "scarterra",
            "dexterity",
            "wits",
            json!({"attributes": {"wits": 5}}),
            json!({"source": "wits", "amount": 5}),
        ),
        ("wsswnn", "attack", "brace", json!({"dice": {"brace": "d12"}}), json!({"sides": 12})),
    ] {
        let mut setup = sparring::setup(
            ruleset,
            json!({"passives": [{"id": "knack", "when": {"stats": [usual]}, "stand_in": better}]}),
        );
        json_patch::merge(&mut setup["combatants"][0]["sheet"], &sheet);
        let fight = Sparring::start(&fray, ruleset, setup).await;
        let preview = fight
            .gm
            .post("/preview", json!({"actor": "cook", "action": fight.attack("near")}))
            .await
            .ok();
        assert!(
            preview["rolls"][0].to_string().contains(&roll.to_string()),
            "{}",
            preview["rolls"]
        );
    }
}

#[tokio::test]
async fn passives_change_costs_and_reach_and_an_option_can_be_bought_twice() {
    let fray = Fray::start().await;
    let passives = json!([
        {"id": "quick", "when": {"actions": ["strike"], "with": ["unarmed"]}, "adds": {"ap_cost": -1, "range": 1}},
        {"id": "focus", "optional": true, "times": 2, "cost": {"sp": 1}, "when": {"actions": ["attack"]}, "adds": {"total": "3 * paid"}},
    ]);
    let fight = fight(&fray, WILDS, json!({"passives": passives})).await;
    fight.order(json!({"type": "set", "target": "cook", "pools": {"ap": 1}})).await;
    let strike = |times: usize| json!({"actor": "cook", "action": {"type": "strike", "target": "next", "using": vec!["focus"; times]}});
    let preview = fight.gm.post("/preview", strike(2)).await.ok();
    assert_eq!(preview["cost"], json!({"ap": 1, "sp": 2}));
    assert!(
        preview["rolls"][0]["modifiers"]
            .as_array()
            .unwrap()
            .contains(&json!({"source": "focus", "amount": 6}))
    );
    fight.gm.submit(strike(3)).await.refused("requirement_unmet");
    fight
        .gm
        .submit(json!({"actor": "cook", "action": {"type": "stun", "target": "next"}}))
        .await
        .refused("out_of_range");
}

#[tokio::test]
async fn a_defending_passive_helps_a_save_against_one_rule_and_immunity_keeps_a_condition_off() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let (stat, value) = match &*ruleset {
            WILDS => ("resolve", "total"),
            "scarterra" => ("wits", "successes"),
            _ => ("compel", "result"),
        };
        let mut setup = sparring::setup(
            &ruleset,
            json!({"passives": [{"id": "brave", "when": {"defending": true, "actions": ["save"]}, "adds": {value: 30}}]}),
        );
        setup["combatants"][1]["sheet"]["house_rules"] =
            json!({"resistances": {"cursed": "immune"}});
        setup["settings"] = json!({"house_rules": {"conditions": [{"id": "cursed"}]}});
        let fight = Sparring::start(&fray, &ruleset, setup).await;
        let save = json!({"type": "save", "check": {"roll": [stat]}, "effects": {"failure": [{"type": "add_condition", "condition": "cursed"}]}});
        let events = fight.order(apply(&["cook", "mate", "near"], save)).await;
        let whom = |kind: &str| {
            of_type(&events, kind)
                .into_iter()
                .map(|event| event["combatant"].clone())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            (whom("condition_resisted"), whom("condition_set")),
            (vec![json!("mate")], vec![json!("near")])
        );
    }
}

#[tokio::test]
async fn a_passive_offers_the_games_own_attack_as_a_counter() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let mut setup = sparring::setup(&ruleset, json!({}));
        let attack = match &*ruleset {
            WILDS => "strike",
            "scarterra" => "attack",
            _ => "melee_attack",
        };
        setup["combatants"][2]["sheet"]["house_rules"] = json!({
            "pools": [{"id": "spite", "max": 1}],
            "passives": [{"id": "payback", "cost": {"spite": 1}, "offers": [attack], "triggers": [{"type": "action", "kind": "counter", "outcomes": ["success"]}]}],
        });
        setup["combatants"][2]["standing_orders"] = json!([{"on": "counter", "answer": "always"}]);
        let fight = Sparring::start(&fray, &ruleset, setup).await;
        let events = fight.play("cook", fight.attack("near"), &["cook"]).await;
        let counter = of_type(&events, "declared")
            .into_iter()
            .find(|event| event["kind"] == "counter")
            .unwrap();
        assert_eq!(
            [&counter["targets"], &counter["using"], &counter["cost"]["spite"]],
            [&json!(["cook"]), &json!(["payback"]), &json!(1)]
        );
    }
}
