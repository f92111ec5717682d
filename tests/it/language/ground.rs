//! Pushes, leaps, terrain and zones.

use serde_json::{Value, json};

use super::{WILDS, damage, fight};
use crate::support::{Fray, sparring::Sparring};

fn aimed(id: &str, effect: Value) -> Value {
    json!({"actions": [{"id": id, "target": "enemy", "effects": {"success": [effect]}}]})
}

fn on(id: &str, target: &str) -> Value {
    json!({"type": "custom", "id": id, "target": target})
}

/// How far along the line someone stands.
async fn place(fight: &Sparring, id: &str) -> Value {
    let position = fight.combatant(id).await["position"].take();
    position.get("q").unwrap_or(&position["span"]).clone()
}

async fn on_maps(fray: &Fray, rules: Value) -> Vec<Sparring> {
    let mut all = Vec::new();
    for ruleset in [WILDS, "wsswnn", "skysea"] {
        all.push(fight(fray, ruleset, rules.clone()).await);
    }
    all
}

#[tokio::test]
async fn a_push_goes_away_from_the_actor_and_a_pull_toward_it() {
    let fray = Fray::start().await;
    for (distance, target, end) in [(3, "next", 5), (-4, "far", 5)] {
        for fight in
            on_maps(&fray, aimed("gust", json!({"type": "push", "formula": distance}))).await
        {
            fight.play("cook", on("gust", target), &[]).await;
            assert_eq!(place(&fight, target).await, end);
        }
    }
}

#[tokio::test]
async fn a_push_stops_at_a_creature_or_a_wall() {
    let fray = Fray::start().await;
    let fight = fight(&fray, WILDS, aimed("gust", json!({"type": "push", "formula": 5}))).await;
    fight.order(json!({"type": "apply", "at": {"q": 4, "r": 0}, "effects": [{"type": "terrain", "terrain": "blocked"}]})).await;
    fight.play("cook", on("gust", "near"), &[]).await;
    fight.play("cook", on("gust", "next"), &[]).await;
    assert_eq!([place(&fight, "near").await, place(&fight, "next").await], [1, 3]);
}

#[tokio::test]
async fn a_leap_lands_where_it_is_aimed_and_provokes_nobody() {
    let fray = Fray::start().await;
    let blink = json!({"id": "blink", "range": 6, "area": {"shape": "burst", "size": 0}, "effects": {"success": [{"type": "move"}]}});
    for fight in on_maps(&fray, json!({"actions": [blink]})).await {
        fight
            .gm
            .submit(json!({"actor": "cook", "action": fight.aimed("blink", 7, &[])}))
            .await
            .refused("out_of_range");
        let entry = fight
            .gm
            .submit(json!({"actor": "cook", "action": fight.aimed("blink", 6, &[])}))
            .await
            .ok();
        assert_eq!((place(&fight, "cook").await, &entry["prompts"]), (json!(6), &json!([])));
    }
}

#[tokio::test]
async fn a_zone_hurts_whoever_ends_a_turn_in_it_until_its_time_is_up() {
    let fray = Fray::start().await;
    let cloud = json!({"type": "zone", "id": "cloud", "on_turn_end": [damage(1)], "until": {"at": "turn_start", "count": 2}});
    for fight in on_maps(&fray, aimed("fume", cloud)).await {
        fight.play("cook", on("fume", "next"), &[]).await;
        for _ in 0..3 {
            fight.next_turn_of("far").await;
        }
        assert_eq!(fight.losses().await, [0, 0, 0, 2, 0]);
        assert_eq!(fight.gm.view().await.get("zones"), None);
    }
}

#[tokio::test]
async fn a_move_waits_at_the_step_that_sets_a_trap_off_and_stops_if_that_fells_it() {
    let fray = Fray::start().await;
    let fight = fight(&fray, WILDS, json!({})).await;
    let pit = json!({"type": "zone", "id": "pit", "on_enter": [{"type": "add_condition", "condition": "prone"}]});
    fight.order(json!({"type": "apply", "at": {"q": -2, "r": 0}, "effects": [pit]})).await;
    fight.play("cook", json!({"type": "stride", "path": [{"q": -1, "r": 0}, {"q": -2, "r": 0}, {"q": -3, "r": 0}]}), &[]).await;
    assert_eq!(place(&fight, "cook").await, -2);
    fight.order(json!({"type": "set", "clear": ["pit"]})).await;
    assert_eq!(fight.gm.view().await.get("zones"), None);
    fight.gm.post("/undo", json!({})).await.ok();
    assert_eq!(fight.gm.view().await["zones"][0]["places"], json!([{"q": -2, "r": 0}]));
}

#[tokio::test]
async fn terrain_changes_over_a_whole_area() {
    let fray = Fray::start().await;
    for fight in on_maps(&fray, json!({})).await {
        let (at, terrain, places, count) = match &*fight.ruleset {
            WILDS => (json!({"q": 5, "r": 5}), "difficult", "hexes", 7),
            _ => (json!({"span": 5}), "cover", "spans", 3),
        };
        fight.order(json!({"type": "apply", "at": at, "area": {"shape": "burst", "size": 1}, "effects": [{"type": "terrain", "terrain": terrain}]})).await;
        let map = fight.gm.view().await["map"].take();
        assert_eq!(
            map[places]
                .as_array()
                .unwrap()
                .iter()
                .filter(|place| place.to_string().contains(terrain))
                .count(),
            count
        );
    }
}
