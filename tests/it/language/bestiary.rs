//! The ready foes, and what automatic play makes of house rules.

use serde_json::{Value, json};

use super::{WILDS, apply, damage, fight, fights, of_type};
use crate::support::{
    Fray, rulesets,
    sparring::{self, Sparring},
};

async fn simulate(fray: &Fray, ruleset: &str, setup: Value, runs: u32) -> Value {
    let result = fray
        .post(
            &format!("/v1/{ruleset}/simulations"),
            json!({"encounter": setup, "runs": runs, "seed": 1}),
        )
        .await
        .ok();
    assert_eq!([&result["stalled"], &result["wins"]["undecided"]], [0, 0], "{ruleset}: {result}");
    result
}

async fn patient() -> Fray {
    Fray::with(&["--simulation-time=300"]).await
}

#[tokio::test]
async fn every_ready_foe_joins_by_its_id_and_uses_all_that_it_has() {
    let fray = patient().await;
    for ruleset in rulesets() {
        let catalog = fray.get(&format!("/v1/{ruleset}/catalog")).await.ok();
        let bestiary = catalog["bestiary"].as_array().unwrap();
        assert!(bestiary.len() >= 6);
        for creature in bestiary {
            let mut setup = sparring::setup(&ruleset, json!({}));
            let cast = setup["combatants"].as_array_mut().unwrap();
            let place = cast[3].get("position").cloned();
            cast.truncate(2);
            cast.push(json!({"side": "foes", "creature": creature["id"], "initiative": 200, "position": place}));
            let fresh = simulate(&fray, &ruleset, setup.clone(), 3).await;
            // Some rules wait for a wound, which only better foes than these would deal.
            setup["combatants"][0]["sheet"]["house_rules"] = json!({"actions": [{"id": "sting", "target": "enemy", "effects": {"success": [damage(4)]}}]});
            let hurt = simulate(&fray, &ruleset, setup, 3).await;
            let is_unused = |rule: &&Value| hurt["unused_rules"].as_array().unwrap().contains(rule);
            let unused = fresh["unused_rules"].as_array().unwrap().iter().find(is_unused);
            assert_eq!(unused, None, "{ruleset}: {}", creature["id"]);
        }
    }
}

#[tokio::test]
async fn a_strong_power_turns_a_lost_fight_and_a_useless_one_is_named() {
    let fray = patient().await;
    for ruleset in rulesets() {
        let mut setup = crate::support::example(&ruleset);
        let cast = setup["combatants"].as_array_mut().unwrap();
        cast.retain(|one| one["side"] == "heroes");
        let foe = sparring::setup(&ruleset, json!({}))["combatants"][2]["sheet"].take();
        cast.push(json!({"name": "Drake", "side": "foes", "initiative": 100, "sheet": foe}));
        let plain = simulate(&fray, &ruleset, setup.clone(), 12).await;

        let doom = json!({"id": "doom", "target": "enemy", "max_targets": 9, "effects": {"success": [damage(200)]}});
        let faint = json!({"id": "faint", "effects": {"success": [damage(200)]}});
        setup["combatants"].as_array_mut().unwrap().last_mut().unwrap()["sheet"]["house_rules"] =
            json!({"actions": [faint, doom]});
        let armed = simulate(&fray, &ruleset, setup, 12).await;
        let wins = |result: &Value| result["wins"]["foes"].as_u64().unwrap();
        assert!(
            wins(&plain) <= 2 && wins(&armed) >= 10,
            "{ruleset}: {} and then {}",
            plain["wins"],
            armed["wins"]
        );
        assert_eq!(armed["unused_rules"], json!(["faint"]));
    }
}

/// What Cook declares first, once it is played by the policy.
async fn first_move(fight: &Sparring) -> Value {
    let version =
        fight.gm.patch("/combatants/cook", json!({"automatic": true})).await.ok()["version"].take();
    let page = fight.gm.get(&format!("/events?after={version}&wait=30")).await.ok();
    of_type(page["entries"][0]["events"].as_array().unwrap(), "declared")[0].clone()
}

#[tokio::test]
async fn the_policy_aims_an_area_to_spare_its_allies() {
    let fray = Fray::start().await;
    let blast = json!({"id": "blast", "target": "anyone", "range": 3, "area": {"shape": "burst", "size": 1}, "effects": {"success": [damage(5)]}});
    for fight in fights(&fray, json!({"actions": [blast]})).await {
        let caught = match &*fight.ruleset {
            "wsswnn" | "skysea" => json!(["next"]),
            _ => json!(["near", "next"]),
        };
        assert_eq!(first_move(&fight).await["targets"], caught, "{}", fight.ruleset);
    }
}

#[tokio::test]
async fn the_policy_does_good_to_an_ally_and_harm_to_an_enemy() {
    let fray = Fray::start().await;
    let modifier = |amount: i32| json!({"type": "add_modifier", "modifier": {"source": "Charm", "amount": amount}});
    let save = json!({"type": "save", "check": {"roll": ["str"], "difficulty": 30}, "effects": {"failure": [damage(8)]}});
    for (effect, wanted) in [
        (modifier(9), "for_ally"),
        (modifier(-9), "for_enemy"),
        (save, "for_enemy"),
        (
            json!({"type": "if", "formula": 1, "then": [damage(8)], "else": [modifier(9)]}),
            "for_enemy",
        ),
        (
            json!({"type": "if", "formula": 0, "then": [damage(8)], "else": [modifier(9)]}),
            "for_ally",
        ),
    ] {
        let rule = |target: &str| json!({"id": format!("for_{target}"), "target": target, "effects": {"success": [effect]}});
        // In both orders, so that a tie cannot pass.
        for rules in [[rule("ally"), rule("enemy")], [rule("enemy"), rule("ally")]] {
            let fight = fight(&fray, WILDS, json!({"actions": rules})).await;
            assert_eq!(first_move(&fight).await["action"], wanted, "{effect}");
        }
    }
}

#[tokio::test]
async fn the_policy_heals_an_ally_who_is_in_danger() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let vital = match &*ruleset {
            WILDS => "vp",
            "scarterra" => "health",
            _ => "life",
        };
        let mend = json!({"id": "mend", "target": "anyone", "effects": {"success": [{"type": "change_pool", "pool": vital, "amount": 6}]}});
        let fight = fight(&fray, &ruleset, json!({"actions": [mend]})).await;
        fight.order(apply(&["mate", "near"], damage(17))).await;
        let declared = first_move(&fight).await;
        assert_eq!([&declared["action"], &declared["targets"][0]], ["mend", "mate"]);
    }
}

#[tokio::test]
async fn a_caster_with_a_point_to_spare_stays_at_its_range() {
    let fray = Fray::start().await;
    let bolt = json!({"id": "bolt", "cost": {"ap": 2}, "target": "enemy", "range": 6, "effects": {"success": [damage(1)]}});
    let mut setup = sparring::setup(WILDS, json!({"actions": [bolt]}));
    json_patch::merge(
        &mut setup["combatants"][0],
        &json!({"position": {"q": -4, "r": 0}, "pools": {"ap": 1}}),
    );
    assert_eq!(first_move(&Sparring::start(&fray, WILDS, setup).await).await["action"], "end_turn");
}
