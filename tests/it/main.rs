//! Tests through a real server and a real database. `support` says how to write one.

#![expect(clippy::unwrap_used, clippy::expect_used, reason = "a failed unwrap is a failed test")]

mod campaigns;
mod compat;
mod examples;
mod input;
mod language;
mod layers;
mod manual;
mod odds;
mod operations;
mod page;
mod properties;
mod service;
mod sky;
mod spec;
mod story;
mod support;
mod table;
mod wilds;
