//! Answers that the policy gives for a player, and odds that expect them.

use serde_json::{Value, json};

use super::{WILDS, duel, list, strike};
use crate::support::{Fray, example, rulesets};

fn auto() -> Value {
    json!([{"on": "any", "answer": "auto"}])
}

fn declared(entry: &Value) -> Vec<&str> {
    list(&entry["events"])
        .iter()
        .filter(|event| event["type"] == "declared")
        .map(|event| event["action"].as_str().unwrap())
        .collect()
}

#[tokio::test]
async fn with_the_tables_auto_order_nobody_is_asked_out_of_turn() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let mut setup = example(&ruleset);
        (setup["seed"], setup["settings"]["standing_orders"]) = (1.into(), auto());
        let gm = fray.create(&ruleset, setup).await;
        let mut answered = 0;
        for _ in 0..30 {
            let options = gm.options().await;
            let aimed =
                options.iter().find(|option| option["submission"]["action"]["target"].is_string());
            let Some(option) = aimed.or(options.last()) else { break };
            let entry = gm.submit(option["submission"].clone()).await.ok();
            assert!(
                list(&entry["prompts"]).iter().all(|prompt| prompt["actor"].is_null()),
                "{entry}"
            );
            answered += list(&entry["events"])
                .iter()
                .filter(|event| event["by"] == "standing_order")
                .count();
        }
        assert!(answered > 0, "{ruleset}");
    }
}

#[tokio::test]
async fn a_combatants_own_orders_come_first_and_auto_keeps_what_it_is_told_to() {
    let fray = Fray::start().await;
    let table = json!({"standing_orders": [{"on": "dodge", "answer": "always"}, {"on": "any", "answer": "never"}]});
    for (own, defense) in [
        (json!([]), Some("dodge")),
        (json!([{"on": "defense", "answer": "auto", "keep": {"ap": 9}}]), Some("basic_defense")),
        (json!([{"on": "defense", "answer": "ask"}]), None),
    ] {
        let gm = duel(&fray, table.clone()).await;
        gm.patch("/combatants/goblin", json!({"standing_orders": own})).await.ok();
        let entry = gm.submit(strike()).await.ok();
        assert_eq!(declared(&entry).get(1).copied(), defense);
        assert_eq!(list(&entry["prompts"]).len(), usize::from(defense.is_none()));
    }
    let wrong = json!({"name": "Duel", "start": false, "settings": {"standing_orders": [{"on": "dodeg", "answer": "auto"}]}});
    let problem = fray.post(&format!("/v1/{WILDS}/encounters"), wrong).await.refused("invalid");
    assert_eq!(problem["pointer"], "/settings/standing_orders/0/on");
}

#[tokio::test]
async fn likely_odds_are_those_of_a_defender_on_auto_and_options_give_the_same() {
    // A defender who spends Heroism on a second roll makes too many ways for the usual budget.
    let fray = Fray::with(&["--max-effort=700000000"]).await;
    let gm = duel(&fray, json!({})).await;
    let mut offered = gm.options().await.into_iter().map(|mut option| option["submission"].take());
    let attack = offered.find(|submission| submission["action"]["type"] == "strike").unwrap();
    let preview = async |query: &str| {
        gm.post(&format!("/preview?defenses=false{query}"), attack.clone()).await.ok()
    };
    let (plain, likely) = (preview("").await, preview("&assume=likely").await);
    assert!(likely["odds"][0]["probability"].as_f64() < plain["odds"][0]["probability"].as_f64());

    for (query, preview) in [("", &plain), ("&assume=likely", &likely)] {
        let menu = gm.get(&format!("/options?odds=true{query}")).await.ok();
        assert!(list(&menu["options"]).iter().all(|option| option["chances"]["basis"].is_string()));
        let option =
            list(&menu["options"]).iter().find(|option| option["submission"] == attack).unwrap();
        assert_eq!(
            option["chances"],
            json!({"basis": "exact", "odds": preview["odds"], "expected": preview["expected"]})
        );
    }
    gm.patch("/combatants/goblin", json!({"standing_orders": auto()})).await.ok();
    assert_eq!(preview("").await["odds"], likely["odds"]);
}

#[tokio::test]
async fn options_keep_secret_odds_and_mark_those_that_cost_too_much() {
    for (flags, settings, basis) in [
        (&[][..], json!({"foe_numbers": "hidden"}), "secret"),
        (&["--max-effort=1000000"], json!({}), "too_complex"),
    ] {
        let fray = Fray::with(flags).await;
        let player = duel(&fray, settings).await.seat("player", &["kira"]).await;
        let menu = player.get("/options?odds=true").await.ok();
        let option = list(&menu["options"])
            .iter()
            .find(|option| option["submission"]["action"]["type"] == "strike")
            .unwrap();
        assert_eq!(option["chances"], json!({"basis": basis, "odds": [], "expected": []}));
    }
}
