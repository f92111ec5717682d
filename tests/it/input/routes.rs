//! Every route that takes a body, with that body saved and sent in each ordinary way.

use serde_json::{Value, json};

use super::{GAME, utf16};
use crate::support::{Fray, Receiver, Table, conformance::DOCUMENT, example};

const NAME: &str = "Zoë 🐉";

/// One document as editors and shells save it.
fn savings(body: &Value) -> [Vec<u8>; 6] {
    let windows = format!("{body:#}\n").replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        marked.into(),
        windows.into(),
    ]
}

/// The method and path of each of the game's routes that takes a body.
fn routes() -> Vec<(String, &'static str)> {
    let paths = DOCUMENT["paths"].as_object().unwrap().iter();
    let paths =
        paths.filter_map(|(path, item)| Some((path.strip_prefix(&format!("/v1/{GAME}"))?, item)));
    let with_bodies = paths.flat_map(|(path, item)| {
        let operations = item.as_object().unwrap().iter();
        let operations = operations.filter(|(_, operation)| operation["requestBody"].is_object());
        operations.map(move |(method, _)| (method.to_uppercase(), path))
    });
    with_bodies.collect()
}

/// A real path for a route, a body for it, and where the answer shows that it was understood.
async fn case(fray: &Fray, method: &str, route: &str) -> (String, Value, (&'static str, Value)) {
    let mut setup = example(GAME);
    setup["name"] = NAME.into();
    let gm: Table = fray.create(GAME, setup.clone()).await;
    gm.order("pause").await.ok();
    let sheet = &setup["combatants"][0]["sheet"];
    let stored = fray
        .post(&format!("/v1/{GAME}/characters"), json!({"name": "A", "sheet": sheet}))
        .await
        .ok();
    let named = |pointer| (pointer, json!(NAME));
    let resume = json!({"action": {"type": "resume"}});
    let group = fray.found(GAME, json!({"name": NAME})).await;
    let (body, shown) = match (method, route.trim_start_matches("/encounters/{id}")) {
        (_, "/encounters") => (setup, named("/name")),
        ("POST" | "PUT", "/characters" | "/characters/{id}") => {
            (json!({"name": NAME, "sheet": sheet}), named("/name"))
        }
        (_, "/sheets/preview") => (json!({"name": NAME, "sheet": sheet}), named("/name")),
        (_, "/characters/{id}" | "/tokens/{tid}") => (json!({"name": NAME}), named("/name")),
        (_, "") => (json!({"metadata": NAME}), named("/configuration/metadata")),
        (_, "/actions") => (resume, ("/status", json!("active"))),
        (_, "/preview") => (resume, ("/legal", json!(true))),
        (_, "/undo") => (json!({"to": 1}), ("/status", json!("active"))),
        (_, "/combatants") => {
            (json!({"name": NAME, "side": "foes", "sheet": sheet}), named("/changed/0/name"))
        }
        (_, "/combatants/{cid}") => (json!({"name": NAME}), named("/changed/0/name")),
        (_, "/tokens") => (json!({"role": "spectator", "name": NAME}), named("/name")),
        (_, "/imports") => (gm.get("/export").await.ok(), named("/name")),
        (_, "/save") => (json!({"force": true}), ("/skipped", json!([]))),
        (_, "/characters/{id}/rest") => (json!({"kind": "long"}), ("/name", json!("A"))),
        (_, "/campaigns" | "/campaigns/{id}" | "/campaigns/{id}/members/{mid}") => {
            (json!({"name": NAME}), named("/name"))
        }
        (_, "/campaigns/import") => (group.get(&group.at("/export")).await.ok(), named("/name")),
        (_, "/campaigns/{id}/members") => (json!({"name": NAME, "role": "player"}), named("/name")),
        (_, "/campaigns/{id}/webhooks") => (
            json!({"url": "http://127.0.0.1/", "format": "discord"}),
            ("/format", json!("discord")),
        ),
        (_, "/simulations") => (json!({"encounter": setup, "runs": 1}), ("/runs", json!(1))),
        _ => panic!("{method} {route} takes a body, and needs a case here"),
    };
    let path = route
        .replace("/characters/{id}", &format!("/characters/{}", stored["id"].as_str().unwrap()))
        .replace("/campaigns/{id}", &format!("/campaigns/{}", group.id))
        .replace("{mid}", &group.gm.id)
        .replace("{id}", &gm.id)
        .replace("{cid}", gm.view().await["combatants"][0]["id"].as_str().unwrap())
        .replace("{tid}", &gm.seat("spectator", &[]).await.token_id);
    (format!("/v1/{GAME}{path}"), body, shown)
}

#[tokio::test]
async fn every_route_takes_a_body_however_it_was_saved_or_labelled() {
    let fray = Fray::with(&[Receiver::LISTED]).await;
    let labels = [
        "application/x-www-form-urlencoded",
        "text/plain; charset=utf-16",
        "application/merge-patch+json",
    ];
    assert!(routes().len() >= 13);
    for (method, route) in routes() {
        for (index, label) in labels.iter().cycle().take(savings(&Value::Null).len()).enumerate() {
            let (path, body, (pointer, expected)) = case(&fray, &method, route).await;
            let request = fray.request(&method, &path).header("Content-Type", label);
            let answer = request.bytes(savings(&body)[index].clone()).await.ok();
            assert_eq!(
                answer.pointer(pointer),
                Some(&expected),
                "{method} {route}, saving {index}"
            );
        }
    }
}

#[tokio::test]
async fn every_route_refuses_unknown_fields_repeated_keys_and_broken_json() {
    let fray = Fray::with(&[Receiver::LISTED]).await;
    for (method, route) in routes() {
        let (path, body, _) = case(&fray, &method, route).await;
        let with = |field: &str| body.to_string().replacen('{', &format!("{{{field},"), 1);
        let (key, value) = body.as_object().unwrap().iter().next().unwrap();
        for (field, pointer) in
            [("\"colour\": null".into(), "colour"), (format!("\"{key}\": {value}"), key)]
        {
            let problem = fray.request(&method, &path).bytes(with(&field)).await.refused("invalid");
            assert_eq!(problem["pointer"], format!("/{pointer}"), "{method} {route}");
        }
        fray.request(&method, &path).bytes(with("")).await.refused("malformed");
        fray.request(&method, &path).bytes("[]").await.refused("invalid");
    }
}
