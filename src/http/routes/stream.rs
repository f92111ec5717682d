//! The log as server-sent events.

use std::{io::Write, sync::Arc};

use axum::{http::HeaderMap, response::Response};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    engine::primitives::{Code, Meter},
    game::{Encounter, Viewer},
    http::{
        answer,
        caller::Call,
        params::{AsSeat, EncounterPath, EntryForm},
    },
    referee::{Follower, LogCursor, Permission, Referee, Result, failure},
    wire::{Entry, Problem},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct StreamQuery {
    /// The version to start after, such as a view's. The default is the latest.
    after: Option<u64>,
}

/// Follow the log
///
/// Server-sent events, one message for each entry: `data` is the entry as `/events` gives it, and
/// `id` is its version. There is no gap and no repeat. The stream ends when the token is revoked or
/// expires, the encounter is deleted, the server stops, or the reader stalls; open it again from the
/// last id. When the GM edits the token, an event named `seat_changed`, with no data, says
/// to read the view again; the comment `: seat changed` comes just before it.
#[utoipa::path(get, path = "/v1/{ruleset}/encounters/{id}/stream", operation_id = "stream_entries",
    params(
        EncounterPath, StreamQuery, AsSeat, EntryForm,
        ("token" = Option<String>, Query, description = "An encounter token, for `EventSource`, \
            which sends no headers. Use a read-only, expiring one. The server key is refused."),
        ("Last-Event-ID" = Option<u64>, Header, description = "The same as `after`, and it wins."),
    ),
    responses((status = 200, description = "A stream of entries.",
        body = Entry, content_type = "text/event-stream")))]
pub(super) async fn open(mut call: Call<StreamQuery>, headers: HeaderMap) -> Result<Response> {
    let access = call.authorize(Permission::Read).await?;
    let cursor = last_event_id(&headers)?.or(call.query.after);
    let after = cursor.unwrap_or(access.encounter().version());
    // An id with no data is no message, but gives an `EventSource` a place to resume from.
    let greeting = cursor.map_or_else(|| format!("id: {after}\n\n"), |_| ": open\n\n".to_owned());
    let follower = Follower::new(&call.referee, call.target, &access)?;
    let messages = stream::unfold(
        Reader { referee: call.referee, follower, cursor: LogCursor::after(after) },
        Reader::next,
    );
    Ok(answer::events(stream::iter([greeting.into_bytes()]).chain(messages)))
}

fn last_event_id(headers: &HeaderMap) -> Result<Option<u64>> {
    let Some(id) = headers.get("last-event-id").filter(|id| !id.is_empty()) else {
        return Ok(None);
    };
    let version = id.to_str().ok().and_then(|id| id.parse().ok());
    version
        .map(Some)
        .ok_or_else(|| Problem::new(Code::INVALID, "`Last-Event-ID` must be a version."))
}

struct Reader {
    referee: Arc<Referee>,
    follower: Follower,
    cursor: LogCursor,
}

impl Reader {
    /// The next messages or a keep-alive. Whatever goes wrong closes the stream cleanly, so that
    /// the client opens it again and is told why.
    async fn next(mut self) -> Option<(Vec<u8>, Self)> {
        let access =
            self.follower.wait(self.cursor.after, self.referee.settings.keep_alive).await.ok()?;
        let latest = access.encounter().version();
        if self.referee.stopping.is_cancelled() {
            return None;
        }
        if access.viewer != self.follower.viewer {
            self.follower.viewer = access.viewer.clone();
            // `data` with no colon is an empty field to `EventSource`, and no line of JSON to a simpler reader.
            return Some((b": seat changed\n\nevent: seat_changed\ndata\n\n".to_vec(), self));
        }
        if latest <= self.cursor.after {
            return Some((answer::KEEP_ALIVE.to_vec(), self));
        }
        let told = self.referee.tell(&access, &mut self.cursor, latest, message).await.ok()?;
        Some((told, self))
    }
}

fn message(at: &dyn Encounter, viewer: &Viewer, meter: &Meter, out: &mut Vec<u8>) -> Result<()> {
    write!(out, "id: {}\ndata: ", at.version()).map_err(failure)?;
    serde_json::to_writer(&mut *out, &at.entry(viewer, meter)).map_err(failure)?;
    out.extend(b"\n\n");
    Ok(())
}
