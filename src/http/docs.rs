//! Swagger UI, from files inside the binary.

use std::sync::Arc;

use axum::{
    Router,
    http::header,
    response::{Html, IntoResponse, Response},
    routing::get,
};
use utoipa_swagger_ui::{Config, SwaggerFile};

use super::params::At;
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
pub(super) async fn page() -> Result<Html<String>> {
    let page = String::from_utf8_lossy(&file("index.html")?.bytes).into_owned();
    Ok(Html(page.replace("<head>", r#"<head><base href="/docs/">"#).replace("Swagger UI", "Fray")))
}

async fn asset(At(name): At<String>) -> Result<Response> {
    let file = file(&name)?;
    Ok(([(header::CONTENT_TYPE, file.content_type)], file.bytes).into_response())
}

fn file(name: &str) -> Result<SwaggerFile<'static>> {
    let missing = || Problem::new(Code::NOT_FOUND, "There is no such file.");
    let config = Config::from("/openapi.json").validator_url("none").doc_expansion("none");
    utoipa_swagger_ui::serve(name, Arc::new(config)).map_err(failure)?.ok_or_else(missing)
}
