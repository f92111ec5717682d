//! No house rules can break the server, stall a table, overspend, or split the verdict.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    invented_rules::invent,
    run::{Luck, assert_log_folds, assert_sound, fights, list, text},
};
use crate::support::{Fray, Table};

const STEPS: usize = 25;
const EFFORT: u64 = 1_500_000;
/// Invented rules may be refused, as when they grant an action that cannot be granted.
const TRIES: usize = 200;

pub async fn holds(ruleset: &str) {
    let fray = Fray::with(&[
        "--token-rate=1000000",
        "--token-burst=1000000",
        &format!("--max-effort={EFFORT}"),
    ])
    .await;
    let catalog = fray.get(&format!("/v1/{ruleset}/catalog")).await.ok();
    for (seed, setup) in fights(ruleset, 1) {
        let mut luck = Luck::new(seed);
        let gm = create(&fray, ruleset, &catalog, &setup, &mut luck).await;
        let view = gm.view().await;
        let heroes = list(&view["combatants"]).iter().filter(|one| one["side"] == "heroes");
        let player =
            gm.seat("player", &heroes.map(|hero| text(&hero["id"])).collect::<Vec<_>>()).await;
        for _ in 0..STEPS {
            step(&gm, &player, &mut luck).await;
        }
        assert_nothing_hidden_is_named(&gm, &player).await;
        assert_editable(&gm).await;
        assert_log_folds(&fray, ruleset, &gm).await;
    }
    let metrics = fray.get("/metrics").await.text;
    let greatest = metrics.lines().find_map(|line| line.strip_prefix("fray_greatest_effort "));
    // The count also has the step that passed the limit, the prompts' options and the copying of the fight.
    assert!(greatest.unwrap().parse::<u64>().unwrap() <= EFFORT + EFFORT / 4, "{greatest:?}");
}

/// The table has invented rules, and so has one hidden foe. Some are taken without asking.
async fn create(
    fray: &Fray,
    ruleset: &str,
    catalog: &Value,
    usual: &Value,
    luck: &mut Luck,
) -> Table {
    for _ in 0..TRIES {
        let mut setup = usual.clone();
        let combatants = setup["combatants"].as_array_mut().unwrap();
        for combatant in combatants.iter_mut() {
            let answer = *luck.pick(&["always", "always", "never", "ask"]).unwrap();
            combatant["standing_orders"] = json!([{"on": "reaction", "answer": answer}]);
            combatant["sheet"]["house_rules"] = Value::Null;
            combatant["conditions"] = Value::Null;
        }
        let foe = combatants.iter_mut().rfind(|one| one["side"] == "foes").unwrap();
        (foe["hidden"], foe["sheet"]["house_rules"]) = (true.into(), invent(catalog, luck, "own"));
        setup["settings"]["house_rules"] = invent(catalog, luck, "table");
        setup["dice"] = json!(luck.pick(&["server", "table"]));
        setup["settings"]["chain_limit"] = json!(luck.pick(&[4, 64, 1000]));
        // Sent as bytes, since the nulls of fields that are left out are a loose spelling.
        let reply = fray
            .request("POST", &format!("/v1/{ruleset}/encounters"))
            .bytes(setup.to_string())
            .await;
        if reply.status != 422 {
            return fray.table(&reply.ok());
        }
        println!("{}", reply.json["detail"]);
    }
    panic!("no invented rules were accepted");
}

async fn step(gm: &Table, player: &Table, luck: &mut Luck) {
    let (view, listed) = (gm.view().await, gm.get("/options").await.ok());
    let options = list(&listed["options"]);
    if listed["abridged"] != true {
        assert_sound(&view, options);
    }
    if view["status"] != "active" {
        return;
    }
    let invented: Vec<_> = options
        .iter()
        .filter(|option| {
            option["submission"]["action"]["type"] == "custom"
                || option["submission"]["action"].get("using").is_some()
        })
        .cloned()
        .collect();
    let options = if invented.is_empty() || luck.one_in(2) { options } else { &invented };
    let mut submission = luck.choose(options, &BTreeSet::new());
    luck.throw(&view, &mut submission);
    let own = player.options().await;
    for asked in
        luck.pick(&own).map(|option| &option["submission"]).into_iter().chain([&submission])
    {
        assert_one_verdict(gm, player, &view, asked).await;
    }
    if luck.one_in(8) {
        gm.post("/preview", submission.clone()).await.ok();
    }
    let reply = gm.submit(submission).await;
    if reply.status != 200 {
        reply.refused("limit_reached");
        let way_out = if view["resolving"] == json!([]) { "skip_turn" } else { "cancel" };
        gm.order(way_out).await.ok();
    }
}

/// A hero's action is legal for the GM just when it is for the player, unless it names what is hidden.
async fn assert_one_verdict(gm: &Table, player: &Table, view: &Value, submission: &Value) {
    let cast = list(&view["combatants"]);
    let is_heros =
        cast.iter().any(|one| one["id"] == submission["actor"] && one["side"] == "heroes");
    let names_hidden = cast.iter().any(|one| {
        one["hidden"] == true && submission.to_string().contains(&one["id"].to_string())
    });
    // A player's path may run into someone hidden, and then stops short.
    let is_move = ["to", "path"].iter().any(|field| submission["action"].get(field).is_some());
    let is_the_gms =
        submission.get("faces").is_some() || submission.to_string().contains(r#""angle""#);
    if is_heros && !names_hidden && !is_move && !is_the_gms {
        let verdict =
            async |seat: &Table| seat.post("/preview?odds=false", submission.clone()).await.ok();
        let (to_gm, to_player) = (verdict(gm).await, verdict(player).await);
        assert_eq!(
            (&to_gm["legal"], &to_gm["cost"]),
            (&to_player["legal"], &to_player["cost"]),
            "{submission}: {to_gm} but {to_player}"
        );
    }
}

async fn assert_nothing_hidden_is_named(gm: &Table, player: &Table) {
    let told = json!([player.view().await, player.entries().await]).to_string();
    for hidden in list(&gm.view().await["combatants"]).iter().filter(|one| one["hidden"] == true) {
        assert!(
            !told.contains(&format!("{}", hidden["id"])),
            "{} is named in {told}",
            hidden["id"]
        );
    }
}

/// The fight and everyone in it can be edited, which leaves pools and conditions as they were.
pub async fn assert_editable(gm: &Table) {
    let before = gm.view().await;
    gm.patch("", json!({"name": "Renamed"})).await.ok();
    for combatant in list(&before["combatants"]) {
        let entry = gm
            .patch(&format!("/combatants/{}", text(&combatant["id"])), json!({"notes": "Edited"}))
            .await
            .ok();
        let edited =
            list(&entry["changed"]).iter().find(|one| one["id"] == combatant["id"]).unwrap();
        assert_eq!(
            (&edited["pools"], &edited["conditions"]),
            (&combatant["pools"], &combatant["conditions"])
        );
    }
}
