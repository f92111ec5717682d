//! Deadlines and automatic moves, which the server makes with no caller.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde_json::json;

use super::*;
use crate::support::{Data, Fray, eventually, on_both_stores, rulesets};

fn time(value: &Value) -> DateTime<Utc> {
    value.as_str().unwrap().parse().unwrap()
}

fn deadlines(deadlines: Value) -> Value {
    json!({"settings": {"deadlines": deadlines}})
}

/// The entries after `version`, once there are any.
async fn entries_after(table: &Table, version: &Value) -> Vec<Value> {
    let page = table.get(&format!("/events?after={version}&wait=60")).await.ok();
    items(&page["entries"]).to_vec()
}

#[tokio::test]
async fn a_prompt_gets_its_default_at_its_deadline() {
    on_both_stores(async |fray| {
        let gm = fight(&fray).await;
        play_until_prompt(&gm, 0).await;
        let timed = gm.patch("", deadlines(json!({"prompt": 0.3}))).await.ok();
        let prompt = &timed["prompts"][0];
        let fired = &entries_after(&gm, &timed["version"]).await[0];
        assert_eq!(fired["by"], json!({"role": "deadline"}));
        assert!(time(&fired["at"]) >= time(&prompt["deadline"]));
        eventually("no prompt is left", async || gm.view().await["prompts"] == json!([])).await;
        assert_eq!(gm.submit(prompt["default"].clone()).await.status, 409);
    })
    .await;
}

#[tokio::test]
async fn a_deadline_is_met_with_no_client_after_the_server_was_killed() {
    for data in Data::both().await {
        let mut fray = Fray::spawn(data, &[]).await;
        let gm = fight(&fray).await;
        play_until_prompt(&gm, 0).await;
        let timed = gm.patch("", deadlines(json!({"prompt": 2}))).await.ok();
        fray.kill();
        fray.restart().await;
        // The list loads no encounter, so nothing but the stored deadline can have woken it.
        eventually("it moves on", async || {
            fray.get("/v1/encounters").await.ok()["encounters"][0]["version"] != timed["version"]
        })
        .await;
        let fired = &entries_after(&gm, &timed["version"]).await[0];
        assert_eq!(fired["by"]["role"], "deadline");
        assert!(time(&fired["at"]) >= time(&timed["prompts"][0]["deadline"]));
    }
}

#[tokio::test]
async fn several_servers_meet_each_deadline_once() {
    let Some(data) = Data::postgres().await else { return };
    let servers =
        futures_util::future::join_all([(); 3].map(|()| Fray::on(data.clone(), &[]))).await;
    let gm = servers[0].create(GAME, setup(deadlines(json!({"turn": 0.6, "prompt": 0.6})))).await;
    let mut stream = gm.via(&servers[1]).get("/stream?after=0").stream().await;
    for pair in stream.until(6).await.windows(2) {
        let prompts = column(items(&pair[0]["prompts"]), "deadline");
        let due = prompts.iter().map(time).min().unwrap_or_else(|| time(&pair[0]["turn_deadline"]));
        assert_eq!(pair[1]["by"]["role"], "deadline");
        assert!(time(&pair[1]["at"]) >= due, "{} came before it was due", pair[1]["version"]);
    }
}

#[tokio::test]
async fn a_pause_stops_the_clock() {
    on_both_stores(async |fray| {
        let gm = fight(&fray).await;
        gm.order("pause").await.ok();
        gm.patch("", deadlines(json!({"turn": 0.05, "prompt": 0.05}))).await.ok();
        tokio::time::sleep(Duration::from_millis(700)).await;
        let resumed = gm.order("resume").await.ok();
        assert_eq!(resumed["version"], 4);
        assert_eq!(entries_after(&gm, &resumed["version"]).await[0]["by"]["role"], "deadline");
    })
    .await;
}

#[tokio::test]
async fn automatic_combatants_play_on_by_themselves_until_paused() {
    on_both_stores(async |fray| {
        for ruleset in rulesets() {
            let mut setup = setup_of(&ruleset, json!({}));
            for combatant in setup["combatants"].as_array_mut().unwrap() {
                combatant["automatic"] = true.into();
            }
            let gm = fray.create(&ruleset, setup).await;
            let moves = gm.get("/stream?after=1").stream().await.until(6).await;
            assert!(moves.iter().all(|entry| entry["by"]["role"] == "automatic"), "{ruleset}");
            gm.order("pause").await;
            let version = gm.version().await;
            let later = gm.get(&format!("/events?after={version}&wait=0.1")).await.ok();
            assert_eq!(later["entries"], json!([]));
        }
    })
    .await;
}

#[tokio::test]
async fn automatic_combatants_move_at_once_after_the_clock_is_set_back() {
    let fray = Fray::start().await;
    let mut export =
        fray.create(GAME, setup(json!({"start": false}))).await.get("/export").await.ok();
    // As if it was written before the clock went back an hour.
    export["entries"][0]["at"] = (export["entries"][0]["at"].as_i64().unwrap() + 3_600_000).into();
    let gm = fray.table(&fray.post(IMPORTS, export).await.ok());
    for combatant in items(&gm.view().await["combatants"]) {
        gm.patch(
            &format!("/combatants/{}", combatant["id"].as_str().unwrap()),
            json!({"automatic": true}),
        )
        .await
        .ok();
    }
    let started = gm.order("start").await.ok()["version"].take();
    let page = gm.get(&format!("/events?after={started}&wait=30")).await.ok();
    assert_eq!(page["entries"][0]["by"]["role"], "automatic");
}
