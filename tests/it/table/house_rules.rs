//! Actions, reactions and conditions that a table writes as JSON.

use serde_json::{Value, json};

use super::{
    games::in_every_game,
    reading::{each, has, list, pool, prompt_for},
};

fn rules(attack: &str) -> Value {
    let ward = json!({"type": "action", "kind": "reaction", "actions": ["hex"], "against": "self"});
    json!({
        "pools": [{"id": "embers", "max": 3}],
        "conditions": [{"id": "cowed", "forbids": [attack]}],
        "actions": [
            {
                "id": "hex", "cost": {"embers": 2}, "target": "enemy",
                "effects": {"success": [{"type": "add_condition", "condition": "cowed"}]},
            },
            {"id": "ward", "cost": {"embers": 1}, "trigger": ward},
        ],
    })
}

#[tokio::test]
async fn a_custom_action_reaction_and_condition_work_like_built_in_ones() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        fight.configure(json!({"house_rules": rules(game.attack)})).await.ok();
        let options = fight.options().await;
        let hex = options.iter().find(|option| option["label"] == "Hex on Gob").unwrap();
        assert_eq!(hex["cost"], json!({"embers": 2}));
        let entry = fight.submit(hex["submission"].clone()).await.ok();
        let offers = list(&prompt_for(&entry, "gob")["options"]);
        let ward = offers.iter().find(|option| option["label"] == "Ward").unwrap();
        let entry = fight.submit(ward["submission"].clone()).await.ok();
        let story = each(list(&entry["events"]), "type");
        let place = |kind| story.iter().position(|event| event == kind).unwrap();
        assert!(place("declared") < place("condition_set"), "the reaction comes first");
        fight.refuses(fight.submit(ward["submission"].clone()), "one_at_a_time").await;
        let view = fight.view().await;
        assert_eq!((pool(&view, "ana", "embers"), pool(&view, "gob", "embers")), (1, 2));
        assert!(has(&view, "gob", "cowed"));
        fight.go_to("gob").await;
        fight.refuses(fight.attack("gob", "ana"), "condition_forbids").await;
        fight.go_to("ana").await;
        fight.refuses(fight.submit(hex["submission"].clone()), "cannot_pay").await;
    })
    .await;
}

#[tokio::test]
async fn a_bad_definition_is_refused_with_its_field_named() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        for (field, value, fault) in [
            ("/actions/0/cost", json!({"mana": 1}), "/mana"),
            ("/actions/0/target", json!("everybody"), ""),
            ("/actions/0/effects/success/0/condition", json!("soggy"), ""),
            ("/actions/1/trigger/actions/0", json!("hexx"), ""),
            ("/conditions/0/forbids/0", json!("fly"), ""),
            ("/pools/0/max", json!(-1), ""),
        ] {
            let mut bad = rules(game.attack);
            *bad.pointer_mut(field).unwrap() = value;
            let problem =
                fight.refuses(fight.configure(json!({"house_rules": bad})), "invalid").await;
            assert_eq!(problem["pointer"], format!("/settings/house_rules{field}{fault}"));
        }
    })
    .await;
}
