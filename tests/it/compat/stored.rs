//! What a release stored or exported opens whole, and plays on.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::{Value, json};

use super::{bytes, campaign, files, read, releases};
use crate::{
    properties::run::{Luck, anonymous, assert_sound, list, text},
    support::{Data, Fray, Table, binary, example},
};

/// What a later release may word or rule differently.
const NOT_PROMISED: [&str; 3] = ["text", "options", "derived"];

/// What an upgrade rewrites. The test of chains that were left half done holds it to its meaning.
const UPGRADED: [&str; 3] = ["format", "boosts", "terms"];

/// The first place where `today` lacks something of `frozen`. It may have gained fields.
pub fn loss(frozen: &Value, today: &Value, excused: &[&str]) -> Option<String> {
    match (frozen, today) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().filter(|(key, _)| !excused.contains(&key.as_str())).find_map(|(key, old)| {
                let lost =
                    new.get(key).map_or(Some(" is gone".into()), |new| loss(old, new, excused));
                lost.map(|place| format!("/{key}{place}"))
            })
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).enumerate().find_map(|(index, (old, new))| {
                loss(old, new, excused).map(|place| format!("/{index}{place}"))
            })
        }
        _ => (frozen != today).then(|| format!(" was {frozen}, and is {today}")),
    }
}

#[track_caller]
fn assert_keeps(what: &str, frozen: &Value, today: &Value) {
    assert_eq!(loss(frozen, today, &NOT_PROMISED), None, "in {what}");
}

/// Resolves the chain that was frozen half done, and goes on a little.
async fn play_on(gm: &Table) {
    let mut luck = Luck::new(0);
    for _ in 0..12 {
        let options = gm.options().await;
        assert_sound(&gm.view().await, &options);
        if !options.is_empty() {
            gm.submit(luck.choose(&options, &BTreeSet::new())).await.ok();
        }
    }
    gm.post("/undo", json!({"to": 3})).await.ok();
    // Deadlines and automatic combatants would go on. A fight that is not running refuses this.
    gm.order("pause").await;
}

pub async fn assert_export_opens(fray: &Fray, path: &Path) {
    let export = read(path);
    let imports = format!("/v1/{}/imports", text(&export["ruleset"]));
    let view = fray.request("POST", &imports).bytes(bytes(path)).await.ok();
    let gm = fray.table(&view);
    // An import is read and written again, so whatever today's types drop is missing here.
    let again = gm.get("/export").await.ok();
    assert_eq!(loss(&export, &again, &UPGRADED), None, "in {}", path.display());

    let name = path.file_name().unwrap().to_str().unwrap().trim_end_matches(".gz");
    let frozen = read(&path.parent().unwrap().with_file_name("views").join(name));
    assert_keeps(name, &anonymous(&frozen), &anonymous(&view));
    play_on(&gm).await;

    // Its log now holds entries of the old format and of today's.
    let mut mixed = gm.get("/export").await.ok();
    for (entry, old) in
        mixed["entries"].as_array_mut().unwrap().iter_mut().zip(list(&export["entries"]))
    {
        entry.clone_from(old);
    }
    assert_eq!(anonymous(&fray.post(&imports, mixed).await.ok()), anonymous(&gm.view().await));
}

/// `answers` holds, for each fight, the seats' tokens and what each seat read.
pub async fn assert_store_opens(data: Data, answers: &Value) {
    let fray = Fray::on(data, &[]).await;
    for fight in list(answers) {
        for reading in list(&fight["readings"]) {
            let seat = reading["token"]
                .as_str()
                .map_or(Clone::clone(&*fray), |token| fray.with_secret(token));
            let path = text(&reading["path"]);
            assert_keeps(path, &reading["answer"], &seat.get(path).await.ok());
        }
        if fight["export"].is_object() {
            campaign::assert_export_opens(&fight["export"]).await;
        }
        let owner =
            fight["token"].as_str().map_or(Clone::clone(&*fray), |token| fray.with_secret(token));
        let gm = owner.table(&fight["encounter"]);
        let listed = owner.get("/v1/encounters?limit=500").await.ok();
        let summary = list(&listed["encounters"])
            .iter()
            .find(|one| one["id"] == gm.id && one["ruleset"] == fight["encounter"]["ruleset"])
            .unwrap();
        let kinds =
            |items: &Value| Vec::from_iter(list(items).iter().map(|item| item["kind"].clone()));
        assert_eq!(kinds(&summary["waiting_on"]), kinds(&gm.view().await["prompts"]));
        let retry = &fight["retry"];
        let again =
            gm.submit(retry["submission"].clone()).retry_key(text(&retry["key"])).await.ok();
        assert_keeps("a retry", &retry["answer"], &again);
        play_on(&gm).await;
    }
}

pub fn embedded(release: &Path) -> Data {
    let data = Data::embedded();
    fs::write(data.folder().join("fray.db"), bytes(&release.join("embedded/fray.db.gz"))).unwrap();
    data
}

#[tokio::test]
async fn each_releases_exports_open_whole() {
    let fray = Fray::start().await;
    for export in releases().iter().flat_map(|release| files(&release.join("exports"))) {
        assert_export_opens(&fray, &export).await;
    }
}

/// One of each kind of half-done chain in an export: the number of entries before the one that ends it.
fn half_done_chains(entries: &[Value]) -> Vec<usize> {
    let stack = |entry: &Value| entry["pending"]["stack"].as_array().cloned().unwrap_or_default();
    let mut kinds = BTreeSet::new();
    let is_new_kind = |&end: &usize| {
        let (before, entry) = (stack(&entries[end - 1]), &entries[end]);
        let Some(waiting) = before.last() else { return false };
        let boosts = waiting["task"]["game"]["act"]["boosts"].to_string();
        let is_played = entry["submission"].is_object() && stack(entry).is_empty();
        is_played && kinds.insert((waiting["trigger"]["action"].to_string(), boosts))
    };
    (1..entries.len()).filter(is_new_kind).collect()
}

#[tokio::test]
async fn a_chain_that_a_release_left_half_done_ends_as_it_did_there() {
    let fray = Fray::start().await;
    let blows = |entry: &Value| -> Vec<Value> {
        let is_blow = |event: &&Value| ["rolled", "pool_changed"].contains(&text(&event["type"]));
        list(&entry["events"]).iter().filter(is_blow).cloned().collect()
    };
    for path in releases().iter().flat_map(|release| files(&release.join("exports"))) {
        let mut export = read(&path);
        let entries = list(&export["entries"]).to_vec();
        for end in half_done_chains(&entries) {
            export["entries"] = json!(entries[..end]);
            let imports = format!("/v1/{}/imports", text(&export["ruleset"]));
            let gm = fray.table(&fray.post(&imports, export.clone()).await.ok());
            let mut submission = entries[end]["submission"].clone();
            if let Some(old) = submission["prompt"].as_str().and_then(|id| id.split_once('-')) {
                // A prompt's id begins with its fight's, and this is a new fight.
                let options = gm.options().await;
                let mut ids =
                    options.iter().filter_map(|option| option["submission"]["prompt"].as_str());
                submission["prompt"] = json!(ids.find(|id| id.ends_with(old.1)));
            }
            gm.submit(submission).await.ok();
            let today = gm.get("/export").await.ok()["entries"][end].take();
            assert_eq!(blows(&today), blows(&entries[end]), "entry {end} of {}", path.display());
        }
    }
}

#[tokio::test]
async fn each_releases_embedded_store_opens() {
    for release in releases() {
        let answers = read(&release.join("embedded/answers.json.gz"));
        assert_store_opens(embedded(&release), &answers).await;
    }
}

#[tokio::test]
async fn each_releases_postgres_rows_open() {
    for release in releases() {
        let Some(data) = Data::postgres().await else { return };
        let dump = String::from_utf8(bytes(&release.join("postgres/dump.sql.gz"))).unwrap();
        data.execute(dump).await;
        assert_store_opens(data, &read(&release.join("postgres/answers.json.gz"))).await;
    }
}

#[tokio::test]
async fn a_store_that_a_newer_fray_has_migrated_is_refused() {
    for data in Data::both().await {
        Fray::on(data.clone(), &[]).await.stop().await;
        data.execute("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1".into()).await;
        let output = binary().args(data.flags()).arg("--listen=127.0.0.1:0").output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains("a newer Fray"), "on {data}: {said}");
    }
}

#[tokio::test]
async fn an_export_or_an_entry_in_a_newer_format_is_refused() {
    let fray = Fray::start().await;
    let export = fray.create("skysea", example("skysea")).await.get("/export").await.ok();
    for place in ["", "/entries/0"] {
        let mut newer = export.clone();
        json_patch::merge(newer.pointer_mut(place).unwrap(), &json!({"format": 99}));
        let problem = fray.post("/v1/skysea/imports", newer).await.refused("invalid");
        assert!(text(&problem["detail"]).contains("a newer"), "{problem}");
    }
}

#[tokio::test]
async fn a_stored_entry_in_a_newer_format_is_refused() {
    let mut fray = Fray::start().await;
    let gm = fray.create("skysea", example("skysea")).await;
    fray.stop().await;
    let newer = r#"UPDATE entries SET record = CAST('{"format": 99, "novelty": 1}' AS BLOB)"#;
    fray.data.execute(newer.into()).await;
    fray.restart().await;
    let problem = gm.get("").await.refused("unavailable");
    assert!(text(&problem["detail"]).contains("format 99"), "{problem}");
}

#[test]
fn a_lost_field_is_noticed_and_a_gained_one_is_not() {
    let frozen = json!({"events": [{"pool": "ap", "change": -2}]});
    let loss = |today| loss(&frozen, &today, &[]);
    assert_eq!(loss(json!({"events": [{"pool": "ap", "change": -2, "max": 4}]})), None);
    let renamed = loss(json!({"events": [{"pool": "ap", "delta": -2}]}));
    assert_eq!(renamed.unwrap(), "/events/0/change is gone");
    assert!(loss(json!({"events": []})).is_some());
}
