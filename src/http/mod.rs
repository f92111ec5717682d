//! Routes, credentials, problems and streams. A handler holds no rule and no SQL.
//!
//! Each route is written once for all games, under `/v1/{ruleset}`, and registered together with
//! its OpenAPI entry.

mod answer;
mod body;
mod caller;
mod connections;
mod cors;
mod docs;
mod import_limits;
mod observe;
mod page;
mod params;
mod prefix;
mod routes;

use std::sync::{Arc, LazyLock};

use axum::{Router, extract::State, middleware};
use serde_json::Value;
use tower_http::cors::CorsLayer;

use crate::{engine::primitives::Code, referee::Referee, rulesets, spec, wire::Problem};

pub(crate) use connections::serve;
pub(crate) use cors::cors;

type App = State<Arc<Referee>>;

pub(crate) fn router(referee: Arc<Referee>, cors: Option<CorsLayer>) -> Router {
    let router = Router::from(routes::all())
        .merge(docs::assets())
        .merge(page::routes())
        .fallback(async || {
            Problem::new(Code::NOT_FOUND, "There is no such route; /docs lists them.")
        })
        .method_not_allowed_fallback(async || {
            Problem::new(Code::METHOD_NOT_ALLOWED, "This route takes only the methods in `Allow`.")
        })
        .layer(middleware::from_fn_with_state(referee.clone(), observe::observe))
        .with_state(referee);
    cors.into_iter().fold(router, Router::layer)
}

/// The OpenAPI document.
pub(crate) fn document() -> &'static Value {
    static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
        let games: Vec<_> = rulesets::all().map(|game| game.schemas()).collect();
        spec::document(routes::all().into_openapi(), &games)
    });
    &DOCUMENT
}
