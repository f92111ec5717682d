//! Resting a stored character.

use serde_json::{Value, json};

use super::CHARACTERS;
use crate::support::{Client, Fray, on_both_stores};

/// Stores a character of level 3, with 5 VP, FP and SP at most, and gives the path of its rests.
async fn worn(server: &Client, pools: Value, conditions: Value) -> String {
    let character =
        json!({"name": "Kira", "sheet": {"level": 3}, "pools": pools, "conditions": conditions});
    let stored = server.post(CHARACTERS, character).await.ok();
    format!("{CHARACTERS}/{}/rest", stored["id"].as_str().unwrap())
}

fn pools(character: &Value) -> [&Value; 4] {
    ["vp", "fp", "sp", "heroism"].map(|pool| &character["pools"][pool]["value"])
}

fn ranked(name: &str, rank: i32) -> Value {
    json!({"name": name, "rank": rank})
}

#[tokio::test]
async fn a_short_rest_refills_and_tires_once_for_each_request() {
    on_both_stores(async |fray| {
        let conditions =
            json!([{"name": "distracted"}, ranked("exhaustion", 1), ranked("poisoned", 2)]);
        let rest = worn(&fray, json!({"vp": 1, "fp": 2, "sp": 3, "heroism": 1}), conditions).await;
        let rested = fray.post(&rest, json!({"kind": "short"})).retry_key("k").await.ok();
        assert_eq!(pools(&rested), [3, 5, 5, 1]);
        assert_eq!(rested["conditions"], json!([ranked("exhaustion", 2), ranked("poisoned", 2)]));
        assert_eq!(fray.post(&rest, json!({"kind": "short"})).retry_key("k").await.ok(), rested);
        assert_eq!(fray.get(rest.trim_end_matches("/rest")).await.ok(), rested);
    })
    .await;
}

#[tokio::test]
async fn a_long_rest_eases_exhaustion_and_gives_back_heroism() {
    let fray = Fray::start().await;
    let conditions = json!([ranked("exhaustion", 4), ranked("poisoned", 2)]);
    let rest = worn(&fray, json!({"vp": 1, "heroism": 2}), conditions).await;
    let first = fray.post(&rest, json!({"kind": "long", "poison_cured": 1})).await.ok();
    assert_eq!(pools(&first), [4, 5, 5, 3]);
    assert_eq!(first["conditions"], json!([ranked("exhaustion", 1), ranked("poisoned", 1)]));
    let second = fray.post(&rest, json!({"kind": "long", "poison_cured": 3})).await.ok();
    assert_eq!(pools(&second), [5, 5, 5, 3]);
    assert_eq!(second["conditions"], json!([]));
}

#[tokio::test]
async fn rising_from_an_empty_pool_adds_a_rank_of_its_own() {
    let fray = Fray::start().await;
    for (pools, conditions, kind, exhaustion) in [
        (json!({"sp": 0}), json!([]), "short", 2),
        (json!({}), json!([{"name": "incapacitated"}]), "short", 2),
        (json!({"vp": 0}), json!([ranked("exhaustion", 5)]), "long", 3),
    ] {
        let rest = worn(&fray, pools, conditions).await;
        let rested = fray.post(&rest, json!({"kind": kind})).await.ok();
        assert_eq!(rested["conditions"], json!([ranked("exhaustion", exhaustion)]));
    }
}

#[tokio::test]
async fn no_rest_helps_whatever_the_cause_of_death() {
    let fray = Fray::start().await;
    for cause in [json!({"name": "dead"}), ranked("exhaustion", 10), ranked("poisoned", 5)] {
        let rest = worn(&fray, json!({}), json!([cause])).await;
        fray.post(&rest, json!({"kind": "long"})).await.refused("condition_forbids");
    }
}

#[tokio::test]
async fn a_skipped_rest_only_tires_and_can_kill() {
    let fray = Fray::start().await;
    let rest = worn(&fray, json!({"vp": 1}), json!([ranked("exhaustion", 9)])).await;
    let spent = fray.post(&rest, json!({"kind": "skipped"})).await.ok();
    assert_eq!(pools(&spent), [1, 5, 5, 3]);
    assert_eq!(spent["conditions"], json!([ranked("exhaustion", 10), {"name": "dead"}]));
    fray.post(&rest, json!({"kind": "long"})).await.refused("condition_forbids");
}

#[tokio::test]
async fn a_bad_rest_is_refused_and_changes_nothing() {
    let fray = Fray::start().await;
    let rest = worn(&fray, json!({"vp": 1}), json!([])).await;
    for (body, pointer) in [
        (json!({}), "/kind"),
        (json!({"kind": "nap"}), "/kind"),
        (json!({"kind": "short", "poison_cured": 1}), "/poison_cured"),
    ] {
        assert_eq!(fray.post(&rest, body).await.refused("invalid")["pointer"], pointer);
    }
    let long = json!({"kind": "long"});
    fray.post(&format!("{CHARACTERS}/nobody/rest"), long.clone()).await.refused("not_found");
    fray.anonymous().post(&rest, long).await.refused("unauthorized");
    assert_eq!(pools(&fray.get(rest.trim_end_matches("/rest")).await.ok()), [1, 5, 5, 3]);
}
