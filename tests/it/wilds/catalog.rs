//! Holds the catalog to the game, and the scenarios and the manual to the catalog.

use serde_json::{Value, json};

use super::{GAME, catalog, list, read, rows_under, text};

/// The game's 44 actions, by the AP that each costs at least.
const BY_AP: [&str; 5] = [
    "basic_defense extra_die luck_die karmic_resistance write_history decrease_initiative",
    "stride side_step climb swim sneak pass_through drag_grappler stun feint trip grapple shove \
     demoralize aim opportunity_attack dodge shield_block take_cover steel_conviction catch_breath \
     focus calm get_up escape hide reload sheathe_unsheathe flank taunt shrug_off prepare_action",
    "charge strike disarm inspire",
    "run focused_strike",
    "heroic_relentlessness",
];
const ONE_MORE_POINT: [(&str, &str); 4] = [
    ("vp", "calm"),
    ("fp", "focused_strike aim catch_breath"),
    ("sp", "focus inspire taunt"),
    ("heroism", "extra_die luck_die karmic_resistance heroic_relentlessness write_history"),
];

fn own_actions(catalog: &Value) -> impl Iterator<Item = &Value> {
    list(&catalog["actions"]).iter().filter(|action| action["traits"] != json!(["common"]))
}

#[tokio::test]
async fn the_catalog_has_all_44_actions_at_their_costs() {
    let (catalog, mut found) = (catalog().await, 0);
    for (ap, kind) in (0..).zip(BY_AP).flat_map(|(ap, ids)| ids.split(' ').map(move |id| (ap, id)))
    {
        let more = ONE_MORE_POINT.iter().filter(|(_, ids)| ids.split(' ').any(|id| id == kind));
        let parts = more.map(|(pool, _)| (*pool, 1)).chain((ap > 0).then_some(("ap", ap)));
        let action = own_actions(&catalog).find(|action| action["type"] == kind).unwrap();
        assert_eq!(action["cost"], parts.collect::<Value>(), "{kind}");
        found += 1;
    }
    assert_eq!(found, 44);
}

/// The steps of a scenario and of all its branches.
fn steps(scenario: &Value) -> Vec<&Value> {
    list(&scenario["steps"])
        .iter()
        .chain(list(&scenario["branches"]).iter().flat_map(steps))
        .collect()
}

#[tokio::test]
async fn every_action_has_a_scenario_of_its_effect_and_of_a_refusal() {
    for kind in own_actions(&catalog().await).map(|action| text(&action["type"])) {
        let file = format!("tests/scenarios/{GAME}/actions/{}.json", kind.replace('_', "-"));
        let scenario = read(&file);
        let own = steps(&scenario).into_iter().filter(|step| step["action"]["type"] == kind);
        let (mut taken, refused): (Vec<_>, Vec<_>) =
            own.partition(|step| step["refused"].is_null());
        taken.retain(|step| step["expect"].is_object());
        assert!(!taken.is_empty(), "{file} expects nothing of the action");
        assert!(!refused.is_empty(), "{file} has no refusal of the action");
    }
}

fn action_row(action: &Value) -> String {
    let pools = [("ap", "AP"), ("vp", "VP"), ("fp", "FP"), ("sp", "SP"), ("heroism", "Heroism")];
    let price = |(pool, name)| Some(format!("{} {name}", action["cost"].get(pool)?));
    let cost: Vec<_> = pools.into_iter().filter_map(price).collect();
    let traits: Vec<_> = list(&action["traits"]).iter().map(text).collect();
    let (kind, summary) = (text(&action["type"]), text(&action["summary"]));
    let mark = if action["official"] == true { "" } else { " Fray's own." };
    format!("| `{kind}` | {} | {} | {summary}{mark} |", cost.join(", "), traits.join(", "))
}

#[tokio::test]
async fn the_manuals_tables_are_the_catalogs() {
    let catalog = catalog().await;
    let rows_under = |header| rows_under(GAME, header);
    let row =
        |topic: &Value| format!("| `{}` | {} |", text(&topic["name"]), text(&topic["summary"]));
    let topics = |key: &str| list(&catalog[key]).iter().map(row).collect::<Vec<_>>();
    assert_eq!(rows_under("| Action |"), own_actions(&catalog).map(action_row).collect::<Vec<_>>());
    assert_eq!(rows_under("| Condition |"), topics("conditions"));
    assert_eq!(rows_under("| Topic |"), topics("rulings"));
}
