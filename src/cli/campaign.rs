//! `fray campaign`: makes and lists campaigns, and prints a GM's link.

use std::net::{SocketAddr, ToSocketAddrs};

use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::{
    api::{Api, text},
    demo::games,
    print,
    ready::reachable,
};
use crate::{Error, Server, Settings, key, wire::one_line};

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    task: Task,
    /// The server's address as its users reach it, for the link [default: that of --listen]
    #[arg(long, global = true)]
    url: Option<String>,
}

#[derive(Subcommand)]
enum Task {
    /// Make a campaign with one GM, and print that GM's link
    Create {
        /// What people call it
        name: String,
        /// The game
        #[arg(long, value_parser = games(), ignore_case = true)]
        ruleset: String,
        /// Its id [default: a random one]
        #[arg(long)]
        id: Option<String>,
    },
    /// Print each campaign's id, game and name
    List,
    /// Add a GM to a campaign, and print that GM's link
    Link {
        /// The campaign's id
        id: String,
        /// The GM's name
        #[arg(long, default_value = GM)]
        name: String,
    },
}

const GM: &str = "GM";

/// It opens the store itself. The embedded store has one user at a time, so a server that has it is asked.
pub(super) async fn run(options: Options, mut settings: Settings) -> Result<(), Error> {
    let address = address(&settings.listen)?;
    let url = options.url.unwrap_or_else(|| format!("http://{address}"));
    // Sending is left to the servers, which live long enough to hear the answer.
    settings.webhook_hosts.clear();
    match Server::with(settings.clone()).await {
        Ok(server) => {
            let outcome = options.task.run(&Api::Own(&server), &url).await;
            server.close().await;
            outcome
        }
        Err(error) if error.is_in_use => {
            options
                .task
                .run(&Api::Running { address, key: key::find_or_make(&settings)? }, &url)
                .await
        }
        Err(error) => Err(error),
    }
}

fn address(listen: &str) -> Result<SocketAddr, Error> {
    let found = listen.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    found
        .map(reachable)
        .ok_or_else(|| Error::new(format!("FRAY_LISTEN: `{listen}` is not an address")))
}

impl Task {
    async fn run(self, api: &Api<'_>, url: &str) -> Result<(), Error> {
        match self {
            Self::Create { name, ruleset, id } => {
                let campaign = api
                    .call(
                        &format!("/v1/{ruleset}/campaigns"),
                        Some(json!({"id": id, "name": name})),
                    )
                    .await?;
                add_gm(api, &campaign, GM, url).await
            }
            Self::List => all(api).await?.iter().try_for_each(|campaign| {
                print(
                    ["id", "ruleset", "name"]
                        .map(|field| one_line(text(&campaign[field]).into()))
                        .join("\t"),
                )
            }),
            Self::Link { id, name } => {
                let campaign = all(api).await?.into_iter().find(|campaign| campaign["id"] == id);
                add_gm(
                    api,
                    &campaign.ok_or_else(|| {
                        Error::new(format!(
                            "there is no campaign `{id}`; `fray campaign list` shows them"
                        ))
                    })?,
                    &name,
                    url,
                )
                .await
            }
        }
    }
}

async fn all(api: &Api<'_>) -> Result<Vec<Value>, Error> {
    let (mut campaigns, mut path) = (Vec::new(), "/v1/campaigns".to_owned());
    loop {
        let page = api.call(&path, None).await?;
        campaigns.extend(page["campaigns"].as_array().into_iter().flatten().cloned());
        let Some(next) = page["next"].as_str() else { return Ok(campaigns) };
        path = format!("/v1/campaigns?cursor={next}");
    }
}

async fn add_gm(api: &Api<'_>, campaign: &Value, name: &str, url: &str) -> Result<(), Error> {
    let (id, ruleset) = (text(&campaign["id"]), text(&campaign["ruleset"]));
    let gm = api
        .call(
            &format!("/v1/{ruleset}/campaigns/{id}/members"),
            Some(json!({"name": name, "role": "gm"})),
        )
        .await?;
    let (token, url) = (text(&gm["token"]), url.trim_end_matches('/'));
    print(format_args!("Campaign  {id}\nToken     {token}\nLink      {url}/#token={token}"))
}
