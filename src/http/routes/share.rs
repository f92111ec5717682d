//! Importing a character from a share string, in the games that have one.

use axum::{Extension, body::Body};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use crate::{
    Settings,
    engine::primitives::{Code, GameShare},
    game::{Game, Imported, ShareHook},
    http::{
        answer::{Stored, Tagged},
        caller::InCampaign,
        params::{IfTag, RetryKey},
    },
    referee::{self, GmAccess, Identified, PlayerAccess, Result, Terms, Written, failure},
    spec,
    wire::{Character, NewCharacter, Share},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ShareQuery {
    /// The id to store it under. A character with that id is replaced, and keeps its `metadata`,
    /// standing orders and house rules. The default is a new, random id.
    id: Option<String>,
}

/// A stored character, and what its share string held that Fray does not enforce.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes what `with_warnings` writes")]
pub(super) struct ImportedCharacter {
    #[serde(flatten)]
    character: Character,
    /// Sentences for the player to read.
    warnings: Vec<String>,
}

/// Import a character
///
/// Stores the character in a share string of the game's sheet app, sent bare or in JSON. A bad
/// string is refused with `invalid`, and `facts.key` names the key at fault.
#[utoipa::path(post, path = "/v1/{ruleset}/characters/import", operation_id = "import_character",
    params(ShareQuery, RetryKey, IfTag),
    request_body(content((GameShare = "application/json"), (String = "text/plain"))),
    responses(
        (status = 200, description = "The character, stored under `id`."),
        (status = 201, description = "The character, with a new id.",
            headers(("Location" = String, description = "The character's path.")))))]
pub(super) async fn import(
    call: InCampaign<PlayerAccess, ShareQuery>,
    Extension(game): Extension<&'static dyn Game>,
    body: Body,
) -> Result<Tagged<Stored<ImportedCharacter>>> {
    let hook = game
        .hooks()
        .share
        .ok_or_else(|| failure("a route is registered for a game that lacks its hook"))?;
    let Share { share } =
        game.schemas().read(as_json(&call.body.bytes(body).await?, &call.referee.settings)?)?;
    let terms =
        call.terms(call.body.attempt.clone().map(|attempt| attempt.of_bytes(share.as_bytes())));
    let Imported { character, warnings } =
        call.referee.work(call.access.shares(), share.len(), move |_| (hook.read)(&share)).await?;
    let Identified { id, body } =
        store(&call, game, hook, character, &terms).await.map_err(hook.blame)?;
    let (tag, body) = (body.tag(), with_warnings(body, &warnings)?);
    Ok(Tagged(
        tag,
        match call.query.id {
            Some(_) => Stored::replaced(body),
            None => Stored::created(game, "characters", Identified { id, body }),
        },
    ))
}

/// A body in either form as a [`Share`]. A wrapped string may have been pasted into the JSON.
fn as_json(bytes: &[u8], settings: &Settings) -> Result<Value> {
    let text = spec::decode(bytes)?;
    if !text.contains('{') {
        return Ok(json!({ "share": text }));
    }
    Ok(spec::parse(
        text.replace(['\n', '\r', '\t'], " ").as_bytes(),
        settings.max_json_depth,
        settings.body_values(),
    )?)
}

/// A player can only replace a character of its own.
async fn store(
    call: &InCampaign<PlayerAccess, ShareQuery>,
    game: &'static dyn Game,
    hook: ShareHook,
    character: NewCharacter,
    terms: &Terms,
) -> Result<Identified<Character>> {
    let written = serde_json::to_value(character).map_err(failure)?;
    let new = NewCharacter { id: call.query.id.clone(), ..game.schemas().read(written)? };
    if let Some(id) = &new.id {
        let imported = new.clone();
        match call
            .referee
            .change_character(&call.access, game, id, terms, move |_, old| {
                (hook.replace)(old, imported.clone())
            })
            .await
        {
            Err(problem) if problem.code == Code::NOT_FOUND.name && terms.tag.is_none() => {}
            replaced => return replaced,
        }
    }
    let access = GmAccess::try_from((*call.access).clone())?;
    call.referee.create_character(&access, game, &new, terms.retry.as_ref()).await
}

fn with_warnings(
    character: Written<Character>,
    warnings: &[String],
) -> Result<Written<ImportedCharacter>> {
    let mut json = character.into_bytes();
    json.pop_if(|last| *last == b'}');
    json.extend([br#","warnings":"#, &referee::json(&warnings)?[..], b"}"].concat());
    Ok(Written::assembled(json))
}
