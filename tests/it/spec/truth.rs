//! The document against a real server. The test client holds every exchange to it.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use super::{entries, items, objects, operations};
use crate::support::{
    Fray, Table,
    conformance::{DOCUMENT, assert_fits, resolve, validator},
    example, rulesets,
};

#[test]
fn every_example_fits_its_schema() {
    for (at, object) in
        objects(&DOCUMENT, "").into_iter().filter(|(at, _)| !at.ends_with("/properties"))
    {
        if let Some(example) = object.get("example") {
            assert_fits(object.get("schema").unwrap_or(object), example, &at);
        }
        items(&object["examples"]).iter().for_each(|example| assert_fits(object, example, &at));
    }
}

#[test]
fn the_check_on_exchanges_refuses_what_the_document_does_not_allow() {
    let submission = validator(&json!({"$ref": "#/components/schemas/SkyseaSubmission"}));
    assert!(submission.is_valid(&json!({"action": {"type": "forego"}})));
    for wrong in [
        json!({}),
        json!({"action": {"type": "side_step"}}),
        json!({"action": {"type": "pause", "why": "tea"}}),
        json!({"action": {"type": "set", "add": [{"name": "prone", "colour": "red"}]}}),
    ] {
        assert!(!submission.is_valid(&wrong), "{wrong}");
    }
}

#[tokio::test]
async fn every_example_of_a_request_is_accepted() {
    // The example's webhook is stored, and never called, since its campaign has no fight.
    let fray = Fray::with(&["--webhook-hosts=bot.example"]).await;
    for (method, path, operation) in operations() {
        let Some(body) = operation.pointer("/requestBody/content/application~1json/example") else {
            continue;
        };
        let ruleset = path.split('/').nth(2).unwrap();
        let setup = example(ruleset);
        let gm = fray.create(ruleset, setup.clone()).await;
        let character = json!({"name": "Kira", "sheet": setup["combatants"][0]["sheet"]});
        let character = fray.post(&format!("/v1/{ruleset}/characters"), character).await.ok();
        let combatant = gm.view().await["combatants"][0]["id"].take();
        gm.submit(json!({"action": {"type": "set", "target": combatant, "hidden": false}}))
            .await
            .ok();

        let group = fray.found(ruleset, json!({})).await;
        let id = match path.split('/').nth(3) {
            Some("characters") => character["id"].as_str().unwrap(),
            Some("campaigns") => &group.id,
            _ => &gm.id,
        };
        let path = path
            .replace("{id}", id)
            .replace("{cid}", combatant.as_str().unwrap())
            .replace("{mid}", &group.gm.id)
            .replace("{tid}", &gm.seat("player", &[]).await.token_id);
        let mut body = body.clone();
        if let Some(runs) = body.get_mut("runs") {
            *runs = 1.into();
        }
        fray.request(&method.to_uppercase(), &path).json(&body).await.ok();
    }
}

#[tokio::test]
async fn only_the_routes_that_the_document_calls_open_are_open() {
    let stranger = Fray::start().await;
    for (method, path, operation) in operations() {
        let reply = stranger
            .anonymous()
            .request(&method.to_uppercase(), &path.replace(['{', '}'], ""))
            .await;
        let expected = if items(&operation["security"]).is_empty() { 200 } else { 401 };
        assert_eq!(reply.status, expected, "{method} {path}");
    }
}

#[tokio::test]
async fn the_actions_and_codes_in_the_document_are_those_of_the_catalog() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let catalog = fray.get(&format!("/v1/{ruleset}/catalog")).await.ok();
        let submit = &DOCUMENT["paths"][format!("/v1/{ruleset}/encounters/{{id}}/actions")]["post"];
        let submission = resolve(&submit["requestBody"]["content"]["application/json"]["schema"]);
        let mapping = &resolve(&submission["properties"]["action"])["discriminator"]["mapping"];
        let listed = [items(&catalog["actions"]), items(&catalog["orders"])].concat();
        let listed: BTreeSet<_> =
            listed.iter().map(|action| action["type"].as_str().unwrap()).collect();
        assert_eq!(listed, entries(mapping).map(|(tag, _)| tag).collect(), "{ruleset}");

        let codes = items(&DOCUMENT["components"]["schemas"]["ProblemCode"]["enum"]);
        assert!(items(&catalog["codes"]).iter().all(|listed| codes.contains(&listed["code"])));
    }
}

/// Setups with rarer gear, abilities and house rules.
fn rarer_setups(ruleset: &str) -> Vec<Value> {
    let files = fs::read_dir("tests/it/properties/setups").unwrap().map(Result::unwrap);
    let files = files.filter(|file| file.file_name().to_str().unwrap().starts_with(ruleset));
    files.map(|file| serde_json::from_slice(&fs::read(file.path()).unwrap()).unwrap()).collect()
}

/// Submits options in turn, so that many kinds of action, event and prompt are seen.
async fn wander(gm: &Table, steps: usize) -> usize {
    for step in 0..steps {
        let options = gm.options().await;
        let Some(option) = options.get(step * 7 % options.len().max(1)) else { return step };
        // Odds are slow in a debug build.
        let preview = format!("/preview?odds={}", step % 10 == 0);
        gm.post(&preview, option["submission"].clone()).await.ok();
        gm.submit(option["submission"].clone()).await.ok();
    }
    steps
}

#[tokio::test]
async fn fights_keep_to_the_document_from_every_seat() {
    let fray = Fray::start().await;
    for (ruleset, dice) in rulesets().iter().flat_map(|id| [(id, "server"), (id, "table")]) {
        let mut setup = example(ruleset);
        (setup["seed"], setup["dice"]) = (1.into(), dice.into());
        setup["settings"]["foe_numbers"] = "hidden".into();
        setup["settings"]["deadlines"] = json!({"prompt": 3600, "turn": 3600});
        setup["combatants"].as_array_mut().unwrap().last_mut().unwrap()["hidden"] = true.into();
        let gm = fray.create(ruleset, setup).await;
        let hero = gm.view().await["combatants"][0]["id"].take();
        let player = gm.seat("player", &[hero.as_str().unwrap()]).await;
        assert!(wander(&gm, 40).await > 10, "{ruleset}");
        gm.post("/undo", json!({})).await.ok();
        for seat in [&gm, &player, &gm.seat("spectator", &[]).await] {
            seat.options().await;
            assert_eq!(seat.entries().await.len() as u64, seat.version().await);
        }
    }
}

#[tokio::test]
async fn rarer_setups_keep_to_the_document() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        for mut setup in rarer_setups(&ruleset) {
            setup["seed"] = 2.into();
            assert!(wander(&fray.create(&ruleset, setup).await, 25).await > 5, "{ruleset}");
        }
    }
}
