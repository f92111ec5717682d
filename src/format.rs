//! The version of what Fray stores, and the one place where older versions are brought up to it.
//!
//! Stored data is never rewritten. It is upgraded each time that it is read, as plain JSON, so no
//! type has to remember an old shape, and one log may mix formats.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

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
    /// A campaign with its settings and members, in the store or in its export.
    Campaign,
    Webhook,
}

/// What changes in one kind of JSON between format `from` and the next.
struct Upgrade {
    from: u32,
    kind: Kind,
    /// Given the ruleset's id, which is empty for what is of no one game.
    apply: fn(&str, &mut Value),
}

/// Oldest first. A change that only adds fields and events needs none.
const UPGRADES: &[Upgrade] = &[
    Upgrade { from: 1, kind: Kind::Record, apply: boosts_become_passives },
    Upgrade { from: 1, kind: Kind::Record, apply: feats_stay_off },
];

/// A Shattered Wilds fight keeps the numbers that it was played with.
fn feats_stay_off(ruleset: &str, record: &mut Value) {
    let turn_off = |holder: &mut Value| {
        if let Some(settings) =
            holder.pointer_mut("/config/settings").and_then(Value::as_object_mut)
        {
            settings.insert("feats".into(), false.into());
        }
    };
    if ruleset == "shattered-wilds" {
        record.get_mut("before").into_iter().for_each(turn_off);
        record
            .get_mut("events")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .for_each(turn_off);
    }
}

/// An action under way held a copy of each ability's boost, and their bonuses among the terms of its roll. Now it
/// names the passives, and what they add is worked out when it is needed.
fn boosts_become_passives(_: &str, record: &mut Value) {
    let stack = record.pointer_mut("/pending/stack").and_then(Value::as_array_mut);
    for act in stack.into_iter().flatten().filter_map(|item| item.pointer_mut("/task/game/act")) {
        let Some(Value::Array(boosts)) = act.get_mut("boosts").map(Value::take) else { continue };
        let mut none = Vec::new();
        let terms =
            act.pointer_mut("/test/terms").and_then(Value::as_array_mut).unwrap_or(&mut none);
        let engage = |boost: &Value| {
            // The last of an ability's terms is the margin that it carries over, if it carries one.
            let last = terms.extract_if(.., |term| term["source"] == boost[0]).last();
            json!({ "id": boost[0], "paid": 1, "amount": last.map_or(json!(0), |term| term["amount"].clone()) })
        };
        act["engaged"] = boosts.iter().map(engage).collect();
    }
}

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

/// Anything but a record as it is stored, which is with its format.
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
