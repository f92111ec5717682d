//! Playing a setup many times.

use axum::body::Body;

use crate::{
    http::{
        caller::InCampaign,
        params::{Ruleset, RulesetPath},
    },
    referee::{Result, Written},
    wire::{NewSimulation, Simulation},
};

/// Simulate a fight
///
/// Plays the setup out many times with the game's policy on both sides, and stores nothing. The
/// same seed gives the same result. It is bounded in runs and in time, and stops if the caller goes
/// away. It is for the key or a campaign's GM.
#[utoipa::path(post, path = "/v1/{ruleset}/simulations", operation_id = "simulate",
    params(RulesetPath), request_body = NewSimulation,
    responses((status = 200, description = "How the fights went.")))]
pub(super) async fn simulate(
    call: InCampaign,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Written<Simulation>> {
    let (request, _) = call.body.read(game, body).await?;
    Written::of(&call.referee.simulate(&call.access, game, request).await?)
}
