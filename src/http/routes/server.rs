//! What the server is, what it plays, and how it is doing.

use std::{collections::BTreeMap, sync::LazyLock};

use axum::{extract::State, response::Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    engine::ruleset::RulesetInfo,
    http::{
        self, App, answer,
        caller::{Keyed, ToCampaign},
        params::{NoQuery, Ruleset, RulesetPath},
        prefix::Prefix,
    },
    referee::{self, Result, Written},
    wire::{Catalog, Identity, Problem},
};

/// The games that this server referees.
#[derive(Serialize, ToSchema)]
pub(super) struct RulesetList {
    rulesets: Vec<RulesetInfo>,
}

/// The answer of a server that is well.
#[derive(Serialize, ToSchema)]
pub(super) struct ServerHealth {
    #[schema(examples("ok"))]
    status: &'static str,
    /// Fray's version.
    version: &'static str,
}

const WELL: ServerHealth = ServerHealth { status: "ok", version: env!("CARGO_PKG_VERSION") };

/// List the games
#[utoipa::path(get, path = "/v1/rulesets", operation_id = "list_rulesets", security(()),
    responses(
        (status = 200, description = "Every game."),
        (status = 422, description = "The route takes no query.",
            body = Problem, content_type = "application/problem+json"),
    ))]
pub(super) async fn rulesets(_query: NoQuery) -> Result<Written<RulesetList>> {
    Written::of(&RulesetList { rulesets: crate::rulesets::all().map(|game| game.info()).collect() })
}

/// Read the catalog
///
/// The game's actions, conditions, gear, settings and rulings, with a setup to try.
#[utoipa::path(get, path = "/v1/{ruleset}/catalog", operation_id = "get_catalog", security(()),
    params(RulesetPath),
    responses(
        (status = 200, description = "The catalog."),
        (status = 422, description = "The route takes no query.",
            body = Problem, content_type = "application/problem+json"),
    ))]
pub(super) async fn catalog(Ruleset(game): Ruleset, _query: NoQuery) -> Result<Written<Catalog>> {
    Written::of(&game.catalog())
}

/// Say what a credential is
///
/// The key, a member's token or a seat's, with its role and where it is good.
#[utoipa::path(get, path = "/v1/me", operation_id = "get_me", responses((status = 200, description = "The caller.")))]
pub(super) async fn me(
    ToCampaign { referee, call, .. }: ToCampaign,
    _query: NoQuery,
) -> Result<Written<Identity>> {
    Written::of(&referee.identity(&call).await?)
}

/// Check that the server is running
///
/// It answers even while the store is away, so that a supervisor does not restart it for that.
#[utoipa::path(get, path = "/healthz", operation_id = "get_health", security(()),
    responses((status = 200, description = "It is running.")))]
pub(super) async fn health() -> Result<Written<ServerHealth>> {
    Written::of(&WELL)
}

/// Check that the server can serve
///
/// It is `unavailable` while the store is away or takes no writes, and once it has begun to shut down.
#[utoipa::path(get, path = "/readyz", operation_id = "get_readiness", security(()),
    responses((status = 200, description = "The store answers, and takes writes.")))]
pub(super) async fn readiness(State(referee): App) -> Result<Written<ServerHealth>> {
    referee.ready().await?;
    Written::of(&WELL)
}

/// Read the metrics
///
/// For Prometheus. It takes the server key.
#[utoipa::path(get, path = "/metrics", operation_id = "get_metrics",
    responses((status = 200, description = "This server's metrics.",
        body = String, content_type = "application/openmetrics-text")))]
pub(super) async fn metrics(key: Keyed) -> Result<Response> {
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(answer::send(format, key.referee.report()?))
}

/// Read this document
#[utoipa::path(get, path = "/openapi.json", operation_id = "get_openapi", security(()),
    responses((status = 200, description = "OpenAPI 3.1.", body = IndexMap<String, Value>)))]
pub(super) async fn openapi(State(referee): App, Prefix(prefix): Prefix) -> Result<Response> {
    static TEXT: LazyLock<referee::Result<Vec<u8>>> =
        LazyLock::new(|| referee::json(http::document()));
    let text =
        referee.work(&referee.own_shares, 0, |_| TEXT.as_deref().map_err(Clone::clone)).await?;
    Ok(served_at(&prefix, text))
}

/// Read one game's document
///
/// This game's routes and those that all share, tagged by resource.
#[utoipa::path(get, path = "/v1/{ruleset}/openapi.json", operation_id = "get_openapi", security(()),
    params(RulesetPath),
    responses((status = 200, description = "OpenAPI 3.1.", body = IndexMap<String, Value>)))]
pub(super) async fn game_openapi(
    State(referee): App,
    Ruleset(game): Ruleset,
    Prefix(prefix): Prefix,
) -> Result<Response> {
    static TEXTS: LazyLock<referee::Result<BTreeMap<&str, Vec<u8>>>> = LazyLock::new(|| {
        crate::rulesets::all()
            .map(|game| Ok((game.info().id, referee::json(&http::document_of(game))?)))
            .collect()
    });
    let texts =
        referee.work(&referee.own_shares, 0, |_| TEXTS.as_ref().map_err(Clone::clone)).await?;
    let text =
        texts.get(game.info().id).ok_or_else(|| referee::failure("a game has no document"))?;
    Ok(served_at(&prefix, text))
}

fn served_at(prefix: &str, document: &'static [u8]) -> Response {
    if prefix.is_empty() {
        return answer::send(answer::JSON, document);
    }
    // An edit of the text, because the document is too large to write out for each request.
    let servers = |url: &str| format!(r#""servers":[{{"url":"{url}"}}]"#);
    answer::send(
        answer::JSON,
        String::from_utf8_lossy(document).replacen(&servers("/"), &servers(prefix), 1),
    )
}
