//! Shattered Wilds sheets with classes, upbringings and feats drawn at random.

use serde_json::{Value, json};

use super::run::{Luck, list, read};

const UPBRINGINGS: [&str; 5] = ["Urban", "Nomadic", "Tribal", "Sylvan", "Telluric"];
const KITS: [&[&str]; 5] = [
    &["chainmail", "mace", "small_shield"],
    &["bow", "dagger"],
    &["wand", "dagger"],
    &["spear", "javelin"],
    &[],
];

/// Any sheet can list any feat, so they are drawn whatever the class.
pub fn redraw(setup: &mut Value, luck: &mut Luck) {
    let spec = read("openapi/openapi.json");
    let classes = list(&spec["components"]["schemas"]["WildsClass"]["enum"]);
    let feats = read("src/rulesets/shattered_wilds/catalog/feats.json");
    let feats: Vec<_> = list(&feats).iter().filter(|feat| feat["handling"] != "none").collect();
    for combatant in setup["combatants"].as_array_mut().unwrap() {
        let sheet = &mut combatant["sheet"];
        sheet["class"] = luck.pick(classes).unwrap().clone();
        sheet["upbringing"] =
            json!({"name": luck.pick(&UPBRINGINGS), "plus": "int", "minus": "wis"});
        sheet["feats"] =
            (0..luck.below(16)).map(|_| luck.pick(&feats).unwrap()["id"].clone()).collect();
        sheet["equipment"] = luck.pick(&KITS).unwrap().iter().map(|id| json!({"id": id})).collect();
    }
}
