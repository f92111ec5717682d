//! Playing: what may be done, trying it, doing it, and taking it back.

use axum::body::Body;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    engine::primitives::{Id, Meter},
    game::{Detail, WriteRequest},
    http::{
        caller::Call,
        params::{AsSeat, EncounterPath, EntryForm, IfMatch, RetryKey},
    },
    referee::{Intent, Permission, Result, Written},
    wire::{Assume, Entry, Options, Preview, Submission, Undo},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct OptionsQuery {
    /// Only this combatant's.
    #[param(value_type = Option<String>)]
    actor: Option<Id>,
    /// With `true`, each option has its `chances`.
    odds: Option<bool>,
    /// What the odds take others to answer: each prompt's `default`, or what is `likely`.
    #[param(inline)]
    assume: Option<Assume>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct PreviewQuery {
    /// With `false`, only the verdict and the cost, which is much quicker.
    odds: Option<bool>,
    /// With `false`, `defenses` is left empty, which is quicker and enough for a button.
    defenses: Option<bool>,
    /// What the odds take others to answer: each prompt's `default`, or what is `likely`.
    #[param(inline)]
    assume: Option<Assume>,
}

/// List what may be submitted
///
/// Each option's `submission` is accepted as it is, or with any one of its `choices` swapped in.
/// `unavailable` says why the other actions are not.
#[utoipa::path(get, path = "/v1/{ruleset}/encounters/{id}/options", operation_id = "list_options",
    params(EncounterPath, OptionsQuery, AsSeat),
    responses((status = 200, description = "The caller's options.")))]
pub(super) async fn options(mut call: Call<OptionsQuery>) -> Result<Written<Options>> {
    let access = call.authorize(Permission::Read).await?;
    let OptionsQuery { actor, odds, assume } = call.query;
    let odds = (odds == Some(true)).then(|| assume.unwrap_or_default());
    let held = access.clone();
    call.referee
        .read(&access, move |meter| {
            Written::of(&held.encounter().options(&held.viewer, actor.as_ref(), odds, meter)?)
        })
        .await
}

/// Act, answer a prompt, or give an order
///
/// The fight runs on until it needs another decision; the entry's `prompts` say whose. A player
/// acts only for its own combatants. A 409 means that it is the wrong moment, and a 422 that a rule
/// is in the way.
#[utoipa::path(post, path = "/v1/{ruleset}/encounters/{id}/actions", operation_id = "submit",
    params(EncounterPath, AsSeat, RetryKey, IfMatch, EntryForm), request_body = Submission,
    responses((status = 200, description = "The new entry.")))]
pub(super) async fn submit(call: Call, body: Body) -> Result<Written<Entry>> {
    call.command(Permission::Play, body, WriteRequest::Submit).await
}

/// Try a submission
///
/// Gives the verdict and cost that submitting it would, and the odds. It stores nothing and uses no
/// dice. A refusal by the rules is a 200 with `legal` false.
#[utoipa::path(post, path = "/v1/{ruleset}/encounters/{id}/preview", operation_id = "preview",
    params(EncounterPath, PreviewQuery, AsSeat), request_body = Submission,
    responses((status = 200, description = "The verdict.")))]
pub(super) async fn preview(mut call: Call<PreviewQuery>, body: Body) -> Result<Written<Preview>> {
    let access = call.authorize(Permission::Play).await?;
    let (submission, _) = call.body.read(call.target.game, body).await?;
    let detail = match call.query {
        PreviewQuery { odds: Some(false), .. } => Detail::Verdict,
        PreviewQuery { defenses: Some(false), .. } => Detail::Odds,
        _ => Detail::Defenses,
    };
    let (held, assume) = (access.clone(), call.query.assume.unwrap_or_default());
    let job = move |meter: &Meter| {
        Written::of(&held.encounter().preview(&submission, detail, assume, &held.viewer, meter)?)
    };
    call.referee.read(&access, job).await
}

/// Undo
///
/// For the GM: goes back to before the latest action with all that it set off, or to any version.
/// It is one more entry, and erases none. With nothing left it is refused with `nothing_to_undo`.
#[utoipa::path(post, path = "/v1/{ruleset}/encounters/{id}/undo", operation_id = "undo",
    params(EncounterPath, AsSeat, RetryKey, IfMatch, EntryForm), request_body = Undo,
    responses((status = 200, description = "The new entry.")))]
pub(super) async fn undo(mut call: Call, body: Body) -> Result<Written<Entry>> {
    let access = call.authorize_cached(Permission::GmWrite).await?;
    let value = call.body.json_or_nothing(body).await;
    let retry = value.as_ref().ok().and_then(|value| call.body.retry(value));
    let undo = async { call.body.conform(call.target.game, value?).await }.await;
    call.write(&access, retry, undo.map(Intent::Undo)).await
}
