//! Swagger UI, from files inside the binary.

use std::sync::Arc;

use axum::{
    Router,
    http::header,
    response::{Html, IntoResponse, Response},
    routing::get,
};
use utoipa_swagger_ui::{Config, Url};

use super::{
    params::At,
    prefix::{Prefix, VARY},
};
use crate::{
    engine::primitives::Code,
    referee::{Referee, Result, failure},
    rulesets,
    wire::Problem,
};

/// The files that the page loads. They are no part of the API.
pub(super) fn assets() -> Router<Arc<Referee>> {
    Router::new().route("/docs/", get(page)).route("/docs/{file}", get(asset))
}

/// Browse the API
///
/// Swagger UI, which needs no network.
#[utoipa::path(get, path = "/docs", operation_id = "browse_docs", security(()),
    responses((status = 200, description = "A web page.", body = String, content_type = "text/html")))]
pub(super) async fn page(Prefix(prefix): Prefix) -> Result<Response> {
    let page = String::from_utf8_lossy(&file("index.html", &prefix)?.1).into_owned();
    let head = format!(r#"<head><base href="{prefix}/docs/">"#);
    Ok(([VARY], Html(page.replace("<head>", &head).replace("Swagger UI", "Fray"))).into_response())
}

async fn asset(At(name): At<String>, Prefix(prefix): Prefix) -> Result<Response> {
    let (content_type, bytes) = file(&name, &prefix)?;
    Ok(([VARY], [(header::CONTENT_TYPE, content_type)], bytes).into_response())
}

/// Its content type, and its bytes.
fn file(name: &str, prefix: &str) -> Result<(String, Vec<u8>)> {
    let missing = || Problem::new(Code::NOT_FOUND, "There is no such file.");
    // The first is the one that opens. The whole document takes a browser seconds.
    let games = rulesets::all()
        .map(|game| (game.info().name, format!("{prefix}/v1/{}/openapi.json", game.info().id)));
    let documents: Vec<_> =
        games.chain([("All games", format!("{prefix}/openapi.json"))]).collect();
    let config = Config::new(documents.iter().map(|(name, url)| Url::new(name, url)));
    let config = config
        .validator_url("none")
        .doc_expansion("list")
        .filter(true)
        .default_models_expand_depth(-1);
    let file =
        utoipa_swagger_ui::serve(name, Arc::new(config)).map_err(failure)?.ok_or_else(missing)?;
    Ok((file.content_type, file.bytes.into_owned()))
}
