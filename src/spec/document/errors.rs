//! The error responses, described once from the list of codes.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::{
    engine::primitives::Code,
    spec::schema::{list, reference},
    wire::Problem,
};

/// The name of each status's response, and a problem to show as its example.
const RESPONSES: [(&str, Code, &str); 11] = [
    ("Malformed", Code::MALFORMED, "The body is not JSON (line 1, column 14): a comma is missing."),
    ("Unauthorized", Code::UNAUTHORIZED, "The token is unknown, revoked or expired."),
    ("Forbidden", Code::FORBIDDEN, "Only the GM may do this."),
    ("NotFound", Code::NOT_FOUND, "There is no encounter `ambush`."),
    ("Timeout", Code::TIMEOUT, "The body did not arrive in time."),
    ("Conflict", Code::NOT_YOUR_TURN, "It is not Kira's turn."),
    ("TooLarge", Code::TOO_LARGE, "The limit on a body is 4194304 bytes."),
    ("Refused", Code::INSUFFICIENT_AP, "Strike costs 2 AP; Kira has 1."),
    ("RateLimited", Code::RATE_LIMITED, "The limit for a token is 50 requests a second."),
    ("Internal", Code::INTERNAL, "Fray failed. Nothing was changed."),
    ("Unavailable", Code::UNAVAILABLE, "The store is away."),
];

/// A schema for clients to name codes by. `Problem` does not refer to it, so that codes can be added.
pub fn codes<'a>(of_games: impl Iterator<Item = &'a Code>) -> Value {
    let names: BTreeSet<_> = Code::COMMON.iter().chain(of_games).map(|code| code.name).collect();
    let description = "The values of a problem's `code` in this version. More may be added.";
    json!({"type": "string", "description": description, "enum": names})
}

pub fn responses() -> Map<String, Value> {
    RESPONSES
        .iter()
        .map(|(name, code, detail)| ((*name).to_owned(), response(*code, detail)))
        .collect()
}

fn response(example: Code, detail: &str) -> Value {
    let codes = Code::COMMON.iter().filter(|code| code.status == example.status);
    let mut lines: Vec<_> =
        codes.map(|code| format!("- `{}`: {}", code.name, code.meaning)).collect();
    if example.status == Code::INVALID.status {
        lines.push("- One of the game's own, which its catalog lists under `codes`.".into());
    }
    let media = json!({"schema": reference("Problem"), "example": Problem::new(example, detail)});
    let mut response =
        json!({"description": lines.join("\n"), "content": {"application/problem+json": media}});
    if [Code::RATE_LIMITED, Code::UNAVAILABLE].contains(&example) {
        let seconds = json!({"description": "Seconds to wait.", "schema": {"type": "integer"}});
        response["headers"] = json!({"Retry-After": seconds});
    }
    response
}

/// Adds each error that an operation of this kind can give, unless the route describes it itself.
pub fn add(operation: &mut Value, method: &str, is_open: bool) {
    let has_body = operation["requestBody"].is_object();
    let parameters = list(operation, "parameters");
    let names_something = parameters.iter().any(|parameter| parameter["in"] == "path");
    for (name, code, _) in RESPONSES {
        let can_happen = match code.status {
            400 => has_body || !is_open,
            401 | 403 | 429 => !is_open,
            404 => names_something || has_body || !is_open,
            408 | 409 | 413 => method != "get",
            _ => true,
        };
        let status = code.status.to_string();
        if can_happen && operation["responses"][&status]["content"].is_null() {
            operation["responses"][status] =
                json!({"$ref": format!("#/components/responses/{name}")});
        }
    }
}
