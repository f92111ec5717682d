//! The JSON on the pages about rules does what those pages say.

use serde_json::{Value, json};

use super::blocks;
use crate::support::{Fray, example};

fn samples<const N: usize>(page: &str) -> [Value; N] {
    let blocks = blocks(page).into_iter().filter(|block| block.language == "json");
    let samples: Vec<_> = blocks.map(|block| serde_json::from_str(&block.text).unwrap()).collect();
    samples.try_into().unwrap()
}

fn combatant<'a>(view: &'a Value, id: &str) -> &'a Value {
    view["combatants"].as_array().unwrap().iter().find(|one| one["id"] == id).unwrap()
}

#[tokio::test]
async fn the_shield_bash_is_a_shove_at_plus_two_for_one_stamina() {
    let [shield_bash] = samples("docs/rulesets/wsswnn.md");
    let mut setup = example("wsswnn");
    setup["settings"] = json!({"initiative_threshold": 100});
    setup["combatants"][0]["sheet"]["custom_abilities"] = json!([shield_bash]);
    let fray = Fray::start().await;
    let table = fray.create("wsswnn", setup).await;

    let attack = json!({"type": "melee_attack", "target": "nabu"});
    table.submit(json!({"actor": "captain", "action": attack, "faces": [4]})).await.ok();
    table.submit(json!({"actor": "hadi", "action": {"type": "pass"}})).await.ok();
    table.submit(json!({"actor": "nabu", "action": {"type": "shove"}, "faces": [2]})).await.ok();

    // Only with the bonus does a 2 beat the captain's stamina of 3.
    let view = table.view().await;
    assert_eq!(combatant(&view, "captain")["pools"]["guard"]["value"], 5);
    assert_eq!(combatant(&view, "nabu")["pools"]["stamina"]["value"], 5);
}

#[tokio::test]
async fn the_split_loads_and_shoots_at_long_range() {
    let [split] = samples("docs/rulesets/scarterra.md");
    let mut setup = example("scarterra");
    setup["combatants"][2]["initiative"] = 30.into();
    setup["combatants"][2]["sheet"]["loaded"] = false.into();
    let fray = Fray::start().await;
    let table = fray.create("scarterra", setup).await;

    table.submit(json!({"actor": "isa", "action": split, "faces": [7, 6, 6, 2, 2]})).await.ok();
    table.submit(json!({"actor": "captain", "action": {"type": "pass"}})).await.ok();

    let story = table.get("/transcript").await.text;
    let shot = "(4 dexterity, 3 archery, -2 split) at difficulty 7: [7, 6, 6, 2, 2] = 1 success.";
    assert!(story.contains(shot), "{story}");
}

#[tokio::test]
async fn the_feats_pages_submissions_are_legal_and_its_blade_flares_for_one_sp() {
    let [uses, spell, form, blade] = samples("docs/rulesets/shattered-wilds-feats.md");
    let fray = Fray::start().await;
    let feats =
        ["FlurryOfBlows", "ChannelingFists", "SweepAttack", "ExertAuthority", "DivineChanneling"];
    let table = async |equipment: Value| {
        let adept = json!({"class": "wizard", "level": 5, "overrides": {"sp": 9, "fp": 9}, "feats": feats, "equipment": equipment});
        let combatants = [
            ("adept", "heroes", adept),
            ("kira", "heroes", json!({})),
            ("wren", "heroes", json!({})),
            ("goblin", "foes", json!({})),
            ("wolf", "foes", json!({})),
        ];
        let combatants = (0..).zip(combatants).map(|(place, (id, side, sheet))| {
            json!({"id": id, "name": id, "side": side, "sheet": sheet, "initiative": 20 - place})
        });
        fray.create(
            "shattered-wilds",
            json!({"name": "Drill", "combatants": combatants.collect::<Vec<_>>()}),
        )
        .await
    };
    let cost = async |equipment: Value, action: &Value| {
        let submission = json!({"actor": "adept", "action": action});
        let preview = table(equipment).await.post("/preview?odds=false", submission).await.ok();
        assert_eq!(preview["legal"], true, "{preview}");
        preview["cost"].clone()
    };
    assert_eq!(cost(json!([]), &uses[0]).await, json!({"ap": 1, "sp": 3}));
    assert_eq!(cost(json!([]), &uses[1]).await, json!({"ap": 3, "fp": 1}));
    assert_eq!(cost(json!([]), &uses[2]).await, json!({"ap": 1, "sp": 1}));
    assert_eq!(cost(json!([{"id": "wand"}]), &spell).await, json!({"ap": 3, "fp": 2, "sp": 1}));
    assert_eq!(cost(json!([]), &form).await, json!({"ap": 2, "sp": 1}));
    let flare = json!({"type": "strike", "target": "goblin", "using": ["flare"]});
    assert_eq!(cost(json!([blade]), &flare).await, json!({"ap": 2, "sp": 1}));
}
