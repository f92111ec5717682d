//! Makes a release's folder: `FRAY_FREEZE=tests/compat/NAME cargo test --test it compat::freeze`.

use std::{collections::BTreeSet, fs, io::Write, path::Path};

use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use super::{campaign, contract::command_line, files, rarities, read, stored};
use crate::{
    properties::{
        run::{Luck, fights, list, text},
        upheaval,
    },
    support::{Data, Fray, Receiver, Table, example, postgres::Cluster, rulesets},
};

/// Past the first snapshot.
const LEAST_VERSION: u64 = 66;

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = fs::File::create_new(path).unwrap();
    if path.extension().unwrap() == "gz" {
        let mut packer = GzEncoder::new(file, Compression::best());
        packer.write_all(bytes.as_ref()).unwrap();
        packer.finish().unwrap();
    } else {
        file.write_all(bytes.as_ref()).unwrap();
    }
}

pub async fn write_export(release: &Path, name: &str, gm: &Table) {
    write(&release.join("exports").join(name), gm.get("/export").await.text);
    write(&release.join("views").join(name.trim_end_matches(".gz")), gm.get("").await.text);
}

/// Plays a fight with house rules, past an undo and into the middle of a chain. Gives the last
/// write, for retrying.
async fn play_into_a_chain(gm: &Table) -> Value {
    let (mut luck, mut played) = (Luck::new(1), BTreeSet::new());
    for step in 0..1000 {
        let options = gm.options().await;
        if step == 20 || options.is_empty() {
            gm.post("/undo", json!({"to": 8, "fresh_dice": true})).await.ok();
            continue;
        }
        let (submission, key) = (luck.choose(&options, &played), format!("step-{step}"));
        played.insert(text(&submission["action"]["type"]).to_owned());
        let answer = gm.submit(submission.clone()).retry_key(&key).await.ok();
        let in_chain =
            !list(&answer["resolving"]).is_empty() && !list(&answer["prompts"]).is_empty();
        if in_chain && answer["version"].as_u64().unwrap() >= LEAST_VERSION {
            return json!({"submission": submission, "key": key, "answer": answer});
        }
    }
    panic!("no chain came up")
}

/// Stores one game's character, fight and tokens, and gives what they read as.
async fn stock(fray: &Fray, ruleset: &str) -> (Table, Value) {
    let mut setup = read(format!("tests/it/properties/setups/{ruleset}-house-rules.json").as_ref());
    json_patch::merge(
        &mut setup,
        &json!({"id": "frozen", "seed": 1, "metadata": {"channel": ruleset}}),
    );
    let character = json!({"id": "spare", "name": "Spare", "sheet": example(ruleset)["combatants"][0]["sheet"]});
    fray.post(&format!("/v1/{ruleset}/characters"), character).await.ok();

    let gm = fray.create(ruleset, setup).await;
    let hero = gm.view().await["combatants"][0]["id"].clone();
    let seats = [
        gm.seat("gm", &[]).await,
        gm.seat("player", &[text(&hero)]).await,
        gm.seat("spectator", &[]).await,
    ];
    let retry = play_into_a_chain(&gm).await;

    let encounter = format!("/v1/{ruleset}/encounters/frozen");
    let of_key = [
        format!("/v1/{ruleset}/characters/spare"),
        format!("/v1/encounters?metadata={ruleset}"),
        format!("{encounter}/tokens"),
    ];
    let mut readings = Vec::new();
    for path in of_key {
        readings.push(json!({"answer": fray.get(&path).await.ok(), "path": path}));
    }
    for seat in seats {
        for path in ["", "?version=30", "/events?limit=200"] {
            let (answer, path) = (seat.get(path).await.ok(), format!("{encounter}{path}"));
            readings.push(json!({"token": seat.secret, "path": path, "answer": answer}));
        }
    }
    let encounter = json!({"ruleset": ruleset, "id": "frozen"});
    (gm, json!({"encounter": encounter, "readings": readings, "retry": retry}))
}

async fn freeze_embedded(release: &Path, rulesets: &[String]) {
    let mut fray = Fray::with(&[Receiver::LISTED]).await;
    let (gm, answer) = campaign::stock(&fray).await;
    write_export(release, "campaign.json", &gm).await;
    let mut answers = vec![answer];
    for ruleset in rulesets {
        let (gm, answer) = stock(&fray, ruleset).await;
        write_export(release, &format!("{ruleset}.json"), &gm).await;
        answers.push(answer);
    }
    fray.stop().await;
    write(
        &release.join("embedded/fray.db.gz"),
        fs::read(fray.data.folder().join("fray.db")).unwrap(),
    );
    write(&release.join("embedded/answers.json.gz"), json!(answers).to_string());
}

async fn freeze_postgres(release: &Path) {
    let cluster = Cluster::new().unwrap();
    let fray = Fray::on(Data::at(cluster.url()), &[Receiver::LISTED]).await;
    let mut answers = vec![campaign::stock(&fray).await.1];
    for ruleset in rulesets() {
        answers.push(stock(&fray, &ruleset).await.1);
    }
    cluster.run("pg_dump", &["--inserts", "--no-owner", "--file=dump.sql", &cluster.url()]);
    // Left with only its statements, which then fall into whichever schema the test has.
    let dump =
        fs::read_to_string(cluster.folder().join("dump.sql")).unwrap().replace("public.", "");
    let is_setting = |line: &str| {
        ["SET ", "SELECT pg_catalog.", "\\", "--"].iter().any(|start| line.starts_with(start))
    };
    let statements: Vec<_> =
        dump.lines().filter(|line| !line.is_empty() && !is_setting(line)).collect();
    write(&release.join("postgres/dump.sql.gz"), statements.join("\n"));
    write(&release.join("postgres/answers.json.gz"), json!(answers).to_string());
}

/// Long fights on every setup, with every kind of upheaval, so that rare events and frames are held too.
async fn freeze_variety(release: &Path) {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let catalog = fray.get(&format!("/v1/{ruleset}/catalog")).await.ok();
        let mut played = BTreeSet::new();
        for (seed, setup) in fights(&ruleset, 1) {
            let gm = fray.create(&ruleset, setup.clone()).await;
            let mut luck = Luck::new(seed);
            for _ in 0..150 {
                let options = gm.options().await;
                if options.is_empty() {
                    break;
                }
                let submission = luck.choose(&options, &played);
                played.insert(text(&submission["action"]["type"]).to_owned());
                gm.submit(submission).await.ok();
            }
            upheaval::stir(&gm, &catalog, setup, luck).await;
            write_export(release, &format!("{ruleset}-{seed}.json.gz"), &gm).await;
        }
    }
}

/// With no folder named, it freezes one game into a throwaway one, to keep this code working.
#[tokio::test]
async fn what_is_frozen_today_opens() {
    let (named, throwaway) = (std::env::var_os("FRAY_FREEZE"), tempfile::tempdir().unwrap());
    let release = named.as_deref().map_or(throwaway.path(), Path::new);
    if named.is_some() {
        write(&release.join("openapi.json"), read("openapi/openapi.json".as_ref()).to_string());
        let names: Vec<_> = command_line().into_iter().map(|name| name + "\n").collect();
        write(&release.join("command-line.txt"), names.concat());
        freeze_embedded(release, &rulesets()).await;
        freeze_postgres(release).await;
        freeze_variety(release).await;
        rarities::freeze(release).await;
    } else {
        freeze_embedded(release, &["skysea".into()]).await;
    }
    let answers = read(&release.join("embedded/answers.json.gz"));
    stored::assert_store_opens(stored::embedded(release), &answers).await;
    stored::assert_export_opens(&Fray::start().await, &files(&release.join("exports"))[0]).await;
}
