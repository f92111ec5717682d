//! The log, in pages of JSON or as text.

use axum::{body::Body, response::Response};
use futures_util::{TryStreamExt, stream};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::{
    engine::primitives::Meter,
    game::{Encounter, Viewer},
    http::{
        answer,
        caller::Call,
        params::{self, AsSeat, EncounterPath, EntryForm},
    },
    referee::{
        Access, Follower, LogCursor, Permission, Result, Written, event_lines, failure, story_lines,
    },
    wire::Entry,
};

/// A page ends early once it is this large.
const PAGE_BYTES: usize = 8 << 20;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct LogQuery {
    /// The version to start after. The default is 0, the beginning.
    after: Option<u64>,
    /// The most entries to give.
    #[param(minimum = 1)]
    limit: Option<u64>,
    /// Seconds to wait for an entry if there is none yet. It waits 60 at the most.
    #[param(minimum = 0)]
    wait: Option<f64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct TranscriptQuery {
    /// The version to start after. The default is 0, the beginning.
    after: Option<u64>,
    /// The most entries to tell.
    #[param(minimum = 1)]
    limit: Option<u64>,
    /// Seconds to wait for an entry if there is none yet. It waits 60 at the most.
    #[param(minimum = 0)]
    wait: Option<f64>,
    /// `full`, the default, has a line for each event. `short` has each entry's `story`.
    #[param(inline)]
    style: Option<Style>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Style {
    Full,
    Short,
}

/// A run of entries, oldest first.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes a page that is written piece by piece")]
pub(super) struct EntryPage {
    entries: Vec<Entry>,
    /// The encounter's latest version. There is more to read until an entry has it.
    version: u64,
}

/// Read the log
///
/// The entries after a version, as the caller may see them: 500 unless `limit` says otherwise, and
/// up to 1,000; fewer if they are very large. With `wait` it is a long poll.
#[utoipa::path(get, path = "/v1/{ruleset}/encounters/{id}/events", operation_id = "list_entries",
    params(EncounterPath, LogQuery, AsSeat, EntryForm),
    responses((status = 200, description = "One page, which may be empty.")))]
pub(super) async fn page(mut call: Call<LogQuery>) -> Result<Written<EntryPage>> {
    let limit = params::page_size(call.query.limit, 500, 1000)?;
    let LogQuery { after, wait, .. } = call.query;
    let (access, after, last) = span(&mut call, after, wait, limit).await?;
    let mut page = br#"{"entries":["#.to_vec();
    let (mut cursor, most_effort) =
        (LogCursor::after(after), call.referee.limits.effort as u64 / 2);
    while cursor.after < last && page.len() < PAGE_BYTES && cursor.effort < most_effort {
        page.extend(call.referee.tell(&access, &mut cursor, last, list_item).await?);
    }
    page.pop_if(|last| *last == b',');
    page.extend(format!(r#"],"version":{}}}"#, access.encounter().version()).bytes());
    Ok(Written::assembled(page))
}

/// Read the log as text
///
/// What the caller may see, event by event or as a story, for the whole fight unless `limit` is given.
#[utoipa::path(get, path = "/v1/{ruleset}/encounters/{id}/transcript",
    operation_id = "get_transcript", params(EncounterPath, TranscriptQuery, AsSeat),
    responses((status = 200, description = "The story.", body = String, content_type = "text/plain")))]
pub(super) async fn transcript(mut call: Call<TranscriptQuery>) -> Result<Response> {
    let limit = params::page_size(call.query.limit, u64::MAX, u64::MAX)?;
    let TranscriptQuery { after, wait, style, .. } = call.query;
    let (access, after, last) = span(&mut call, after, wait, limit).await?;
    let lines = if matches!(style, Some(Style::Short)) { story_lines } else { event_lines };
    let text = stream::try_unfold(LogCursor::after(after), move |mut cursor| {
        let (referee, access) = (call.referee.clone(), access.clone());
        async move {
            if cursor.after >= last {
                return Ok(None);
            }
            let piece = referee.tell(&access, &mut cursor, last, lines).await?;
            Ok(Some((piece, cursor)))
        }
    });
    Ok(answer::send(
        "text/plain; charset=utf-8",
        Body::from_stream(text.map_err(answer::break_off)),
    ))
}

/// Lets the caller in, waits if it asks to, and says after which version to tell, and up to which.
async fn span<Q>(
    call: &mut Call<Q>,
    after: Option<u64>,
    wait: Option<f64>,
    limit: u64,
) -> Result<(Access, u64, u64)> {
    let mut access = call.authorize(Permission::Read).await?;
    let (after, wait) = (after.unwrap_or(0), params::patience(wait)?);
    if !wait.is_zero() && access.encounter().version() <= after {
        let mut follower = Follower::new(&call.referee, call.target.clone(), &access)?;
        access = follower.wait(after, wait).await?;
    }
    let last = access.encounter().version().min(after.saturating_add(limit));
    Ok((access, after, last))
}

fn list_item(at: &dyn Encounter, viewer: &Viewer, meter: &Meter, out: &mut Vec<u8>) -> Result<()> {
    serde_json::to_writer(&mut *out, &at.entry(viewer, meter)).map_err(failure)?;
    out.push(b',');
    Ok(())
}
