//! Rests in the games but Shattered Wilds, whose own are in `wilds/rest.rs`.

use serde_json::{Value, json};

use super::*;
use crate::support::{Fray, rulesets};

async fn rested(group: &Group, state: Value, rest: Value) -> Value {
    let cook = group.character("cook");
    group.patch(&cook, json!({"pools": null, "conditions": null})).await.ok();
    group.patch(&cook, state).await.ok();
    group.post(&format!("{cook}/rest"), rest).await.json
}

#[tokio::test]
async fn a_sky_hero_regains_its_defenses_by_the_length_of_the_rest_and_its_life_from_the_gm() {
    let fray = Fray::start().await;
    for (ruleset, guard) in [("wsswnn", "guard"), ("skysea", "grace")] {
        let group = fray.found(ruleset, json!({})).await;
        sparring_setup(&group).await;
        let pools = [guard, "awareness", "stamina", "spirit", "life"];
        let spent = json!({"pools": pools.into_iter().map(|pool| (pool, 0)).collect::<Value>(), "conditions": [{"name": "stable"}]});
        for (rest, left, conditions) in [
            (json!({"kind": "breather"}), [3, 3, 0, 0, 0], 1),
            (json!({"kind": "short"}), [3, 3, 3, 3, 0], 1),
            (json!({"kind": "long", "healed": 4}), [3, 3, 3, 3, 4], 0),
        ] {
            let cook = rested(&group, spent.clone(), rest).await;
            assert_eq!(pools.map(|pool| &cook["pools"][pool]["value"]), left);
            assert_eq!(list(&cook["conditions"]).len(), conditions);
        }
    }
}

#[tokio::test]
async fn bashing_heals_by_the_hour_from_the_bottom_of_the_track() {
    let fray = Fray::start().await;
    let group = fray.found("scarterra", json!({})).await;
    group.store(json!({"id": "cook", "name": "Cook", "sheet": {}})).await;
    // Nine boxes are marked: 1 aggravated, 2 lethal and 6 bashing. The last three take 6, 3 and 1 hours.
    let hurt = json!({"pools": {"health": 1}, "conditions": [{"name": "bashed", "rank": 6}, {"name": "aggravated", "rank": 1}]});
    for (rest, empty) in [
        (json!({"kind": "short"}), 1),
        (json!({"kind": "long"}), 2),
        (json!({"kind": "long", "hours": 10}), 4),
        (json!({"kind": "long", "hours": 99}), 7),
        (json!({"kind": "long", "hours": 99, "lethal_healed": 5, "aggravated_healed": 1}), 10),
    ] {
        assert_eq!(
            rested(&group, hurt.clone(), rest.clone()).await["pools"]["health"]["value"],
            empty,
            "{rest}"
        );
    }
}

#[tokio::test]
async fn in_every_game_a_rest_refills_house_pools_by_its_length_and_helps_no_dead() {
    let fray = Fray::start().await;
    let pools = json!([{"id": "ki", "max": 3, "refill": "short_rest"}, {"id": "mana", "max": 3, "refill": "long_rest"}, {"id": "gold", "max": 3}]);
    for ruleset in rulesets() {
        let group =
            fray.found(&ruleset, json!({"settings": {"house_rules": {"pools": pools}}})).await;
        sparring_setup(&group).await;
        for (kind, left) in [("short", [3, 0, 0]), ("long", [3, 3, 0])] {
            let cook = rested(
                &group,
                json!({"pools": {"ki": 0, "mana": 0, "gold": 0}}),
                json!({"kind": kind}),
            )
            .await;
            assert_eq!(
                ["ki", "mana", "gold"].map(|pool| &cook["pools"][pool]["value"]),
                left,
                "{ruleset}"
            );
        }
        assert_eq!(
            rested(&group, json!({"conditions": [{"name": "dead"}]}), json!({"kind": "long"}))
                .await["code"],
            "condition_forbids"
        );
    }
}
