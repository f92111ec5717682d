//! A campaign's feed, in pages or as server-sent events.

use std::io::Write;

use axum::{http::HeaderMap, response::Response};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    http::{
        answer,
        caller::InCampaign,
        params::{self, CampaignPath},
    },
    referee::{CampaignAccess, FeedReader, Result, Written},
    wire::{FeedPage, Notice},
};

const LONGEST_PAGE: u64 = 500;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct FeedQuery {
    /// The `next` of the page before. Without it, the feed starts with where each unfinished fight stands.
    after: Option<String>,
    /// Seconds to wait for a notice if there is none yet. It waits 60 at the most.
    #[param(minimum = 0)]
    wait: Option<f64>,
    /// The most notices to give. The default is 500, which is also the most.
    #[param(minimum = 1)]
    limit: Option<u64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct StreamQuery {
    /// A page's `next`, or a message's `id`. Without it, the stream starts with where each unfinished fight stands.
    after: Option<String>,
}

/// Read a campaign's feed
///
/// For any member: where each fight stands that has changed since the cursor. Changes to one fight may
/// be merged, but its last state always arrives. With `wait` it is a long poll.
#[utoipa::path(get, path = "/v1/{ruleset}/campaigns/{id}/feed", operation_id = "read_feed",
    params(CampaignPath, FeedQuery),
    responses((status = 200, description = "One page, which may be empty.")))]
pub(super) async fn page(
    InCampaign { referee, access, query, .. }: InCampaign<CampaignAccess, FeedQuery>,
) -> Result<Written<FeedPage>> {
    let (limit, patience) = (
        params::page_size(query.limit, LONGEST_PAGE, LONGEST_PAGE)?,
        params::patience(query.wait)?,
    );
    let mut reader = FeedReader::new(&referee, access, query.after.as_deref()).await?;
    let notices = reader
        .next(limit as usize, patience)
        .await?
        .into_iter()
        .map(|(notice, _)| notice)
        .collect();
    Written::of(&FeedPage { notices, next: reader.cursor() })
}

/// Follow a campaign's feed
///
/// Server-sent events, one message for each notice, whose `id` is a cursor. The stream ends when the member is
/// removed, the campaign is deleted or the server stops; open it again from the last id.
#[utoipa::path(get, path = "/v1/{ruleset}/campaigns/{id}/feed/stream", operation_id = "stream_feed",
    params(
        CampaignPath, StreamQuery,
        ("token" = Option<String>, Query, description = "A member's token, for `EventSource`, which sends \
            no headers. A URL is easily logged, so use a spectator's. The server key is refused."),
        ("Last-Event-ID" = Option<String>, Header, description = "The same as `after`, and it wins."),
    ),
    responses((status = 200, description = "A stream of notices.", body = Notice, content_type = "text/event-stream")))]
pub(super) async fn open(
    InCampaign { referee, access, query, .. }: InCampaign<CampaignAccess, StreamQuery>,
    headers: HeaderMap,
) -> Result<Response> {
    let resumed = headers
        .get("last-event-id")
        .filter(|id| !id.is_empty())
        .map(|id| String::from_utf8_lossy(id.as_bytes()));
    let mut reader =
        FeedReader::new(&referee, access, resumed.as_deref().or(query.after.as_deref())).await?;
    reader.hold_open()?;
    // An id with no data is no message, but gives an `EventSource` a place to resume from.
    let greeting = format!("id: {}\n\n", reader.cursor()).into_bytes();
    let messages = stream::unfold((referee, reader), |(referee, mut reader)| async move {
        let notices = reader.next(LONGEST_PAGE as usize, referee.settings.keep_alive).await.ok()?;
        let mut text = if notices.is_empty() { answer::KEEP_ALIVE.to_vec() } else { Vec::new() };
        for (notice, cursor) in notices {
            write!(text, "id: {cursor}\ndata: {}\n\n", serde_json::to_string(&notice).ok()?)
                .ok()?;
        }
        (!referee.stopping.is_cancelled()).then_some((text, (referee, reader)))
    });
    Ok(answer::events(stream::iter([greeting]).chain(messages)))
}
