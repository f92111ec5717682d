//! Joining, being edited and leaving, and what stored characters have to do with it.

use serde_json::{Value, json};

use super::{
    games::{EVERYONE, Game, in_every_game},
    reading::{assert_silent_on, each, event, events, has, list, pool, who},
};

/// Stores a character, and returns its path.
async fn store_goblin(game: &Game) -> String {
    let goblin = json!({"id": "goblin", "name": "Goblin", "sheet": game.sheet("foes")});
    game.server.post(&game.path("/characters"), goblin).await.ok();
    game.path("/characters/goblin")
}

fn goblin() -> Value {
    json!({"character": "goblin", "side": "foes", "initiative": 1})
}

#[tokio::test]
async fn one_character_added_three_times_is_three_combatants() {
    in_every_game(async |game| {
        let path = store_goblin(&game).await;
        let stored = game.server.get(&path).await.ok();
        let fight = game.fight_with(json!({"cast": {"1": goblin(), "2": goblin()}})).await;
        fight.join(goblin()).await.ok();
        let before = fight.view().await;
        let goblins = &list(&before["combatants"])[4..];
        assert_eq!(each(goblins, "id"), ["goblin", "goblin-2", "goblin-3"]);
        assert_eq!(each(goblins, "name"), ["Goblin", "Goblin 2", "Goblin 3"]);
        let hurt = json!({"pools": {game.health: 1}, "add": [{"name": game.condition}]});
        let entry = fight.set("goblin-2", hurt).await.ok();
        assert_eq!(each(list(&entry["changed"]), "id"), ["goblin-2"]);
        for other in ["goblin", "goblin-3"] {
            assert_eq!(who(&fight.view().await, other), who(&before, other));
        }
        assert_eq!(game.server.get(&path).await.ok(), stored);
        fight.remove("goblin-3").await.ok();
        assert_eq!(event(&fight.join(goblin()).await.ok(), "joined")["combatant"], "goblin-4");
    })
    .await;
}

#[tokio::test]
async fn a_combatant_is_a_copy_that_its_character_cannot_reach() {
    in_every_game(async |game| {
        let path = store_goblin(&game).await;
        let fight = game.fight_with(json!({"cast": {"1": goblin()}})).await;
        let stored = game.server.get(&path).await.ok();
        let grit = |max| json!({"house_rules": {"pools": [{"id": "grit", "max": max}]}});
        fight.edit("goblin", json!({"name": "Boss", "sheet": grit(3)})).await.ok();
        assert_eq!(game.server.get(&path).await.ok(), stored);
        let (view, log) = (fight.view().await, fight.entries().await);
        assert_eq!(pool(&view, "goblin", "grit"), 3);
        let edit = game.server.patch(&path, json!({"name": "Hob", "sheet": grit(9)}));
        for change in [edit, game.server.delete(&path)] {
            change.await.ok();
            assert_eq!((fight.view().await, fight.entries().await), (view.clone(), log.clone()));
        }
        fight.request("POST", "/combatants/goblin/save").await.refused("not_found");
    })
    .await;
}

#[tokio::test]
async fn wounds_are_saved_back_on_request_and_carried_into_the_next_fight() {
    in_every_game(async |game| {
        let path = store_goblin(&game).await;
        let fight = game.fight_with(json!({"cast": {"1": goblin()}})).await;
        let full = pool(&fight.view().await, "goblin", game.health);
        fight.set("goblin", json!({"pools": {game.health: 2}})).await.ok();
        fight.order("end").await.ok();
        assert_eq!(game.server.get(&path).await.ok()["pools"][game.health]["value"], full);
        let player = fight.player(&["goblin"]).await;
        player.request("POST", "/combatants/goblin/save").await.refused("forbidden");
        fight.request("POST", "/combatants/ana/save").await.refused("requirement_unmet");
        let saved = fight.request("POST", "/combatants/goblin/save").await.ok();
        assert_eq!(game.server.get(&path).await.ok(), saved);
        let next = game.fight_with(json!({"cast": {"1": goblin()}})).await.view().await;
        assert_eq!(who(&next, "goblin")["pools"][game.health], json!({"value": 2, "max": full}));
    })
    .await;
}

#[tokio::test]
async fn anyone_can_leave_at_any_point_of_a_chain() {
    in_every_game(async |game| {
        for leaver in EVERYONE {
            for answers in 0.. {
                let fight = game.with_two_prompts(json!({"dice": "table"})).await;
                let mut latest = fight.view().await;
                for _ in 0..answers {
                    latest = fight.submit(latest["prompts"][0]["default"].clone()).await.ok();
                }
                fight.remove(leaver).await.ok();
                assert_silent_on(leaver, &fight.view().await);
                assert_silent_on(leaver, &fight.settle().await);
                assert!(!fight.turns(3).await.contains(&leaver.into()));
                if latest["prompts"] == json!([]) {
                    break;
                }
            }
        }
    })
    .await;
}

#[tokio::test]
async fn an_attack_comes_to_nothing_when_its_target_leaves() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let prompt = fight.prompt("gob").await;
        let entry = fight.remove("gob").await.ok();
        assert_eq!(event(&entry, "action_lost")["actor"], "ana");
        assert!(events(&entry, "resolved").is_empty());
        fight.refuses(fight.answer(&prompt, "pass"), "prompt_closed").await;
        fight.refuses(fight.remove("gob"), "not_found").await;
        fight.refuses(fight.join(game.recruit("gob", "foes", 1)), "id_taken").await;
    })
    .await;
}

#[tokio::test]
async fn a_condition_outlives_its_source_without_pointing_at_it() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let until = json!({"at": "turn_start", "of": "orc"});
        let condition = json!({"name": game.condition, "source": "orc", "until": until});
        let modifier = json!({"source": "Hex", "amount": -1, "until": until});
        fight.set("bo", json!({"add": [condition], "modifier": modifier})).await.ok();
        assert_eq!(each(list(&fight.remove("orc").await.ok()["changed"]), "id"), ["bo"]);
        let view = fight.view().await;
        assert!(has(&view, "bo", game.condition));
        assert_silent_on("orc", &view);
    })
    .await;
}

#[tokio::test]
async fn an_edit_in_mid_chain_changes_only_what_it_names() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let (before, prompt) = (fight.view().await, fight.prompt("gob").await);
        for id in ["ana", "gob"] {
            let patch = json!({"name": "Þóra 🐉", "metadata": {"token": "x1"}});
            fight.edit(id, patch.clone()).await.ok();
            let mut expected = who(&before, id).clone();
            json_patch::merge(&mut expected, &patch);
            assert_eq!(who(&fight.view().await, id), &expected);
        }
        fight.answer(&prompt, game.answers[0]).await.ok();
    })
    .await;
}
