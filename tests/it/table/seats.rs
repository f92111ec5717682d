//! Who may act for whom.

use serde_json::json;

use super::{
    games::in_every_game,
    reading::{assert_silent_on, each, list, prompt_for},
};

#[tokio::test]
async fn a_player_acts_and_answers_only_for_its_own() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let (player, spectator) = (fight.player(&["bo"]).await, fight.spectator().await);
        for seat in [&player, &spectator] {
            fight.refuses(seat.attack("ana", "gob"), "forbidden").await;
            fight.refuses(seat.post("/preview", fight.attack_by("ana", "gob")), "forbidden").await;
            fight.refuses(seat.get("/options?actor=ana"), "forbidden").await;
        }
        fight.attack("ana", "gob").await.ok();
        let prompt = fight.prompt("gob").await;
        for seat in [&player, &spectator] {
            assert_eq!(seat.prompt("gob").await["options"], json!([]));
            assert!(seat.options().await.is_empty());
            for answer in [seat.answer(&prompt, "pass"), seat.take("gob", game.answers[0])] {
                let problem = fight.refuses(answer, "forbidden").await;
                assert_eq!(problem.get("facts"), None);
                assert_silent_on("gob", &problem);
            }
        }
        let borrowed = json!({"actor": "bo", "prompt": prompt["id"], "action": {"type": "pass"}});
        fight.refuses(player.submit(borrowed), "forbidden").await;
    })
    .await;
}

#[tokio::test]
async fn control_is_handed_over_with_a_prompt_open() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let (old, new) = (fight.player(&["gob"]).await, fight.player(&["bo"]).await);
        let prompt = old.prompt("gob").await;
        for (seat, own) in [(&old, json!([])), (&new, json!(["bo", "gob"]))] {
            fight
                .patch(&format!("/tokens/{}", seat.token_id), json!({"combatants": own}))
                .await
                .ok();
            assert_eq!(seat.view().await["you"]["combatants"], own);
        }
        fight.refuses(old.answer(&prompt, "pass"), "forbidden").await;
        assert_eq!(new.prompt("gob").await, prompt);
        let entry = new.answer(&prompt, "pass").await.ok();
        assert_eq!(entry["by"], json!({"role": "player", "token_id": new.token_id}));
    })
    .await;
}

#[tokio::test]
async fn the_gm_sees_and_acts_as_a_seat() {
    in_every_game(async |game| {
        let fight = game.fight_with(json!({"cast": {"orc": {"hidden": true}}})).await;
        let player = fight.player(&["ana"]).await;
        let seated = |path: &str| format!("{path}?as={}", player.token_id);
        fight
            .refuses(fight.post(&seated("/actions"), fight.attack_by("bo", "gob")), "forbidden")
            .await;
        fight.refuses(fight.post(&seated("/undo"), json!({})), "forbidden").await;
        let entry = fight.post(&seated("/actions"), fight.attack_by("ana", "gob")).await.ok();
        assert_eq!(entry["by"], json!({"role": "player", "token_id": player.token_id}));
        assert_eq!(prompt_for(&entry, "gob")["options"], json!([]));
        for path in ["", "/options", "/events", "/transcript", "/export"] {
            assert_eq!(fight.get(&seated(path)).await.text, player.get(path).await.text);
        }
    })
    .await;
}

#[tokio::test]
async fn the_actor_can_be_left_out_where_only_one_can_be_meant() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let (ana, gob) = (fight.player(&["ana"]).await, fight.player(&["gob", "orc"]).await);
        let entry = ana.command(json!({"type": game.attack, "target": "gob"})).await.ok();
        assert_eq!(each(list(&entry["resolving"]), "actor"), ["ana"]);
        assert_eq!(gob.order("pass").await.ok()["chain"], entry["version"]);
    })
    .await;
}
