//! Every route. A handler's doc comment is its summary and description in the OpenAPI document.

mod campaigns;
mod characters;
mod combatants;
mod encounters;
mod events;
mod feed;
mod members;
mod play;
mod register;
mod server;
mod share;
mod simulations;
mod stream;
mod tokens;
mod transfer;
mod webhooks;

use std::sync::Arc;

use axum::Extension;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use self::register::route;
use super::docs;
use crate::{game::Hooks, referee::Referee, rulesets};

pub(super) fn all() -> OpenApiRouter<Arc<Referee>> {
    OpenApiRouter::new()
        .routes(route!(server::rulesets))
        .routes(route!(server::catalog))
        .routes(route!(server::me))
        .routes(route!(encounters::list))
        .routes(route!(encounters::create))
        .routes(route!(encounters::read))
        .routes(route!(encounters::patch))
        .routes(route!(encounters::delete))
        .routes(route!(play::options))
        .routes(route!(play::submit))
        .routes(route!(play::preview))
        .routes(route!(play::undo))
        .routes(route!(combatants::join))
        .routes(route!(combatants::patch))
        .routes(route!(combatants::leave))
        .routes(route!(combatants::save))
        .routes(route!(combatants::save_party))
        .routes(route!(events::page))
        .routes(route!(events::transcript))
        .routes(route!(stream::open))
        .routes(route!(tokens::create))
        .routes(route!(tokens::list))
        .routes(route!(tokens::patch))
        .routes(route!(tokens::revoke))
        .routes(route!(transfer::export))
        .routes(route!(transfer::import))
        .routes(route!(simulations::simulate))
        .routes(route!(characters::create))
        .routes(route!(characters::preview))
        .routes(route!(characters::list))
        .routes(route!(characters::read))
        .routes(route!(characters::replace))
        .routes(route!(characters::patch))
        .routes(route!(characters::delete))
        .merge(for_games_that(|hooks| hooks.share.is_some(), route!(share::import)))
        .routes(route!(characters::rest))
        .routes(route!(campaigns::list))
        .routes(route!(campaigns::create))
        .routes(route!(transfer::import_campaign))
        .routes(route!(campaigns::read))
        .routes(route!(campaigns::patch))
        .routes(route!(campaigns::delete))
        .routes(route!(campaigns::usage))
        .routes(route!(transfer::export_campaign))
        .routes(route!(members::create))
        .routes(route!(members::list))
        .routes(route!(members::patch))
        .routes(route!(members::renew))
        .routes(route!(members::delete))
        .routes(route!(feed::page))
        .routes(route!(feed::open))
        .routes(route!(webhooks::create))
        .routes(route!(webhooks::list))
        .routes(route!(webhooks::delete))
        .routes(route!(webhooks::deliveries))
        .routes(route!(webhooks::test))
        .routes(route!(server::health))
        .routes(route!(server::readiness))
        .routes(route!(server::metrics))
        .routes(route!(server::openapi))
        .routes(route!(server::game_openapi))
        .routes(route!(docs::page))
}

/// A route under the path of each game that has its hook, and of no other.
fn for_games_that(
    have: fn(&Hooks) -> bool,
    (schemas, paths, handler): UtoipaMethodRouter<Arc<Referee>>,
) -> OpenApiRouter<Arc<Referee>> {
    rulesets::all().filter(|game| have(game.hooks())).fold(OpenApiRouter::new(), |router, game| {
        let mut own = paths.clone();
        own.paths = own
            .paths
            .into_iter()
            .map(|(path, item)| (path.replace("{ruleset}", game.info().id), item))
            .collect();
        router.routes((schemas.clone(), own, handler.clone().layer(Extension(game))))
    })
}
