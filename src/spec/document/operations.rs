//! What every operation has, so that no route has to repeat it: an id, a tag, security and errors.

use serde_json::{Value, json};

use super::errors;
use crate::{
    engine::ruleset::RulesetInfo,
    spec::schema::{list, never_null, pascal_case, tidy_inline},
};

const SERVER_TAG: &str = "Server";

pub fn server_tag() -> Value {
    json!({"name": SERVER_TAG, "description": "The routes that belong to no one game."})
}

pub fn security_schemes() -> Value {
    json!({
        "bearer": {
            "type": "http",
            "scheme": "bearer",
            "description": "The server key, which `fray key` shows, a campaign member's token, or the token of a seat in one encounter.",
        },

    })
}

pub fn complete(operation: &mut Value, method: &str, path: &str, game: Option<RulesetInfo>) {
    if !operation.is_object() {
        return;
    }
    let name = pascal_case(operation["operationId"].as_str().unwrap_or(method));
    operation["operationId"] =
        camel_case(&format!("{}{name}", game.map_or("", |game| game.prefix))).into();
    // With a second tag, some generators write the operation twice.
    operation["tags"] = json!([game.map_or(SERVER_TAG, |game| game.name)]);
    if operation["description"].is_null() {
        operation["description"] = operation["summary"].clone();
    }
    // A route needs the key or a token unless it says `security(())`.
    let is_open = operation["security"] == json!([{}]) || operation["security"] == json!([]);
    operation["security"] = if is_open { json!([]) } else { json!([{"bearer": []}]) };

    if let Some(Value::Array(parameters)) = operation.get_mut("parameters") {
        parameters.retain(|parameter| parameter["in"] != "path" || parameter["name"] != "ruleset");
        // An optional parameter is left out; a URL has no way to say null.
        parameters
            .iter_mut()
            .filter_map(|parameter| parameter.get_mut("schema"))
            .for_each(never_null);
    }
    if !is_open && path.starts_with("/v1/") && !path.contains("/campaigns") {
        let header = json!({
            "name": "Fray-Campaign",
            "in": "header",
            "description": "Beside the server key: the id of the campaign to work in, if not the default one.",
            "schema": {"type": "string"},
        });
        operation["parameters"] =
            list(operation, "parameters").iter().cloned().chain([header]).collect();
    }
    operation.get_mut("requestBody").into_iter().for_each(tidy_content);
    let responses = operation.get_mut("responses").and_then(Value::as_object_mut);
    responses.into_iter().flat_map(|responses| responses.values_mut()).for_each(tidy_content);
    errors::add(operation, method, is_open);
}

fn camel_case(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn tidy_content(body: &mut Value) {
    let content = body.get_mut("content").and_then(Value::as_object_mut);
    let media = content.into_iter().flat_map(|content| content.values_mut());
    media.filter_map(|media| media.get_mut("schema")).for_each(tidy_inline);
}
