//! The table page's files, and `fray demo`. `web/test/` plays on the page in a browser.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Stdio},
};

use serde_json::{Value, json};

use crate::support::{Client, Fray, PATIENCE, binary, example, rulesets};

fn files(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: &Path| match path.is_dir() {
        true => files(path),
        false => vec![path.to_str().unwrap().to_owned()],
    };
    paths.flat_map(|path| within(&path)).collect()
}

#[tokio::test]
async fn every_file_of_the_page_is_served_under_a_strict_policy() {
    let fray = Fray::start().await;
    let visitor = fray.anonymous();
    let paths = files(Path::new("web/page")).into_iter();
    let routes = paths.map(|file| (file["web".len()..].to_owned(), file));
    let core = files(Path::new("clients/typescript/src/core")).into_iter();
    let core = core.map(|file| (file.replace("clients/typescript/src", "/page"), file));
    for (route, file) in routes.chain(core).chain([("/".into(), "web/page/index.html".into())]) {
        let reply = visitor.get(&route).await;
        assert_eq!((reply.status, &reply.text), (200, &fs::read_to_string(&file).unwrap()));
        assert_ne!(reply.header("content-type"), "application/octet-stream", "{file}");
        let policy = reply.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none';") && !policy.contains("unsafe"));
        let again = visitor.get(&route).header("if-none-match", reply.header("etag")).await;
        assert_eq!((again.status, again.text.as_str()), (304, ""), "{file}");
    }
    for route in ["/page/missing.js", "/page/..%2Fpackage.json", "/page/styles"] {
        visitor.get(route).await.refused("not_found");
    }
}

/// A running `fray demo`, and its seats as its links give them.
struct Demo {
    process: Child,
    player: Client,
    gm: Client,
}

impl Demo {
    fn start(ruleset: &str, scratch: &Path) -> Self {
        let mut command = binary();
        command.args(["demo", ruleset, "--listen=127.0.0.1:0"]).env("TMPDIR", scratch);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines();
        let [player, gm] = ["Player", "GM"].map(|seat| {
            let line = lines.by_ref().map(Result::unwrap).find(|line| line.contains("http://"));
            let line = line.unwrap();
            let (origin, fragment) =
                line.trim().strip_prefix(seat).unwrap().split_once("/#").unwrap();
            let start = format!("ruleset={ruleset}&encounter=demo&token=");
            let mut client = Client::new(fragment.strip_prefix(&start).unwrap());
            client.move_to(origin.trim().into());
            client.base = format!("/v1/{ruleset}/encounters/demo");
            client
        });
        Self { process, player, gm }
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn ids_of(side: &str, fight: &Value) -> Vec<Value> {
    let combatants = fight["combatants"].as_array().unwrap().iter();
    combatants.filter(|c| c["side"] == side).map(|c| c["id"].clone()).collect()
}

/// Lets every hero's chance go by, until each side has had a round.
async fn idle_through_a_round(player: &Client) {
    loop {
        let view = player.get("").await.ok();
        if view["round"].as_u64().unwrap() >= 3 || view["status"] == "ended" {
            return;
        }

        let listed = player.get("/options").await.ok();
        let options = listed["options"].as_array().unwrap();
        let idle = options.iter().find(|option| {
            let kind = option["submission"]["action"]["type"].as_str().unwrap();
            ["pass", "end_turn", "evade"].contains(&kind)
        });
        // The demo's dice are not seeded, and a hero that they leave dying cannot idle.
        if let Some(option) = idle.or(options.first()) {
            // A foe may move first, and then this is refused.
            player.post("/actions", option["submission"].clone()).await;
        } else {
            let wait = format!("/events?after={}&wait={}", view["version"], PATIENCE.as_secs());
            assert_ne!(player.get(&wait).await.ok()["entries"], json!([]), "nobody moves: {view}");
        }
    }
}

#[tokio::test]
async fn one_person_can_play_the_demo_of_each_game_and_it_leaves_nothing_behind() {
    for ruleset in rulesets() {
        let scratch = tempfile::tempdir().unwrap();
        let mut demo = Demo::start(&ruleset, scratch.path());
        let heroes = ids_of("heroes", &example(&ruleset));
        let view = demo.gm.get("").await.ok();
        assert_eq!(
            (&view["you"]["role"], &view["settings"]["automatic_rulings"]),
            (&json!("gm"), &json!(true))
        );
        let you = demo.player.get("").await.ok()["you"].take();
        assert_eq!((&you["role"], &you["combatants"]), (&json!("player"), &json!(heroes)));

        idle_through_a_round(&demo.player).await;
        let log = demo.gm.get("/events").await.ok();
        let mut entries = log["entries"].as_array().unwrap().iter();
        assert!(entries.any(|entry| entry["by"]["role"] == "automatic"), "{ruleset}");

        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 1);
        // SAFETY: a signal to our own child, which has not been waited for.
        assert_eq!(unsafe { libc::kill(demo.process.id().cast_signed(), libc::SIGINT) }, 0);
        assert!(demo.process.wait().unwrap().success());
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_demo_of_an_unknown_game_names_the_games() {
    let output = binary().args(["demo", "chess"]).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && rulesets().iter().all(|id| errors.contains(id)),
        "{errors}"
    );
}
