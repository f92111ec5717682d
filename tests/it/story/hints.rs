//! Refusals that say what was probably meant.

use serde_json::{Value, json};

use super::{WILDS, duel};
use crate::support::Fray;

#[track_caller]
fn assert_says(problem: &Value, words: &str) {
    assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
}

#[tokio::test]
async fn only_a_misspelling_or_a_synonym_is_suggested() {
    let fray = Fray::start().await;
    let gm = duel(&fray, json!({})).await;
    for (given, meant) in
        [("attack", "strike"), ("move", "stride"), ("strkie", "strike"), ("endTurn2", "end_turn")]
    {
        assert_says(&gm.order(given).await.refused("invalid"), &format!("did you mean `{meant}`?"));
    }
    let problem = gm.order("heal").await.refused("invalid");
    assert_says(&problem, "the choices are ");
    assert_says(&problem, "`catch_breath`");
}

#[tokio::test]
async fn a_name_given_for_an_id_gets_the_id_unless_it_is_hidden() {
    let fray = Fray::start().await;
    let gm = duel(&fray, json!({})).await;
    let player = gm.seat("player", &["kira"]).await;
    let strike =
        |actor: &str| json!({"actor": actor, "action": {"type": "strike", "target": "Goblin"}});
    assert_says(&gm.submit(strike("Kira")).await.refused("unknown_combatant"), "its id is `kira`");
    assert_says(&player.submit(strike("Kira")).await.refused("forbidden"), "its id is `kira`");
    assert_says(
        &player.submit(strike("kira")).await.refused("unknown_combatant"),
        "its id is `goblin`",
    );
    gm.submit(json!({"action": {"type": "set", "target": "goblin", "hidden": true}})).await.ok();
    assert_eq!(
        player.submit(strike("kira")).await.refused("unknown_combatant")["detail"],
        "No combatant has the id `Goblin`."
    );
}

#[tokio::test]
async fn a_wrong_method_names_the_route_that_was_probably_meant() {
    let fray = Fray::start().await;
    let gm = duel(&fray, json!({})).await;
    for (request, meant) in [
        (gm.post("", json!({})), "POST …/encounters/{id}/actions"),
        (gm.get("/actions"), "GET …/options"),
        (fray.get(&format!("/v1/{WILDS}/encounters")), "GET /v1/encounters"),
        (fray.post("/v1/encounters", json!({})), "POST /v1/{ruleset}/encounters"),
    ] {
        assert_says(&request.await.refused("method_not_allowed"), meant);
    }
}

#[tokio::test]
async fn a_wrong_path_says_what_can_follow_its_start() {
    let fray = Fray::start().await;
    let gm = duel(&fray, json!({})).await;
    for (request, start, next) in [
        (gm.get("/log"), "`/v1/{ruleset}/encounters/{id}/`", "`transcript`"),
        (fray.get("/v1/characters"), "`/v1/`", "`{ruleset}`"),
        (fray.get(&format!("/v1/{WILDS}/creatures")), "`/v1/{ruleset}/`", "`catalog`"),
    ] {
        let problem = request.await.refused("not_found");
        assert_says(&problem, start);
        assert_says(&problem, next);
    }
    let problem = fray.get("/nothing").await.refused("not_found");
    assert_eq!(problem["detail"], "There is no such route; /docs lists them.");
}
