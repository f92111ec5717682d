//! Export and import.

use axum::body::Body;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    Settings,
    engine::primitives::Code,
    format::{self, Kind, Unreadable},
    game::Game,
    http::{
        answer::{Stored, Streamed},
        body,
        caller::{Call, Keyed},
        import_limits,
        params::{AsSeat, EncounterPath, RetryKey, Ruleset, RulesetPath},
    },
    referee::{Export, Permission, Result, failure},
    spec,
    wire::{Problem, View},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ImportQuery {
    /// The new encounter's id. The default is a random one.
    id: Option<String>,
}

/// Export a fight
///
/// For the GM: the whole log with every secret and the seed, and no tokens.
#[utoipa::path(get, path = "/v1/{ruleset}/encounters/{id}/export", operation_id = "export_encounter",
    params(EncounterPath, AsSeat),
    responses((status = 200, description = "The fight as one document.")))]
pub(super) async fn export(mut call: Call) -> Result<Streamed<Export>> {
    let access = call.authorize(Permission::GmRead).await?;
    Ok(Streamed::new(call.referee.export(access)))
}

/// Import a fight
///
/// Makes a new encounter of an export, from any server and either store; it goes on with the same
/// dice. Each entry is checked but not judged again, and a bad one is refused with `invalid` and
/// its `pointer`. It takes the server key.
#[utoipa::path(post, path = "/v1/{ruleset}/imports", operation_id = "import_encounter",
    params(RulesetPath, ImportQuery, RetryKey), request_body = Export,
    responses((status = 201, description = "The GM's view of the new encounter.",
        headers(("Location" = String, description = "The encounter's path.")))))]
pub(super) async fn import(
    Keyed { referee, query, attempt }: Keyed<ImportQuery>,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Stored<View>> {
    let turn = referee.turn_to_import().await?;
    let settings = referee.settings.clone();
    let bytes = body::bytes(&settings, body, settings.max_import_bytes).await?;
    // The turn goes with the work, which outlives a caller that hangs up.
    let reading = referee.work(bytes.len(), move |_| {
        let export = read(game, &bytes, &settings)?;
        Ok((export, turn, attempt.map(|attempt| attempt.of_bytes(&bytes))))
    });
    let (export, turn, retry) = reading.await?;
    let view = referee.import(game, export, turn, query.id.as_deref(), retry.as_ref()).await?;
    Ok(Stored::created(game, "encounters", view))
}

/// A tree is built only to say what is wrong with an export, and only of a small one.
fn read(game: &dyn Game, bytes: &[u8], settings: &Settings) -> Result<Export> {
    let text = spec::decode(bytes)?;
    let is_small = import_limits::export(&text, settings)?;
    format::read(Kind::Export, game.info().id, text.as_bytes()).or_else(|cause| {
        let Unreadable::Malformed(error) = cause else {
            return Err(Problem::unreadable("export", &cause));
        };
        if is_small {
            let tree = spec::parse(
                bytes,
                settings.max_json_depth + import_limits::EXTRA_DEPTH,
                usize::MAX,
            )?;
            let export =
                serde_json::to_vec(&game.schemas().conform::<Export>(tree)?).map_err(failure)?;
            let export = format::read(Kind::Export, game.info().id, &export);
            return export.map_err(|cause| Problem::unreadable("export", &cause));
        }
        let code = if error.is_data() { Code::INVALID } else { Code::MALFORMED };
        Err(Problem::new(code, format!("The export cannot be read: {:.200}.", error.to_string())))
    })
}
