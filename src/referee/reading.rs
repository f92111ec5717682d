//! Telling the log to a reader, piece by piece.

use std::io::Write;

use super::{
    Referee, Result,
    access::Access,
    cached_encounter::{CachedEncounter, Version},
    failure,
    history::BATCH,
};
use crate::{
    engine::{
        model::Status,
        primitives::{Code, Effort, Meter},
    },
    game::{Encounter, Viewer},
    wire::{Problem, Role},
};
/// A piece of an answer ends once it is this large.
const PIECE_BYTES: usize = 1 << 20;

/// Writes one version's entry for a viewer.
pub(crate) type EntryWriter = fn(&dyn Encounter, &Viewer, &Meter, &mut Vec<u8>) -> Result<()>;

/// Writes an entry's story as text.
pub(crate) fn story_lines(
    at: &dyn Encounter,
    viewer: &Viewer,
    meter: &Meter,
    out: &mut Vec<u8>,
) -> Result<()> {
    write_lines(&at.story(viewer, meter), out)
}

/// Writes an entry's events as text.
pub(crate) fn event_lines(
    at: &dyn Encounter,
    viewer: &Viewer,
    meter: &Meter,
    out: &mut Vec<u8>,
) -> Result<()> {
    write_lines(&at.sentences(viewer, meter), out)
}

fn write_lines(lines: &[String], out: &mut Vec<u8>) -> Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{line}")).map_err(failure)
}

/// A reader's place in the log.
pub(crate) struct LogCursor {
    /// The version that it has read up to.
    pub after: u64,
    /// The effort that its reading has taken.
    pub effort: u64,
    /// That version, so that reading on needs no snapshot.
    pub(super) version: Option<Version>,
}

impl LogCursor {
    pub fn after(after: u64) -> Self {
        Self { after, effort: 0, version: None }
    }
}

/// A player is not shown how a fight was prepared, but only where the preparation has got to.
fn as_shown(version: Version, viewer: &Viewer, latest: u64) -> Version {
    let is_preparation = version.status() == Status::Setup && version.version() < latest;
    if is_preparation && viewer.role != Role::Gm { version.blanked() } else { version }
}

impl Referee {
    /// The encounter as it stood at `version`.
    pub async fn past(&self, access: &Access, version: u64) -> Result<Version> {
        let latest = access.encounter().version();
        if version == latest {
            return Ok(access.tip.encounter.clone());
        }
        if !(1..latest).contains(&version) {
            let detail = format!("There is no version {version}; they run from 1 to {latest}.");
            return Err(Problem::new(Code::NOT_FOUND, detail));
        }
        let mut found =
            self.versions(&access.cached, LogCursor::after(version - 1), version).await?;
        let found = found.pop().ok_or_else(|| failure("a version is missing"))?;
        Ok(as_shown(found, &access.viewer, latest))
    }

    /// Tells the entries that follow the cursor, up to `last` or as many as make one piece, and moves it on.
    pub async fn tell(
        &self,
        access: &Access,
        cursor: &mut LogCursor,
        last: u64,
        write_entry: EntryWriter,
    ) -> Result<Vec<u8>> {
        let from = LogCursor { version: cursor.version.take(), ..*cursor };
        let versions = self.versions(&access.cached, from, last.min(cursor.after + BATCH)).await?;
        let (viewer, latest) = (access.viewer.clone(), access.encounter().version());
        let job = move |meter: &Meter| {
            let (mut piece, mut reached) = (Vec::with_capacity(2048), None);
            for version in &versions {
                meter.count_bulk(Effort::EVENT + version.size().whole() / 16)?;
                let start = piece.len();
                write_entry(
                    &*as_shown(version.clone(), &viewer, latest),
                    &viewer,
                    meter,
                    &mut piece,
                )?;
                meter.count_bulk(piece.len() - start)?;
                reached = Some(version.clone());
                if piece.len() >= PIECE_BYTES || meter.used() >= meter.limits.effort as u64 / 16 {
                    break;
                }
            }
            Ok((piece, reached.ok_or_else(|| failure("a version is missing"))?, meter.used()))
        };
        let (piece, reached, effort) = self.read(access, job).await?;
        (cursor.after, cursor.effort) = (reached.version(), cursor.effort + effort);
        cursor.version = Some(reached).filter(|reached| reached.version() < last);
        Ok(piece)
    }

    async fn versions(
        &self,
        cached: &CachedEncounter,
        from: LogCursor,
        last: u64,
    ) -> Result<Vec<Version>> {
        if let Some(recent) = cached.recent(from.after + 1, last) {
            return Ok(recent);
        }
        Box::pin(async {
            let base = match from.version {
                Some(version) => version,
                None => self.snapshot(cached, from.after).await?,
            };
            self.fold(cached, base, from.after, last).await
        })
        .await
    }
}
