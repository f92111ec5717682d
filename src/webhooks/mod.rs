//! Sending one message to one receiver, as Standard Webhooks has it. Knows no store and no game.

mod address;
pub mod discord;

use std::{error::Error as _, io, net::SocketAddr, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use http_body_util::Full;
use hyper::{Request, body::Bytes, header};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::{
    client::legacy::{
        self, Client,
        connect::{HttpConnector, dns::Name},
    },
    rt::{TokioExecutor, TokioTimer},
};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use tokio::time::{Instant, timeout_at};
use tower::util::BoxCloneSyncService;

use self::address::Hosts;

const SECRET_PREFIX: &str = "whsec_";

type Resolver = BoxCloneSyncService<Name, std::vec::IntoIter<SocketAddr>, io::Error>;

/// It is the same on every try.
#[derive(Clone, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    pub body: String,
}

/// What a receiver said.
pub struct Answer {
    pub status: u16,
    pub retry_after: Option<Duration>,
}

pub struct Sender {
    pub hosts: Hosts,
    client: Client<HttpsConnector<HttpConnector<Resolver>>, Full<Bytes>>,
}

pub fn secret(key: &[u8]) -> String {
    format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(key))
}

impl Sender {
    #[expect(
        deprecated,
        reason = "the database's driver has built `ring`, and a second provider would slow the build"
    )]
    pub fn new(listed: &[String]) -> Result<Self, String> {
        let mut tcp = HttpConnector::new_with_resolver(Resolver::new(tower::service_fn(resolve)));
        tcp.enforce_http(false);
        let connector = HttpsConnectorBuilder::new()
            .with_provider_and_webpki_roots(rustls::crypto::ring::default_provider())
            .map_err(|error| error.to_string())?
            .https_or_http()
            .enable_http1()
            .wrap_connector(tcp);
        Ok(Self {
            hosts: Hosts::new(listed)?,
            client: Client::builder(TokioExecutor::new())
                .pool_timer(TokioTimer::new())
                .build(connector),
        })
    }

    /// Follows no redirect. The error is for the campaign's GM, and never holds the URL.
    pub async fn send(
        &self,
        url: &str,
        secret: &str,
        message: &Message,
        seconds: i64,
        deadline: Instant,
    ) -> Result<Answer, String> {
        let url = self.hosts.admit(url)?;
        if Instant::now() >= deadline {
            return Err("The server was too busy to send it in time.".into());
        }
        let request = Request::post(url.as_str())
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::USER_AGENT, concat!("Fray/", env!("CARGO_PKG_VERSION")))
            .header("webhook-id", &message.id)
            .header("webhook-timestamp", seconds)
            .header(
                "webhook-signature",
                sign(secret, message, seconds).ok_or("The secret is damaged.")?,
            )
            .body(message.body.clone().into())
            .map_err(|_| "The URL cannot be used.")?;
        let response = timeout_at(deadline, self.client.request(request)).await;
        let response = response
            .map_err(|_| "The receiver did not answer in time.")?
            .map_err(|error| explain(&error))?;
        let wait = response
            .headers()
            .get(header::RETRY_AFTER)
            .and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        Ok(Answer {
            status: response.status().as_u16(),
            retry_after: wait.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
        })
    }
}

/// The connection goes to the very addresses that are checked here, so a name cannot change in between.
async fn resolve(name: Name) -> io::Result<std::vec::IntoIter<SocketAddr>> {
    let addresses: Vec<_> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
    if addresses.iter().all(|address| address::is_public(address.ip())) {
        Ok(addresses.into_iter())
    } else {
        Err(io::Error::other("its name leads to a private address"))
    }
}

fn sign(secret: &str, message: &Message, seconds: i64) -> Option<String> {
    let key = BASE64_STANDARD.decode(secret.strip_prefix(SECRET_PREFIX)?).ok()?;
    let mac = Hmac::<Sha256>::new_from_slice(&key)
        .ok()?
        .chain_update(format!("{}.{seconds}.{}", message.id, message.body));
    Some(format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes())))
}

fn explain(error: &legacy::Error) -> String {
    let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
    format!(
        "The receiver cannot be reached: {:.200}.",
        cause.map_or_else(|| error.to_string(), ToString::to_string)
    )
}
