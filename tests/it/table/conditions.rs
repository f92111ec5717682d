//! A condition keeps its meaning, its strength and its time.

use serde_json::{Value, json};

use super::{
    games::{SCARTERRA, WILDS, in_every_game},
    reading::{has, pool, who},
};

/// An action that gives an enemy `condition`, with these further fields.
fn inflict(id: &str, condition: &str, mut dose: Value) -> Value {
    (dose["type"], dose["condition"]) = ("add_condition".into(), condition.into());
    json!({"id": id, "target": "enemy", "effects": {"success": [dose]}})
}

fn on(target: &str, id: &str) -> Value {
    json!({"type": "custom", "id": id, "target": target})
}

/// A sheet whose bite drains `amount` of the table's `blood` each turn.
fn venomous(amount: i32) -> Value {
    let venom = json!({"id": "venom", "each_turn": [{"type": "change_pool", "pool": "blood", "amount": -amount}]});
    json!({"sheet": {"house_rules": {"conditions": [venom], "actions": [inflict("bite", "venom", json!({}))]}}})
}

fn vipers() -> Value {
    json!({"settings": {"house_rules": {"pools": [{"id": "blood", "max": 20}]}}, "cast": {"gob": venomous(1), "orc": venomous(3)}})
}

#[tokio::test]
async fn a_condition_keeps_the_meaning_that_it_was_given_with() {
    in_every_game(async |game| {
        let fight = game.fight_with(vipers()).await;
        fight.submit(json!({"actor": "orc", "action": on("bo", "bite"), "force": true})).await.ok();
        fight.remove("orc").await.ok();
        fight.go_to("bo").await;
        fight.turns(1).await;
        assert_eq!(pool(&fight.view().await, "bo", "blood"), 17);
    })
    .await;
}

#[tokio::test]
async fn a_weaker_sheets_dose_does_not_replace_a_stronger() {
    in_every_game(async |game| {
        let fight = game.fight_with(vipers()).await;
        for viper in ["orc", "gob"] {
            fight
                .submit(json!({"actor": viper, "action": on("bo", "bite"), "force": true}))
                .await
                .ok();
        }
        fight.go_to("bo").await;
        fight.turns(1).await;
        assert_eq!(pool(&fight.view().await, "bo", "blood"), 17);
    })
    .await;
}

#[tokio::test]
async fn a_second_dose_never_weakens_or_shortens_but_the_gm_can() {
    in_every_game(async |game| {
        let dose = |id, rank: i32, rounds: i32| {
            inflict(id, "chill", json!({"rank": rank, "until": {"at": "round_end", "count": rounds}}))
        };
        let rules =
            json!({"conditions": [{"id": "chill"}], "actions": [dose("deep", 3, 1), dose("long", 1, 4)]});
        for order in [["deep", "long"], ["long", "deep"]] {
            let fight = game.fight_with(json!({"settings": {"house_rules": rules}})).await;
            let chill = async || {
                let held = who(&fight.view().await, "bo")["conditions"][0].clone();
                (held["rank"].clone(), held["until"]["count"].clone())
            };
            for id in order {
                fight.submit(json!({"actor": "orc", "action": on("bo", id), "force": true})).await.ok();
            }
            assert_eq!(chill().await, (json!(3), json!(4)));
            fight.set("bo", json!({"add": [{"name": "chill", "rank": 1}]})).await.ok();
            assert_eq!(chill().await, (json!(1), Value::Null));
        }
    })
    .await;
}

#[tokio::test]
async fn a_hidden_foes_curse_forbids_an_action_to_gm_and_player_alike() {
    in_every_game(async |game| {
        let rules =
            json!({"conditions": [{"id": "meek", "forbids": [game.attack]}], "actions": [inflict("curse", "meek", json!({}))]});
        let fight = game.fight_with(json!({"cast": {"orc": {"hidden": true, "sheet": {"house_rules": rules}}}})).await;
        fight.submit(json!({"actor": "orc", "action": on("ana", "curse"), "force": true})).await.ok();
        let player = fight.player(&["ana"]).await;
        let [to_gm, to_player] = [fight.attack("ana", "gob").await, player.attack("ana", "gob").await];
        assert_eq!((to_gm.status, &to_gm.json["code"]), (to_player.status, &to_player.json["code"]));
        assert!(to_gm.status >= 400);
    })
    .await;
}

#[tokio::test]
async fn a_trigger_on_its_owners_fall_fires() {
    in_every_game(async |game| {
        let fallen = if game.is(&WILDS) || game.is(&SCARTERRA) { "incapacitated" } else { "defeated" };
        let trigger = json!({"type": "event", "event": "condition_gained", "name": fallen, "to": "self"});
        let burst = json!({"id": "burst", "target": "enemy", "trigger": trigger, "effects": {"success": [{"type": "add_condition", "condition": "singed"}]}});
        let rules = json!({"conditions": [{"id": "singed"}], "actions": [burst]});
        let fight = game.fight_with(json!({"cast": {"gob": {"sheet": {"house_rules": rules}}}})).await;
        fight.set("gob", json!({"pools": {game.health: 0}})).await.ok();
        fight.act("gob", on("ana", "burst")).await.ok();
        assert!(has(&fight.view().await, "ana", "singed"));
    })
    .await;
}

#[tokio::test]
async fn saving_keeps_a_pool_that_the_table_defines() {
    in_every_game(async |game| {
        let character = json!({"id": "cy", "name": "Cy", "sheet": game.sheet("heroes")});
        game.server.post(&game.path("/characters"), character).await.ok();
        let cy = json!({"character": "cy", "side": "heroes", "initiative": 1});
        let setup = json!({"settings": {"house_rules": {"pools": [{"id": "arrows", "max": 12}]}}, "cast": {"cy": cy}});
        let first = game.fight_with(setup.clone()).await;
        first.set("cy", json!({"pools": {"arrows": 5}})).await.ok();
        first.post("/combatants/cy/save", json!({})).await.ok();

        // A table without arrows leaves them as they are.
        let between = game.fight_with(json!({"cast": {"cy": cy}})).await;
        between.post("/combatants/cy/save", json!({})).await.ok();
        assert_eq!(pool(&game.fight_with(setup).await.view().await, "cy", "arrows"), 5);
    })
    .await;
}
