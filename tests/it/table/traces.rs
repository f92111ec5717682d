//! What is hidden cannot be counted or named from the marks that it leaves.

use serde_json::{Value, json};

use super::{
    fight::Fight,
    games::{BY_SIDES, WILDS, in_every_game, in_games},
    reading::{assert_silent_on, each, events, list, text, who},
};

async fn everything_read_by(seat: &Fight) -> Value {
    let mut read = vec![json!(seat.entries().await), seat.get("/transcript").await.text.into()];
    for version in 1..=seat.version().await {
        read.push(seat.get(&format!("?version={version}")).await.ok());
    }
    read.into()
}

#[tokio::test]
async fn hiding_does_not_count_hidden_watchers() {
    in_games(&[&WILDS], async |game| {
        let mut lurker = game.recruit("imp", "foes", 5);
        lurker["hidden"] = true.into();
        let fight =
            game.fight_with(json!({"cast": {"orc": {"hidden": true}, "imp": lurker}})).await;
        fight.set("ana", json!({"modifier": {"source": "Fog", "amount": 100}})).await.ok();
        let player = fight.player(&["ana"]).await;
        player.take("ana", "hide").await.ok();
        fight.settle().await;
        let entries = player.entries().await;
        assert_eq!(
            each(entries.iter().flat_map(|entry| events(entry, "resolved")), "target"),
            ["gob"]
        );
        assert_eq!(each(list(&who(&player.view().await, "ana")["conditions"]), "source"), ["gob"]);
        assert_eq!(list(&who(&fight.view().await, "ana")["conditions"]).len(), 3);
    })
    .await;
}

#[tokio::test]
async fn the_opening_roll_tells_nothing_of_the_most_aware_foe() {
    in_games(&BY_SIDES, async |game| {
        let opening = async |patch: Value| {
            let mut setup = json!({"cast": {"ana": {"initiative": null}, "bo": {"initiative": null}}});
            json_patch::merge(&mut setup, &patch);
            let entries = game.fight_with(setup).await.player(&["ana"]).await.entries().await;
            let rolls = entries
                .iter()
                .flat_map(|entry| events(entry, "rolled").into_iter().chain(events(entry, "resolved")));
            json!(rolls.collect::<Vec<_>>())
        };
        let keen = json!({"hidden": true, "sheet": {"awareness": 9}});
        let without = opening(json!({"cast": {"orc": null}})).await;
        assert_ne!(without, json!([]));
        assert_eq!(opening(json!({"cast": {"orc": keen}})).await, without);
        let veiled =
            json!({"settings": {"foe_numbers": "hidden"}, "cast": {"orc": {"sheet": {"awareness": 9}}}});
        assert_silent_on("orc", &opening(veiled).await);
    })
    .await;
}

#[tokio::test]
async fn the_id_made_for_a_hidden_newcomer_says_nothing_of_its_name() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let wight =
            json!({"name": "Wight", "side": "foes", "hidden": true, "initiative": 1, "sheet": game.sheet("foes")});
        let id = fight.join(wight).await.ok()["changed"][0]["id"].take();
        fight.edit(text(&id), json!({"name": "Old beggar"})).await.ok();
        // The GM may still call it what its name would have made its id. A player may not.
        fight.set("wight", json!({"hidden": false})).await.ok();
        let player = fight.player(&["ana"]).await;
        let [to_alias, to_nobody] = [player.attack("ana", "wight").await, player.attack("ana", "ghost").await];
        assert_eq!(to_alias.text.replace("wight", "ghost"), to_nobody.text);
        assert_eq!(who(&player.view().await, text(&id))["name"], "Old beggar");
        assert_silent_on("wight", &everything_read_by(&player).await);
    })
    .await;
}

#[tokio::test]
async fn what_the_gm_changed_before_the_start_is_in_nothing_that_a_player_reads() {
    in_every_game(async |game| {
        let imp = game.recruit("imp", "foes", 5);
        let fight = game
            .fight_with(
                json!({"name": "Treason", "start": false, "cast": {"gob": {"name": "Wight"}, "imp": imp}}),
            )
            .await;
        fight.edit("orc", json!({"hidden": true})).await.ok();
        fight.edit("gob", json!({"name": "Old beggar"})).await.ok();
        fight.remove("imp").await.ok();
        fight.patch("", json!({"name": "A quiet supper"})).await.ok();
        fight.order("start").await.ok();
        let read = everything_read_by(&fight.player(&["ana"]).await).await;
        for secret in ["orc", "wight", "imp", "treason"] {
            assert_silent_on(secret, &read);
        }
        assert!(read.to_string().contains("Old beggar"));
    })
    .await;
}

#[tokio::test]
async fn nobody_can_break_a_line_of_the_log() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let forged = "I wave.\nGob flees.\r\u{2028}Orc dies.";
        let entry =
            fight.act("ana", json!({"type": "improvise", "description": forged})).await.ok();
        for told in each(list(&entry["events"]), "text") {
            assert!(!text(&told).contains(['\n', '\r', '\u{2028}']), "{told}");
        }
        assert!(entry["events"].to_string().contains("Orc dies."));
    })
    .await;
}
