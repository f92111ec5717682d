//! The table page, from files inside the binary. It is no part of the API, which is all it uses.

use std::sync::Arc;

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use rust_embed::RustEmbed;

use super::params::At;
use crate::{
    engine::primitives::Code,
    referee::{Referee, Result},
    wire::Problem,
};

/// Only the page's own files run, it talks only to this server, and no string can become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

#[derive(RustEmbed)]
#[folder = "web/page"]
struct Files;

pub(super) fn routes() -> Router<Arc<Referee>> {
    Router::new().route("/", get(index)).route("/page/{*file}", get(asset))
}

async fn index(headers: HeaderMap) -> Result<Response> {
    send("index.html", &headers)
}

async fn asset(At(name): At<String>, headers: HeaderMap) -> Result<Response> {
    send(&name, &headers)
}

fn send(name: &str, request: &HeaderMap) -> Result<Response> {
    let missing = || Problem::new(Code::NOT_FOUND, "There is no such file.");
    let file = Files::get(name).ok_or_else(missing)?;
    let tag = format!("\"{}\"", BASE64_URL_SAFE_NO_PAD.encode(file.metadata.sha256_hash()));
    let headers = [
        (header::CONTENT_TYPE, content_type(name)),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        // Checked on every load, so that an upgrade never mixes old modules with new.
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &tag),
    ];
    if request.get(header::IF_NONE_MATCH).is_some_and(|held| *held == tag) {
        return Ok((StatusCode::NOT_MODIFIED, headers).into_response());
    }
    Ok((headers, file.data).into_response())
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
