//! What a character takes from one fight to the next.

use serde_json::{Value, json};

use super::WILDS;
use crate::support::Fray;
use crate::support::sparring::{self, Sparring};

#[tokio::test]
async fn pools_refill_as_they_say_and_only_lasting_conditions_are_saved() {
    let fray = Fray::start().await;
    let pool = |id: &str| json!({"id": id, "max": 3, "refill": id});
    let rules = json!({
        "pools": [pool("fight"), pool("short_rest"), pool("long_rest"), {"id": "never", "max": 3}],
        "conditions": [{"id": "cursed", "lasting": true}, {"id": "furious", "lasting": false}],
    });
    let characters = "/v1/shattered-wilds/characters";
    fray.post(characters, json!({"id": "cook", "name": "Cook", "sheet": {"house_rules": rules}}))
        .await
        .ok();
    let mut setup = sparring::setup(WILDS, json!({}));
    setup["combatants"][0] =
        json!({"id": "cook", "side": "heroes", "character": "cook", "initiative": 100});
    let fight = Sparring::start(&fray, WILDS, setup).await;
    let add = json!([{"name": "cursed", "until": {"at": "round_end"}}, {"name": "furious"}]);
    fight.order(json!({"type": "set", "target": "cook", "add": add, "pools": {"fight": 0, "short_rest": 0, "long_rest": 0, "never": 0}})).await;

    let left = |character: &Value| {
        ["fight", "short_rest", "long_rest", "never"]
            .map(|pool| character["pools"][pool]["value"].clone())
    };
    let saved = fight.gm.request("POST", "/combatants/cook/save").await.ok();
    assert_eq!(saved["conditions"], json!([{"name": "cursed"}]));
    assert_eq!(left(&saved), [3, 0, 0, 0]);
    for (kind, expected) in [("short", [3, 3, 0, 0]), ("long", [3, 3, 3, 0])] {
        assert_eq!(
            left(&fray.post(&format!("{characters}/cook/rest"), json!({"kind": kind})).await.ok()),
            expected
        );
    }
}
