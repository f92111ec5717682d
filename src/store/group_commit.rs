//! Commits the appends of many encounters together: whatever arrives during one commit is the next.

use std::time::{Duration, Instant};

use futures_util::FutureExt;
use sqlx::{PgPool, Postgres, pool::PoolConnection};
use tokio::sync::{mpsc, oneshot};

use super::{Append, Backend, Key, Result, StoreError, backend::Pools, postgres, sqlite};

pub(super) const MAX_BATCH: usize = 128;

/// How long the committer keeps its connection with nothing to write.
const LINGER: Duration = Duration::from_millis(200);

struct Waiting {
    append: Append,
    since: Instant,
    reply: oneshot::Sender<Result<bool>>,
}

/// The bounded line of appends that wait to commit. The committer ends when this is dropped.
pub(super) struct Queue(mpsc::Sender<Waiting>);

impl Queue {
    pub fn start(backend: Backend, capacity: usize) -> Self {
        let (sender, receiver) = mpsc::channel(capacity.max(1));
        tokio::spawn(Committer { backend, held: None }.run(receiver));
        Self(sender)
    }

    pub async fn append(&self, append: Append) -> Result<bool> {
        let (reply, answer) = oneshot::channel();
        let waiting = Waiting { append, since: Instant::now(), reply };
        self.0.try_send(waiting).map_err(|_| StoreError::Busy)?;
        answer.await.unwrap_or(Err(StoreError::Timeout))
    }

    pub fn len(&self) -> usize {
        self.0.max_capacity() - self.0.capacity()
    }
}

struct Committer {
    backend: Backend,
    /// Kept between batches, because handing a connection back costs a round trip.
    held: Option<PoolConnection<Postgres>>,
}

impl Committer {
    async fn run(mut self, mut queue: mpsc::Receiver<Waiting>) {
        let mut waiting = Vec::with_capacity(MAX_BATCH);
        loop {
            let linger = self.held.is_some();
            tokio::select! {
                biased;
                count = queue.recv_many(&mut waiting, MAX_BATCH) => match count {
                    0 => return,
                    _ => self.commit(&mut waiting).await,
                },
                () = tokio::time::sleep(LINGER), if linger => self.held = None,
            }
        }
    }

    async fn commit(&mut self, waiting: &mut Vec<Waiting>) {
        // One order of locking on every server, so that two batches cannot deadlock.
        waiting.sort_by_key(|waiting| waiting.append.key);
        let (mut batch, mut replies) = (Vec::<Append>::new(), Vec::new());
        for Waiting { append, since, reply } in waiting.drain(..) {
            // Behind a database that hangs, the line would otherwise time out one batch at a time.
            if since.elapsed() > self.backend.timeout {
                let _ = reply.send(Err(StoreError::Busy));
            } else if batch.last().is_some_and(|last| last.key == append.key) {
                let _ = reply.send(Ok(false));
            } else {
                batch.push(append);
                replies.push(reply);
            }
        }
        let added = self.write(&batch).await;
        for (append, reply) in batch.iter().zip(replies) {
            let outcome = added.as_ref().map(|added| added.contains(&append.key));
            let _ = reply.send(outcome.map_err(Clone::clone));
        }
    }

    async fn write(&mut self, batch: &[Append]) -> Result<Vec<Key>> {
        // Boxed, since the drivers' futures are large and each wrapper would copy them.
        let appending = match &self.backend.pools {
            Pools::Sqlite { writer, .. } => sqlite::append(writer, batch).boxed(),
            Pools::Postgres(pool) => append_on(&mut self.held, pool, batch).boxed(),
        };
        let added = self.backend.within(1, appending).await;
        if let Some(broken) = self.held.take_if(|_| added.is_err()) {
            drop(broken.detach());
        }
        added
    }
}

async fn append_on(
    held: &mut Option<PoolConnection<Postgres>>,
    pool: &PgPool,
    batch: &[Append],
) -> sqlx::Result<Vec<Key>> {
    let connection = match held {
        Some(connection) => connection,
        None => held.insert(pool.acquire().boxed().await?),
    };
    postgres::append(connection, batch).await
}
