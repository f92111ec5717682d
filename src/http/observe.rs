//! Around every request: its id, its log line, its metrics, its prefix, and a net for panics.
//!
//! Only the route's pattern and an encounter's id are logged, never the URL, which may hold a token.

use std::{
    panic::AssertUnwindSafe,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
    time::Instant,
};

use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderName, HeaderValue, Method},
    middleware::Next,
    response::{IntoResponse, Response},
};
use futures_util::FutureExt;
use tracing::Instrument;

use super::{App, body, prefix::Prefix};
use crate::referee::failure;

pub(super) const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub(super) async fn observe(State(referee): App, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let (id, method, uri) = (request_id(&request), method(request.method()), request.uri().clone());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let route = route.as_ref().map_or("unknown", MatchedPath::as_str);
    let prefix = Prefix::of(request.headers());
    let span = tracing::error_span!("request", id = %id.to_str().unwrap_or_default());

    let answer = AssertUnwindSafe(body::keeping_room(next.run(request))).catch_unwind();
    let answer = answer.instrument(span.clone()).await;
    let _entered = span.enter();
    let mut response = answer.unwrap_or_else(|_| failure("the request panicked").into_response());

    let (status, took) = (response.status().as_u16(), started.elapsed());
    referee.metrics.served(method, route, status, took);
    let (ms, encounter) = (took.as_secs_f64() * 1e3, || encounter(route, uri.path()));
    match status {
        500.. => tracing::warn!(method, route, encounter = encounter(), status, ms, "failed"),
        400.. => tracing::debug!(method, route, status, ms, "refused"),
        _ => tracing::debug!(method, route, encounter = encounter(), status, ms, "answered"),
    }
    response.headers_mut().insert(REQUEST_ID, id);
    prefix.add_to_location(response.headers_mut());
    response
}

/// The caller's own id if it is a plain one, or else a new one.
fn request_id(request: &Request) -> HeaderValue {
    static NEXT: LazyLock<AtomicU64> =
        LazyLock::new(|| getrandom::u64().unwrap_or_default().into());
    let plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:=/+".contains(byte);
    match request.headers().get(REQUEST_ID) {
        Some(id) if (1..=128).contains(&id.len()) && id.as_bytes().iter().all(plain) => id.clone(),
        _ => NEXT.fetch_add(1, Ordering::Relaxed).into(),
    }
}

/// One of a fixed few, since each makes a series of metrics.
fn method(method: &Method) -> &'static str {
    let known = ["GET", "POST", "PATCH", "PUT", "DELETE", "HEAD", "OPTIONS"];
    known.into_iter().find(|name| method == name).unwrap_or("OTHER")
}

fn encounter<'a>(route: &str, path: &'a str) -> Option<&'a str> {
    let mut segments = path.split('/').skip_while(|segment| *segment != "encounters");
    segments.nth(1).filter(|_| route.contains("/encounters/{id}"))
}
