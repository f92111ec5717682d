//! The referee's answers: JSON that is ready to send, and that knows its type.

use std::marker::PhantomData;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Result, failure, json};

/// The JSON of a `T`.
pub(crate) struct Written<T>(Vec<u8>, PhantomData<fn() -> T>);

/// The same, for a `T` whose id the caller may not know yet.
pub(crate) struct Identified<T> {
    pub id: String,
    pub body: Written<T>,
}

impl<T> Written<T> {
    pub fn of(value: &T) -> Result<Self>
    where
        T: Serialize,
    {
        json(value).map(Self::assembled)
    }

    /// For JSON that has been put together piece by piece.
    pub fn assembled(json: Vec<u8>) -> Self {
        Self(json, PhantomData)
    }

    /// Its `ETag`, without the quotes.
    pub fn tag(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(&self.0)[..12])
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

/// An answer that is stored with its write, so that a retry can be given the same.
pub(super) trait Receipt: Sized {
    fn as_bytes(&self) -> &[u8];

    fn from_stored(json: Vec<u8>) -> Result<Self>;
}

impl Receipt for () {
    fn as_bytes(&self) -> &[u8] {
        &[]
    }

    fn from_stored(_: Vec<u8>) -> Result<Self> {
        Ok(())
    }
}

impl<T> Receipt for Written<T> {
    fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    fn from_stored(json: Vec<u8>) -> Result<Self> {
        Ok(Self::assembled(json))
    }
}

impl<T> Receipt for Identified<T> {
    fn as_bytes(&self) -> &[u8] {
        self.body.as_bytes()
    }

    fn from_stored(json: Vec<u8>) -> Result<Self> {
        #[derive(Deserialize)]
        struct WithId {
            id: String,
        }

        let WithId { id } = serde_json::from_slice(&json).map_err(failure)?;
        Ok(Self { id, body: Written::assembled(json) })
    }
}
