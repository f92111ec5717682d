//! How much of the server one campaign may use at once, so that some is always left for the others.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Result, failure, workers::Lanes};
use crate::{Settings, engine::primitives::Code, wire::Problem};

/// How many imports run at once, and how many simulations. A campaign has one of each.
pub(super) const LONG_JOBS: usize = 2;

pub(crate) struct Shares {
    pub(super) lanes: Lanes,
    pub(super) parsing: Arc<Semaphore>,
    pub(super) importing: Arc<Semaphore>,
    pub(super) simulating: Arc<Semaphore>,
    /// For test messages to its webhooks.
    pub(super) testing: Semaphore,
    streams: Arc<Semaphore>,
}

impl Shares {
    /// Half of the workers and of the room for large bodies, and a quarter of the streams.
    pub fn fair(settings: &Settings) -> Self {
        Self {
            lanes: Lanes::half(),
            parsing: places(settings.body_values()),
            streams: places(settings.max_streams.div_ceil(4)),
            ..Self::whole()
        }
    }

    /// The default campaign's, which is the operator's own.
    pub fn whole() -> Self {
        let all = || places(Semaphore::MAX_PERMITS);
        Self {
            lanes: Lanes::new(),
            parsing: all(),
            importing: places(1),
            simulating: places(1),
            testing: Semaphore::new(1),
            streams: all(),
        }
    }

    pub(super) fn open_stream(&self) -> Result<OwnedSemaphorePermit> {
        self.streams.clone().try_acquire_owned().map_err(|_| {
            Problem::new(
                Code::RATE_LIMITED,
                "This campaign holds its share of the server's streams and long polls.",
            )
        })
    }
}

pub(super) fn places(count: usize) -> Arc<Semaphore> {
    Arc::new(Semaphore::new(count))
}

/// Places at something, for as long as this is held.
pub(crate) struct Turn {
    _held: [OwnedSemaphorePermit; 2],
}

impl Turn {
    /// A campaign's jobs wait among themselves first, so that no more than its `share` stand in the `common` line.
    pub(super) async fn take(
        share: &Arc<Semaphore>,
        common: &Arc<Semaphore>,
        places: u32,
    ) -> Result<Self> {
        let own = share.clone().acquire_many_owned(places).await.map_err(failure)?;
        Ok(Self { _held: [own, common.clone().acquire_many_owned(places).await.map_err(failure)?] })
    }
}
