//! No fight can make more work than the limit allows, or keep another table waiting.

use std::time::Duration;

use serde_json::json;

use super::*;
use crate::support::{Fray, eventually, heavy};

/// The least that may be set, so that small fights reach it.
const EFFORT: u64 = 1_000_000;

async fn frugal_server() -> Fray {
    Fray::with(&[&format!("--max-effort={EFFORT}")]).await
}

/// A request may spend the whole limit on its command, and an eighth more on wording the answer.
async fn assert_within_limit(fray: &Fray) {
    let greatest = metric(fray, "fray_greatest_effort").await;
    assert!(greatest <= EFFORT + EFFORT / 8, "{greatest}");
}

#[tokio::test]
async fn a_cascade_of_rules_stops_at_a_logged_limit_and_play_goes_on() {
    let fray = frugal_server().await;
    for (size, effects) in [(30, 20), (8, 50)] {
        let gm = fray.create(heavy::GAME, heavy::cascade(size, effects)).await;
        let entry = gm.submit(heavy::spark()).await.ok();
        assert!(column(items(&entry["events"]), "type").contains(&json!("effort_limit_reached")));
        assert_eq!((&entry["prompts"], &entry["resolving"]), (&json!([]), &json!([])));
        gm.submit(json!({"actor": "c0", "action": {"type": "end_turn"}})).await.ok();
    }
    assert_within_limit(&fray).await;
}

#[tokio::test]
async fn each_hex_that_an_effect_changes_is_charged() {
    let fray = frugal_server().await;
    let gm = fray
        .create(
            heavy::GAME,
            json!({"name": "A plain", "map": {}, "combatants": [
                {"name": "Ana", "side": "heroes", "sheet": {}, "position": {"q": 0, "r": 0}},
                {"name": "Orc", "side": "foes", "sheet": {}, "position": {"q": 1, "r": 0}},
            ]}),
        )
        .await;
    // The burst has 1,261 hexes. At 300 each, the first effect passes a third of the limit.
    let effects =
        ["difficult", "water"].map(|terrain| json!({"type": "terrain", "terrain": terrain}));
    let area = json!({"shape": "burst", "size": 20});
    let order = json!({"type": "apply", "at": {"q": 0, "r": 0}, "area": area, "effects": effects});
    let entry = gm.submit(json!({"action": order})).await.ok();
    assert_eq!(
        column(items(&entry["events"]), "type"),
        ["ruling", "configured", "effort_limit_reached"]
    );
}

#[tokio::test]
async fn prompts_too_wide_to_list_are_abridged_and_can_still_be_answered() {
    let fray = Fray::with(&["--max-effort=6000000"]).await;
    let gm = fray.create(heavy::GAME, heavy::wide_prompts(20, 20)).await;
    let entry = gm.submit(heavy::wound()).await.ok();
    let last = items(&entry["prompts"]).last().unwrap();
    assert_eq!((items(&entry["prompts"]).len(), &last["abridged"]), (18, &json!(true)));

    let own = gm.get(&format!("/options?actor={}", last["actor"].as_str().unwrap())).await.ok();
    assert_eq!(items(&own["options"]).len(), 21, "twenty rules, and Pass");
    gm.submit(own["options"][19]["submission"].clone()).await.ok();
}

#[tokio::test]
async fn a_preview_is_charged_for_rules_and_modifiers() {
    let fray = frugal_server().await;
    for setup in [heavy::checks_on_a_wound(12, 10), heavy::many_modifiers(2, 100)] {
        let gm = fray.create(heavy::GAME, setup).await;
        let preview = gm.post("/preview", heavy::strike()).await.ok();
        assert_eq!((&preview["legal"], &preview["basis"]), (&json!(true), &json!("too_complex")));
    }
    assert_within_limit(&fray).await;
}

#[tokio::test]
async fn options_too_many_to_list_are_abridged() {
    let fray = frugal_server().await;
    let mut setup = heavy::crowd(40, json!({}));
    heavy::each_combatant(&mut setup, &json!({"sheet": heavy::long_sheet(100, 1)}));
    let listed = fray.create(heavy::GAME, setup).await.get("/options").await.ok();
    assert_eq!(listed["abridged"], true);
    assert_ne!(listed["options"], json!([]));
}

#[tokio::test(flavor = "multi_thread")]
async fn long_work_holds_up_no_other_table_and_stops_when_its_caller_leaves() {
    // With so high a limit, only their callers' leaving ends these previews.
    let fray = Fray::with(&["--max-effort=4000000000"]).await;
    let mut previews = Vec::new();
    for _ in 0..2 {
        let gm = fray.create(heavy::GAME, heavy::checks_on_a_wound(100, 20)).await;
        for _ in 0..4 {
            previews.push(tokio::spawn(gm.post("/preview", heavy::strike()).try_send()));
        }
    }
    let lanes = std::thread::available_parallelism().unwrap().get().min(2) as u64;
    eventually("both tables at work", async || metric(&fray, "fray_busy_workers").await >= lanes)
        .await;

    let ordinary = fray.create(heavy::GAME, heavy::crowd(2, json!({}))).await;
    let strike = json!({"actor": "c0", "action": {"type": "strike", "target": "foe"}});
    assert_eq!(ordinary.post("/preview", strike.clone()).await.ok()["basis"], "exact");
    ordinary.submit(strike).await.ok();
    assert!(previews.iter().all(|preview| !preview.is_finished()));

    previews.iter().for_each(tokio::task::JoinHandle::abort);
    eventually("idle workers", async || metric(&fray, "fray_busy_workers").await == 0).await;
}

#[tokio::test]
async fn a_fight_that_only_times_out_pauses() {
    let fray = Fray::with(&["--max-automatic-steps=5"]).await;
    let gm = fray
        .create(GAME, setup(json!({"settings": {"deadlines": {"turn": 0.01, "prompt": 0.01}}})))
        .await;
    eventually("a pause", async || gm.view().await["status"] == "paused").await;
    tokio::time::sleep(Duration::from_millis(50)).await;
    let entries = gm.entries().await;
    assert!(entries.len() <= 7, "the setup, five timeouts and the pause, but {}", entries.len());
    assert!(
        column(items(&entries.last().unwrap()["events"]), "type")
            .contains(&json!("automatic_limit_reached"))
    );
    gm.order("resume").await.ok();
}
