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
mod wrong_method;
mod wrong_path;

use std::sync::{Arc, LazyLock};

use axum::{Router, extract::State, middleware};
use serde_json::Value;
use tower_http::{
    CompressionLevel,
    compression::{
        CompressionLayer, Predicate,
        predicate::{NotForContentType, SizeAbove},
    },
    cors::CorsLayer,
};

use crate::{game::Game, referee::Referee, rulesets, spec};

pub(crate) use connections::serve;
pub(crate) use cors::cors;

/// An answer this large is compressed, for a caller that takes gzip. An ordinary entry is smaller.
const COMPRESSED_BYTES: u64 = 16 << 10;

type App = State<Arc<Referee>>;

pub(crate) fn router(referee: Arc<Referee>, cors: Option<CorsLayer>) -> Router {
    let is_worth_compressing =
        SizeAbove::new(COMPRESSED_BYTES).and(NotForContentType::SSE).and(NotForContentType::IMAGES);
    let compression = CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(is_worth_compressing);
    let router = Router::from(routes::all())
        .merge(docs::assets())
        .merge(page::routes())
        .fallback(wrong_path::refuse)
        .method_not_allowed_fallback(wrong_method::refuse)
        // In one call, since each wraps every route in a box of its own.
        .layer((middleware::from_fn_with_state(referee.clone(), observe::observe), compression))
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

/// One game's part of it.
pub(crate) fn document_of(game: &dyn Game) -> Value {
    let others: Vec<_> =
        rulesets::all().map(|other| other.info().id).filter(|id| *id != game.info().id).collect();
    spec::of_one_game(document(), game.info(), &others)
}
