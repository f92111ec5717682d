//! The list of encounters, and the card that each keeps there so that no log need be read.

use std::{borrow::Cow, collections::BTreeSet};

use chrono::DateTime;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Referee, Result, encounters::made_at, failure, json};
use crate::{
    engine::{
        model::Status,
        primitives::{Code, Metadata},
    },
    game::Encounter,
    store::{Card, Filter, Key, ListingRow},
    wire::{EncounterPage, EncounterSummary, Problem},
};

/// Which encounters to list.
pub(crate) struct Search<'a> {
    pub ruleset: Option<&'static str>,
    pub status: Option<Status>,
    /// The path of a field in `metadata`, or any field, and its value.
    pub metadata: Option<(Option<&'a str>, &'a str)>,
    pub cursor: Option<&'a str>,
    pub limit: usize,
}

#[derive(Serialize, Deserialize)]
struct CardBody<'a> {
    name: Cow<'a, str>,
    metadata: Option<Cow<'a, Metadata>>,
}

pub(super) fn status_name(status: Status) -> &'static str {
    match status {
        Status::Setup => "setup",
        Status::Active => "active",
        Status::Paused => "paused",
        Status::Ended => "ended",
    }
}

pub(super) fn card(encounter: &dyn Encounter) -> Result<Card> {
    let metadata = encounter.metadata();
    let body =
        json(&CardBody { name: encounter.name().into(), metadata: metadata.map(Cow::Borrowed) })?;
    let tree = metadata
        .map(|metadata| serde_json::from_str(metadata.json()))
        .transpose()
        .map_err(failure)?;
    Ok(Card { body, labels: tree.as_ref().map(labels).unwrap_or_default() })
}

pub(super) fn card_if_changed(old: &dyn Encounter, new: &dyn Encounter) -> Result<Option<Card>> {
    (old.metadata() != new.metadata() || old.name() != new.name()).then(|| card(new)).transpose()
}

/// Two labels for each string, number and boolean: one with its path, and one without.
fn labels(metadata: &Value) -> Vec<i64> {
    let (mut labels, mut waiting) = (BTreeSet::new(), vec![(String::new(), metadata)]);
    while let Some((path, value)) = waiting.pop() {
        let joint = if path.is_empty() { "" } else { "." };
        match value {
            Value::Null => {}
            Value::Array(items) => waiting.extend(items.iter().map(|item| (path.clone(), item))),
            Value::Object(fields) => waiting
                .extend(fields.iter().map(|(name, item)| (format!("{path}{joint}{name}"), item))),
            plain => {
                let text = plain.as_str().map_or_else(|| plain.to_string(), str::to_owned);
                labels.extend([label(None, &text), label(Some(&path), &text)]);
            }
        }
    }
    labels.into_iter().collect()
}

fn label(path: Option<&str>, value: &str) -> i64 {
    let hash = Sha256::digest(serde_json::json!([path, value]).to_string());
    i64::from_be_bytes(hash.first_chunk().copied().unwrap_or_default())
}

impl Referee {
    pub async fn list(&self, search: Search<'_>) -> Result<EncounterPage> {
        let before = search.cursor.map_or(Ok(Key::MAX), |cursor| Key::from_str_radix(cursor, 16));
        let filter = Filter {
            ruleset: search.ruleset,
            status: search.status.map(status_name),
            label: search.metadata.map(|(path, value)| label(path, value)),
            before: before.map_err(|_| bad_cursor())?,
            limit: search.limit as i64 + 1,
        };
        let mut rows = self.store.list(filter).await?;
        let more = rows.len() > search.limit;
        rows.truncate(search.limit);
        let next = rows.last().filter(|_| more).map(|last| format!("{:x}", last.encounter));
        Ok(EncounterPage {
            encounters: rows.into_iter().map(summary).collect::<Result<_>>()?,
            next,
        })
    }
}

fn summary(row: ListingRow) -> Result<EncounterSummary> {
    let body: CardBody = serde_json::from_slice(&row.card).map_err(failure)?;
    Ok(EncounterSummary {
        id: row.id,
        ruleset: row.ruleset,
        name: body.name.into_owned(),
        status: serde_json::from_value(row.status.into()).map_err(failure)?,
        version: row.version.cast_unsigned(),
        created_at: DateTime::from_timestamp_millis(made_at(row.encounter)).unwrap_or_default(),
        metadata: body.metadata.map(Cow::into_owned),
    })
}

pub(super) fn bad_cursor() -> Problem {
    Problem::new(Code::INVALID, "`cursor` must be the `next` of an earlier page.")
}
