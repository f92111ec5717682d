//! A changing cast.

use axum::body::Body;
use serde::Deserialize;
use serde_json::Value;
use utoipa::IntoParams;

use crate::{
    engine::primitives::Id,
    game::WriteRequest,
    http::{
        caller::Call,
        params::{AsSeat, At, EncounterPath, EntryForm, IfMatch, RetryKey},
    },
    referee::{Intent, Permission, Result, Written},
    wire::{Character, CombatantPatch, Entry, NewCombatant, PartySave, SavedParty},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct CombatantPath {
    /// The combatant's id.
    #[param(value_type = String)]
    cid: Id,
}

/// Add a combatant
///
/// For the GM, at any moment; it is in the entry's `changed`. An `id` that this encounter has ever
/// used is refused with `id_taken`. A seat's token may name only a `character` that is in the
/// fight already.
#[utoipa::path(post, path = "/v1/{ruleset}/encounters/{id}/combatants",
    operation_id = "add_combatant",
    params(EncounterPath, AsSeat, RetryKey, IfMatch, EntryForm), request_body = NewCombatant,
    responses((status = 200, description = "The new entry.")))]
pub(super) async fn join(mut call: Call, body: Body) -> Result<Written<Entry>> {
    let access = call.authorize_cached(Permission::GmWrite).await?;
    let value = call.body.json(body).await;
    let retry = value.as_ref().ok().and_then(|value| call.body.retry(value));
    let intent = async {
        let mut combatant = call.body.conform(call.target.game, value?).await?;
        call.referee.copy_joining_character(&call.target, &mut combatant).await?;
        Ok(Intent::Request(WriteRequest::Join(Box::new(combatant))))
    };
    let intent = intent.await;
    call.write(&access, retry, intent).await
}

/// Edit a combatant
///
/// The GM may change anything, at any moment. A player may change only the `standing_orders` of its
/// own combatants.
#[utoipa::path(patch, path = "/v1/{ruleset}/encounters/{id}/combatants/{cid}",
    operation_id = "patch_combatant",
    params(EncounterPath, CombatantPath, AsSeat, RetryKey, IfMatch, EntryForm), request_body = CombatantPatch,
    responses((status = 200, description = "The new entry.")))]
pub(super) async fn patch(
    call: Call,
    At(path): At<CombatantPath>,
    body: Body,
) -> Result<Written<Entry>> {
    call.command(Permission::Play, body, |patch| WriteRequest::Edit(path.cid, patch)).await
}

/// Remove a combatant
///
/// For the GM, at any moment. Its prompts close, and if it has the turn that passes on.
#[utoipa::path(delete, path = "/v1/{ruleset}/encounters/{id}/combatants/{cid}",
    operation_id = "remove_combatant",
    params(EncounterPath, CombatantPath, AsSeat, RetryKey, IfMatch, EntryForm),
    responses((status = 200, description = "The new entry.")))]
pub(super) async fn leave(mut call: Call, At(path): At<CombatantPath>) -> Result<Written<Entry>> {
    let access = call.authorize_cached(Permission::GmWrite).await?;
    let retry = call.body.retry(&Value::Null);
    call.write(&access, retry, Ok(Intent::Request(WriteRequest::Leave(path.cid)))).await
}

/// Save a combatant to its character
///
/// For the GM: writes its wounds, spent resources and lasting conditions back to the stored
/// character that it was copied from. The encounter does not change. Outside the default campaign it
/// also saves gear, and can conflict, as saving the party does.
#[utoipa::path(post, path = "/v1/{ruleset}/encounters/{id}/combatants/{cid}/save",
    operation_id = "save_combatant",
    params(EncounterPath, CombatantPath, AsSeat, RetryKey, IfMatch),
    responses((status = 200, description = "The character as it is now stored.")))]
pub(super) async fn save(
    mut call: Call,
    At(path): At<CombatantPath>,
) -> Result<Written<Character>> {
    call.authorize(Permission::GmWrite).await?;
    let retry = call.body.retry(&Value::Null);
    call.referee.save_combatant(&call.target, &path.cid, retry.as_ref()).await
}

/// Save the party
///
/// For the GM: writes each hero's wounds, pools, lasting conditions and gear back to its stored character, all or
/// none. If a character's own have changed since it was copied, it is refused with `stale_version`.
#[utoipa::path(post, path = "/v1/{ruleset}/encounters/{id}/save", operation_id = "save_party",
    params(EncounterPath, AsSeat, RetryKey, IfMatch), request_body = PartySave,
    responses((status = 200, description = "The characters as they are now stored.")))]
pub(super) async fn save_party(mut call: Call, body: Body) -> Result<Written<SavedParty>> {
    call.authorize(Permission::GmWrite).await?;
    let value = call.body.json_or_nothing(body).await?;
    let retry = call.body.retry(&value);
    let request: PartySave = call.body.conform(call.target.game, value).await?;
    call.referee.save_party(&call.target, &request, retry.as_ref()).await
}
