//! Mutated setups, submissions, imports and share strings. None may get a 500, nor may anything
//! that is done next with one that was accepted. A debug build also panics on any overflow.
//!
//! For a long run: `FUZZ_SECONDS=180 FUZZ_SEED=1 cargo test --test it fuzz -- --nocapture`.

mod mutate;

use std::{collections::BTreeMap, fs, time::Instant};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;

use super::*;
use crate::support::{Chance, Data, Fray, number_from, rulesets};

struct Fuzzer {
    fray: Fray,
    /// Not the usual client, which stops at the first 500.
    http: reqwest::Client,
    chance: Chance,
    /// How many of each kind were sent, and how many accepted.
    counts: BTreeMap<&'static str, (usize, usize)>,
    failures: Vec<String>,
}

/// What one game's examples and scenarios hold.
struct Corpus {
    ruleset: String,
    setups: Vec<Value>,
    actions: Value,
}

impl Corpus {
    fn of(ruleset: String) -> Self {
        let read = |folder: String| {
            let paths = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
            let mut paths: Vec<_> = paths.filter(|path| path.is_file()).collect();
            paths.sort();
            paths.into_iter().map(|path| {
                let json: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
                (path.file_name().unwrap().to_string_lossy().into_owned(), json)
            })
        };
        let scenarios = read(format!("tests/scenarios/{ruleset}")).map(|(_, json)| json).collect();
        let is_action =
            |pointer: &str, node: &Value| pointer.ends_with("/action") && node.is_object();
        let actions =
            mutate::nodes(&scenarios).into_iter().filter(|(at, node)| is_action(at, node));
        let actions = actions.map(|(_, action)| action.clone()).collect();
        let own = read("tests/it/properties/setups".into())
            .filter(|(name, _)| name.starts_with(&ruleset));
        let setups = own.map(|(_, setup)| setup).chain([example(&ruleset)]).collect();
        Self { ruleset, setups, actions }
    }
}

impl Fuzzer {
    /// Gives the answer to a request that is accepted. It is a GET if it has no body.
    async fn send(
        &mut self,
        kind: &'static str,
        path: &str,
        body: Option<Vec<u8>>,
    ) -> Option<Value> {
        let url = format!("{}{path}", self.fray.url());
        let request = match body.clone() {
            Some(body) => self.http.post(url).body(body),
            None => self.http.get(url),
        };
        let response =
            request.bearer_auth(self.fray.secret.as_ref().unwrap()).send().await.unwrap();
        let (status, text) = (response.status(), response.text().await.unwrap());
        if status.is_server_error() {
            let sent = String::from_utf8_lossy(body.as_deref().unwrap_or_default());
            self.failures.push(format!("{kind}: {path} {sent:.300} got {text}"));
        }
        let (sent, accepted) = self.counts.entry(kind).or_default();
        (*sent, *accepted) = (*sent + 1, *accepted + usize::from(status.is_success()));
        status.is_success().then(|| serde_json::from_str(&text).unwrap())
    }

    async fn post(&mut self, kind: &'static str, path: &str, body: &Value) -> Option<Value> {
        let bytes = mutate::bytes(&mut self.chance, body.to_string());
        self.send(kind, path, Some(bytes)).await
    }

    /// Makes some of the listed moves, and mixes in others.
    async fn play(&mut self, corpus: &Corpus, view: &Value, moves: usize) {
        let table = self.fray.table(view).base.clone();
        let (actions, cast) =
            (format!("{table}/actions"), column(items(&view["combatants"]), "id"));
        for _ in 0..moves {
            let Some(listed) = self.send("reads", &format!("{table}/options"), None).await else {
                return;
            };
            let Some(legal) = pick(&listed) else { break };
            for _ in 0..3 {
                let odd = self.odd_submission(corpus, &listed, &cast);
                self.post("submissions", &actions, &odd).await;
            }
            self.post("submissions", &actions, &legal).await;
        }
        self.send("reads", &format!("{table}/events"), None).await;
    }

    fn odd_submission(&mut self, corpus: &Corpus, listed: &Value, cast: &[Value]) -> Value {
        let chance = &mut self.chance;
        let mut submission = chance.pick(items(&listed["options"]))["submission"].clone();
        if chance.below(2) == 0 {
            submission["action"] = chance.pick(items(&corpus.actions)).clone();
            if submission["action"]["target"].is_string() {
                submission["action"]["target"] = chance.pick(cast).clone();
            }
        }
        match chance.below(6) {
            0 => submission["faces"] = (0..chance.below(5)).map(|_| chance.below(13)).collect(),
            1 => submission = json!({"action": submission["action"]}),
            2 | 3 => submission["force"] = true.into(),
            _ => {}
        }
        if chance.below(3) > 0 {
            mutate::json(chance, &mut submission["action"], &corpus.actions);
        }
        submission
    }

    async fn fight(&mut self, corpus: &Corpus) {
        let root = format!("/v1/{}", corpus.ruleset);
        let mut good = self.chance.pick(&corpus.setups).clone();
        good["seed"] = self.chance.below(1 << 30).into();
        good["dice"] = (*self.chance.pick(&["server", "server", "table"])).into();
        for _ in 0..4 {
            let mut setup = good.clone();
            mutate::json(&mut self.chance, &mut setup, &good);
            if let Some(view) = self.post("setups", &format!("{root}/encounters"), &setup).await {
                self.play(corpus, &view, 2).await;
            }
        }
        let gm = self.fray.create(&corpus.ruleset, good).await;
        self.play(corpus, &gm.view().await, 12).await;

        let export = gm.get("/export").await.ok();
        for _ in 0..12 {
            // The last entry is the one whose frames go on to be run.
            let (mut odd, length) =
                (export.clone(), 1 + self.chance.below(items(&export["entries"]).len()));
            odd["entries"].as_array_mut().unwrap().truncate(length);
            mutate::json(&mut self.chance, &mut odd["entries"][length - 1], &export);
            if let Some(view) = self.post("imports", &format!("{root}/imports"), &odd).await {
                self.play(corpus, &view, 1).await;
            }
        }
    }

    async fn share_strings(&mut self) {
        let good = json!({
            "name": "Kira", "race": "Elf", "class": "Fighter", "Level": 3, "Body": 2, "STR": 1,
            "upbringing.plus": "CHA", "upbringing.minus": "INT", "feat.Sweep Attack": "true",
            "VitalityPoint": 2, "conditions": "Prone:0,Distracted:1", "consequences": "Exhaustion:2",
            "equipment": [
                {"name": "Bow", "slot": "Two-Handed", "isEquipped": true, "traits": ["Two-Handed"],
                    "modes": [{"__type": "weapon", "type": "Ranged", "bonus": {"value": 4}, "range": 9}]},
                {"itemType": "armor", "name": "Mail", "type": "Medium Armor", "bonus": 3, "dexPenalty": -1},
            ],
        });
        for _ in 0..40 {
            let mut sheet = good.clone();
            mutate::json(&mut self.chance, &mut sheet, &good);
            let line = |(key, value): (&String, &Value)| {
                format!("{key}: {}\n", value.as_str().map_or_else(|| value.to_string(), Into::into))
            };
            let lines = sheet
                .as_object()
                .map_or_else(|| sheet.to_string(), |all| all.iter().map(line).collect());
            let share = BASE64_STANDARD.encode(mutate::bytes(&mut self.chance, lines + "\n"));
            let path = "/v1/shattered-wilds/characters/import";
            self.post("share strings", path, &json!({"share": share})).await;
        }
    }
}

#[tokio::test]
async fn no_input_makes_the_server_fail() {
    let mut fuzzer = Fuzzer {
        fray: Fray::spawn(Data::embedded(), &[]).await,
        http: reqwest::Client::builder().no_proxy().build().unwrap(),
        chance: Chance::seeded(number_from("FUZZ_SEED", 0)),
        counts: BTreeMap::new(),
        failures: Vec::new(),
    };
    let corpora: Vec<_> = rulesets().into_iter().map(Corpus::of).collect();
    let (started, seconds) = (Instant::now(), number_from("FUZZ_SECONDS", 0) as u64);
    while fuzzer.counts.is_empty() || started.elapsed().as_secs() < seconds {
        for corpus in &corpora {
            fuzzer.fight(corpus).await;
        }
        fuzzer.share_strings().await;
    }
    println!("Sent and accepted: {:?}", fuzzer.counts);
    assert!(fuzzer.failures.is_empty(), "{}\n{}", fuzzer.failures.join("\n"), fuzzer.fray.log());
    assert!(fuzzer.counts.values().all(|(_, accepted)| *accepted > 0), "some kind never got in");
}
