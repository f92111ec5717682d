//! The log: writing to it once, following it, reading its past, and taking it elsewhere.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{
    fight::Fight,
    games::{ALL, FLAGS, Game, in_every_game, server},
    reading::{assert_same_state, each, list, pool, text},
};
use crate::support::{Data, Fray};

#[tokio::test]
async fn a_repeated_write_takes_effect_once() {
    let mut fray = server().await;
    for words in ALL {
        let fight = Game::on(&fray, words).mid_attack(json!({})).await;
        let (player, prompt) = (fight.player(&["gob"]).await, fight.prompt("gob").await);
        let answer = || player.answer(&prompt, words.answers[0]).retry_key("my answer");
        let mut replies = join_all((0..8).map(|_| answer().into_future())).await;
        replies.push(answer().await);
        fight.undo().retry_key("my undo").await.ok();
        fray.restart().await;
        replies.push(answer().await);
        assert!(replies.iter().all(|reply| reply.status == 200 && reply.text == replies[0].text));
        assert_eq!(fight.undo().retry_key("my undo").await.ok()["version"], 4);
        assert_eq!(fight.version().await, 4);
        let other = player.answer(&prompt, "pass").retry_key("my answer");
        fight.refuses(other, "idempotency_key_reused").await;
    }
}

#[tokio::test]
async fn a_stream_resumed_while_others_write_matches_the_paged_log() {
    in_every_game(async |game| {
        let fight = game.fight_with(json!({"cast": {"orc": {"hidden": true}}})).await;
        let player = fight.player(&["ana"]).await;
        let writing = async {
            for _ in 0..4 {
                fight.turns(4).await;
                fight.attack("ana", "gob").await.ok();
                fight.undo().await.ok();
            }
            fight.order("end").await.ok();
        };
        let reading = async {
            let mut heard = Vec::<Value>::new();
            while heard.last().is_none_or(|entry| entry["status"] != "ended") {
                let request =
                    player.get("/stream").header("Last-Event-ID", &heard.len().to_string());
                heard.extend(request.stream().await.until(heard.len() as u64 + 2).await);
            }
            heard
        };
        let ((), heard) = tokio::join!(writing, reading);
        assert_eq!(heard, player.entries().await);
    })
    .await;
}

#[tokio::test]
async fn the_past_and_the_transcript_are_as_the_table_saw_them() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let mut views = vec![fight.view().await];
        for step in [
            fight.attack("ana", "gob"),
            fight.take("gob", "pass"),
            fight.remove("gob"),
            fight.undo(),
        ] {
            step.await.ok();
            views.push(fight.view().await);
        }
        for view in &views {
            assert_eq!(&fight.get(&format!("?version={}", view["version"])).await.ok(), view);
        }
        fight.get("?version=6").await.refused("not_found");
        let log = fight.entries().await;
        let told = each(log.iter().flat_map(|entry| list(&entry["events"])), "text");
        assert_eq!(fight.get("/transcript").await.text.lines().collect::<Vec<_>>(), told);
    })
    .await;
}

#[tokio::test]
async fn an_export_moves_between_stores_and_goes_on_with_the_same_dice() {
    let home = server().await;
    for data in Data::both().await {
        let abroad = Fray::on(data, FLAGS).await;
        for words in ALL {
            let (here, there) = (Game::on(&home, words), Game::on(&abroad, words));
            let fight = here.mid_attack(json!({"seed": null})).await;
            let player = fight.player(&["gob"]).await;
            let export = fight.get("/export").await;
            assert!(!export.text.contains(player.secret.as_ref().unwrap()));
            let view = abroad.post(&there.path("/imports"), export.ok()).await.ok();
            assert_same_state(&view, &fight.view().await);
            let copy = Fight::new(there.clone(), abroad.table(&view));
            copy.refuses(copy.answer(&fight.prompt("gob").await, "pass"), "not_found").await;
            assert_eq!(copy.settle().await, fight.settle().await);
            let back = home.post(&here.path("/imports"), copy.get("/export").await.ok()).await.ok();
            assert_same_state(&back, &fight.view().await);
            copy.undo().await.ok();
            assert_same_state(&copy.view().await, &fight.get("?version=1").await.ok());
        }
    }
}

#[tokio::test]
async fn an_import_is_folded_and_not_judged_and_a_bad_one_names_its_entry() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        fight.turns(1).await;
        fight.set("gob", json!({"pools": {game.health: 2}})).await.ok();
        let export = fight.get("/export").await.ok();
        let import = |field: &str, value: Value| {
            let mut changed = export.clone();
            *changed.pointer_mut(&format!("/entries/2{field}")).unwrap() = value;
            game.server.post(&game.path("/imports"), changed)
        };
        let view = import("/events/1/value", 3.into()).await.ok();
        assert_eq!(pool(&view, "gob", game.health), 3);
        for (field, value) in [
            ("/events/1/value", json!(999)),
            ("/events/1/combatant", json!("imp")),
            ("/events/1/type", json!("exploded")),
            ("/version", json!(7)),
            ("", json!({})),
        ] {
            let problem = import(field, value).await.refused("invalid");
            assert!(text(&problem["pointer"]).starts_with("/entries/2"), "{problem}");
            assert!(text(&problem["detail"]).starts_with("Entry 3 "), "{problem}");
        }
    })
    .await;
}
