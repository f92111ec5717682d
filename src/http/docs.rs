//! Swagger UI, from files inside the binary.

use std::sync::Arc;

use axum::{
    Router,
    http::header,
    response::{Html, IntoResponse, Response},
    routing::get,
};
use utoipa_swagger_ui::{Config, SwaggerFile};

use super::{
    params::At,
    prefix::{Prefix, VARY},
};
use crate::{
    engine::primitives::Code,
    referee::{Referee, Result, failure},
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
    let page = String::from_utf8_lossy(&file("index.html", &prefix)?.bytes).into_owned();
    let head = format!(r#"<head><base href="{prefix}/docs/">"#);
    Ok(([VARY], Html(page.replace("<head>", &head).replace("Swagger UI", "Fray"))).into_response())
}

async fn asset(At(name): At<String>, Prefix(prefix): Prefix) -> Result<Response> {
    let file = file(&name, &prefix)?;
    Ok(([VARY], [(header::CONTENT_TYPE, file.content_type)], file.bytes).into_response())
}

fn file(name: &str, prefix: &str) -> Result<SwaggerFile<'static>> {
    let missing = || Problem::new(Code::NOT_FOUND, "There is no such file.");
    let config = Config::from(format!("{prefix}/openapi.json"));
    let config = config.validator_url("none").doc_expansion("none");
    utoipa_swagger_ui::serve(name, Arc::new(config)).map_err(failure)?.ok_or_else(missing)
}
