//! Taking things back.

use serde_json::json;

use super::{
    games::{ALL, Game, in_every_game, server},
    reading::{assert_same_state, each, event, list, pool, rolls},
};

#[tokio::test]
async fn undo_takes_back_an_action_with_all_that_it_set_off() {
    in_every_game(async |game| {
        let fight = game.fight_with(json!({"dice": "table"})).await;
        let before = fight.view().await;
        fight.attack("ana", "gob").await.ok();
        fight.settle_for("ana").await;
        assert!(pool(&fight.view().await, "gob", game.health) < pool(&before, "gob", game.health));
        let log = fight.entries().await;
        let player = fight.player(&["ana"]).await;
        fight.refuses(player.undo(), "forbidden").await;
        let entry = fight.undo().await.ok();
        assert_eq!(event(&entry, "undone")["to"], 1);
        assert!(each(list(&entry["changed"]), "id").contains(&json!("gob")));
        assert_same_state(&fight.view().await, &before);
        assert_eq!(fight.entries().await, [log, vec![entry]].concat());
    })
    .await;
}

#[tokio::test]
async fn each_undo_goes_one_step_further_back() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let mut views = Vec::new();
        for step in [
            fight.act("ana", game.idle()),
            fight.set("bo", json!({"add": [{"name": game.condition}]})),
            fight.join(game.recruit("imp", "foes", 1)),
            fight.act("bo", game.idle()),
            fight.attack("gob", "ana"),
            fight.remove("orc"),
            fight.order("end"),
        ] {
            views.push(fight.view().await);
            step.await.ok();
            fight.settle().await;
        }
        for view in views.iter().rev() {
            fight.undo().await.ok();
            assert_same_state(&fight.view().await, view);
        }
        fight.refuses(fight.undo(), "nothing_to_undo").await;
    })
    .await;
}

#[tokio::test]
async fn undo_goes_to_any_version_and_reopens_its_prompt_under_a_new_id() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({"settings": {"deadlines": {"prompt": 3600}}})).await;
        let (asking, old) = (fight.view().await, fight.prompt("gob").await);
        fight.answer(&old, game.answers[0]).await.ok();
        fight.settle().await;
        let answered = fight.view().await;
        fight.refuses(fight.post("/undo", json!({"version": 2})), "stale_version").await;
        for to in [0, 99] {
            fight.refuses(fight.post("/undo", json!({"to": to})), "invalid").await;
        }
        fight.post("/undo", json!({"to": 2, "version": answered["version"]})).await.ok();
        assert_same_state(&fight.view().await, &asking);
        let new = fight.prompt("gob").await;
        assert!(new["id"] != old["id"] && new["deadline"] != old["deadline"]);
        fight.refuses(fight.answer(&old, "pass"), "prompt_closed").await;
        // An undo can itself be taken back.
        fight.post("/undo", json!({"to": answered["version"]})).await.ok();
        assert_same_state(&fight.view().await, &answered);
    })
    .await;
}

#[tokio::test]
async fn the_blow_that_ended_the_fight_can_be_undone() {
    in_every_game(async |game| {
        let cast = json!({"orc": null, "gob": {"pools": {game.health: 1}}});
        let fight = game.fight_with(json!({"dice": "table", "cast": cast})).await;
        let before = fight.view().await;
        fight.attack("ana", "gob").await.ok();
        assert_eq!(event(&fight.settle_for("ana").await, "ended")["winner"], "heroes");
        fight.undo().await.ok();
        assert_same_state(&fight.view().await, &before);
    })
    .await;
}

#[tokio::test]
async fn undo_frees_no_id_and_leaves_tokens_alone() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        fight.join(game.recruit("imp", "foes", 1)).await.ok();
        let (kept, revoked) = (fight.player(&["imp"]).await, fight.spectator().await);
        fight.delete(&format!("/tokens/{}", revoked.token_id)).await.ok();
        assert_eq!(fight.undo().await.ok()["removed"], json!(["imp"]));
        fight.refuses(fight.join(game.recruit("imp", "foes", 1)), "id_taken").await;
        assert_eq!(kept.view().await["you"]["combatants"], json!([]));
        revoked.get("").await.refused("unauthorized");
    })
    .await;
}

#[tokio::test]
async fn undo_is_no_free_reroll() {
    let mut fray = server().await;
    for words in ALL {
        let fight = Game::on(&fray, words).fight().await;
        let attack = async || {
            let start = fight.version().await as usize;
            for (actor, target) in [("ana", "gob"), ("bo", "orc"), ("gob", "ana")] {
                fight.go_to(actor).await;
                fight.attack(actor, target).await.ok();
                fight.settle().await;
            }
            rolls(&fight.entries().await[start..])
        };
        let first = attack().await;
        fight.post("/undo", json!({"to": 1})).await.ok();
        fray.restart().await;
        assert_eq!(attack().await, first);
        let entry = fight.post("/undo", json!({"to": 1, "fresh_dice": true})).await.ok();
        assert_eq!(event(&entry, "undone")["fresh_dice"], true);
        let fresh = attack().await;
        assert_ne!(fresh, first);
        fight.post("/undo", json!({"to": entry["version"]})).await.ok();
        assert_eq!(attack().await, fresh);
    }
}
