//! Lists that come a page at a time.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::{character::Character, notice::Awaited};
use crate::engine::{model::Status, primitives::Metadata};

/// A page of encounters, newest first.
#[derive(Serialize, ToSchema)]
pub struct EncounterPage {
    pub encounters: Vec<EncounterSummary>,
    /// The `cursor` of the next page. It is null on the last.
    #[schema(required)]
    pub next: Option<String>,
}

/// An encounter in a list.
#[derive(Serialize, ToSchema)]
pub struct EncounterSummary {
    pub id: String,
    pub ruleset: String,
    pub name: String,
    pub status: Status,
    /// Its latest version.
    pub version: u64,
    pub created_at: DateTime<Utc>,
    /// When its latest version was made.
    pub updated_at: DateTime<Utc>,
    /// Whom it waits for, as far as the caller may know.
    pub waiting_on: Vec<Awaited>,
    #[schema(required)]
    #[schema(value_type = Option<Value>)]
    pub metadata: Option<Metadata>,
}

/// A page of characters, in the order of their ids.
#[derive(Serialize, ToSchema)]
pub struct CharacterPage {
    pub characters: Vec<Character>,
    /// The `cursor` of the next page. It is null on the last.
    #[schema(required)]
    pub next: Option<String>,
}
