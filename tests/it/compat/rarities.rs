//! Freezes what random play seldom meets, by picking among the fights that the scenarios play.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use super::{files, freeze::write_export, read, releases};
use crate::{
    properties::run::{list, text},
    support::{Data, Fray, Table, eventually, example, heavy},
};

fn scenarios(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => files(path).iter().flat_map(|inner| scenarios(inner)).collect(),
        false => Vec::from_iter(read(path)["ruleset"].is_string().then(|| path.to_owned())),
    }
}

/// The names along the way into a value, while each level holds one alternative.
fn shape(value: &Value) -> String {
    match value
        .as_object()
        .filter(|fields| fields.len() == 1)
        .and_then(|fields| fields.iter().next())
    {
        Some((name, inner)) => format!("{name}/{}", shape(inner)),
        None => String::new(),
    }
}

/// The kinds of event, and of half-done work, that an export holds.
fn kinds(export: &Value) -> BTreeSet<String> {
    let of_entry = |entry: &Value| {
        let events = list(&entry["events"]).iter().map(|event| text(&event["type"]).to_owned());
        let stack = list(&entry["pending"]["stack"]).iter();
        Vec::from_iter(
            events.chain(stack.flat_map(|item| [shape(&item["task"]), shape(&item["wait"])])),
        )
    };
    let all = list(&export["entries"]).iter().flat_map(of_entry);
    all.map(|kind| format!("{} {kind}", text(&export["ruleset"]))).collect()
}

/// Adds each fight that holds a kind which the release's exports lack so far.
pub async fn freeze(release: &Path) {
    let data = Data::embedded();
    let server = fray::Server::open(data.flags()).await.unwrap();
    for scenario in scenarios("tests/scenarios".as_ref()) {
        server.check(&scenario).await.unwrap();
    }
    server.close().await;

    let fray = Fray::on(data, &[]).await;
    let frugal = Fray::with(&["--max-effort=1000000"]).await;
    let impatient = Fray::with(&["--max-automatic-steps=5"]).await;
    let mut tables = vec![
        talkative(&fray).await,
        overworked(&frugal).await,
        unattended(&impatient).await,
        warded(&fray).await,
    ];
    let mut page = fray.get("/v1/encounters").await.ok();
    loop {
        tables.extend(list(&page["encounters"]).iter().map(|summary| fray.table(summary)));
        let Some(next) = page["next"].as_str() else { break };
        page = fray.get(&format!("/v1/encounters?cursor={next}")).await.ok();
    }
    let mut held: BTreeSet<_> =
        files(&release.join("exports")).iter().flat_map(|path| kinds(&read(path))).collect();
    for (number, gm) in tables.iter().enumerate() {
        let export = gm.get("/export").await.ok();
        if list(&export["entries"]).len() > 3 && !kinds(&export).is_subset(&held) {
            // One with deadlines or automatic combatants would not hold still.
            gm.order("pause").await;
            held.extend(kinds(&export));
            write_export(
                release,
                &format!("{}-rare-{number}.json.gz", text(&export["ruleset"])),
                gm,
            )
            .await;
        }
    }
}

async fn talkative(fray: &Fray) -> Table {
    let gm = fray.create("skysea", example("skysea")).await;
    for words in ["One", "Two", "Three"] {
        gm.submit(json!({"action": {"type": "say", "words": words}})).await.ok();
    }
    gm
}

async fn overworked(fray: &Fray) -> Table {
    let gm = fray.create("shattered-wilds", heavy::cascade(8, 50)).await;
    gm.submit(heavy::spark()).await.ok();
    for words in ["One", "Two"] {
        gm.submit(json!({"action": {"type": "say", "words": words}})).await.ok();
    }
    gm
}

async fn warded(fray: &Fray) -> Table {
    let mut setup = example("shattered-wilds");
    setup["seed"] = 1.into();
    setup["settings"]["house_rules"] = json!({"resistances": {"fire": "half", "prone": "immune"}});
    let gm = fray.create("shattered-wilds", setup).await;
    let (burn, trip) = (
        json!({"type": "damage", "formula": 2, "kind": "fire"}),
        json!({"type": "add_condition", "condition": "prone"}),
    );
    for effect in [trip, burn] {
        let order = json!({"type": "apply", "targets": ["kira"], "effects": [effect]});
        gm.submit(json!({"action": order})).await.ok();
    }
    gm.submit(json!({"action": {"type": "set", "target": "marga", "out": "surrendered"}}))
        .await
        .ok();
    gm
}

async fn unattended(fray: &Fray) -> Table {
    let mut setup = example("scarterra");
    for combatant in setup["combatants"].as_array_mut().unwrap() {
        combatant["automatic"] = true.into();
    }
    setup["seed"] = 1.into();
    let gm = fray.create("scarterra", setup).await;
    eventually("it pauses", async || gm.view().await["status"] == "paused").await;
    gm
}

#[test]
fn the_latest_release_holds_every_kind_of_event() {
    let release = releases().pop().unwrap();
    let held: BTreeSet<_> =
        files(&release.join("exports")).iter().flat_map(|path| kinds(&read(path))).collect();
    let document = read(&release.join("openapi.json"));
    let schemas = document["components"]["schemas"].as_object().unwrap();
    let unions = schemas.iter().filter(|(name, _)| name.ends_with("Event"));
    let types = unions
        .filter_map(|(_, union)| union["discriminator"]["mapping"].as_object())
        .flat_map(|mapping| mapping.keys());
    let types: BTreeSet<_> = types.collect();
    let missing = Vec::from_iter(
        types.iter().filter(|kind| !held.iter().any(|one| one.ends_with(&format!(" {kind}")))),
    );
    assert!(types.len() > 50 && missing.is_empty(), "{missing:?}");
}
