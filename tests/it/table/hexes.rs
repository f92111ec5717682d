//! The hex map, which only Shattered Wilds has.

use serde_json::{Value, json};

use super::{
    fight::Fight,
    games::{Game, WILDS, in_games},
    reading::{each, events, list, prompt_for, rolls, who},
};
use crate::support::Fray;

const NEIGHBOURS: [(i64, i64); 6] = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)];

fn hex((q, r): (i64, i64)) -> Value {
    json!({"q": q, "r": r})
}

async fn duel(game: &Game, ana: (i64, i64), gob: (i64, i64)) -> Fight {
    let cast = json!({"ana": {"position": hex(ana)}, "gob": {"position": hex(gob)}, "bo": null, "orc": null});
    game.fight_with(json!({"map": {"radius": 12}, "cast": cast})).await
}

async fn place_of_ana(fight: &Fight) -> (i64, i64) {
    let view = fight.view().await;
    let position = &who(&view, "ana")["position"];
    (position["q"].as_i64().unwrap(), position["r"].as_i64().unwrap())
}

fn run(path: &[(i64, i64)]) -> Value {
    json!({"type": "run", "roll": false, "path": path.iter().copied().map(hex).collect::<Value>()})
}

#[tokio::test]
async fn entering_or_circling_a_threat_area_provokes_nothing() {
    in_games(&[&WILDS], async |game| {
        let fight = duel(&game, (2, 0), (0, 0)).await;
        let entry = fight.act("ana", run(&NEIGHBOURS[..4])).await.ok();
        assert_eq!(entry["prompts"], json!([]));
        assert_eq!(place_of_ana(&fight).await, (-1, 0));
    })
    .await;
}

#[tokio::test]
async fn leaving_a_threat_area_in_mid_path_holds_the_rest_of_the_move() {
    in_games(&[&WILDS], async |game| {
        for answer in ["pass", "opportunity_attack"] {
            let fight = duel(&game, (2, 0), (0, 0)).await;
            let entry = fight.act("ana", run(&[(1, 0), (1, -1), (1, -2), (1, -3)])).await.ok();
            let prompt = prompt_for(&entry, "gob");
            assert_eq!(place_of_ana(&fight).await, (1, -1));
            fight.answer(prompt, answer).await.ok();
            fight.settle().await;
            assert_eq!(place_of_ana(&fight).await, (1, -3));
            fight.undo().await.ok();
            assert_eq!(place_of_ana(&fight).await, (2, 0));
        }
    })
    .await;
}

#[tokio::test]
async fn every_neighbour_costs_one_hex_and_two_into_difficult_terrain() {
    in_games(&[&WILDS], async |game| {
        for (q, r) in [(0, 0), (1, 1), (2, 3), (3, 2), (-1, -2), (-4, -3), (-3, 4)] {
            let fight = duel(&game, (q, r), (12, 0)).await;
            let around = NEIGHBOURS.map(|(dq, dr)| hex((q + dq, r + dr)));
            for cost in [1, 2] {
                let options = fight.options().await;
                let stride = options.iter().find(|option| option["label"] == "Stride").unwrap();
                let choices = list(&stride["choices"]["to"]).iter();
                let near = choices.filter(|choice| around.contains(&choice["value"]));
                assert_eq!(each(near, "movement"), [cost; 6], "from {q}, {r}");
                let rough =
                    |at: &Value| json!({"q": at["q"], "r": at["r"], "terrain": "difficult"});
                let terrain: Value = around.iter().map(rough).collect();
                fight.command(json!({"type": "set", "terrain": terrain})).await.ok();
            }
        }
    })
    .await;
}

#[tokio::test]
async fn a_javelin_thrown_ten_hexes_takes_minus_six() {
    in_games(&[&WILDS], async |game| {
        for target in [(5, 0), (1, -10), (-11, 10)] {
            let fight = duel(&game, (-5, 0), target).await;
            fight.act("ana", json!({"type": "sheathe_unsheathe", "hold": ["javelin"]})).await.ok();
            fight.attack("ana", "gob").await.ok();
            let rolls = rolls(&[fight.settle().await]);
            let terms = rolls.iter().flat_map(|roll| list(&roll["modifiers"]));
            let range =
                terms.filter(|term| term["source"].to_string().to_lowercase().contains("range"));
            assert_eq!(each(range, "amount"), [-6], "at {target:?}");
        }
    })
    .await;
}

#[tokio::test]
async fn the_gm_puts_a_combatant_anywhere_free_and_provokes_nobody() {
    in_games(&[&WILDS], async |game| {
        let fight = duel(&game, (1, 0), (0, 0)).await;
        let entry = fight.set("ana", json!({"position": hex((-9, 4))})).await.ok();
        assert!(events(&entry, "declared").is_empty() && entry["prompts"] == json!([]));
        assert_eq!(place_of_ana(&fight).await, (-9, 4));
        for taken in [(0, 0), (13, 0)] {
            fight.refuses(fight.set("ana", json!({"position": hex(taken)})), "bad_position").await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_preview_gives_the_path_of_a_charge_and_whom_it_provokes() {
    let fray = Fray::start().await;
    let one = |name, side, q, initiative| json!({"name": name, "side": side, "sheet": {}, "position": {"q": q, "r": 0}, "initiative": initiative});
    let combatants =
        [one("Ann", "heroes", 0, 20), one("Orc", "foes", 3, 10), one("Imp", "foes", -1, 5)];
    let setup = json!({"name": "A run", "map": {"radius": 4}, "combatants": combatants});
    let gm = fray.create("shattered-wilds", setup).await;
    let charge = json!({"actor": "ann", "action": {"type": "charge", "target": "orc"}});
    let preview = gm.post("/preview?odds=false", charge).await.ok();
    // Ann leaves the reach of the Imp, and only enters the Orc's.
    assert_eq!(preview["provokes"], json!(["imp"]));
    assert_eq!(preview["path"], json!([{"q": 1, "r": 0}, {"q": 2, "r": 0}]));
}
