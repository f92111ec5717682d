//! `fray demo`: a game's example fight in a throwaway store, with automatic foes and rulings.

use std::io::ErrorKind;

use clap::builder::PossibleValuesParser;
use serde_json::json;
use tokio::net::TcpListener;

use super::{api::Api, print, ready::reachable, serve::start_logging, signals::told_to_stop};
use crate::{Error, Server, Settings, rulesets, settings::DEFAULT_LISTEN};

const ENCOUNTER: &str = "demo";

pub(super) fn games() -> PossibleValuesParser {
    PossibleValuesParser::new(rulesets::all().map(|game| game.info().id))
}

pub(super) async fn run(ruleset: Option<String>, settings: Settings) -> Result<(), Error> {
    start_logging(&settings)?;
    let asked = |id: &str| ruleset.as_ref().is_none_or(|asked| asked.eq_ignore_ascii_case(id));
    let game = rulesets::all().map(|game| game.info()).find(|game| asked(game.id));
    let game = game.ok_or_else(|| Error::new("there is no such game"))?;

    let listener = listen(&settings.listen).await?;
    let address = reachable(listener.local_addr().map_err(Error::new)?);
    let stop = told_to_stop().map_err(Error::new)?;
    let server = Server::throwaway().await?;
    let [gm, player] = set_table(&Api::Own(&server), game.id).await?;
    let link = format!("http://{address}/#ruleset={}&encounter={ENCOUNTER}&token=", game.id);
    print(format_args!(
        "A fight of {} is ready. The foes play themselves.\n  \
         Player  {link}{player}\n  \
         GM      {link}{gm}\n  \
         Key     {}\n\
         The player has every hero; the GM can also undo and overrule.\n\
         Ctrl-C stops the server and throws the fight away.",
        game.name,
        server.key(),
    ))?;
    server.serve(listener, stop).await;
    Ok(())
}

/// A real Fray may well have the default port, and any other suits a demo.
async fn listen(address: &str) -> Result<TcpListener, Error> {
    let bound = match TcpListener::bind(address).await {
        Err(error) if error.kind() == ErrorKind::AddrInUse && address == DEFAULT_LISTEN => {
            TcpListener::bind("127.0.0.1:0").await
        }
        bound => bound,
    };
    bound.map_err(|error| Error::new(format!("cannot listen on {address}: {error}")))
}

/// Starts the example, and gives the GM's token and the player's.
async fn set_table(api: &Api<'_>, ruleset: &str) -> Result<[String; 2], Error> {
    let mut setup = api.call(&format!("/v1/{ruleset}/catalog"), None).await?["example"].take();
    setup["id"] = ENCOUNTER.into();
    setup["settings"]["automatic_rulings"] = true.into();
    for combatant in setup["combatants"].as_array_mut().into_iter().flatten() {
        combatant["automatic"] = (combatant["side"] == "foes").into();
    }
    let encounters = format!("/v1/{ruleset}/encounters");
    let view = api.call(&encounters, Some(setup)).await?;
    let combatants = view["combatants"].as_array().into_iter().flatten();
    let heroes: Vec<_> = combatants.filter(|c| c["side"] == "heroes").map(|c| &c["id"]).collect();

    let tokens = format!("{encounters}/{ENCOUNTER}/tokens");
    let seat = async |seat| {
        let issued = api.call(&tokens, Some(seat)).await?;
        Ok::<_, Error>(issued["token"].as_str().unwrap_or_default().to_owned())
    };
    let gm = seat(json!({ "role": "gm", "name": "GM" })).await?;
    Ok([gm, seat(json!({ "role": "player", "name": "Player", "combatants": heroes })).await?])
}
