//! From the bytes of a request to a typed value, or to a refusal that names the cause.
//!
//! Bytes become text ([`encoding`]), text becomes JSON ([`json`]), and JSON is held to its
//! [`Shape`] ([`conform`]). Only then does serde see it, so serde's wording is a last resort.

mod conform;
mod encoding;
mod hints;
mod json;
mod merge;
mod shape;

pub use encoding::decode;
pub use merge::merge;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::engine::primitives::{Code, Refusal, pointer_token, refusal};

pub use shape::Shape;

/// Reads a request's body as JSON, however it was saved.
pub fn parse(bytes: &[u8], max_depth: usize, max_values: usize) -> Result<Value, Refusal> {
    let text = decode(bytes)?;
    if text.trim().is_empty() {
        return Err(refusal!(Code::MALFORMED, "The body is empty; it must be a JSON object."));
    }
    json::parse(&text, max_depth, max_values)
}

pub fn read<T: DeserializeOwned>(shape: &Shape, mut value: Value) -> Result<T, Refusal> {
    shape.conform(&mut value, conform::Place::Body)?;
    // Tracking the path is slow, so it waits for a second try.
    T::deserialize(&value).or_else(|_| {
        serde_path_to_error::deserialize(&value).map_err(|error| {
            let refusal = refusal!(Code::INVALID, "{cause}.", cause = &*error.inner().to_string());
            error.path().iter().rev().fold(refusal, |refusal, segment| match segment {
                Segment::Seq { index } => refusal.at(format_args!("/{index}")),
                Segment::Map { key } => refusal.at(step(key)),
                Segment::Enum { .. } | Segment::Unknown => refusal,
            })
        })
    })
}

/// One key as a step of a JSON pointer.
fn step(key: &str) -> String {
    format!("/{}", pointer_token(key))
}

/// The start of a caller's text, short enough to quote.
fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let ellipsis = text.chars().nth(LENGTH).map(|_| '…');
    text.chars().take(LENGTH).chain(ellipsis).collect()
}

fn half_a_character() -> Refusal {
    refusal!(Code::INVALID, "The text holds half of a surrogate pair, which cannot be stored.")
}
