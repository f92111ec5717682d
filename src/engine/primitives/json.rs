//! Reading, writing and measuring JSON, in ways that keep the build and the requests short.
//!
//! serde compiles a type once for each deserializer that reads it, and that is the larger part of
//! this crate. So the engine's and the games' types are only ever read from a `&Value`.

use std::cell::Cell;

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error},
};
use serde_json::{Value, value::RawValue};

thread_local! {
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Reads one part of a document through a tree, so that a large document is never a tree as a whole.
#[derive(Default)]
pub struct Part<T>(pub T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Part<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(&Value::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

/// As `serde_json::to_vec`, without growing a new buffer step by step for each of an entry's dozen small parts.
pub fn to_json(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    const MOST_KEPT: usize = 64 << 10;

    let mut buffer = BUFFER.take();
    buffer.clear();
    serde_json::to_writer(&mut buffer, value)?;
    if buffer.capacity() > MOST_KEPT {
        return Ok(buffer);
    }
    let json = buffer.clone();
    BUFFER.set(buffer);
    Ok(json)
}

/// As `serde_json::value::to_raw_value`, which reads through all that it has written once more.
pub fn raw_json(value: &impl Serialize) -> serde_json::Result<Box<RawValue>> {
    // SAFETY: serde_json writes one well-formed value in UTF-8, with no space around it.
    to_json(value)
        .map(|json| unsafe { RawValue::from_string_unchecked(String::from_utf8_unchecked(json)) })
}

pub fn json_length(value: &impl Serialize) -> usize {
    to_json(value).map_or(0, |json| json.len())
}
