//! Puts the store, the referee and the routes together.

use std::{fmt::Display, pin::pin, sync::Arc};

use axum::Router;
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio_util::sync::DropGuard;

use crate::{
    Settings, http, key,
    referee::Referee,
    store::{Location, OpenError, Store},
    webhooks::Sender,
};

/// Why Fray could not start, in words for whoever runs it.
#[derive(Debug, thiserror::Error)]
#[error("{words}")]
pub struct Error {
    words: String,
    /// Another Fray has the embedded store.
    pub(crate) is_in_use: bool,
}

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self { words: cause.to_string(), is_in_use: false }
    }
}

/// A running referee. It enforces deadlines from when it opens until it is closed or dropped.
pub struct Server {
    referee: Arc<Referee>,
    router: Router,
    key: String,
    _stop: DropGuard,
    scratch: Option<TempDir>,
}

impl Server {
    /// Opens the store, and brings its schema up to date. The flags are those of `fray --help`,
    /// such as `["--data-dir", "data"]`; the environment is not read.
    pub async fn open(flags: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, Error> {
        Self::with(Settings::from_flags(flags)?).await
    }

    pub(crate) async fn with(settings: Settings) -> Result<Self, Error> {
        let cors = http::cors(&settings.cors_origins)?;
        let sender = Sender::new(&settings.webhook_hosts)
            .map_err(|cause| Error::new(format!("FRAY_WEBHOOK_HOSTS: {cause}")))?;
        let key = key::find_or_make(&settings)?;
        let location = settings.location()?;
        if let Location::Embedded(folder) = &location {
            key::make_private_folder(folder)?;
        }
        let store = Store::open(&location, settings.tuning()).await.map_err(|error| Error {
            is_in_use: matches!(error, OpenError::InUse(_)),
            ..Error::new(error)
        })?;
        let referee = Referee::start(store, settings, &key, sender);
        let router = http::router(referee.clone(), cors);
        let _stop = referee.stopping.clone().drop_guard();
        Ok(Self { referee, router, key, _stop, scratch: None })
    }

    /// A server with the default settings and a key of its own, whose data goes when it does.
    pub async fn throwaway() -> Result<Self, Error> {
        let scratch = tempfile::Builder::new().prefix("fray-").tempdir();
        let scratch = scratch.map_err(|e| Error::new(format!("cannot make a folder: {e}")))?;
        let server = Self::open(["--data-dir", &scratch.path().to_string_lossy()]).await?;
        Ok(Self { scratch: Some(scratch), ..server })
    }

    /// The server key.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Every route, to call in this process. It is not public, or axum's version would be a promise.
    pub(crate) fn router(&self) -> Router {
        self.router.clone()
    }

    /// Serves until `shutdown` completes, lets the requests in flight finish, and closes.
    pub async fn serve(self, listener: TcpListener, shutdown: impl Future<Output = ()>) {
        {
            let Referee { settings, stopping, .. } = &*self.referee;
            let mut serving = pin!(http::serve(listener, self.router(), settings, stopping));
            tokio::select! {
                () = &mut serving => {}
                () = shutdown => {
                    stopping.cancel();
                    serving.await;
                }
            }
        }
        self.close().await;
    }

    /// Ends the streams, stops the clocks and lets go of the store.
    pub async fn close(self) {
        self.referee.close().await;
        drop(self.scratch);
    }
}
