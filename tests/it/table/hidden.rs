//! Hidden combatants.

use serde_json::{Value, json};

use super::{
    games::{WILDS, in_every_game, in_games},
    reading::{
        assert_same_state, assert_silent_on, each, event, list, pool, prompt_for, text, who,
    },
};

fn hiding(id: &str) -> Value {
    json!({"cast": {id: {"hidden": true}}})
}

#[tokio::test]
async fn a_hidden_combatant_reaches_no_player_until_it_is_revealed() {
    in_every_game(async |game| {
        let fight = game.fight_with(hiding("orc")).await;
        let seats = [fight.player(&["ana", "bo"]).await, fight.spectator().await];
        let mut stream = seats[0].get("/stream?after=0").stream().await;
        fight.go_to("orc").await;
        fight.attack("orc", "ana").await.ok();
        for _ in ["with its attack open", "after it"] {
            for seat in &seats {
                for path in ["", "/options", "/events", "/transcript"] {
                    assert_silent_on("orc", &seat.get(path).await.text.into());
                }
            }
            fight.settle().await;
        }
        let version = fight.version().await;
        let streamed = stream.until(version).await;
        assert_eq!(each(&streamed, "version"), Vec::from_iter(1..=version));
        assert_silent_on("orc", &streamed.into());

        fight.edit("orc", json!({"hidden": false})).await.ok();
        let reveal = stream.next().await.unwrap();
        assert_eq!(event(&reveal, "revealed")["combatant"], "orc");
        assert_eq!(list(&reveal["changed"]), [who(&seats[0].view().await, "orc").clone()]);
        for path in [format!("?version={version}"), format!("/events?limit={version}")] {
            assert_silent_on("orc", &seats[0].get(&path).await.ok());
        }
        fight.undo().await.ok();
        assert_eq!(stream.next().await.unwrap()["removed"], json!(["orc"]));
    })
    .await;
}

#[tokio::test]
async fn to_a_player_the_fight_looks_as_it_would_without_the_hidden_one() {
    in_every_game(async |game| {
        let mut seen = Vec::new();
        for patch in [hiding("orc"), json!({"cast": {"orc": null}})] {
            let player = game.fight_with(patch).await.player(&["ana", "bo"]).await;
            let attack = player.attack_by("ana", "orc");
            let answers = [
                player.get("/options").await.json,
                player.post("/preview", player.attack_by("ana", "gob")).await.json,
                player.post("/preview", attack.clone()).await.json,
                player.submit(attack).await.json,
                player.attack("orc", "ana").await.json,
                player.get("/options?actor=orc").await.json,
                player.edit("orc", json!({"standing_orders": []})).await.json,
                player.remove("orc").await.json,
            ];
            seen.push((player.view().await, answers));
        }
        assert_same_state(&seen[0].0, &seen[1].0);
        assert_eq!(seen[0].1, seen[1].1);
    })
    .await;
}

#[tokio::test]
async fn players_see_what_a_hidden_one_does_to_them_and_can_answer() {
    in_every_game(async |game| {
        let fight = game.fight_with(hiding("orc")).await;
        let player = fight.player(&["ana"]).await;
        fight.go_to("orc").await;
        let waiting = player.view().await;
        assert_eq!((&waiting["turn"], &waiting["waiting_for_gm"]), (&json!([]), &json!(true)));
        assert_silent_on(
            "orc",
            &player.refuses(player.attack("ana", "gob"), "not_your_turn").await,
        );
        fight.attack("orc", "ana").await.ok();
        let view = player.view().await;
        let prompt = prompt_for(&view, "ana");
        assert_eq!(
            prompt["trigger"],
            json!({"actor": null, "action": game.attack, "targets": ["ana"]})
        );
        assert_eq!(view["waiting_for_gm"], false);
        player.answer(prompt, game.answers[0]).await.ok();
        fight.settle().await;
        let after = player.view().await;
        assert_eq!(pool(&after, "ana", game.health), pool(&fight.view().await, "ana", game.health));
        assert!(player.get("/transcript").await.text.contains("Someone unseen uses"));
    })
    .await;
}

#[tokio::test]
async fn a_house_rules_reaction_answers_a_hidden_attacker_without_naming_it() {
    in_every_game(async |game| {
        let fight = game.with_two_prompts(hiding("gob")).await;
        let player = fight.player(&["ana", "bo"]).await;
        assert_silent_on("gob", &player.get("/options").await.ok());
        for id in ["ana", "bo"] {
            let entry = player.act(id, json!({"type": "custom", "id": "shout"})).await.ok();
            assert_silent_on("gob", &entry);
            assert_eq!(pool(&player.view().await, id, "nerve"), 1);
        }
    })
    .await;
}

#[tokio::test]
async fn a_hidden_combatants_prompt_shows_only_as_a_wait_for_the_gm() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let (player, prompt) = (fight.player(&["ana"]).await, fight.prompt("gob").await);
        fight.set("gob", json!({"hidden": true})).await.ok();
        let view = player.view().await;
        assert_eq!((&view["prompts"], &view["waiting_for_gm"]), (&json!([]), &json!(true)));
        assert_silent_on("gob", &view);
        assert_silent_on(
            "gob",
            &player.refuses(player.act("ana", game.idle()), "awaiting_prompt").await,
        );
        assert_silent_on("gob", &player.refuses(player.answer(&prompt, "pass"), "forbidden").await);
        let hidden_at = fight.version().await as usize;
        fight.settle().await;
        assert_silent_on("gob", &player.entries().await[hidden_at..].into());
    })
    .await;
}

#[tokio::test]
async fn no_condition_gives_its_hidden_source_away() {
    in_every_game(async |game| {
        let catalog = game.server.get(&game.path("/catalog")).await.ok();
        let fight = game.fight_with(hiding("orc")).await;
        let player = fight.player(&["ana"]).await;
        for name in each(list(&catalog["conditions"]), "name") {
            let until = json!({"at": "turn_end", "of": "orc"});
            let condition = json!({"name": name, "source": "orc", "until": until});
            fight.set("ana", json!({"add": [condition]})).await.ok();
            for path in ["", "/options"] {
                assert_silent_on("orc", &player.get(path).await.ok());
            }
            fight.undo().await.ok();
        }
        assert_silent_on("orc", &player.entries().await.into());
    })
    .await;
}

#[tokio::test]
async fn a_setting_reveals_a_hidden_combatant_when_it_attacks() {
    in_every_game(async |game| {
        let fight = game.fight_with(hiding("gob")).await;
        fight.configure(json!({"reveal_on_attack": true})).await.ok();
        let player = fight.player(&["ana"]).await;
        fight.go_to("gob").await;
        fight.take("gob", game.errand).await.ok();
        assert_silent_on("gob", &player.view().await);
        fight.attack("gob", "ana").await.ok();
        let entry = player.entries().await.pop().unwrap();
        assert_eq!(each(list(&entry["changed"]), "id"), ["gob"]);
        assert_eq!(prompt_for(&entry, "ana")["trigger"]["actor"], "gob");
    })
    .await;
}

#[tokio::test]
async fn a_hidden_foe_keeps_the_fight_going() {
    in_every_game(async |game| {
        let fight = game.fight_with(hiding("orc")).await;
        let fell = async |id| fight.set(id, json!({"pools": {game.health: 0}})).await.ok();
        assert_eq!(fell("gob").await["status"], "active");
        assert_eq!(fell("orc").await["status"], "ended");
    })
    .await;
}

#[tokio::test]
async fn a_move_into_a_hidden_ones_hex_is_accepted_and_stops_short() {
    in_games(&[&WILDS], async |game| {
        let at = |q| json!({"q": q, "r": 0});
        let cast = json!({
            "ana": {"position": at(0)}, "bo": {"position": at(-5)},
            "gob": {"position": at(-3)}, "orc": {"position": at(2), "hidden": true},
        });
        let fight = game.fight_with(json!({"map": {"radius": 6}, "cast": cast})).await;
        let player = fight.player(&["ana"]).await;
        let options = player.options().await;
        let stride = options.iter().find(|option| text(&option["label"]) == "Stride").unwrap();
        assert!(each(list(&stride["choices"]["to"]), "value").contains(&at(2)));
        let entry = player.act("ana", json!({"type": "stride", "to": at(2)})).await.ok();
        assert_silent_on("orc", &entry);
        let position = &who(&player.view().await, "ana")["position"].clone();
        assert_eq!((&position["q"], &position["r"]), (&json!(1), &json!(0)));
    })
    .await;
}
