//! An integrator's own JSON.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::{Value, value::RawValue};

/// It is held as compact text, since a tree of it can take thirty times the memory.
#[derive(Clone, Debug, Serialize)]
pub struct Metadata(Arc<RawValue>);

impl Metadata {
    pub fn json(&self) -> &str {
        self.0.get()
    }
}

impl PartialEq for Metadata {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.json() == other.json()
    }
}

impl<'de> Deserialize<'de> for Metadata {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = super::raw_json(&Value::deserialize(deserializer)?);
        json.map(|json| Self(json.into())).map_err(D::Error::custom)
    }
}
