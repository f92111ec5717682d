//! A fight at one version.

use super::{pending::Pending, state::State};
use crate::engine::{
    primitives::{Code, Refusal, refusal},
    ruleset::Ruleset,
};

/// A fight at one version.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fight<R: Ruleset> {
    pub state: State<R>,
    pub pending: Pending<R>,
    pub version: u64,
}

impl<R: Ruleset> Fight<R> {
    /// Refuses a request that was made for another version.
    pub fn must_be_at(&self, version: Option<u64>) -> Result<(), Refusal> {
        must_be_at(self.version, version)
    }
}

/// Refuses a request that was made for another version.
pub fn must_be_at(version: u64, wanted: Option<u64>) -> Result<(), Refusal> {
    match wanted {
        Some(given) if given != version => Err(refusal!(
            Code::STALE_VERSION,
            "The encounter is at version {version}, not {given}.",
            version = version,
            given = given,
        )),
        _ => Ok(()),
    }
}
