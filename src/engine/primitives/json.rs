//! Reading, writing and measuring JSON, in ways that keep the build and the requests short.
//!
//! serde compiles a type once for each deserializer that reads it, and that is the larger part of
//! this crate. So the engine's and the games' types are only ever read from a `&Value`.

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error},
};
use serde_json::{Value, value::RawValue};

/// Reads one part of a document through a tree, so that a large document is never a tree as a whole.
#[derive(Default)]
pub struct Part<T>(pub T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Part<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(&Value::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

/// As `serde_json::value::to_raw_value`, which reads through all that it has written once more.
pub fn raw_json(value: &impl Serialize) -> serde_json::Result<Box<RawValue>> {
    // SAFETY: `to_string` gives one well-formed value, with no space around it.
    serde_json::to_string(value).map(|json| unsafe { RawValue::from_string_unchecked(json) })
}

pub fn json_length(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}
