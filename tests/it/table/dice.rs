//! The table's own dice, and what the log says of a roll.

use serde_json::{Value, json};

use super::{
    games::{WILDS, in_every_game, in_games},
    reading::{each, event, events, list, prompt_for, rolls},
};
use crate::support::{eventually, example};

/// Ana rolls for herself, and Gob never holds an attack up.
fn ana_rolls(window: &str) -> Value {
    let orders = json!([{"on": window, "answer": "never"}]);
    json!({"cast": {"ana": {"dice": "table"}, "gob": {"standing_orders": orders}}})
}

fn roll(faces: impl Into<Value>) -> Value {
    json!({"action": {"type": "roll"}, "faces": faces.into()})
}

#[tokio::test]
async fn the_server_names_the_dice_and_refuses_impossible_faces_at_no_cost() {
    in_every_game(async |game| {
        let fight = game.fight_with(ana_rolls(game.window)).await;
        let player = fight.player(&["ana"]).await;
        let entry = player.attack("ana", "gob").await.ok();
        let prompt = prompt_for(&entry, "ana");
        assert_eq!(prompt["kind"], "roll");
        let (count, sides) =
            (list(&prompt["dice"]).len(), prompt["dice"][0]["sides"].as_i64().unwrap());
        for faces in [
            vec![0; count],
            vec![-1; count],
            vec![sides + 1; count],
            vec![3; count + 1],
            vec![3; count - 1],
        ] {
            fight.refuses(player.submit(roll(faces)), "bad_dice").await;
        }
        let entry = player.submit(roll(vec![3; count])).await.ok();
        let own = events(&entry, "rolled").into_iter().find(|event| event["combatant"] == "ana");
        let own = &own.unwrap()["roll"];
        assert_eq!(
            (each(list(&own["dice"]), "face"), &own["entered"]),
            (vec![json!(3); count], &json!(true))
        );
    })
    .await;
}

#[tokio::test]
async fn server_and_table_dice_mix_and_only_entered_faces_are_marked() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({"cast": {"ana": {"dice": "table"}}})).await;
        if !game.has_initiative() {
            fight.submit(roll([8])).await.ok();
        }
        fight.take("gob", game.answers[0]).await.ok();
        fight.settle_for("ana").await;
        let log = fight.entries().await;
        let rolled: Vec<_> = log.iter().flat_map(|entry| events(entry, "rolled")).collect();
        for (id, entered) in [("ana", true), ("gob", false)] {
            let own: Vec<_> = rolled.iter().filter(|event| event["combatant"] == id).collect();
            assert!(!own.is_empty() && own.iter().all(|event| event["roll"]["entered"] == entered));
        }
        fight.post("/undo", json!({"to": 2})).await.ok();
        let left_to_the_server = rolls(&[fight.settle().await]);
        assert!(!each(&left_to_the_server, "entered").contains(&json!(true)));
    })
    .await;
}

#[tokio::test]
async fn a_player_cannot_enter_faces_where_the_server_rolls() {
    in_every_game(async |game| {
        let fight = game.fight_with(ana_rolls(game.window)).await;
        let player = fight.player(&["ana"]).await;
        let count = list(&player.attack("ana", "gob").await.ok()["prompts"][0]["dice"]).len();
        fight.undo().await.ok();
        fight.edit("ana", json!({"dice": "server"})).await.ok();
        let mut attack = fight.attack_by("ana", "gob");
        attack["faces"] = vec![3; count].into();
        fight.refuses(player.submit(attack.clone()), "forbidden").await;
        let entry = fight.submit(attack).await.ok();
        assert!(each(&rolls(&[entry]), "entered").contains(&json!(true)));
    })
    .await;
}

#[tokio::test]
async fn faces_sent_with_an_action_wait_for_its_roll_and_are_dropped_if_it_is_lost() {
    in_every_game(async |game| {
        let count = match game.id {
            "shattered-wilds" => 2,
            "scarterra" => 4,
            _ => 1,
        };
        for is_cancelled in [false, true] {
            let fight = game.fight_with(json!({"cast": {"ana": {"dice": "table"}}})).await;
            let mut attack = fight.attack_by("ana", "gob");
            attack["faces"] = vec![4; count + 1].into();
            fight.refuses(fight.submit(attack.clone()), "bad_dice").await;
            attack["faces"] = vec![4; count].into();
            assert_eq!(fight.submit(attack).await.ok()["prompts"][0]["actor"], "gob");
            if is_cancelled && game.has_initiative() {
                assert_eq!(
                    event(&fight.order("cancel").await.ok(), "faces_dropped")["combatant"],
                    "ana"
                );
                continue;
            }
            fight.settle().await;
            let mut entered = rolls(&fight.entries().await);
            entered.retain(|roll| roll["entered"] == true);
            assert_eq!(
                each(entered.iter().flat_map(|roll| list(&roll["dice"])), "face"),
                vec![4; count]
            );
        }
    })
    .await;
}

#[tokio::test]
async fn initiative_is_rolled_at_the_table_too() {
    in_every_game(async |game| {
        let unstated = json!({"initiative": null, "dice": "table"});
        let stated = json!({"initiative": 3});
        let cast = json!({"ana": unstated, "bo": unstated, "gob": stated, "orc": stated});
        let fight = game.fight_with(json!({"cast": cast})).await;
        let view = fight.view().await;
        assert_eq!(each(list(&view["prompts"]), "actor"), ["ana", "bo"]);
        assert_eq!(view["turn"], json!([]));
        fight.refuses(fight.attack("gob", "ana"), "awaiting_prompt").await;
        fight.settle_for("bo").await;
        assert_eq!(fight.view().await["turn"], json!(["bo"]));
    })
    .await;
}

#[tokio::test]
async fn every_roll_adds_up_from_its_dice_and_named_modifiers() {
    in_every_game(async |game| {
        let mut setup = example(game.id);
        setup["seed"] = 3.into();
        // Nobody is there to answer a ruling.
        setup["settings"]["deadlines"] = json!({"prompt": 0.01});
        for combatant in setup["combatants"].as_array_mut().unwrap() {
            combatant["automatic"] = true.into();
        }
        let fight = game.server.create(game.id, setup).await;
        let is_played = async || {
            let view = fight.view().await;
            view["status"] == "ended" || view["version"].as_u64() > Some(60)
        };
        eventually("a good part is played", is_played).await;
        fight.order("pause").await;
        let rolls = rolls(&fight.entries().await);
        assert!(rolls.len() > 10);
        for roll in &rolls {
            let sum = |items: &str, field| -> i64 {
                list(&roll[items]).iter().map(|item| item[field].as_i64().unwrap()).sum()
            };
            assert_eq!(roll["total"], sum("dice", "value") + sum("modifiers", "amount"), "{roll}");
            assert!(list(&roll["modifiers"]).iter().all(|term| term["source"] != ""), "{roll}");
            for die in list(&roll["dice"]) {
                assert!(
                    (Some(1)..=die["sides"].as_i64()).contains(&die["face"].as_i64()),
                    "{roll}"
                );
                assert!(die["kept"] == true || die["value"] == 0, "{roll}");
            }
        }
    })
    .await;
}

#[tokio::test]
async fn a_dropped_die_is_logged_too() {
    in_games(&[&WILDS], async |game| {
        let fight = game.fight().await;
        let strike = json!({"type": "strike", "target": "gob", "spend": {"luck_die": true}});
        fight.submit(json!({"actor": "ana", "action": strike, "faces": [5, 6, 12]})).await.ok();
        let entry = fight.settle().await;
        let own = events(&entry, "rolled").into_iter().find(|event| event["combatant"] == "ana");
        // A Luck Die counts only if it shows no more than Fortune.
        assert_eq!(each(list(&own.unwrap()["roll"]["dice"]), "kept"), [true, true, false]);
    })
    .await;
}
