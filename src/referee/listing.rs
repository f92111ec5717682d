//! The list of encounters, and the card that each keeps there so that no log need be read.

use std::{borrow::Cow, collections::BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{CampaignAccess, Referee, Result, failure, json, made_at, time};
use crate::{
    engine::{
        model::Status,
        primitives::{Code, Metadata},
    },
    game::Encounter,
    store::{Card, Filter, Key, ListingRow},
    wire::{Awaited, EncounterPage, EncounterSummary, Problem, Role},
};

/// A search by whom a fight waits for gives up after this many reads, and leaves the rest to the next page.
const READS_IN_ONE_SEARCH: usize = 20;
const ROWS_IN_ONE_READ: usize = 500;

/// A value that `metadata` must hold.
#[derive(Clone, Copy)]
pub(crate) struct Labelled(i64);

impl Labelled {
    /// At the field with this `path`, or at any.
    pub fn new(path: Option<&str>, value: &str) -> Self {
        Self(label(path, value))
    }

    pub(super) fn is_in(self, metadata: Option<&Metadata>) -> Result<bool> {
        Ok(labels_of(metadata)?.contains(&self.0))
    }
}

/// Which encounters to list.
pub(crate) struct Search<'a> {
    pub ruleset: Option<&'static str>,
    pub status: Option<Status>,
    pub metadata: Option<Labelled>,
    /// A member's id, or `me`.
    pub waiting_for: Option<&'a str>,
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

pub(super) fn card(campaign: Key, encounter: &dyn Encounter) -> Result<Card> {
    let metadata = encounter.metadata();
    let body =
        json(&CardBody { name: encounter.name().into(), metadata: metadata.map(Cow::Borrowed) })?;
    // Mixed with the campaign's key, so that a search steps over no other campaign's fights.
    Ok(Card {
        body,
        labels: labels_of(metadata)?.into_iter().map(|label| label ^ campaign).collect(),
    })
}

fn labels_of(metadata: Option<&Metadata>) -> Result<Vec<i64>> {
    let tree = metadata
        .map(|metadata| serde_json::from_str(metadata.json()))
        .transpose()
        .map_err(failure)?;
    Ok(tree.as_ref().map(labels).unwrap_or_default())
}

pub(super) fn card_if_changed(
    campaign: Key,
    old: &dyn Encounter,
    new: &dyn Encounter,
) -> Result<Option<Card>> {
    (old.metadata() != new.metadata() || old.name() != new.name())
        .then(|| card(campaign, new))
        .transpose()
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
    pub async fn list(&self, access: &CampaignAccess, search: Search<'_>) -> Result<EncounterPage> {
        let before = search.cursor.map_or(Ok(Key::MAX), |cursor| Key::from_str_radix(cursor, 16));
        let wanted = search.waiting_for.map(|id| waiting_for(access, id)).transpose()?;
        let campaign = access.campaign.cached.key;
        let mut filter = Filter {
            campaign,
            only_started: access.role() != Role::Gm,
            ruleset: search.ruleset,
            status: search.status.or(wanted.as_ref().map(|_| Status::Active)).map(status_name),
            label: search.metadata.map(|Labelled(label)| label ^ campaign),
            before: before.map_err(|_| bad_cursor())?,
            limit: if wanted.is_some() { ROWS_IN_ONE_READ } else { search.limit + 1 } as i64,
        };
        let mut encounters = Vec::new();
        for _ in 0..READS_IN_ONE_SEARCH {
            let rows = self.store.list(filter).await?;
            let is_last = (rows.len() as i64) < filter.limit;
            for row in rows {
                let key = row.encounter;
                let summary = self.summary(access, row).await?;
                if wanted.as_ref().is_none_or(|wanted| summary.waiting_on.iter().any(wanted)) {
                    if encounters.len() == search.limit {
                        return Ok(EncounterPage {
                            encounters,
                            next: Some(format!("{:x}", filter.before)),
                        });
                    }
                    encounters.push(summary);
                }
                filter.before = key;
            }
            if is_last {
                return Ok(EncounterPage { encounters, next: None });
            }
        }
        Ok(EncounterPage { encounters, next: Some(format!("{:x}", filter.before)) })
    }

    async fn summary(&self, access: &CampaignAccess, row: ListingRow) -> Result<EncounterSummary> {
        let standing = self.standing(row.encounter, row.version, row.standing.as_deref()).await?;
        let body: CardBody = serde_json::from_slice(&row.card).map_err(failure)?;
        Ok(EncounterSummary {
            waiting_on: access.campaign.state.waiting_on(
                &standing,
                &row.ruleset,
                &access.viewer(&row.ruleset),
            ),
            id: row.id,
            ruleset: row.ruleset,
            name: body.name.into_owned(),
            status: status_named(&row.status)?,
            version: row.version.cast_unsigned(),
            created_at: time(made_at(row.encounter)),
            updated_at: time(standing.at),
            metadata: body.metadata.map(Cow::into_owned),
        })
    }
}

/// Whether it is this member that is awaited. A GM, or the key, is also awaited for whatever no member plays.
fn waiting_for(access: &CampaignAccess, id: &str) -> Result<impl Fn(&Awaited) -> bool + use<>> {
    let members = &access.campaign.state.stored.members;
    let unknown =
        || Problem::new(Code::INVALID, "`waiting_for` takes `me`, or the id of a member.");
    let member = if id == "me" {
        access.member()
    } else {
        Some(members.iter().find(|member| member.id == id).ok_or_else(unknown)?)
    };
    let (id, is_gm) = (
        member.map(|member| member.id.clone()),
        member.is_none_or(|member| member.role == Role::Gm),
    );
    Ok(move |awaited: &Awaited| if awaited.member.is_some() { awaited.member == id } else { is_gm })
}

pub(super) fn status_named(name: &str) -> Result<Status> {
    serde_json::from_value(name.into()).map_err(failure)
}

pub(super) fn bad_cursor() -> Problem {
    Problem::new(Code::INVALID, "`cursor` must be the `next` of an earlier page.")
}
