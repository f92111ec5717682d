//! A whole fight as one document, out and back in.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::{Stream, StreamExt, stream};
use serde::Deserialize;
use serde_json::value::RawValue;

use utoipa::ToSchema;

use super::{
    Access, GmAccess, Referee, Result, Shares, Turn,
    answer::Identified,
    cached_encounter::CachedEncounter,
    campaigns::CachedCampaign,
    encounters::{UnsavedEncounter, new_encounter},
    overloaded, writing,
};
use crate::{
    engine::primitives::{Code, Limits, Meter, Seed},
    format::FORMAT,
    game::Game,
    store::{Retry, Row},
    wire::{Problem, View},
};

const RECORDS_IN_ONE_READ: u64 = 256;
/// An import's snapshots may outweigh its log by this much. Past that, fewer are taken.
const SNAPSHOT_ALLOWANCE: i64 = 16 << 20;

/// A whole fight, with every secret and no token.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Export {
    /// The version of the stored format. Each entry has its own, which may be older.
    #[expect(dead_code, reason = "`format::read` has judged it")]
    format: u32,
    ruleset: String,
    /// The 256 bits from which the server's dice follow, in base64.
    seed: String,
    /// The log from version 1 on, as it is stored. Send it back as it came.
    #[schema(value_type = Vec<IndexMap<String, Value>>, max_items = 4294967295)]
    entries: Vec<Box<RawValue>>,
}

impl Referee {
    /// The JSON of an [`Export`], piece by piece, with one entry on each line.
    pub fn export(self: Arc<Self>, access: Access) -> impl Stream<Item = Result<Vec<u8>>> {
        self.export_up_to(access.cached, access.tip.encounter.version())
    }

    pub(super) fn export_up_to(
        self: Arc<Self>,
        cached: Arc<CachedEncounter>,
        latest: u64,
    ) -> impl Stream<Item = Result<Vec<u8>>> {
        let (ruleset, seed) = (cached.game.info().id, BASE64_STANDARD.encode(cached.origin.seed.0));
        let head =
            format!(r#"{{"format":{FORMAT},"ruleset":"{ruleset}","seed":"{seed}","entries":["#);
        let starts = (0..latest).step_by(RECORDS_IN_ONE_READ as usize);
        let entries = stream::iter(starts).then(move |after| {
            let (referee, cached) = (self.clone(), cached.clone());
            async move {
                let last = latest.min(after + RECORDS_IN_ONE_READ);
                let joined = referee.records(&cached, after, last).await?.join(&b",\n"[..]);
                Ok([if after == 0 { &b"\n"[..] } else { b",\n" }, &joined].concat())
            }
        });
        stream::iter([Ok(head.into_bytes())])
            .chain(entries)
            .chain(stream::iter([Ok(b"\n]}\n".into())]))
    }

    /// Waits for the turn to read and make an import.
    pub async fn turn_to_import(&self, shares: &Shares) -> Result<Turn> {
        let turn = Turn::take(&shares.importing, &self.importing, 1);
        tokio::time::timeout(self.settings.body_timeout, turn).await.map_err(|_| overloaded())?
    }

    /// Stores an export as a new encounter, and answers with the GM's view.
    pub async fn import(
        self: &Arc<Self>,
        access: &GmAccess,
        game: &'static dyn Game,
        export: Export,
        turn: Turn,
        id: Option<&str>,
        retry: Option<&Retry>,
    ) -> Result<Identified<View>> {
        let held = &Arc::new((export, turn));
        self.once_in(access, retry, |access| async move {
            let (held, id, campaign) =
                (held.clone(), id.map(str::to_owned), access.campaign.cached.clone());
            let bytes = held.0.entries.iter().map(|entry| entry.get().len()).sum();
            let unsaved = self
                .work(access.shares(), bytes, move |limits| {
                    held.0.unsaved(&campaign, game, id, limits)
                })
                .await?;
            self.store_new(&access, unsaved, retry).await
        })
        .await
    }
}

impl Export {
    /// Folds and validates each entry in turn. No rule is run.
    pub(super) fn unsaved(
        &self,
        campaign: &Arc<CachedCampaign>,
        game: &'static dyn Game,
        id: Option<String>,
        limits: &Limits,
    ) -> Result<UnsavedEncounter> {
        let cached = new_encounter(campaign, game, id, self.check_heading(game)?)?;
        let (mut latest, mut rows) = (cached.tip().encounter, Vec::<Row>::new());
        let mut snapshot_bytes = 0;
        for (index, entry) in self.entries.iter().enumerate() {
            let folded = latest.fold(entry.get().as_bytes());
            let checked = folded.and_then(|next| next.validate(limits).map(|()| next));
            latest = checked.map_err(|problem| bad_entry(index, &problem))?;
            let log_bytes = rows.last().map_or(0, |row| row.log_bytes);
            let affordable = 2 * snapshot_bytes <= log_bytes + SNAPSHOT_ALLOWANCE;
            let mut row = writing::row(&*latest, log_bytes, affordable)?;
            row.record.shrink_to_fit();
            row.snapshot.iter_mut().for_each(Vec::shrink_to_fit);
            snapshot_bytes += row.snapshot.as_ref().map_or(0, Vec::len) as i64;
            rows.push(row);
        }
        UnsavedEncounter::new(cached, latest, rows, &Meter::new(limits))
    }

    fn check_heading(&self, game: &dyn Game) -> Result<Seed> {
        let ruleset = game.info().id;

        if self.ruleset != ruleset {
            return Err(invalid("/ruleset", &format!("The export is not of a {ruleset} fight.")));
        }
        if self.entries.is_empty() {
            return Err(invalid("/entries", "An export has at least one entry."));
        }
        let seed = BASE64_STANDARD.decode(&self.seed).ok().and_then(|seed| seed.try_into().ok());
        seed.map(Seed).ok_or_else(|| invalid("/seed", "The seed must be 32 bytes in base64."))
    }
}

fn bad_entry(index: usize, problem: &Problem) -> Problem {
    let code = Some(Code::LIMIT_REACHED).filter(|code| code.name == problem.code);
    let detail = format!("Entry {} cannot be imported. {}", index + 1, problem.detail);
    let pointer = problem.pointer.clone();
    Problem { pointer, ..Problem::new(code.unwrap_or(Code::INVALID), detail) }
        .at(format_args!("/entries/{index}"))
}

fn invalid(pointer: &str, detail: &str) -> Problem {
    Problem::new(Code::INVALID, detail).at(pointer)
}
