//! Responses: JSON, and the one shape of every error.

use std::{convert::Infallible, marker::PhantomData};

use axum::{
    body::Body,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use futures_util::{Stream, StreamExt, TryStreamExt};

use crate::{
    game::Game,
    referee::{Identified, Result, Written},
    wire::Problem,
};

pub(super) const JSON: &str = "application/json";

/// A 200. What one seat sees must reach no other through a cache.
pub(super) fn send(content_type: &'static str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

impl<T> IntoResponse for Written<T> {
    fn into_response(self) -> Response {
        send(JSON, self.into_bytes())
    }
}

/// The JSON of a `T`, sent as it is made.
pub(super) struct Streamed<T>(Body, PhantomData<fn() -> T>);

impl<T> Streamed<T> {
    pub fn new(pieces: impl Stream<Item = Result<Vec<u8>>> + Send + 'static) -> Self {
        Self(Body::from_stream(pieces.map_err(break_off)), PhantomData)
    }
}

impl<T> IntoResponse for Streamed<T> {
    fn into_response(self) -> Response {
        send(JSON, self.0)
    }
}

/// Something that has been stored: a 201 with its path or, in the place of another, a 200.
pub(super) struct Stored<T> {
    location: Option<String>,
    body: Written<T>,
}

impl<T> Stored<T> {
    pub fn created(
        game: &dyn Game,
        collection: &str,
        Identified { id, body }: Identified<T>,
    ) -> Self {
        Self { location: Some(format!("/v1/{}/{collection}/{id}", game.info().id)), body }
    }

    pub fn replaced(body: Written<T>) -> Self {
        Self { location: None, body }
    }
}

impl<T> IntoResponse for Stored<T> {
    fn into_response(self) -> Response {
        match self.location {
            Some(path) => {
                (StatusCode::CREATED, [(header::LOCATION, path)], self.body).into_response()
            }
            None => self.body.into_response(),
        }
    }
}

/// An answer with the `ETag` of the character or campaign that it shows.
pub(super) struct Tagged<A>(pub String, pub A);

impl<T> Tagged<Written<T>> {
    pub fn of(body: Written<T>) -> Self {
        Self(body.tag(), body)
    }
}

impl<T> Tagged<Stored<T>> {
    pub fn created(game: &dyn Game, collection: &str, made: Identified<T>) -> Self {
        Self(made.body.tag(), Stored::created(game, collection, made))
    }
}

impl<A: IntoResponse> IntoResponse for Tagged<A> {
    fn into_response(self) -> Response {
        ([(header::ETAG, format!("\"{}\"", self.0))], self.1).into_response()
    }
}

/// Server-sent events. A stream has no way to tell of a failure but to end.
pub(super) fn events(messages: impl Stream<Item = Vec<u8>> + Send + 'static) -> Response {
    let response = send("text/event-stream", Body::from_stream(messages.map(Ok::<_, Infallible>)));
    ([("x-accel-buffering", "no")], response).into_response()
}

pub(super) const KEEP_ALIVE: &[u8] = b": keep-alive\n\n";

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let body = serde_json::to_vec(&self).unwrap_or_default();
        let mut response = send("application/problem+json", body);
        *response.status_mut() = status;
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                (header::RETRY_AFTER, "1")
            }
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

/// Ends a streamed body in a way that the caller cannot take for its proper end.
pub(super) fn break_off(problem: Problem) -> std::io::Error {
    std::io::Error::other(problem.detail.into_string())
}
