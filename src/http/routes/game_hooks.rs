//! The routes for characters that a game has only if it supplies their hooks.

use axum::{Extension, body::Body};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::characters::CharacterPath;
use crate::{
    Settings,
    engine::primitives::{Code, GameRest, GameShare},
    game::{Game, Imported, ShareHook},
    http::{
        answer::Stored,
        body,
        caller::Keyed,
        params::{At, RetryKey},
    },
    referee::{self, Identified, Referee, Result, Written, failure},
    spec,
    store::Retry,
    wire::{Character, NewCharacter, Problem, Share},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ShareQuery {
    /// The id to store it under. A character with that id is replaced, and keeps its `metadata`
    /// and house rules. The default is a new, random id.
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
    params(ShareQuery, RetryKey),
    request_body(content((GameShare = "application/json"), (String = "text/plain"))),
    responses(
        (status = 200, description = "The character, stored under `id`."),
        (status = 201, description = "The character, with a new id.",
            headers(("Location" = String, description = "The character's path.")))))]
pub(super) async fn import(
    Keyed { referee, query, attempt }: Keyed<ShareQuery>,
    Extension(game): Extension<&'static dyn Game>,
    body: Body,
) -> Result<Stored<ImportedCharacter>> {
    let (hook, settings) = (game.hooks().share.ok_or_else(no_hook)?, &referee.settings);
    let bytes = body::bytes(settings, body, settings.max_body_bytes).await?;
    let Share { share } = game.schemas().read(as_json(&bytes, settings)?)?;
    let retry = attempt.map(|attempt| attempt.of_bytes(share.as_bytes()));
    let Imported { character, warnings } =
        referee.work(share.len(), move |_| (hook.read)(&share)).await?;
    let stored = store(&referee, game, hook, character, query.id.as_deref(), retry.as_ref());
    let Identified { id, body } = stored.await.map_err(hook.blame)?;
    let body = with_warnings(body, &warnings)?;
    Ok(match query.id {
        Some(_) => Stored::replaced(body),
        None => Stored::created(game, "characters", Identified { id, body }),
    })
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

async fn store(
    referee: &Referee,
    game: &'static dyn Game,
    hook: ShareHook,
    character: NewCharacter,
    id: Option<&str>,
    retry: Option<&Retry>,
) -> Result<Identified<Character>> {
    let written = serde_json::to_value(character).map_err(failure)?;
    let new = NewCharacter { id: id.map(Into::into), ..game.schemas().read(written)? };
    if let Some(id) = id {
        let imported = new.clone();
        let replace = move |old| (hook.replace)(old, imported.clone());
        match referee.change_character(game, id, retry, replace).await {
            Err(problem) if problem.code == Code::NOT_FOUND.name => {}
            replaced => return replaced,
        }
    }
    referee.create_character(game, new, retry).await
}

/// Rest a character
///
/// No fight that it has joined changes. Save a combatant first, so that its wounds are the
/// character's.
#[utoipa::path(post, path = "/v1/{ruleset}/characters/{id}/rest", operation_id = "rest_character",
    params(CharacterPath, RetryKey), request_body = GameRest,
    responses((status = 200, description = "The character as it is now.")))]
pub(super) async fn rest(
    key: Keyed,
    Extension(game): Extension<&'static dyn Game>,
    At(CharacterPath { id }): At<CharacterPath>,
    body: Body,
) -> Result<Written<Character>> {
    let hook = game.hooks().rest.ok_or_else(no_hook)?;
    let (value, retry) = key.json(body).await?;
    let rest: GameRest = game.schemas().read(value)?;
    let rested = key
        .referee
        .change_character(game, &id, retry.as_ref(), move |old| Ok((hook.take)(&rest, old)?));
    Ok(rested.await?.body)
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

fn no_hook() -> Problem {
    failure("a route is registered for a game that lacks its hook")
}
