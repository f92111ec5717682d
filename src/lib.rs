//! Fray referees tabletop role-playing fights over HTTP. `docs/architecture.md` is the map.

pub mod cli;
mod engine;
mod format;
mod game;
mod http;
mod key;
mod referee;
mod rulesets;
mod scenario;
mod server;
mod settings;
mod simulator;
mod spec;
mod store;
mod webhooks;
mod wire;

use crate::settings::Settings;
pub use server::{Error, Server};
