//! Reads a request's body, within the limits on its size and time, whatever its content type.

use std::{cell::RefCell, sync::Arc, time::Duration};

use axum::body::{Body, HttpBody};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tokio::time::{Instant, timeout_at};
use utoipa::ToSchema;

use crate::{
    Settings,
    engine::primitives::Code,
    game::Game,
    referee::{Referee, Result, RetryHasher, Shares, Turn, failure},
    spec,
    store::Retry,
    wire::Problem,
};

/// A body larger than this waits for room, and is parsed by a worker.
const SMALL: usize = 32 * 1024;

tokio::task_local! {
    /// The room that this request's body takes up, if it is large, and its bytes.
    static ROOM: RefCell<Option<(Turn, usize)>>;
}

/// Runs a request, which keeps the room for its body until it is answered.
pub(super) fn keeping_room<F: Future>(request: F) -> impl Future<Output = F::Output> {
    ROOM.scope(RefCell::new(None), request)
}

/// The size of this request's body, or 0 if it is small.
pub(super) fn size() -> usize {
    ROOM.try_with(|room| room.borrow().as_ref().map_or(0, |(_, size)| *size)).unwrap_or(0)
}

/// Reads one request's body, within its campaign's share of the server.
pub(super) struct Reader {
    pub referee: Arc<Referee>,
    pub shares: Arc<Shares>,
    /// Present if the request has an idempotency key.
    pub attempt: Option<RetryHasher>,
}

impl Reader {
    pub async fn json(&self, body: Body) -> Result<Value> {
        self.parse(self.bytes(body).await?).await
    }

    /// The same, where no body at all means `{}`.
    pub async fn json_or_nothing(&self, body: Body) -> Result<Value> {
        let bytes = self.bytes(body).await?;
        if bytes.trim_ascii().is_empty() { Ok(Map::new().into()) } else { self.parse(bytes).await }
    }

    pub async fn bytes(&self, body: Body) -> Result<Vec<u8>> {
        bytes(&self.referee.settings, body, self.referee.settings.max_body_bytes).await
    }

    /// What makes this request repeatable, given its body.
    pub fn retry(&self, body: &Value) -> Option<Retry> {
        self.attempt.clone().map(|attempt| attempt.of_json(body))
    }

    /// Holds this request's body to a game's schema.
    pub async fn conform<T: DeserializeOwned + ToSchema + Send + 'static>(
        &self,
        game: &'static dyn Game,
        value: Value,
    ) -> Result<T> {
        match size() {
            0 => Ok(game.schemas().read(value)?),
            bytes => {
                Box::pin(
                    self.referee
                        .work(&self.shares, bytes, move |_| Ok(game.schemas().read(value)?)),
                )
                .await
            }
        }
    }

    /// The body as a `T`, and what makes this request repeatable.
    pub async fn read<T: DeserializeOwned + ToSchema + Send + 'static>(
        &self,
        game: &'static dyn Game,
        body: Body,
    ) -> Result<(T, Option<Retry>)> {
        let value = self.json(body).await?;
        let retry = self.retry(&value);
        Ok((self.conform(game, value).await?, retry))
    }

    async fn parse(&self, bytes: Vec<u8>) -> Result<Value> {
        let (referee, size) = (&self.referee, bytes.len());
        let (depth, values) = (referee.settings.max_json_depth, referee.settings.body_values());
        if size <= SMALL {
            return Ok(spec::parse(&bytes, depth, values)?);
        }
        // Boxed, or every request would carry these futures.
        let room = Box::pin(referee.room_to_parse(&self.shares, size)).await?;
        let parse = move |_: &_| Ok((spec::parse(&bytes, depth, values)?, room));
        let (value, room) = Box::pin(referee.work(&self.shares, size, parse)).await?;
        ROOM.try_with(|held| drop(held.replace(Some((room, size))))).map_err(failure)?;
        Ok(value)
    }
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
