//! Refusals, the order of their codes, and trying first.

use serde_json::{Value, json};

use super::{
    games::{EVERYONE, WILDS, in_every_game, in_games},
    reading::{each, event, list, rolls, text},
};

/// The test client holds every refusal to the shape of a problem.
#[tokio::test]
async fn a_refusal_is_a_problem_that_names_its_cause_and_changes_nothing() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let broken = fight.request("POST", "/actions").bytes("{\"actor\": ");
        assert_eq!(fight.refuses(broken, "malformed").await["type"], "urn:fray:problem:malformed");
        let misspelt = fight.act("ana", json!({"type": game.attack, "targte": "gob"}));
        let problem = fight.refuses(misspelt, "invalid").await;
        assert_eq!(problem["pointer"], "/action/targte");
        assert_eq!(problem["facts"]["nearest"], "target");
        let problem =
            fight.refuses(fight.take("ana", &format!("{}e", game.attack)), "invalid").await;
        assert_eq!(problem["facts"]["nearest"], game.attack);
        fight.refuses(fight.attack("ana", "imp"), "unknown_combatant").await;
        fight.refuses(fight.attack("imp", "gob"), "unknown_combatant").await;
        let problem = fight.refuses(fight.attack("gob", "ana"), "not_your_turn").await;
        assert_eq!(problem["facts"]["actor"], "gob");

        fight.attack("ana", "gob").await.ok();
        fight.settle().await;
        let untried = game.mid_attack(json!({})).await;
        untried.settle().await;
        assert_eq!(rolls(&fight.entries().await), rolls(&untried.entries().await));
    })
    .await;
}

#[tokio::test]
async fn a_want_of_points_gives_both_numbers() {
    in_games(&[&WILDS], async |game| {
        let fight = game.fight_with(json!({"cast": {"ana": {"pools": {"ap": 1}}}})).await;
        let problem = fight.refuses(fight.attack("ana", "gob"), "insufficient_ap").await;
        assert_eq!(problem["detail"], "Strike costs 2 AP; Ana has 1.");
        assert_eq!((&problem["facts"]["needed"], &problem["facts"]["has"]), (&json!(2), &json!(1)));
    })
    .await;
}

#[tokio::test]
async fn of_several_conflicts_the_first_in_the_contracts_order_is_given() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let closed = fight.prompt("gob").await;
        fight.undo().await.ok();
        fight.refuses(fight.attack("orc", "bo"), "not_your_turn").await;
        fight.attack("ana", "gob").await.ok();
        for (actor, target) in [("orc", "bo"), ("ana", "orc"), ("gob", "ana")] {
            fight.refuses(fight.attack(actor, target), "awaiting_prompt").await;
        }
        let mut late = fight.attack_by("gob", "ana");
        late["prompt"] = closed["id"].clone();
        fight.refuses(fight.submit(late.clone()), "prompt_closed").await;
        for (order, code) in [("pause", "paused"), ("end", "encounter_ended")] {
            fight.order(order).await.ok();
            fight.refuses(fight.submit(late.clone()), code).await;
            let mut stale = late.clone();
            stale["version"] = 1.into();
            fight.refuses(fight.submit(stale), "stale_version").await;
        }
    })
    .await;
}

#[tokio::test]
async fn options_and_previews_agree_with_submission_and_leave_no_trace() {
    in_every_game(async |game| {
        for fight in [game.fight().await, game.mid_attack(json!({})).await] {
            let (player, version) = (fight.player(&["ana", "gob"]).await, fight.version().await);
            let menu = player.get("/options").await.ok();
            for option in list(&menu["options"]) {
                let preview = player.post("/preview", option["submission"].clone()).await.ok();
                assert_eq!((&preview["legal"], &preview["cost"]), (&json!(true), &option["cost"]));
            }
            let attacks =
                list(&menu["unavailable"]).iter().filter(|grey| grey["type"] == game.attack);
            for grey in attacks {
                let actor = text(&grey["actor"]);
                let attack = fight.attack_by(actor, if actor == "ana" { "gob" } else { "ana" });
                let preview = player.post("/preview", attack.clone()).await.ok();
                let problem = player.submit(attack).await.refused(text(&grey["code"]));
                assert_eq!((&preview["legal"], &preview["problem"]), (&json!(false), &problem));
                assert_eq!(grey["detail"], problem["detail"]);
            }
            assert_eq!(fight.version().await, version);
            if version == 1 {
                fight.attack("ana", "gob").await.ok();
            }
            let untried = game.mid_attack(json!({})).await;
            assert_eq!(fight.settle().await, untried.settle().await);
        }
    })
    .await;
}

#[tokio::test]
async fn an_option_names_its_cost_and_every_target() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let menu = fight.get("/options?actor=ana").await.ok();
        let is_attack = |option: &&Value| option["submission"]["action"]["type"] == game.attack;
        let attack = list(&menu["options"]).iter().find(is_attack).unwrap();
        assert_eq!(each(list(&attack["choices"]["target"]), "value")[..2], ["gob", "orc"]);
        let entry = fight.submit(attack["submission"].clone()).await.ok();
        let declared = event(&entry, "declared");
        assert_eq!(declared.get("cost").unwrap_or(&json!({})), &attack["cost"]);
    })
    .await;
}

#[tokio::test]
async fn nothing_happens_before_the_start_or_after_the_end() {
    in_every_game(async |game| {
        let nobody = json!({"cast": null});
        game.server
            .post(&game.path("/encounters"), game.setup(nobody))
            .await
            .refused("nobody_to_act");
        let fight = game.fight_with(json!({"cast": null, "start": false})).await;
        fight.refuses(fight.order("start"), "nobody_to_act").await;
        for (id, side) in EVERYONE.into_iter().zip(["heroes", "heroes", "foes", "foes"]) {
            fight.join(game.recruit(id, side, if id == "ana" { 40 } else { 0 })).await.ok();
        }
        let orders = ["pause", "end", "cancel", "skip_turn"];
        for (next, code) in [("start", "not_started"), ("resume", "encounter_ended")] {
            fight.refuses(fight.attack("ana", "gob"), code).await;
            for order in orders {
                fight.refuses(fight.order(order), code).await;
            }
            assert!(fight.options().await.is_empty());
            for path in ["", "?version=1", "/events", "/transcript", "/export"] {
                fight.get(path).await.ok();
            }
            assert_eq!(fight.order(next).await.ok()["turn"], json!(["ana"]));
            fight.refuses(fight.order("start"), "already_started").await;
            assert_eq!(fight.order("end").await.ok()["status"], "ended");
        }
        fight.refuses(fight.order("start"), "encounter_ended").await;
    })
    .await;
}
