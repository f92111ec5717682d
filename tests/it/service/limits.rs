//! Each limit at its value, and just past it.

use serde_json::json;

use super::*;
use crate::support::{Fray, Reply, eventually, on_both_stores_with};

#[track_caller]
fn names(reply: Reply, status: u16, limit: &str) {
    let detail = reply.json["detail"].as_str().unwrap_or_default();
    assert!(
        reply.status == status && detail.contains(limit),
        "{}: {:.600}",
        reply.status,
        reply.text
    );
}

fn padded(json: &Value, size: usize) -> Vec<u8> {
    let mut bytes = json.to_string().into_bytes();
    bytes.resize(size, b' ');
    bytes
}

#[tokio::test]
async fn a_body_holds_four_mebibytes() {
    let fray = Fray::start().await;
    let gm = fight(&fray).await;
    let patch = |size| gm.request("PATCH", "").bytes(padded(&json!({"name": "Big"}), size));
    patch(4 << 20).await.ok();
    names(patch((4 << 20) + 1).await, 413, "4194304");
}

#[tokio::test]
async fn an_import_has_a_limit_of_its_own() {
    let fray = Fray::with(&["--max-import-bytes=2000000"]).await;
    let export = fight(&fray).await.get("/export").await.ok();
    fray.request("POST", IMPORTS).bytes(padded(&export, 2_000_000)).await.ok();
    names(fray.request("POST", IMPORTS).bytes(padded(&export, 2_000_001)).await, 413, "2000000");
}

#[tokio::test]
async fn json_nests_64_deep_and_such_a_fight_can_be_read_back() {
    let mut fray = Fray::start().await;
    let gm = fight(&fray).await;
    let nested = |depth| json!({"metadata": (1..depth).fold(json!(0), |inner, _| json!([inner]))});
    names(gm.patch("", nested(65)).await, 422, "64");
    gm.patch("", nested(64)).await.ok();
    fray.restart().await;
    let imported = fray.post(IMPORTS, gm.get("/export").await.ok()).await.ok();
    assert_eq!(imported["metadata"], nested(64)["metadata"]);
}

#[tokio::test]
async fn a_name_holds_200_characters_and_metadata_16_kibibytes() {
    let fray = Fray::start().await;
    let gm = fight(&fray).await;
    rename(&gm, "é".repeat(200)).await;
    names(gm.patch("", json!({"name": "é".repeat(201)})).await, 422, "200");
    // Its quotes count.
    gm.patch("", json!({"metadata": "x".repeat(16_382)})).await.ok();
    names(gm.patch("", json!({"metadata": "x".repeat(16_383)})).await, 422, "16384");
}

#[tokio::test]
async fn the_limits_of_the_rules_are_settings() {
    let flags = ["--max-combatants=7", "--max-name-length=250", "--max-metadata-bytes=10"];
    let fray = Fray::with(&flags).await;
    let gm = fight(&fray).await;
    let join = || gm.post("/combatants", json!({"name": "More", "side": "foes", "sheet": sheet()}));
    for _ in items(&gm.view().await["combatants"]).len()..7 {
        join().await.ok();
    }
    names(join().await, 422, "7");
    rename(&gm, "n".repeat(250)).await;
    names(gm.patch("", json!({"name": "n".repeat(251)})).await, 422, "250");
    names(gm.patch("", json!({"metadata": "123456789"})).await, 422, "10");
}

#[tokio::test]
async fn an_encounter_holds_200_combatants() {
    let fray = Fray::start().await;
    let extra = json!({"name": "Extra", "side": "foes", "sheet": sheet()});
    let crowd = |size| setup(json!({"start": false, "combatants": vec![&extra; size]}));
    fray.post(ENCOUNTERS, crowd(200)).await.ok();
    names(fray.post(ENCOUNTERS, crowd(201)).await, 422, "200");
}

#[tokio::test]
async fn a_map_is_200_hexes_across() {
    let fray = Fray::start().await;
    let gm = fray.create("shattered-wilds", example("shattered-wilds")).await;
    let reach = |q, r| {
        let bounds = json!({"min": {"q": -100, "r": -100}, "max": {"q": q, "r": r}});
        gm.patch("", json!({"map": {"radius": null, "bounds": bounds}}))
    };
    reach(99, 99).await.ok();
    names(reach(100, 99).await, 422, "200");
    names(reach(99, 100).await, 422, "200");
}

#[tokio::test]
async fn a_pool_past_the_limit_rolls_only_so_many_dice() {
    let fray = Fray::with(&["--max-dice=2"]).await;
    let gm = fray.create("scarterra", setup_of("scarterra", json!({"dice": "table"}))).await;
    let mut counts = Vec::new();
    for _ in 0..30 {
        let entry = play(&gm).await;
        counts.extend(
            items(&entry["prompts"]).iter().filter_map(|p| Some(p["dice"].as_array()?.len())),
        );
    }
    assert_eq!(counts.iter().max(), Some(&2));
}

#[tokio::test]
async fn past_the_limit_on_automatic_steps_the_next_answer_is_asked_for() {
    let kinds = ["reaction", "following", "counter"];
    let mut eager = setup(json!({}));
    for combatant in eager["combatants"].as_array_mut().unwrap() {
        combatant["standing_orders"] = json!(kinds.map(|on| json!({"on": on, "answer": "always"})));
    }
    let (free, bound) = (Fray::start().await, Fray::with(&["--max-automatic-steps=1"]).await);
    let (free, bound) = (free.create(GAME, eager.clone()).await, bound.create(GAME, eager).await);
    let asks = |entry: Value| {
        items(&entry["prompts"]).iter().any(|p| kinds.iter().any(|k| p["kind"] == *k))
    };
    loop {
        assert!(!asks(play(&free).await));
        if asks(play(&bound).await) {
            return;
        }
    }
}

#[tokio::test]
async fn an_import_is_held_to_the_limits_before_it_is_parsed() {
    let fray =
        Fray::with(&["--max-entries=2", "--max-body-bytes=10000", "--max-encounter-bytes=40000"])
            .await;
    let import = |entries: Value| {
        let export = json!({"format": 1, "ruleset": GAME, "seed": "[\"[", "entries": entries});
        fray.post(IMPORTS, export)
    };
    names(import(json!([0, 0, 0, 0])).await, 422, "is 2");
    names(import(json!([0, vec![0; 10_001]])).await, 422, "is 10000");
    let deep = import(json!([0, (0..79).fold(json!(0), |inner, _| json!([inner]))])).await;
    assert_eq!(deep.json["pointer"], "/entries/1");
    names(deep, 422, "is 80");
}

#[tokio::test]
async fn a_full_log_can_still_be_ended_read_moved_and_deleted() {
    on_both_stores_with(&["--max-entries=3"], async |fray| {
        let gm = fight(&fray).await;
        rename(&gm, 2).await;
        rename(&gm, 3).await;
        names(gm.order("pause").await, 422, "is 3");
        assert_eq!(gm.order("end").await.ok()["version"], 4);
        names(gm.order("resume").await, 422, "is 3");
        assert_eq!(fray.post(IMPORTS, gm.get("/export").await.ok()).await.ok()["version"], 4);
        gm.delete("").await.ok();
    })
    .await;
}

#[tokio::test]
async fn a_log_stops_growing_while_its_export_can_still_be_imported() {
    let fray = Fray::with(&["--max-import-bytes=60000"]).await;
    let gm = fight(&fray).await;
    let grow = |step: usize| gm.patch("", json!({"metadata": format!("{step:1000}")}));
    let mut step = 0;
    while grow(step).await.status == 200 {
        step += 1;
        assert!(step < 60);
    }
    names(grow(step).await, 422, "60000");
    gm.order("end").await.ok();
    fray.request("POST", IMPORTS).bytes(gm.get("/export").await.text).await.ok();
}

#[tokio::test]
async fn a_token_has_a_rate_and_the_key_has_none() {
    let fray = Fray::with(&["--token-rate=1", "--token-burst=5"]).await;
    let gm = fight(&fray).await;
    let (eager, calm) = (gm.seat("gm", &[]).await, gm.seat("gm", &[]).await);
    let started = std::time::Instant::now();
    let mut served = 0;
    let refusal = loop {
        match eager.get("/tokens").await {
            reply if reply.status == 200 && served < 100 => served += 1,
            reply => break reply,
        }
    };
    assert!((5..=5 + started.elapsed().as_secs()).contains(&served), "{served}");
    names(refusal, 429, "bursts of 5");
    calm.view().await;
    for _ in 0..20 {
        gm.get("/tokens").await.ok();
    }
    eventually("it has rested", async || eager.get("").await.status == 200).await;
}

#[tokio::test]
async fn a_token_holds_20_streams_and_a_server_as_many_as_it_is_set_to() {
    let fray = Fray::with(&["--max-streams=21"]).await;
    let gm = fight(&fray).await;
    let guest = gm.seat("spectator", &[]).await;
    let mut open =
        futures_util::future::join_all((0..20).map(|_| guest.get("/stream").stream())).await;
    names(guest.get("/stream").await, 429, "20");
    names(guest.get("/events?after=1&wait=1").await, 429, "20");
    let _last = gm.get("/stream").stream().await;
    names(gm.get("/stream").await, 503, "21");
    open.pop();
    eventually("one has closed", async || metric(&fray, "fray_open_streams").await == 20).await;
    guest.get("/stream").stream().await;
}

#[tokio::test]
async fn an_encounter_has_so_many_tokens() {
    let fray = Fray::with(&["--max-tokens=2"]).await;
    let gm = fight(&fray).await;
    let (first, _) = (gm.seat("gm", &[]).await, gm.seat("gm", &[]).await);
    names(gm.post("/tokens", json!({"role": "gm"})).await, 422, "is 2");
    gm.delete(&format!("/tokens/{}", first.token_id)).await.ok();
    gm.seat("gm", &[]).await;
}

#[tokio::test]
async fn the_cache_keeps_to_its_size_and_keeps_what_is_followed() {
    let fray = Fray::with(&["--cache-encounters=2"]).await;
    let followed = fight(&fray).await;
    let mut stream = followed.get("/stream").stream().await;
    let evicted = fight(&fray).await;
    for _ in 0..4 {
        fight(&fray).await;
    }
    assert_eq!(metric(&fray, "fray_cached_encounters").await, 2);
    assert_eq!(Some(rename(&followed, "Still here").await), stream.next().await);
    assert_eq!(metric(&fray, "fray_cold_loads_total").await, 0);
    assert_eq!(rename(&evicted, "Back").await["version"], 2);
    assert_eq!(metric(&fray, "fray_cold_loads_total").await, 1);
}

#[tokio::test]
async fn idle_encounters_leave_memory_and_old_receipts_the_store() {
    on_both_stores_with(&["--cache-idle=0.1", "--retry-window=0.1"], async |fray| {
        let create = async || fray.post(ENCOUNTERS, example(GAME)).retry_key("k").await.ok();
        let first = create().await;
        eventually("it leaves", async || metric(&fray, "fray_cached_encounters").await == 0).await;
        eventually("the key is forgotten", async || create().await["id"] != first["id"]).await;
    })
    .await;
}
