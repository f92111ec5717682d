//! Somewhere on loopback for webhooks to call.

use std::sync::{
    Arc,
    atomic::{AtomicU16, Ordering::Relaxed},
};

use axum::{
    Router,
    http::{HeaderMap, StatusCode, Uri, header::LOCATION},
};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::eventually;

#[derive(Clone)]
pub struct Received {
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Value,
}

pub struct Receiver {
    pub url: String,
    status: Arc<AtomicU16>,
    received: Arc<Mutex<Vec<Received>>>,
    _serving: AbortOnDropHandle<()>,
}

impl Receiver {
    /// The flag that lets a server call it.
    pub const LISTED: &str = "--webhook-hosts=127.0.0.1";
    /// In place of a status: it never answers.
    pub const HANG: u16 = 0;

    /// A redirect leads to another path of its own.
    pub async fn answering(status: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let (status, received) =
            (Arc::new(AtomicU16::new(status)), Arc::<Mutex<Vec<_>>>::default());
        let (answer, kept) = (status.clone(), received.clone());
        let app =
            Router::new().fallback(async move |uri: Uri, headers: HeaderMap, body: String| {
                let status = StatusCode::from_u16(answer.load(Relaxed));
                kept.lock().push(Received {
                    uri,
                    headers,
                    body: serde_json::from_str(&body).unwrap_or_default(),
                });
                match status {
                    Ok(status) => (status, [(LOCATION, "/elsewhere")]),
                    Err(_) => std::future::pending().await,
                }
            });
        let serving = tokio::spawn(async { axum::serve(listener, app).await.unwrap() });
        Self { url, status, received, _serving: AbortOnDropHandle::new(serving) }
    }

    pub fn answer(&self, status: u16) {
        self.status.store(status, Relaxed);
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().clone()
    }

    /// The `data` of each message, without repeats.
    pub fn notices(&self) -> Vec<Value> {
        let mut received = self.received();
        received.dedup_by(|later, earlier| {
            let is_repeat = later.headers["webhook-id"] == earlier.headers["webhook-id"];
            assert!(!is_repeat || later.body == earlier.body, "a repeat differs");
            is_repeat
        });
        received.into_iter().map(|mut one| one.body["data"].take()).collect()
    }

    /// Waits for a fight's version, and gives the story up to it. The versions must have come in order.
    pub async fn story_up_to(&self, encounter: &str, version: u64) -> Vec<Value> {
        let own = || {
            Vec::from_iter(
                self.notices().into_iter().filter(|notice| notice["encounter"] == encounter),
            )
        };
        eventually("the webhook is told", async || {
            own().iter().any(|notice| notice["version"].as_u64() >= Some(version))
        })
        .await;
        let own = own();
        assert!(
            own.is_sorted_by(|a, b| a["version"].as_u64() < b["version"].as_u64()),
            "out of order"
        );
        let wanted = own.iter().filter(|notice| notice["version"].as_u64() <= Some(version));
        wanted.flat_map(|notice| notice["story"].as_array().unwrap().clone()).collect()
    }
}
