//! The GM's everyday moves: a bystander, surrender, a verdict, and a monster's own numbers.

use serde_json::json;

use super::{apply, damage, fights};
use crate::support::{
    Fray, rulesets,
    sparring::{self, Sparring},
};

#[tokio::test]
async fn a_neutral_fights_anyone_and_does_not_keep_the_fight_going() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let mut setup = sparring::setup(&ruleset, json!({}));
        setup["combatants"][1]["side"] = "neutral".into();
        let fight = Sparring::start(&fray, &ruleset, setup).await;
        fight.play("cook", fight.attack("mate"), &["cook"]).await;
        fight.next_turn_of("mate").await;
        fight.play("mate", fight.attack("near"), &["mate"]).await;
        let losses = fight.losses().await;
        assert!(losses[1] > 0 && losses[1] == losses[2], "{losses:?}");
        fight.order(apply(&["near", "next", "far"], damage(20))).await;
        assert_eq!(fight.gm.view().await["winner"], "heroes");
    }
}

#[tokio::test]
async fn one_who_is_out_takes_no_turns_is_spared_and_can_come_back() {
    let fray = Fray::start().await;
    for fight in fights(&fray, json!({})).await {
        let out = |target: &str, how: &str| json!({"type": "set", "target": target, "out": how});
        fight.order(out("near", "surrendered")).await;
        assert_eq!(fight.combatant("near").await["out"], "surrendered");
        fight
            .gm
            .submit(json!({"actor": "cook", "action": fight.attack("near")}))
            .await
            .refused("invalid_target");
        fight.next_turn_of("cook").await;
        assert!(!fight.gm.get("/transcript").await.text.contains("near's turn begins"));
        fight.order(out("near", "no")).await;
        fight.next_turn_of("near").await;
        for foe in ["near", "next", "far"] {
            fight.order(out(foe, "fled")).await;
        }
        assert_eq!(fight.gm.view().await["winner"], "heroes");
    }
}

#[tokio::test]
async fn the_gm_gives_the_verdict_and_only_the_gm_applies_effects() {
    let fray = Fray::start().await;
    for fight in fights(&fray, json!({})).await {
        fight
            .gm
            .seat("player", &["cook"])
            .await
            .submit(json!({"action": apply(&["near"], damage(1))}))
            .await
            .refused("forbidden");
        fight.order(json!({"type": "end", "winner": "foes"})).await;
        assert_eq!(fight.gm.view().await["winner"], "foes");
    }
}

#[tokio::test]
async fn overrides_replace_a_sheets_numbers_and_the_stats_below_follow() {
    let fray = Fray::start().await;
    let overrides = json!({"vp": 25, "movement": 4, "str": 7, "mind": 6, "dodge": 11, "initiative": -2, "reach": 3});
    let ogre = fray
        .post(
            "/v1/shattered-wilds/characters",
            json!({"name": "Ogre", "sheet": {"overrides": overrides}}),
        )
        .await
        .ok();
    for (pointer, value) in [
        ("/pools/vp", 25),
        ("/pools/fp", 4 + 6),
        ("/movement", 4),
        ("/modifiers/muscles", 7),
        ("/modifiers/cha", 6),
        ("/defenses/dodge", 11),
        ("/initiative", -2),
        ("/reach", 3),
        ("/attacks/0/modifier", 7),
    ] {
        assert_eq!(ogre["derived"].pointer(pointer).unwrap(), value, "{pointer}");
    }
    for (name, value) in [("vp", 0), ("strength", 3)] {
        let problem = fray
            .post(
                "/v1/shattered-wilds/characters",
                json!({"name": "Ogre", "sheet": {"overrides": {name: value}}}),
            )
            .await
            .refused("invalid");
        assert_eq!(problem["pointer"], format!("/sheet/overrides/{name}"));
    }
}
