//! Stored characters, and their way into and out of fights.

use futures_util::future::join_all;
use serde_json::json;

use super::*;
use crate::support::{Fray, on_both_stores};

const KIRA: &str = "/v1/skysea/characters/kira";

fn kira() -> Value {
    json!({"id": "kira", "name": "Kira", "sheet": sheet()})
}

#[tokio::test]
async fn a_character_is_stored_read_replaced_patched_and_deleted() {
    on_both_stores(async |fray| {
        let created = fray.post(CHARACTERS, kira()).await;
        assert_eq!((created.status, created.header("location")), (201, KIRA));
        assert_eq!(fray.get(KIRA).await.ok(), created.json);
        fray.post(CHARACTERS, kira()).await.refused("id_taken");
        fray.get("/v1/wsswnn/characters/kira").await.refused("not_found");
        fray.get("/v1/skysea/characters/a%00").await.refused("not_found");

        let mut renamed = created.json;
        renamed["name"] = "Kira the Bold".into();
        assert_eq!(fray.put(KIRA, renamed.clone()).await.ok(), renamed);
        renamed["id"] = "other".into();
        assert_eq!(fray.put(KIRA, renamed).await.refused("invalid")["pointer"], "/id");

        let patched = fray.patch(KIRA, json!({"sheet": {"grace": 3}})).await.ok();
        assert_eq!(patched["sheet"]["grace"], 3);
        assert_eq!(patched["name"], "Kira the Bold");
        fray.patch(KIRA, json!({"sheet": {"grase": 3}})).await.refused("invalid");
        assert_eq!(fray.get(KIRA).await.ok(), patched);

        assert_eq!(fray.delete(KIRA).await.status, 204);
        fray.get(KIRA).await.refused("not_found");
        fray.put(KIRA, kira()).await.refused("not_found");
    })
    .await;
}

#[tokio::test]
async fn characters_are_listed_in_the_same_order_on_both_stores() {
    on_both_stores(async |fray| {
        for id in ["b", "a-2", "Z", "a"] {
            fray.post(CHARACTERS, json!({"id": id, "name": id, "sheet": sheet()})).await.ok();
        }
        let first = fray.get(&format!("{CHARACTERS}?limit=3")).await.ok();
        assert_eq!(column(items(&first["characters"]), "id"), ["Z", "a", "a-2"]);
        let cursor = first["next"].as_str().unwrap();
        let second = fray.get(&format!("{CHARACTERS}?cursor={cursor}")).await.ok();
        assert_eq!(column(items(&second["characters"]), "id"), ["b"]);
        assert_eq!(second["next"], Value::Null);
        fray.get(&format!("{CHARACTERS}?cursor=%00")).await.refused("invalid");
    })
    .await;
}

#[tokio::test]
async fn patches_in_parallel_all_count() {
    on_both_stores(async |fray| {
        fray.post(CHARACTERS, kira()).await.ok();
        let patch =
            async |n: u8| fray.patch(KIRA, json!({"metadata": {n.to_string(): n}})).await.ok();
        join_all((0..12).map(patch)).await;
        assert_eq!(fray.get(KIRA).await.ok()["metadata"].as_object().unwrap().len(), 12);
    })
    .await;
}

#[tokio::test]
async fn a_combatant_is_a_copy_until_it_is_saved() {
    on_both_stores(async |fray| {
        let copy = json!({"id": "kira", "side": "heroes", "character": "kira"});
        let missing = fray.post(ENCOUNTERS, setup(json!({"combatants": [copy]}))).await;
        assert_eq!(missing.refused("invalid")["pointer"], "/combatants/0/character");

        let stored = fray.post(CHARACTERS, kira()).await.ok();
        let gm = fight(&fray).await;
        gm.post("/combatants", copy).await.ok();
        gm.patch("/combatants/kira", json!({"pools": {"life": 1}})).await.ok();
        assert_eq!(fray.get(KIRA).await.ok(), stored);

        let saved = gm.request("POST", "/combatants/kira/save").await.ok();
        assert_eq!(saved["pools"]["life"]["value"], 1);
        assert_eq!(fray.get(KIRA).await.ok(), saved);

        fray.delete(KIRA).await.ok();
        gm.request("POST", "/combatants/kira/save").await.refused("not_found");
        assert_eq!(combatant(&gm.view().await, "kira")["name"], "Kira");
    })
    .await;
}

#[tokio::test]
async fn a_token_reaches_only_the_characters_in_its_encounter() {
    on_both_stores(async |fray| {
        fray.post(CHARACTERS, kira()).await.ok();
        let key = fight(&fray).await;
        let gm = key.seat("gm", &[]).await;
        let join = |id| json!({"side": "heroes", "character": id});
        gm.post("/combatants", join("kira")).await.refused("forbidden");
        gm.post("/combatants", join("nobody")).await.refused("forbidden");
        key.post("/combatants", join("kira")).await.ok();
        gm.post("/combatants", join("kira")).await.ok();
    })
    .await;
}

#[tokio::test]
async fn a_fight_cannot_save_to_a_new_character_that_has_an_old_ones_id() {
    on_both_stores(async |fray| {
        let character = |name: &str| json!({"id": "pc", "name": name, "sheet": sheet()});
        fray.post(CHARACTERS, character("Old")).await.ok();
        let key = fight(&fray).await;
        key.post("/combatants", json!({"id": "pc", "character": "pc", "side": "heroes"}))
            .await
            .ok();
        let gm = key.seat("gm", &[]).await;
        fray.put(&format!("{CHARACTERS}/pc"), character("Edited")).await.ok();
        gm.post("/combatants/pc/save", json!({})).await.ok();

        fray.delete(&format!("{CHARACTERS}/pc")).await.ok();
        let new = fray.post(CHARACTERS, character("New")).await.ok();
        gm.post("/combatants/pc/save", json!({})).await.refused("not_found");
        gm.post("/combatants", json!({"character": "pc", "side": "foes"}))
            .await
            .refused("forbidden");
        assert_eq!(fray.get(&format!("{CHARACTERS}/pc")).await.ok(), new);
    })
    .await;
}

#[tokio::test]
async fn a_preview_answers_as_storing_would_and_stores_nothing() {
    let (fray, preview) = (Fray::start().await, "/v1/skysea/sheets/preview");
    let tried = fray.post(preview, kira()).await.ok();
    fray.get(KIRA).await.refused("not_found");
    assert_eq!(fray.post(CHARACTERS, kira()).await.ok(), tried);

    let mut armed = kira();
    armed["sheet"]["arms"] = json!([{"id": "blunderbuss"}]);
    let refusal = fray.post(preview, armed.clone()).await;
    armed["id"] = "other".into();
    assert_eq!(refusal.status, 422);
    assert_eq!(refusal.json, fray.post(CHARACTERS, armed).await.json);
}
