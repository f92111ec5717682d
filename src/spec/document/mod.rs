//! The OpenAPI document, in the form that client generators read correctly.

mod errors;
mod examples;
mod fields;
mod one_game;
mod operations;
mod stamper;

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use utoipa::openapi::OpenApi;

pub use self::one_game::of_one_game;
use self::stamper::Stamper;
use super::{
    Schemas,
    components::Components,
    schema::{entries, list, never_null, referent, referents},
};
use crate::wire::Problem;

/// The paths that are written once, for all games.
const ANY_GAME: &str = "/v1/{ruleset}";

/// The served document, from routes that are written once under `/v1/{ruleset}`.
///
/// If two schemas claim one name, the document lists it under `x-name-clashes`.
pub fn document(routes: OpenApi, games: &[&Schemas]) -> Value {
    let routes = serde_json::to_value(routes).unwrap_or_default();
    let mut written = Components::default();
    entries(&routes["components"], "schemas").for_each(|(name, schema)| written.add(name, schema));
    let problem = written.collect::<Problem>();
    written.add("Problem", &problem);

    let games: Vec<_> = games.iter().filter_map(|schemas| schemas.game.as_ref()).collect();
    let (mut paths, mut components) = (Map::new(), Components::default());
    for game in [None].into_iter().chain(games.iter().copied().map(Some)) {
        let stamper = Stamper::new(&written, game);
        for (path, item) in entries(&routes, "paths") {
            let owner =
                games.iter().find(|game| path.starts_with(&format!("/v1/{}/", game.info.id)));
            let id = game.map(|game| game.info.id);
            let stamped = match (path.strip_prefix(ANY_GAME), id) {
                (Some(rest), Some(id)) => format!("/v1/{id}{rest}"),
                (None, _) if owner.map(|owner| owner.info.id) == id => path.clone(),
                _ => continue,
            };
            paths.insert(stamped, stamper.stamp(path, item, &mut components));
        }
    }
    sharpen(&paths, &mut components);
    fields::describe(&mut components);
    components.add("ProblemCode", &errors::codes(games.iter().flat_map(|game| game.codes)));

    let game_tags = games.iter().map(|game| {
        let description = format!("{} {}", game.info.summary, game.info.credit);
        json!({"name": game.info.name, "description": description})
    });
    let tags: Vec<_> = [operations::server_tag()].into_iter().chain(game_tags).collect();
    let mut document = json!({
        "openapi": "3.1.0",
        "info": info(),
        "servers": [{"url": "/"}],
        "tags": tags,
        "paths": paths,
        "components": {
            "schemas": components.schemas,
            "responses": errors::responses(),
            "securitySchemes": operations::security_schemes(),
        },
    });
    if !components.clashes.is_empty() {
        document["x-name-clashes"] = json!(components.clashes);
    }
    document
}

fn info() -> Value {
    json!({
        "title": "Fray",
        "version": env!("CARGO_PKG_VERSION"),
        "summary": env!("CARGO_PKG_DESCRIPTION"),
        "description": include_str!("introduction.md"),
        "license": {"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")},
    })
}

/// Forbids unknown fields in the objects that only requests hold, and leaves answers free to grow.
/// In the objects that only answers hold, a field that may be left out is never null.
///
/// A whole request or action inside an answer, such as an option's submission, is there to be sent
/// back, and so still counts as a request.
fn sharpen(paths: &Map<String, Value>, components: &mut Components) {
    let operations = || paths.values().filter_map(Value::as_object).flat_map(Map::values);
    let bodies: BTreeSet<_> = operations()
        .flat_map(|operation| entries(&operation["requestBody"], "content"))
        .filter_map(|(_, media)| referent(&media["schema"]))
        .collect();
    let answers = operations().flat_map(|operation| referents(&operation["responses"]));
    let actions: BTreeSet<_> = (bodies.iter().filter_map(|body| components.schemas.get(*body)))
        .filter_map(|body| referent(&body["properties"]["action"]))
        .collect();
    let answered =
        components.reached(answers, |name| bodies.contains(name) || actions.contains(name));
    let requested = components.reached(bodies.iter().copied(), |_| false);
    for name in requested.difference(&answered) {
        if let Some(schema) = components.schemas.get_mut(name)
            && schema["type"] == "object"
            && schema["additionalProperties"].is_null()
            && list(schema, "oneOf").is_empty()
        {
            schema["additionalProperties"] = false.into();
        }
    }
    for name in answered.difference(&requested) {
        let Some(schema) = components.schemas.get_mut(name) else { continue };
        let required = list(schema, "required").to_vec();
        let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
        for (field, schema) in fields.into_iter().flatten() {
            if !required.iter().any(|listed| listed == field) {
                never_null(schema);
            }
        }
    }
}
