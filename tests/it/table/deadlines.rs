//! The table never waits for ever.

use std::time::Duration;

use serde_json::{Value, json};

use super::{
    games::{ALL, EVERYONE, FLAGS, Game, in_every_game},
    reading::{each, event, events, list, prompt_for, text},
};
use crate::support::{Data, Fray};

const SOON: f64 = 0.05;
const HOUR: f64 = 3600.0;

fn deadlines(kind: &str, seconds: f64) -> Value {
    json!({"deadlines": {kind: seconds}})
}

fn time(value: &Value) -> chrono::DateTime<chrono::Utc> {
    text(value).parse().unwrap()
}

#[tokio::test]
async fn an_unanswered_prompt_gets_its_default_once() {
    in_every_game(async |game| {
        let fight = game.fight_with(json!({"settings": deadlines("prompt", SOON)})).await;
        let prompt = fight.attack("ana", "gob").await.ok()["prompts"][0].take();
        let entry = fight.entry_after(&json!(2)).await;
        assert_eq!((&entry["by"]["role"], &entry["chain"]), (&json!("deadline"), &json!(2)));
        assert!(time(&entry["at"]) >= time(&prompt["deadline"]));
        let timeout = event(&entry, "timed_out");
        assert_eq!((&timeout["combatant"], &timeout["kind"]), (&json!("gob"), &prompt["kind"]));
        let late = fight.answer(&prompt, game.answers[0]).await.refused("prompt_closed");
        assert!(text(&late["detail"]).contains("the deadline"), "{late}");

        let twin = game.mid_attack(json!({})).await;
        let by_hand = twin.submit(twin.prompt("gob").await["default"].take()).await.ok();
        assert_eq!(entry["changed"], by_hand["changed"]);
    })
    .await;
}

#[tokio::test]
async fn rolls_rulings_and_prompts_asked_together_all_run_out() {
    in_every_game(async |game| {
        let together = game.with_two_prompts(json!({})).await;
        let rolling = game.mid_attack(json!({"dice": "table"})).await;
        let ruling = game.fight().await;
        ruling
            .act("ana", json!({"type": "improvise", "description": "I kick the table"}))
            .await
            .ok();
        for fight in [together, rolling, ruling] {
            let mut entry = fight.configure(deadlines("prompt", SOON)).await.ok();
            assert_ne!(entry["prompts"], json!([]));
            while entry["prompts"] != json!([]) {
                let closed = entry["prompts"][0]["id"].clone();
                entry = fight.entry_after(&entry["version"]).await;
                assert_eq!(events(&entry, "timed_out").len(), 1);
                assert!(!each(list(&entry["prompts"]), "id").contains(&closed));
            }
            assert_eq!(entry["resolving"], json!([]));
        }
    })
    .await;
}

#[tokio::test]
async fn idle_turns_run_out_one_by_one() {
    in_every_game(async |game| {
        let fight = game.fight_with(json!({"settings": deadlines("turn", SOON)})).await;
        for (version, id) in (1..).zip(EVERYONE.into_iter().chain(["ana"])) {
            let entry = fight.entry_after(&json!(version)).await;
            let timeout = event(&entry, "timed_out");
            assert_eq!((text(&timeout["combatant"]), text(&timeout["kind"])), (id, "turn"));
            assert_eq!(each(events(&entry, "turn_ended"), "combatant"), [id]);
        }
        fight.order("end").await.ok();
    })
    .await;
}

#[tokio::test]
async fn only_a_new_turn_gets_a_new_clock() {
    in_every_game(async |game| {
        let fight = game.fight_with(json!({"settings": deadlines("turn", HOUR)})).await;
        let deadline = fight.take("ana", game.errand).await.ok()["turn_deadline"].take();
        tokio::time::sleep(Duration::from_millis(5)).await;
        for aside in [
            fight.edit("ana", json!({"standing_orders": []})),
            fight.join(game.recruit("imp", "foes", 15)),
            fight.set("gob", json!({"pools": {game.health: 0}})),
            fight.undo(),
            fight.edit("orc", json!({"hidden": true})),
            fight.edit("orc", json!({"side": "heroes"})),
            fight.command(json!({"type": "reorder", "order": ["imp", "gob"]})),
            fight.configure(json!({"foe_numbers": "rough"})),
            fight.remove("orc"),
            fight.command(json!({"type": "skip_turn", "target": "bo"})),
        ] {
            assert_eq!(aside.await.ok()["turn_deadline"], deadline);
        }
        let next = fight.act("ana", game.idle()).await.ok();
        assert!(time(&next["turn_deadline"]) > time(&deadline));
    })
    .await;
}

#[tokio::test]
async fn the_turns_clock_stands_while_a_prompt_is_open() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let entry = fight.configure(deadlines("turn", SOON)).await.ok();
        assert_eq!(entry["turn_deadline"], Value::Null);
        let after = entry["version"].clone();
        let page = fight.get(&format!("/events?after={after}&wait=0.2")).await.ok();
        assert_eq!(page["entries"], json!([]));
    })
    .await;
}

#[tokio::test]
async fn a_pause_stops_the_clocks() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({"settings": deadlines("prompt", HOUR)})).await;
        let before = fight.prompt("gob").await;
        let paused = fight.order("pause").await.ok();
        assert_eq!(prompt_for(&paused, "gob").get("deadline"), None);
        tokio::time::sleep(Duration::from_millis(20)).await;
        let resumed = fight.order("resume").await.ok();
        let after = prompt_for(&resumed, "gob");
        let gained = time(&after["deadline"]) - time(&before["deadline"]);
        assert_eq!(
            (&after["id"], gained),
            (&before["id"], time(&resumed["at"]) - time(&paused["at"]))
        );

        fight.order("pause").await.ok();
        let version = fight.configure(deadlines("prompt", SOON)).await.ok()["version"].take();
        let page = fight.get(&format!("/events?after={version}&wait=0.2")).await.ok();
        assert_eq!(page["entries"], json!([]));
        let version = fight.order("resume").await.ok()["version"].take();
        event(&fight.entry_after(&version).await, "timed_out");
    })
    .await;
}

#[tokio::test]
async fn a_server_killed_in_mid_chain_keeps_the_log_the_prompt_and_its_deadline() {
    for data in Data::both().await {
        let mut fray = Fray::spawn(data, FLAGS).await;
        for words in ALL {
            let game = Game::on(&fray, words);
            let waiting =
                game.with_two_prompts(json!({"settings": deadlines("prompt", HOUR)})).await;
            let hurried = game.fight_with(json!({"settings": deadlines("prompt", 0.5)})).await;
            let acknowledged = waiting.take("ana", "pass").await.ok();
            let prompt = hurried.attack("ana", "gob").await.ok()["prompts"][0].take();
            fray.kill();
            fray.restart().await;
            assert_eq!(waiting.entries().await.last(), Some(&acknowledged));
            assert_eq!(waiting.view().await["prompts"], acknowledged["prompts"]);
            waiting.answer(prompt_for(&acknowledged, "bo"), "pass").await.ok();
            let entry = hurried.entry_after(&json!(2)).await;
            assert_eq!(event(&entry, "timed_out")["kind"], prompt["kind"]);
        }
    }
}
