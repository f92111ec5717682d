//! What a fight may hold in memory and in the store, and that all which was accepted stays usable.

use serde_json::json;

use super::*;
use crate::support::{Fray, heavy};

const HEAVY_ENCOUNTERS: &str = "/v1/shattered-wilds/encounters";

async fn store_long_sheet(fray: &Fray, effects: usize) -> usize {
    let character = json!({"id": "sage", "name": "Sage", "sheet": heavy::long_sheet(100, effects)});
    fray.post("/v1/shattered-wilds/characters", character.clone()).await.ok();
    character.to_string().len()
}

async fn assert_usable(fray: &Fray, gm: &Table) {
    rename(gm, "Renamed").await;
    let copy = fray.post("/v1/shattered-wilds/imports", gm.get("/export").await.ok()).await.ok();
    let view = gm.view().await;
    assert!(copy["map"] == view["map"] && copy["combatants"] == view["combatants"]);
}

#[tokio::test]
async fn the_cache_keeps_to_its_bytes_and_loses_nothing() {
    let fray = Fray::with(&["--cache-bytes=1000000"]).await;
    let (setup, mut tables) = (heavy::dense_metadata(4), Vec::new());
    for _ in 0..8 {
        tables.push(fray.create(heavy::GAME, setup.clone()).await);
    }
    assert!(metric(&fray, "fray_cached_bytes").await <= 1_000_000);
    assert!(metric(&fray, "fray_cached_encounters").await < 8);
    assert_eq!(
        tables[0].view().await["combatants"][3]["metadata"],
        setup["combatants"][3]["metadata"]
    );
}

#[tokio::test]
async fn copies_share_a_sheet_and_a_setup_is_weighed_before_it_is_expanded() {
    let mut fray = Fray::with(&["--max-encounter-bytes=1000000"]).await;
    let sheet = store_long_sheet(&fray, 5).await;
    let problem =
        fray.post(HEAVY_ENCOUNTERS, heavy::copies(200, "sage")).await.refused("limit_reached");
    let detail = problem["detail"].as_str().unwrap();
    assert!(detail.contains("1000000") && !detail.contains("ended"), "{detail}");

    let gm = fray.create(heavy::GAME, heavy::copies(20, "sage")).await;
    fray.restart().await;
    gm.view().await;
    assert!(metric(&fray, "fray_cached_bytes").await < 20 * sheet as u64 * 5 * 3 / 2);
}

#[tokio::test]
async fn snapshots_count_toward_what_a_fight_stores() {
    let fray = Fray::with(&["--max-import-bytes=300000"]).await;
    let sheet = store_long_sheet(&fray, 5).await;
    let gm = fray.create(heavy::GAME, heavy::copies(2, "sage")).await;
    while gm.order("skip_turn").await.status == 200 {}
    gm.order("skip_turn").await.refused("limit_reached");
    let (log, snapshots) =
        (gm.get("/export").await.text.len(), gm.version().await as usize / 64 * 2 * sheet);
    assert!(snapshots > 0 && log + snapshots <= 300_000, "{log} and {snapshots}");
}

#[tokio::test]
async fn the_largest_map_can_be_stated_hex_by_hex() {
    let fray = Fray::start().await;
    let gm = fray.create(heavy::GAME, heavy::stated_map(200)).await;
    let entry = gm.post("/actions?configuration=changes", heavy::door("blocked")).await;
    assert!(entry.status == 200 && entry.text.len() < 2000, "{:.2000}", entry.text);
}

#[tokio::test]
async fn a_change_of_terrain_logs_only_the_hexes_that_changed() {
    let fray = Fray::start().await;
    let gm = fray.create(heavy::GAME, heavy::stated_map(33)).await;
    let before = gm.get("/export").await.text.len();
    let shut = gm.submit(heavy::door("blocked")).await.ok();
    assert_eq!(shut["configuration"]["map"], gm.view().await["map"]);
    let told = shut["events"][1]["text"].as_str().unwrap();
    assert!(told.contains("terrain"), "{told}");

    let brief = gm.get("/events?after=1&configuration=changes").await.ok()["entries"][0].take();
    assert_eq!(brief.get("configuration"), None);
    let changes = &brief["configuration_changes"]["terrain"];
    assert_eq!(
        (items(changes).len(), &changes[0]["q"], &changes[0]["terrain"]),
        (1, &json!(3), &json!("blocked"))
    );

    gm.post("/undo", json!({})).await.ok();
    assert_usable(&fray, &gm).await;
    assert!(gm.get("/export").await.text.len() < before + 3000);
}

#[tokio::test]
async fn more_conditions_than_a_request_may_state_can_be_edited_and_imported() {
    let fray = Fray::start().await;
    let mut setup = heavy::crowd(120, json!({}));
    heavy::each_combatant(&mut setup, &json!({"side": "foes", "sheet": {"points": null}}));
    (setup["combatants"][0]["side"], setup["dice"]) = ("heroes".into(), "server".into());
    let gm = fray.create(heavy::GAME, setup).await;
    let omen = json!({"type": "set", "target": "c0", "modifier": {"source": "Fog", "amount": 100}});
    gm.submit(json!({"action": omen})).await.ok();
    gm.submit(json!({"actor": "c0", "action": {"type": "hide"}})).await.ok();
    while let Some(prompt) = items(&gm.view().await["prompts"]).first() {
        gm.submit(prompt["default"].clone()).await.ok();
    }
    assert!(items(&gm.view().await["combatants"][0]["conditions"]).len() > 100);
    gm.patch("/combatants/c0", json!({"name": "Shade"})).await.ok();
    assert_usable(&fray, &gm).await;
}
