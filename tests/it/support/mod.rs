//! A real server for each test, and a small client to call it with.
//!
//! ```text
//! #[tokio::test]
//! async fn a_spectator_cannot_pause() {
//!     on_both_stores(async |fray| {                   // or `let fray = Fray::start().await;`
//!         let gm = fray.create("skysea", example("skysea")).await;
//!         let spectator = gm.seat("spectator", &[]).await;
//!         spectator.order("pause").await.refused("forbidden");
//!         assert_eq!(gm.order("pause").await.ok()["status"], "paused");
//!         fray.post("/v1/skysea/encounters", json!({})).retry_key("k").await.refused("invalid");
//!     })
//!     .await;
//! }
//! ```

mod chance;
mod client;
pub mod conformance;
mod data;
mod exchange;
mod group;
pub mod heavy;
pub mod postgres;
mod receiver;
mod server;
pub mod sparring;
mod stream;
mod table;

use std::time::{Duration, Instant};

pub use chance::{Chance, number_from};
pub use client::{Client, Reply, Request};
pub use data::Data;
pub use group::{Group, Member};
pub use receiver::Receiver;
use serde_json::Value;
pub use server::{Fray, binary};
pub use table::Table;

/// How long a test waits for something that should happen soon. It only bounds a failure.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Runs a test on the embedded store, and then on Postgres.
pub async fn on_both_stores(test: impl AsyncFn(Fray)) {
    on_both_stores_with(&[], test).await;
}

/// The same, with flags for the server.
pub async fn on_both_stores_with(flags: &[&str], test: impl AsyncFn(Fray)) {
    for data in Data::both().await {
        println!("on {data}:");
        test(Fray::on(data, flags).await).await;
    }
}

/// The ids of the games that have an example.
pub fn rulesets() -> Vec<String> {
    let folders = std::fs::read_dir("examples").unwrap().map(|entry| entry.unwrap().path());
    let games = folders.filter(|folder| folder.join("encounter.json").is_file());
    let mut ids: Vec<String> =
        games.map(|folder| folder.file_name().unwrap().to_str().unwrap().into()).collect();
    ids.sort();
    ids
}

/// A game's example setup.
pub fn example(ruleset: &str) -> Value {
    let text = std::fs::read(format!("examples/{ruleset}/encounter.json")).unwrap();
    serde_json::from_slice(&text).unwrap()
}

/// Asks until `holds` says yes.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !holds().await {
        assert!(started.elapsed() < PATIENCE, "waited in vain until {what}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
