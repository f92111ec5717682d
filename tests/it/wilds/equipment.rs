//! The two layouts of a share string's equipment.

use serde_json::{Value, json};

use super::{assert_warns, import, list};
use crate::support::Fray;

/// A human fighter of level 1, whose STR is 2 and whose other Body stats are 1.
async fn carrying(items: Value) -> Value {
    let fray = Fray::start().await;
    import(&fray, &format!("Level: 1\nequipment: {items}")).await
}

fn equipped(character: &Value) -> Vec<&Value> {
    let items = list(&character["sheet"]["equipment"]).iter();
    items.filter(|item| item["equipped"] == true).map(|item| &item["id"]).collect()
}

#[tokio::test]
async fn the_older_layout_wears_and_holds_the_first_that_fit() {
    let fighter = carrying(json!([
        {"itemType": "other", "name": "Staff"},
        {"itemType": "shield", "name": "Door", "type": "Large Shield", "bonus": 6},
        {"itemType": "weapon", "name": "Mace", "traits": ["Cursed"], "modes": [
            {"type": "Heavy Melee", "bonus": 7}, {"type": "Thrown", "bonus": 1, "range": 2},
        ]},
        {"itemType": "weapon", "name": "Bow & Arrows", "traits": ["Two-Handed"], "modes": [
            {"type": "Ranged", "bonus": 4, "range": 12},
        ]},
        {"itemType": "arcane focus", "name": "Twig", "bonus": 2, "spCost": 1},
        {"itemType": "armor", "name": "Mail", "type": "Medium Armor", "bonus": 3, "dexPenalty": -1},
        {"itemType": "armor", "name": "Mail", "type": "Heavy Armor", "bonus": 5, "dexPenalty": -3},
    ]))
    .await;
    assert_warns(&fighter, &["Cursed"]);
    assert_eq!(equipped(&fighter), ["mace", "twig", "mail"]);
    let items = &fighter["sheet"]["equipment"];
    assert!(items[0]["components"].is_null(), "plain gear gained numbers: {}", items[0]);
    assert_eq!(items[4]["components"], json!([{"kind": "focal", "bonus": 2, "sp_cost": 1}]));
    let attacks = list(&fighter["derived"]["attacks"]);
    for attack in [
        json!({"weapon": "mace", "mode": "heavy_melee", "modifier": 9, "range": 1}),
        json!({"weapon": "mace", "mode": "thrown", "modifier": 3, "range": 2}),
        json!({"weapon": "bow_arrows", "mode": "ranged", "modifier": 4, "range": 12}),
    ] {
        assert!(attacks.contains(&attack), "no {attack} in {attacks:?}");
    }
    assert_eq!(fighter["derived"]["defenses"]["basic_defense"], 4);
}

#[tokio::test]
async fn the_newer_layout_says_what_is_equipped() {
    let item = |name: &str, slot: &str, on: bool, mode: Value| {
        json!({"name": name, "slot": slot, "isEquipped": on, "traits": [], "modes": [mode]})
            .to_string()
    };
    let weapon = |bonus: i32, costs: Value| {
        json!({"__type": "WeaponMode", "type": "Heavy Melee", "bonus": {"value": bonus},
            "range": {"value": 1}, "costs": costs})
    };
    let armor = |bonus: i32| {
        json!({"__type": "ArmorMode", "type": "Heavy Armor", "bonus": {"value": bonus},
            "dexPenalty": {"value": -3}, "costs": []})
    };
    let shield = json!({"__type": "ShieldMode", "type": "Small Shield", "bonus": {"value": 3}});
    let spirit = json!([{"resource": "SpiritPoint", "amount": 2}]);
    let focus = json!({"__type": "ArcaneComponentMode", "component": "Focal", "bonus": {"value": 1},
        "costs": spirit});
    let fighter = carrying(json!([
        item("Rags", "Armor", false, armor(1)),
        item("Maul", "Two Hands", false, weapon(6, spirit.clone())),
        item("Plate", "Armor", true, armor(5)),
        item("Club", "One Hand", true, weapon(5, json!([]))),
        item("Lid", "One Hand", true, shield),
        item("Ring", "Free", true, focus),
        item("Spare", "One Hand", true, weapon(1, json!([]))),
    ]))
    .await;
    assert_warns(&fighter, &["spare"]);
    assert_eq!(equipped(&fighter), ["plate", "club", "lid", "ring"]);
    let (items, derived) = (&fighter["sheet"]["equipment"], &fighter["derived"]);
    assert_eq!(items[1]["traits"], json!(["two_handed"]));
    assert_eq!(items[5]["components"], json!([{"kind": "focal", "bonus": 1, "sp_cost": 2}]));
    assert_eq!(
        (&derived["modifiers"]["dex"], &derived["attacks"][0]["modifier"]),
        (&json!(-2), &json!(7))
    );
    assert_eq!(derived["defenses"]["shield_block"], 9);
}

#[tokio::test]
async fn the_newer_layout_with_nothing_marked_holds_its_first_weapon() {
    let mode = json!({"__type": "WeaponMode", "type": "Light Melee", "bonus": {"value": 3}});
    let knife = json!({"name": "Knife", "slot": "One Hand", "modes": [mode]}).to_string();
    assert_eq!(equipped(&carrying(json!([knife, knife])).await), ["knife"]);
}
