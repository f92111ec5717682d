//! `fray` alone: sets up logging, says where it is, and serves until it is told to stop.

use std::{
    io::{self, IsTerminal},
    net::SocketAddr,
    path::Path,
};

use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

use super::{print, ready::reachable, signals::told_to_stop};
use crate::{Error, Server, Settings, key, settings::LogFormat, store::Location};

/// Files that the store and the runtime hold, beside the callers' connections.
const OWN_FILES: u64 = 256;

/// The Postgres driver would log a line of `.pgpass` that it cannot read, password and all.
const NO_PASSWORDS: &str = "sqlx_postgres::options::pgpass[{line}]=off";

pub(super) async fn run(settings: Settings) -> Result<(), Error> {
    start_logging(&settings)?;
    if key::given(&settings).is_some_and(|key| key.len() < 16) {
        tracing::warn!("FRAY_KEY is short enough to guess");
    }
    if let Err(error) = rlimit::increase_nofile_limit(settings.max_connections as u64 + OWN_FILES) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
    let listener = TcpListener::bind(&settings.listen).await.map_err(|error| {
        let address = &settings.listen;
        Error::new(format!("cannot listen on {address}: {error}; set FRAY_LISTEN to another"))
    })?;
    let address = listener.local_addr().map_err(Error::new)?;
    let banner = banner(&settings, reachable(address))?;
    let server = Server::with(settings).await?;
    let stop = told_to_stop().map_err(Error::new)?;
    print(banner)?;
    tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "serving");
    server.serve(listener, stop).await;
    tracing::info!("stopped");
    Ok(())
}

pub(super) fn start_logging(settings: &Settings) -> Result<(), Error> {
    let filter = EnvFilter::try_new(&settings.log);
    let filter = filter.map_err(|error| Error::new(format!("FRAY_LOG is wrong: {error}")))?;
    let filter = filter.add_directive(NO_PASSWORDS.parse().map_err(Error::new)?);
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    // Reporting a line that a closed terminal or a full disk did not take would be a panic.
    let logs = logs.log_internal_errors(false);
    match settings.log_format {
        LogFormat::Text => logs.with_ansi(io::stderr().is_terminal()).try_init(),
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).try_init(),
    }
    .map_err(Error::new)?;
    std::panic::set_hook(Box::new(|panic| tracing::error!(%panic)));
    Ok(())
}

fn banner(settings: &Settings, address: SocketAddr) -> Result<String, Error> {
    let data = match settings.location()? {
        Location::Postgres(_) => "Postgres".to_owned(),
        Location::Embedded(folder) => folder.display().to_string(),
    };
    let key = match key::given(settings) {
        Some(_) => "the one given as FRAY_KEY".to_owned(),
        None => {
            let program = std::env::args_os().next().unwrap_or_else(|| "fray".into());
            let (program, folder) = (quoted(program.as_ref()), quoted(&settings.data_dir()?));
            format!("export FRAY_KEY=$({program} key --data-dir {folder})")
        }
    };
    Ok(format!(
        "Fray is serving on http://{address}\n  \
         Table http://{address}/\n  \
         Docs  http://{address}/docs\n  \
         Data  {data}\n  \
         Key   {key}\n  \
         Try   curl -H \"Authorization: Bearer $FRAY_KEY\" http://{address}/v1/encounters"
    ))
}

/// A path as a shell takes it.
fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        return text.into_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
