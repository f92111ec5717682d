//! The answer to a method that a route does not take.

use axum::{extract::MatchedPath, http::Method};

use crate::{engine::primitives::Code, wire::Problem};

const VIEW: &str = "`GET …/encounters/{id}` shows the fight and its combatants";
const ACT: &str = "`POST …/encounters/{id}/actions` takes an action";

/// A method, how the route's pattern ends, and what was probably meant.
const MEANT: &[(&str, &str, &str)] = &[
    ("POST", "/v1/encounters", "`POST /v1/{ruleset}/encounters` creates an encounter"),
    ("POST", "/v1/campaigns", "`POST /v1/{ruleset}/campaigns` creates a campaign"),
    ("GET", "/encounters", "`GET /v1/encounters?ruleset=…` lists encounters"),
    ("GET", "/campaigns", "`GET /v1/campaigns` lists campaigns"),
    ("POST", "/encounters/{id}", ACT),
    ("POST", "/options", ACT),
    ("POST", "/events", ACT),
    ("GET", "/actions", "`GET …/options` lists what may be done, and `GET …/events` what has been"),
    ("GET", "/combatants", VIEW),
    ("GET", "/combatants/{cid}", VIEW),
    ("PUT", "/encounters/{id}", "`PATCH …/encounters/{id}` changes an encounter"),
    ("PUT", "/combatants/{cid}", "`PATCH …/combatants/{cid}` changes a combatant"),
    ("PUT", "/campaigns/{id}", "`PATCH …/campaigns/{id}` changes a campaign"),
    (
        "POST",
        "/characters/{id}",
        "`POST …/characters` creates a character, and `PATCH` here changes one",
    ),
];

pub(super) async fn refuse(method: Method, route: Option<MatchedPath>) -> Problem {
    let route = route.as_ref().map_or("", MatchedPath::as_str);
    let meant = MEANT.iter().find(|(own, end, _)| method == *own && route.ends_with(end));
    let hint = meant.map(|(.., meant)| format!(" {meant}.")).unwrap_or_default();
    Problem::new(
        Code::METHOD_NOT_ALLOWED,
        format!("This route takes only the methods in `Allow`.{hint}"),
    )
}
