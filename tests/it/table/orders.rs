//! The GM's last word.

use serde_json::{Value, json};

use super::{
    games::{ALL, EVERYONE, Game, in_every_game, server},
    reading::{assert_same_state, each, event, events, has, list, pool, rolls, who},
};

#[tokio::test]
async fn a_ruling_is_logged_with_its_note_and_survives_replay() {
    let mut fray = server().await;
    for words in ALL {
        let game = Game::on(&fray, words);
        let fight = game.fight().await;
        let player = fight.player(&EVERYONE).await;
        let rule = async |mut submission: Value, topic: &str| {
            fight.refuses(player.submit(submission.clone()), "forbidden").await;
            submission["note"] = "the bridge gives way".into();
            let entry = fight.submit(submission).await.ok();
            let ruling = event(&entry, "ruling");
            assert_eq!(
                (&ruling["topic"], &ruling["note"]),
                (&json!(topic), &json!("the bridge gives way"))
            );
            fight.view().await
        };
        let set =
            |field: &str, value| json!({"action": {"type": "set", "target": "bo", field: value}});
        assert_eq!(
            pool(&rule(set("pools", json!({game.health: 2})), "set").await, "bo", game.health),
            2
        );
        assert!(has(
            &rule(set("add", json!([{"name": game.condition}])), "set").await,
            "bo",
            game.condition
        ));
        assert!(!has(
            &rule(set("clear", json!([game.condition])), "set").await,
            "bo",
            game.condition
        ));
        let mut early = fight.attack_by("orc", "ana");
        early["force"] = true.into();
        let view = rule(early, "force").await;
        assert_eq!(each(list(&view["resolving"]), "actor"), ["orc"]);
        fray.restart().await;
        assert_eq!(fight.view().await, view);
        let copy = fray.post(&game.path("/imports"), fight.get("/export").await.ok()).await.ok();
        assert_same_state(&copy, &view);
    }
}

#[tokio::test]
async fn a_forced_action_costs_nobody_a_turn() {
    in_every_game(async |game| {
        for mid_chain in [false, true] {
            let fight = game.fight_with(json!({"dice": "table"})).await;
            if mid_chain {
                fight.attack("ana", "gob").await.ok();
            }
            let (before, mut early) = (fight.view().await, fight.attack_by("orc", "bo"));
            early["force"] = true.into();
            fight.submit(early).await.ok();
            let outcomes = fight.settle_for("nobody").await;
            let mut attackers = each(events(&outcomes, "resolved"), "actor");
            attackers.retain(|actor| actor == "orc" || actor == "ana");
            assert_eq!(attackers, ["orc", "ana"][..=usize::from(mid_chain)]);
            if !mid_chain {
                assert_eq!(fight.view().await["turn"], before["turn"]);
                assert_eq!(fight.turns(4).await, EVERYONE);
            }
        }
    })
    .await;
}

#[tokio::test]
async fn a_bad_order_is_refused_whole() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        for (fields, pointer) in [
            (
                json!({"add": [{"name": game.condition}], "pools": {game.health: 999}}),
                format!("/pools/{}", game.health),
            ),
            (json!({"pools": {game.health: 1, "mana": 1}}), "/pools/mana".into()),
            (json!({"add": [{"name": "soggy"}]}), "/add/0/name".into()),
        ] {
            let problem = fight.refuses(fight.set("bo", fields), "invalid").await;
            assert_eq!(problem["pointer"], format!("/action{pointer}"));
        }
        fight.refuses(fight.set("bo", json!({})), "invalid").await;
        fight.refuses(fight.set("imp", json!({"hidden": true})), "unknown_combatant").await;
    })
    .await;
}

#[tokio::test]
async fn a_modifier_goes_on_as_many_rolls_as_it_has_uses() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let omen = json!({"source": "Omen", "amount": 1, "uses": 1});
        fight.set("ana", json!({"modifier": omen})).await.ok();
        fight.attack("ana", "gob").await.ok();
        fight.settle().await;
        let rolls = rolls(&fight.entries().await);
        let terms = rolls.iter().flat_map(|roll| [list(&roll["modifiers"]), list(&roll["pool"])]);
        assert_eq!(each(terms.flatten().filter(|term| term["source"] == "Omen"), "amount"), [1]);
        assert_eq!(who(&fight.view().await, "ana")["modifiers"], json!([]));
    })
    .await;
}

#[tokio::test]
async fn cancel_drops_the_action_in_progress_and_leaves_it_paid() {
    in_every_game(async |game| {
        for dice in ["server", "table"] {
            let fight = game.mid_attack(json!({"dice": dice})).await;
            let before = fight.view().await;
            let entry = fight.order("cancel").await.ok();
            assert_eq!(event(&entry, "action_lost")["actor"], "ana");
            assert_eq!((&entry["prompts"], &entry["resolving"]), (&json!([]), &json!([])));
            assert_eq!(fight.view().await["combatants"], before["combatants"]);
            fight
                .refuses(fight.submit(before["prompts"][0]["default"].clone()), "prompt_closed")
                .await;
            fight.refuses(fight.order("cancel"), "nothing_to_cancel").await;
            fight.go_to("gob").await;
        }
    })
    .await;
}

#[tokio::test]
async fn skip_turn_ends_a_turn_or_takes_one_that_is_to_come() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let entry = fight.order("skip_turn").await.ok();
        assert_eq!((&entry["turn"], &entry["prompts"]), (&json!(["bo"]), &json!([])));
        let skip = |id: &str| fight.command(json!({"type": "skip_turn", "target": id}));
        fight.refuses(skip("ana"), "not_your_turn").await;
        fight.go_to("gob").await;
        skip("orc").await.ok();
        assert_eq!(fight.turns(5).await, ["gob", "ana", "bo", "gob", "orc"]);
    })
    .await;
}

#[tokio::test]
async fn a_pause_keeps_the_chain_and_an_end_drops_it() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let (before, prompt) = (fight.view().await, fight.prompt("gob").await);
        assert_eq!(fight.order("pause").await.ok()["status"], "paused");
        fight.refuses(fight.answer(&prompt, "pass"), "paused").await;
        assert!(fight.options().await.is_empty());
        assert_eq!(fight.order("resume").await.ok()["prompts"], before["prompts"]);
        let ended = fight.order("end").await.ok();
        assert_eq!((&ended["prompts"], &ended["turn"]), (&json!([]), &json!([])));
        assert_eq!(fight.order("resume").await.ok()["prompts"], json!([]));
        fight.refuses(fight.answer(&prompt, "pass"), "prompt_closed").await;
        fight.go_to("gob").await;
    })
    .await;
}

#[tokio::test]
async fn a_fight_ends_when_a_side_falls_and_can_go_on_with_reinforcements() {
    in_every_game(async |game| {
        for ends in [true, false] {
            let patch = json!({"cast": {"orc": null}, "settings": {"end_when_side_falls": ends}});
            let fight = game.fight_with(patch).await;
            let entry = fight.set("gob", json!({"pools": {game.health: 0}})).await.ok();
            assert_eq!(entry["status"] == "ended", ends);
            fight.join(game.recruit("imp", "foes", 1)).await.ok();
            if ends {
                assert_eq!(fight.order("resume").await.ok()["winner"], Value::Null);
            }
            fight.go_to("imp").await;
            assert_eq!(fight.remove("imp").await.ok()["status"] == "ended", ends);
        }
    })
    .await;
}

#[tokio::test]
async fn the_fight_ends_only_once_the_chain_is_over() {
    in_every_game(async |game| {
        let fight = game.with_two_prompts(json!({})).await;
        fight.remove("orc").await.ok();
        let entry = fight.set("gob", json!({"pools": {game.health: 0}})).await.ok();
        assert_eq!(entry["status"] == "ended", entry["prompts"] == json!([]));
        fight.settle().await;
        assert_eq!(fight.view().await["winner"], "heroes");
    })
    .await;
}
