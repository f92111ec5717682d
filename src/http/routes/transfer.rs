//! Export and import.

use axum::body::Body;
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::{IntoParams, ToSchema};

use crate::{
    Settings,
    engine::primitives::Code,
    format::{self, Kind, Unreadable},
    game::Game,
    http::{
        answer::{Stored, Streamed, Tagged},
        body,
        caller::{Call, InCampaign, Keyed},
        import_limits,
        params::{AsSeat, CampaignPath, EncounterPath, RetryKey, Ruleset, RulesetPath},
    },
    referee::{CampaignExport, Export, GmAccess, Permission, Result, failure},
    spec,
    wire::{Campaign, Problem, View},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ImportQuery {
    /// The id to give it. The default is a random one.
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
/// its `pointer`. It is for the key or a campaign's GM.
#[utoipa::path(post, path = "/v1/{ruleset}/imports", operation_id = "import_encounter",
    params(RulesetPath, ImportQuery, RetryKey), request_body = Export,
    responses((status = 201, description = "The GM's view of the new encounter.",
        headers(("Location" = String, description = "The encounter's path.")))))]
pub(super) async fn import(
    InCampaign { referee, access, query, body: reader, .. }: InCampaign<GmAccess, ImportQuery>,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Stored<View>> {
    let turn = referee.turn_to_import(access.shares()).await?;
    let settings = referee.settings.clone();
    let bytes = body::bytes(&settings, body, settings.max_import_bytes).await?;
    // The turn goes with the work, which outlives a caller that hangs up.
    let reading = referee.work(access.shares(), bytes.len(), move |_| {
        let export = read_fight(game, &bytes, &settings)?;
        Ok((export, turn, reader.attempt.map(|attempt| attempt.of_bytes(&bytes))))
    });
    let (export, turn, retry) = reading.await?;
    let view =
        referee.import(&access, game, export, turn, query.id.as_deref(), retry.as_ref()).await?;
    Ok(Stored::created(game, "encounters", view))
}

/// Export a campaign
///
/// For its GM: its settings, members, characters and fights, with every secret, and with no token or webhook.
#[utoipa::path(get, path = "/v1/{ruleset}/campaigns/{id}/export", operation_id = "export_campaign",
    params(CampaignPath), responses((status = 200, description = "The campaign as one document.")))]
pub(super) async fn export_campaign(
    call: InCampaign,
    Ruleset(game): Ruleset,
) -> Result<Streamed<CampaignExport>> {
    Ok(Streamed::new(call.referee.export_campaign(&call.access, game)?))
}

/// Import a campaign
///
/// Makes a new campaign of an export, whole or not at all. Each member then needs a new token. It takes the server key.
#[utoipa::path(post, path = "/v1/{ruleset}/campaigns/import", operation_id = "import_campaign",
    params(RulesetPath, ImportQuery, RetryKey), request_body = CampaignExport,
    responses((status = 201, description = "The campaign.",
        headers(("Location" = String, description = "The campaign's path.")))))]
pub(super) async fn import_campaign(
    Keyed { referee, query, body: reader }: Keyed<ImportQuery>,
    Ruleset(game): Ruleset,
    body: Body,
) -> Result<Tagged<Stored<Campaign>>> {
    let (turn, settings) =
        (referee.turn_to_import(&reader.shares).await?, referee.settings.clone());
    // An export is a little larger than what it holds.
    let most = settings.max_import_bytes.max(settings.max_campaign_bytes / 4 * 5);
    let bytes = body::bytes(&settings, body, most).await?;
    let own = settings.clone();
    let reading = referee.work(&reader.shares, bytes.len(), move |_| {
        let export = read(
            game,
            Kind::Campaign,
            &spec::decode(&bytes)?,
            bytes.len() <= own.max_body_bytes,
            &own,
        )?;
        Ok(((export, turn), reader.attempt.map(|attempt| attempt.of_bytes(&bytes))))
    });
    let (export, retry) = reading.await?;
    let read_fight = move |bytes: &[u8]| read_fight(game, bytes, &settings);
    let campaign =
        referee.import_campaign(game, export, read_fight, query.id.as_deref(), retry.as_ref());
    Ok(Tagged::created(game, "campaigns", campaign.await?))
}

fn read_fight(game: &dyn Game, bytes: &[u8], settings: &Settings) -> Result<Export> {
    let text = spec::decode(bytes)?;
    read(game, Kind::Export, &text, import_limits::export(&text, settings)?, settings)
}

/// A tree is built only to say what is wrong with an export, and only of a small one.
fn read<T: DeserializeOwned + ToSchema>(
    game: &dyn Game,
    kind: Kind,
    text: &str,
    is_small: bool,
    settings: &Settings,
) -> Result<T> {
    format::read(kind, game.info().id, text.as_bytes()).or_else(|cause| {
        let Unreadable::Malformed(error) = cause else {
            return Err(Problem::unreadable("export", &cause));
        };
        if is_small {
            let tree = spec::parse(
                text.as_bytes(),
                settings.max_json_depth + import_limits::EXTRA_DEPTH,
                usize::MAX,
            )?;
            let export =
                serde_json::to_vec(&game.schemas().conform::<T>(tree)?).map_err(failure)?;
            return format::read(kind, game.info().id, &export)
                .map_err(|cause| Problem::unreadable("export", &cause));
        }
        let code = if error.is_data() { Code::INVALID } else { Code::MALFORMED };
        Err(Problem::new(code, format!("The export cannot be read: {:.200}.", error.to_string())))
    })
}
