//! Several targets and areas.

use serde_json::{Value, json};

use super::{WILDS, damage, fight, of_type, volley};
use crate::support::{
    Fray, rulesets,
    sparring::{self, Sparring},
};

#[tokio::test]
async fn one_roll_meets_each_targets_own_defense() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let rule = volley(&ruleset, json!({"max_targets": 2, "cost": {"arrows": 1}}));
        let mut setup = sparring::setup(
            &ruleset,
            json!({"pools": [{"id": "arrows", "max": 3}], "actions": [rule]}),
        );
        // Next cannot be hit.
        let next = &mut setup["combatants"][3];
        match &*ruleset {
            WILDS => next["sheet"]["overrides"]["basic_defense"] = 50.into(),
            "scarterra" => next["conditions"] = json!([{"name": "dodging", "rank": 9}]),
            _ => next["sheet"][if ruleset == "skysea" { "grace" } else { "guard" }] = 9.into(),
        }
        let fight = Sparring::start(&fray, &ruleset, setup).await;
        let shoot =
            |targets: &[&str]| json!({"type": "custom", "id": "volley", "targets": targets});
        for wrong in [&["near", "near"][..], &["near", "next", "far"], &["near", "mate"]] {
            fight
                .gm
                .submit(json!({"actor": "cook", "action": shoot(wrong)}))
                .await
                .refused("invalid_target");
        }
        let events = fight.play("cook", shoot(&["next", "near"]), &["cook"]).await;
        assert_eq!(
            of_type(&events, "rolled").iter().filter(|roll| roll["combatant"] == "cook").count(),
            1
        );
        let verdicts: Vec<_> = of_type(&events, "resolved")
            .iter()
            .map(|one| (one["target"].clone(), one["outcome"] == "success"))
            .collect();
        assert_eq!(verdicts, [(json!("next"), false), (json!("near"), true)]);
        assert_eq!(fight.losses().await, [0, 0, 1, 0, 0]);
        assert_eq!(fight.combatant("cook").await["pools"]["arrows"]["value"], 2);
    }
}

#[tokio::test]
async fn each_target_chooses_its_defense_before_the_roll_and_suffers_its_own_range() {
    let fray = Fray::start().await;
    let rule = volley(WILDS, json!({"max_targets": 2, "traits": ["body_attack", "ranged"]}));
    let fight = fight(&fray, WILDS, json!({"actions": [rule]})).await;
    fight
        .order(json!({"type": "set", "target": "next", "add": [{"name": "standard_cover"}]}))
        .await;
    let shoot = json!({"actor": "cook", "action": {"type": "custom", "id": "volley", "targets": ["near", "next"]}});
    let entry = fight.gm.submit(shoot).await.ok();
    assert_eq!(
        entry["prompts"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|prompt| prompt["kind"] == "defense")
            .count(),
        2
    );
    fight.gm.submit(json!({"actor": "next", "action": {"type": "dodge"}})).await.ok();
    let events = fight.play("near", json!({"type": "pass"}), &["cook"]).await;
    let dodges = |roll: &&Value| {
        roll["roll"]["modifiers"]
            .as_array()
            .unwrap()
            .contains(&json!({"source": "dodge", "amount": 3}))
    };
    let dodgers: Vec<_> = of_type(&events, "rolled")
        .into_iter()
        .filter(dodges)
        .map(|roll| &roll["combatant"])
        .collect();
    assert_eq!(dodgers, ["next"]);
    assert_eq!(
        of_type(&events, "resolved")[1]["against"][1],
        json!({"source": "cover", "amount": 3})
    );
}

#[tokio::test]
async fn a_target_that_leaves_is_skipped_and_each_of_the_rest_may_counter() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let mut setup = sparring::setup(
            &ruleset,
            json!({"actions": [volley(&ruleset, json!({"max_targets": 3}))]}),
        );
        let thorns = json!({"id": "thorns", "side": "foes", "forced": true, "target": "enemy", "trigger": {"type": "action", "kind": "counter"}, "effects": {"always": [damage(1)]}});
        setup["settings"] = json!({"house_rules": {"actions": [thorns]}});
        let fight = Sparring::start(&fray, &ruleset, setup).await;
        let shoot = json!({"type": "custom", "id": "volley", "targets": ["near", "next", "far"]});
        fight.gm.submit(json!({"actor": "cook", "action": shoot})).await.ok();
        fight.gm.delete("/combatants/near").await.ok();
        let prompt = fight.gm.view().await["prompts"][0].clone();
        let mut answer = prompt["default"].clone();
        if let Some(dice) = prompt["dice"].as_array() {
            answer["faces"] = dice.iter().map(|die| die["sides"].clone()).collect();
        }
        fight.settle(answer, |roller, _| roller == "cook").await;
        for (id, left) in [("cook", 18), ("next", 19), ("far", 19)] {
            assert_eq!(fight.combatant(id).await["pools"][fight.vital()]["value"], left, "{id}");
        }
    }
}

#[tokio::test]
async fn an_area_catches_someone_hidden_and_tells_no_player() {
    let fray = Fray::start().await;
    for ruleset in rulesets().into_iter().filter(|ruleset| ruleset != "scarterra") {
        let rule = json!({"id": "gust", "target": "enemy", "area": {"shape": "line", "size": 2}, "effects": {"success": [damage(1)]}});
        let mut setup = sparring::setup(&ruleset, json!({"actions": [rule]}));
        setup["combatants"][3]["hidden"] = true.into();
        let fight = Sparring::start(&fray, &ruleset, setup).await;
        let (player, gust) = (
            fight.gm.seat("player", &["cook"]).await,
            json!({"actor": "cook", "action": fight.aimed("gust", 1, &[])}),
        );
        assert_eq!(
            fight.gm.post("/preview", gust.clone()).await.ok()["caught"],
            json!(["near", "next"])
        );
        let preview = player.post("/preview", gust.clone()).await.ok();
        assert_eq!(preview["caught"], json!(["near"]));
        let options = player.options().await;
        assert_eq!(
            options.iter().find(|option| option["name"] == "Gust").unwrap()["caught"],
            json!(["near"])
        );
        let entry = player.submit(gust).await.ok();
        assert!(!json!([preview, options, entry]).to_string().contains("\"next\""));
        assert_eq!(fight.losses().await, [0, 0, 1, 1, 0]);
    }
}

#[tokio::test]
async fn a_cone_widens_and_a_wall_stops_it() {
    let fray = Fray::start().await;
    let rule = json!({"id": "roar", "target": "enemy", "area": {"shape": "cone", "size": 3}, "effects": {"success": [damage(1)]}});
    let fight = fight(&fray, WILDS, json!({"actions": [rule]})).await;
    let roar = json!({"actor": "cook", "action": fight.aimed("roar", 1, &[])});
    let catches_far = async |q: i32, r: i32| {
        fight.order(json!({"type": "set", "target": "far", "position": {"q": q, "r": r}})).await;
        fight.gm.post("/preview?odds=false", roar.clone()).await.ok()["caught"]
            .as_array()
            .unwrap()
            .contains(&json!("far"))
    };
    // The first two lie 30 degrees off the line, and the third 41.
    for (q, r, is_caught) in
        [(1, 1, true), (2, -1, true), (1, 2, false), (0, 1, false), (4, 0, false), (3, 0, true)]
    {
        assert_eq!(catches_far(q, r).await, is_caught, "{q}, {r}");
    }
    fight.order(json!({"type": "set", "target": "next", "position": {"q": 9, "r": 9}, "terrain": [{"q": 2, "r": 0, "terrain": "blocked"}]})).await;
    assert!(!catches_far(3, 0).await);
}

#[tokio::test]
async fn the_option_for_several_targets_passes_over_one_out_of_range() {
    let fray = Fray::start().await;
    let rule = volley(WILDS, json!({"max_targets": 2, "range": 3}));
    let mut setup = sparring::setup(WILDS, json!({"actions": [rule]}));
    setup["combatants"][2]["position"] = json!({"q": 9, "r": 0});
    setup["combatants"][4]["position"] = json!({"q": 3, "r": 0});
    let options = Sparring::start(&fray, WILDS, setup).await.gm.options().await;
    let mut actions = options.iter().map(|option| &option["submission"]["action"]);
    let offered = actions.find(|action| action["id"] == "volley").unwrap();
    assert_eq!(offered["targets"], json!(["next", "far"]));
}
