//! Playing a setup many times.

use axum::body::Body;

use crate::{
    http::{
        caller::Keyed,
        params::{Ruleset, RulesetPath},
    },
    referee::{Result, Written},
    wire::{NewSimulation, Simulation},
};

/// Simulate a fight
///
/// Plays the setup out many times with the game's policy on both sides, and stores nothing. The
/// same seed gives the same result. It is bounded in runs and in time, and stops if the caller goes
/// away. It takes the server key.
#[utoipa::path(post, path = "/v1/{ruleset}/simulations", operation_id = "simulate",
    params(RulesetPath), request_body = NewSimulation,
    responses((status = 200, description = "How the fights went.")))]
pub(super) async fn simulate(
    key: Keyed,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Written<Simulation>> {
    let (value, _) = key.json(body).await?;
    let request = key.read(game, value).await?;
    Written::of(&key.referee.simulate(game, request).await?)
}
