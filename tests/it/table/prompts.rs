//! Prompts: who is asked what, and what comes of answers that are early, late or at once.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{
    games::{ALL, BY_SIDES, Game, WILDS, in_every_game, in_games, server},
    reading::{each, event, events, list, offered, pool, prompt_for, text},
};
use crate::support::{
    Fray, rulesets,
    sparring::{self, Sparring},
};

fn shout(prompt: &Value) -> Value {
    json!({"prompt": prompt["id"], "action": {"type": "custom", "id": "shout"}})
}

#[tokio::test]
async fn a_prompt_states_its_trigger_and_a_default_that_is_accepted() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let prompt = fight.prompt("gob").await;
        assert_eq!(prompt["kind"], game.window);
        assert_eq!(
            prompt["trigger"],
            json!({"actor": "ana", "action": game.attack, "targets": ["gob"]})
        );
        assert_eq!(prompt.get("deadline"), None);
        assert!(each(list(&prompt["options"]), "submission").contains(&prompt["default"]));
        let entry = fight.submit(prompt["default"].clone()).await.ok();
        assert_eq!((&entry["version"], &entry["chain"]), (&json!(3), &json!(2)));
    })
    .await;
}

#[tokio::test]
async fn the_gm_answers_for_a_player_and_the_log_says_so() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let (player, prompt) = (fight.player(&["gob"]).await, fight.prompt("gob").await);
        fight.answer(&prompt, game.answers[0]).await.ok();
        let entry = player.entries().await.pop().unwrap();
        assert_eq!(entry["by"]["role"], "gm");
        assert_eq!(event(&entry, "declared")["by"], "gm");
        let late = player.refuses(player.answer(&prompt, "pass"), "prompt_closed").await;
        assert!(text(&late["detail"]).contains("the GM"), "{late}");
    })
    .await;
}

#[tokio::test]
async fn a_client_that_comes_back_finds_the_same_prompt() {
    let mut fray = server().await;
    for words in ALL {
        let game = Game::on(&fray, words);
        let fight = game.mid_attack(json!({"settings": {"deadlines": {"prompt": 3600}}})).await;
        let player = fight.player(&["gob"]).await;
        let mut stream = player.get("/stream?after=1").stream().await;
        let prompt = stream.next().await.unwrap()["prompts"][0].take();
        drop(stream);
        assert!(prompt["deadline"].is_string());
        assert!(offered(list(&prompt["options"])).contains(&game.answers[0]));
        assert_eq!(player.prompt("gob").await, prompt);
        fray.restart().await;
        assert_eq!((player.version().await, player.prompt("gob").await), (2, prompt.clone()));
        player.answer(&prompt, game.answers[0]).await.ok();
    }
}

#[tokio::test]
async fn two_players_who_answer_at_once_both_succeed() {
    in_every_game(async |game| {
        for order in [["ana", "bo"], ["bo", "ana"]] {
            let fight = game.with_two_prompts(json!({})).await;
            let mut answers = Vec::new();
            for id in order {
                answers.push(fight.player(&[id]).await.submit(shout(&fight.prompt(id).await)));
            }
            for reply in join_all(answers.into_iter().map(IntoFuture::into_future)).await {
                reply.ok();
            }
            let view = fight.view().await;
            assert_eq!(order.map(|id| pool(&view, id, "nerve")), [1, 1]);
        }
    })
    .await;
}

#[tokio::test]
async fn of_twenty_parallel_attacks_one_is_accepted() {
    in_every_game(async |game| {
        // With no prompt in the way, only the budget can refuse the rest.
        let never = json!({"standing_orders": [
            {"on": game.window, "answer": "never"},
            {"on": "reaction", "answer": "never"},
            {"on": "counter", "answer": "never"},
        ]});
        for cast in [json!({}), json!({"gob": never})] {
            let fight = game.fight_with(json!({"cast": cast})).await;
            if game.reserve == "ap" {
                fight.set("ana", json!({"pools": {"ap": 3}})).await.ok();
            }
            let (player, before) = (fight.player(&["ana"]).await, fight.version().await);
            let attacks = (0..20).map(|_| player.attack("ana", "gob").into_future());
            let mut classes: Vec<_> =
                join_all(attacks).await.iter().map(|r| r.status / 100).collect();
            classes.sort_unstable();
            assert_eq!(classes, [[2].as_slice(), &[4; 19]].concat());
            assert_eq!(each(&fight.entries().await, "version"), Vec::from_iter(1..=before + 1));
        }
    })
    .await;
}

#[tokio::test]
async fn an_answer_that_must_wait_is_held_unpaid_and_unseen_and_lapses_if_it_turns_illegal() {
    in_games(&[&WILDS], async |game| {
        let fight = game.with_two_prompts(json!({})).await;
        let held = fight.submit(shout(&fight.prompt("bo").await)).await.ok();
        assert_eq!(event(&held, "answer_held")["combatant"], "bo");
        assert_eq!(pool(&fight.view().await, "bo", "nerve"), 2);
        let seen = fight.spectator().await.entries().await.pop().unwrap();
        assert!(!seen.to_string().contains("shout"), "{seen}");
        fight.set("bo", json!({"pools": {"nerve": 0}})).await.ok();
        let entry = fight.take("ana", "pass").await.ok();
        assert_eq!(event(&entry, "offer_lapsed")["combatant"], "bo");
        assert!(events(&entry, "declared").is_empty());
    })
    .await;
}

#[tokio::test]
async fn an_offer_that_can_no_longer_be_paid_for_is_taken_away() {
    in_every_game(async |game| {
        let fight = game.with_two_prompts(json!({})).await;
        let prompt = fight.prompt("bo").await;
        let entry = fight.set("bo", json!({"pools": {"nerve": 0}})).await.ok();
        assert_eq!(event(&entry, "offer_lapsed")["combatant"], "bo");
        fight.refuses(fight.submit(shout(&prompt)), "preempted").await;
    })
    .await;
}

/// Only in the two Sky editions do the dice fall before the reaction.
#[tokio::test]
async fn no_outcome_exists_before_the_defense_is_chosen() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let (defender, before) = (fight.player(&["gob"]).await, fight.view().await);
        fight.attack("ana", "gob").await.ok();
        for seat in [&fight, &defender] {
            let entry = seat.entries().await.pop().unwrap();
            assert!(events(&entry, "resolved").is_empty());
            assert_eq!(events(&entry, "rolled").is_empty(), game.has_initiative());
        }
        assert_eq!(
            pool(&fight.view().await, "gob", game.health),
            pool(&before, "gob", game.health)
        );
    })
    .await;
}

#[tokio::test]
async fn a_second_defense_against_one_attack_is_refused() {
    in_every_game(async |game| {
        for dice in ["server", "table"] {
            let fight = game.mid_attack(json!({"cast": {"gob": {"dice": dice}}})).await;
            let prompt = fight.prompt("gob").await;
            fight.answer(&prompt, game.answers[0]).await.ok();
            for _ in ["in the chain", "after it"] {
                for answer in game.answers {
                    fight.refuses(fight.answer(&prompt, answer), "one_at_a_time").await;
                }
                assert_eq!(fight.take("gob", game.answers[1]).await.status / 100, 4);
                fight.refuses(fight.answer(&prompt, "pass"), "prompt_closed").await;
                fight.settle().await;
            }
        }
    })
    .await;
}

#[tokio::test]
async fn an_answer_after_a_pass_or_to_another_encounters_prompt_is_refused() {
    in_every_game(async |game| {
        let (fight, twin) = (game.mid_attack(json!({})).await, game.mid_attack(json!({})).await);
        let prompt = fight.prompt("gob").await;
        twin.refuses(twin.answer(&prompt, "pass"), "not_found").await;
        fight.answer(&prompt, "pass").await.ok();
        let late = fight.refuses(fight.answer(&prompt, game.answers[0]), "prompt_closed").await;
        assert_eq!(late["detail"], "That prompt is closed: the GM passed.");
    })
    .await;
}

#[tokio::test]
async fn an_ideal_is_invoked_after_the_roll_and_before_its_consequences() {
    in_games(&BY_SIDES, async |game| {
        let cast = json!({"ana": {"dice": "table", "sheet": {"ideals": ["glory"]}}});
        let fight = game.fight_with(json!({"cast": cast})).await;
        let (player, before) = (fight.player(&["ana"]).await, fight.view().await);
        let mut miss = fight.attack_by("ana", "gob");
        miss["faces"] = json!([1]);
        player.submit(miss).await.ok();
        assert_eq!(prompt_for(&fight.take("gob", "pass").await.ok(), "ana")["kind"], "ideal");
        assert_eq!(player.take("ana", "invoke_ideal").await.ok()["prompts"][0]["kind"], "ruling");
        let award = json!({"type": "rule", "choice": "d12"});
        player.refuses(player.command(award.clone()), "forbidden").await;
        fight.command(award).await.ok();
        let roll = json!({"action": {"type": "roll"}, "faces": [7]});
        let entry = player.submit(roll).await.ok();
        let dice = list(&event(&entry, "rolled")["roll"]["dice"]);
        assert_eq!(
            (each(dice, "face"), each(dice, "kept")),
            (vec![1.into(), 7.into()], vec![false.into(), true.into()])
        );
        let log = fight.entries().await;
        let outcomes = log[1..].iter().flat_map(|entry| events(entry, "resolved"));
        assert_eq!(each(outcomes, "outcome"), ["success"]);
        // A miss would have offered Skysea's Counterattack. The 7 beats 5 by 2.
        assert_eq!(entry["prompts"], json!([]));
        let after = fight.view().await;
        assert_eq!(pool(&after, "ana", "spirit"), pool(&before, "ana", "spirit") - 1);
        assert_eq!(pool(&after, "gob", "life"), pool(&before, "gob", "life") - 2);
    })
    .await;
}

#[tokio::test]
async fn with_automatic_rulings_nobody_waits_for_the_gm() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let mut setup = sparring::setup(&ruleset, json!({}));
        setup["settings"]["automatic_rulings"] = true.into();
        let fight = Sparring::start(&fray, &ruleset, setup).await;
        let action = json!({"type": "improvise", "description": "I cut the rope"});
        let asked = fight.gm.submit(json!({"actor": "cook", "action": action})).await.ok();
        assert_eq!(asked["prompts"][0]["kind"], "ruling");

        let next = format!("/events?after={}&wait=30", asked["version"]);
        let ruled = &fight.gm.get(&next).await.ok()["entries"][0];
        assert_eq!((&ruled["by"]["role"], &ruled["prompts"]), (&json!("automatic"), &json!([])));
    }
}
