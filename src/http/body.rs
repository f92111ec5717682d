//! Reads a request's body, within the limits on its size and time, whatever its content type.

use std::{cell::RefCell, time::Duration};

use axum::body::{Body, HttpBody};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tokio::{
    sync::OwnedSemaphorePermit,
    time::{Instant, timeout_at},
};
use utoipa::ToSchema;

use crate::{
    Settings,
    engine::primitives::Code,
    game::Game,
    referee::{Referee, Result, failure},
    spec,
    wire::Problem,
};

/// A body larger than this waits for room, and is parsed by a worker.
const SMALL: usize = 32 * 1024;

tokio::task_local! {
    /// The room that this request's body takes up, if it is large, and its bytes.
static ROOM: RefCell<Option<(OwnedSemaphorePermit, usize)>>;
}

/// Runs a request, which keeps the room for its body until it is answered.
pub(super) fn keeping_room<F: Future>(request: F) -> impl Future<Output = F::Output> {
    ROOM.scope(RefCell::new(None), request)
}

pub(super) async fn json(referee: &Referee, body: Body) -> Result<Value> {
    let bytes = bytes(&referee.settings, body, referee.settings.max_body_bytes).await?;
    parse(referee, bytes).await
}

/// The same, where no body at all means `{}`.
pub(super) async fn json_or_nothing(referee: &Referee, body: Body) -> Result<Value> {
    let bytes = bytes(&referee.settings, body, referee.settings.max_body_bytes).await?;
    if bytes.trim_ascii().is_empty() { Ok(Map::new().into()) } else { parse(referee, bytes).await }
}

/// The size of this request's body, or 0 if it is small.
pub(super) fn size() -> usize {
    ROOM.try_with(|room| room.borrow().as_ref().map_or(0, |(_, size)| *size)).unwrap_or(0)
}

/// Holds this request's body to a game's schema.
pub(super) async fn read<T: DeserializeOwned + ToSchema + Send + 'static>(
    referee: &Referee,
    game: &'static dyn Game,
    value: Value,
) -> Result<T> {
    match size() {
        0 => Ok(game.schemas().read(value)?),
        bytes => Box::pin(referee.work(bytes, move |_| Ok(game.schemas().read(value)?))).await,
    }
}

async fn parse(referee: &Referee, bytes: Vec<u8>) -> Result<Value> {
    let (depth, values) = (referee.settings.max_json_depth, referee.settings.body_values());
    if bytes.len() <= SMALL {
        return Ok(spec::parse(&bytes, depth, values)?);
    }
    let size = bytes.len();
    let room = referee.room_to_parse(size).await?;
    let (value, room) =
        referee.work(bytes.len(), move |_| Ok((spec::parse(&bytes, depth, values)?, room))).await?;
    ROOM.try_with(|held| drop(held.replace(Some((room, size))))).map_err(failure)?;
    Ok(value)
}

pub(super) async fn bytes(settings: &Settings, mut body: Body, limit: usize) -> Result<Vec<u8>> {
    let too_large =
        || Problem::new(Code::TOO_LARGE, format!("The limit on this body is {limit} bytes."));
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let (started, mut bytes) = (Instant::now(), Vec::new());
    loop {
        let earned = Duration::from_secs(bytes.len() as u64 >> 20);
        let frame = match timeout_at(started + settings.body_timeout + earned, body.frame()).await {
            Ok(None) => return Ok(bytes),
            Ok(Some(Ok(frame))) => frame,
            Ok(Some(Err(_))) => return Err(Problem::new(Code::MALFORMED, "The body broke off.")),
            Err(_) => {
                let seconds = settings.body_timeout.as_secs_f64();
                let detail = format!("The body did not arrive within {seconds} seconds.");
                return Err(Problem::new(Code::TIMEOUT, detail));
            }
        };
        let data = frame.data_ref().map_or(&[][..], |data| data);
        if bytes.len() + data.len() > limit {
            return Err(too_large());
        }
        bytes.extend_from_slice(data);
    }
}
