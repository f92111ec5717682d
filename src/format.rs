//! The version of what Fray stores, and the one place where older versions are brought up to it.
//!
//! Stored data is never rewritten. It is upgraded each time that it is read, as plain JSON, so no
//! type has to remember an old shape, and one log may mix formats.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

/// The format that this Fray writes.
pub const FORMAT: u32 = 2;

/// The format of characters and seats that carry no stamp.
const FIRST: u32 = 1;

/// A kind of stored JSON.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// An entry of a log, in the store or in an export. A snapshot is one with a `before` state.
    Record,
    /// An export's own fields. Its entries are records, each with its own format.
    Export,
    Character,
    Seat,
}

/// What changes in one kind of JSON between format `from` and the next.
struct Upgrade {
    from: u32,
    kind: Kind,
    /// Given the ruleset's id, which is empty for a seat.
    apply: fn(&str, &mut Value),
}

/// Oldest first. A format that only adds fields and events, as 2 does, needs none.
const UPGRADES: &[Upgrade] = &[];

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("has format {0}, and this Fray reads formats up to {FORMAT}; a newer one may open it")]
    UnknownFormat(u32),
    #[error("cannot be read: {0}")]
    Malformed(#[from] serde_json::Error),
}

/// Reads stored JSON of any released format as today's `T`, which must allow a field `format`.
pub fn read<T: DeserializeOwned>(kind: Kind, ruleset: &str, json: &[u8]) -> Result<T, Unreadable> {
    #[derive(Deserialize)]
    struct Stamp {
        format: Option<u32>,
    }

    let format = serde_json::from_slice::<Stamp>(json)?.format.unwrap_or(FIRST);
    if !(FIRST..=FORMAT).contains(&format) {
        return Err(Unreadable::UnknownFormat(format));
    }
    let due = |upgrade: &&Upgrade| upgrade.kind == kind && upgrade.from >= format;
    let mut upgrades = UPGRADES.iter().filter(due).peekable();
    if upgrades.peek().is_none() {
        return Ok(serde_json::from_slice(json)?);
    }
    let mut tree = serde_json::from_slice(json)?;
    upgrades.for_each(|upgrade| (upgrade.apply)(ruleset, &mut tree));
    Ok(serde_json::from_slice(&serde_json::to_vec(&tree)?)?)
}

/// A character or a seat as it is stored, which is with its format.
#[derive(Serialize)]
pub struct Stamped<'a, T> {
    format: u32,
    #[serde(flatten)]
    value: &'a T,
}

impl<'a, T> Stamped<'a, T> {
    pub fn new(value: &'a T) -> Self {
        Self { format: FORMAT, value }
    }
}
