//! The table page, from files inside the binary. It is no part of the API, which is all it uses.

use std::{borrow::Cow, sync::Arc};

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use rust_embed::{EmbeddedFile, RustEmbed};
use sha2::{Digest, Sha256};

use super::{
    params::At,
    prefix::{Prefix, VARY},
};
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

/// The client's retrying and following, which the page imports as `core/`.
#[derive(RustEmbed)]
#[folder = "clients/typescript/src/core"]
struct ClientCore;

pub(super) fn routes() -> Router<Arc<Referee>> {
    Router::new().route("/", get(index)).route("/page/{*file}", get(asset))
}

async fn index(Prefix(prefix): Prefix, request: HeaderMap) -> Result<Response> {
    const NAME: &str = "index.html";
    let (mut page, mut policy) = (find(NAME)?.data, Cow::Borrowed(POLICY));
    // The page's paths are relative, and a proxy may serve it at `/fray` as well as at `/fray/`.
    if !prefix.is_empty() {
        let head = format!(r#"<head><base href="{prefix}/">"#);
        page = String::from_utf8_lossy(&page).replace("<head>", &head).into_bytes().into();
        policy = POLICY.replace("base-uri 'none'", "base-uri 'self'").into();
    }
    let hash = Sha256::digest(&page).into();
    Ok(([VARY], send(NAME, page, hash, &policy, &request)).into_response())
}

async fn asset(At(name): At<String>, request: HeaderMap) -> Result<Response> {
    let file = find(&name)?;
    Ok(send(&name, file.data, file.metadata.sha256_hash(), POLICY, &request))
}

fn find(name: &str) -> Result<EmbeddedFile> {
    let file = name.strip_prefix("core/").map_or_else(|| Files::get(name), ClientCore::get);
    file.ok_or_else(|| Problem::new(Code::NOT_FOUND, "There is no such file."))
}

fn send(
    name: &str,
    body: Cow<'static, [u8]>,
    hash: [u8; 32],
    policy: &str,
    request: &HeaderMap,
) -> Response {
    let tag = format!("\"{}\"", BASE64_URL_SAFE_NO_PAD.encode(hash));
    let headers = [
        (header::CONTENT_TYPE, content_type(name)),
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        // Checked on every load, so that an upgrade never mixes old modules with new.
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &tag),
    ];
    if is_held(&tag, request) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, body).into_response()
}

/// Whether `If-None-Match` lists the tag. A proxy that compresses makes it weak.
fn is_held(tag: &str, request: &HeaderMap) -> bool {
    let lists = request.get_all(header::IF_NONE_MATCH).iter().filter_map(|list| list.to_str().ok());
    let mut held = lists.flat_map(|list| list.split(',')).map(str::trim);
    held.any(|held| held == "*" || held.strip_prefix("W/").unwrap_or(held) == tag)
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
