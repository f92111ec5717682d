//! Tells the other servers on one Postgres which encounters and campaigns have changed.
//!
//! A `NOTIFY` inside each transaction would serialise the commits, so these go out afterwards, in
//! batches. One may be lost; whoever listens must also poll.

use std::{collections::BTreeSet, time::Duration};

use sqlx::{PgPool, postgres::PgListener};
use tokio::sync::mpsc;

use super::{Backend, Key, Statement, Store, backend::Pools};

const CHANNEL: &str = "fray";
const PAUSE: Duration = Duration::from_millis(20);
const RECONNECT: Duration = Duration::from_secs(1);
const BACKLOG: usize = 8192;
/// A payload holds 8,000 bytes, and a key takes up to 20.
const KEYS_IN_PAYLOAD: usize = 350;

pub(super) struct Outbox {
    /// Opens each payload, so that a server can skip its own.
    sender: String,
    keys: Option<mpsc::Sender<Key>>,
}

impl Outbox {
    pub fn start(backend: &Backend) -> Self {
        let sender = format!("{:x}:", getrandom::u64().unwrap_or_default());
        let keys = matches!(backend.pools, Pools::Postgres(_)).then(|| {
            let (keys, changed) = mpsc::channel(BACKLOG);
            tokio::spawn(send(backend.clone(), sender.clone(), changed));
            keys
        });
        Self { sender, keys }
    }
}

async fn send(backend: Backend, sender: String, mut changed: mpsc::Receiver<Key>) {
    let mut keys = Vec::new();
    while changed.recv_many(&mut keys, BACKLOG).await > 0 {
        let distinct: BTreeSet<Key> = keys.drain(..).collect();
        let words: Vec<String> = distinct.iter().map(Key::to_string).collect();
        for chunk in words.chunks(KEYS_IN_PAYLOAD) {
            let payload = format!("{sender}{}", chunk.join(" "));
            let notify = Statement::new("SELECT pg_notify($1, $2)").text(CHANNEL).text(&payload);
            if let Err(error) = backend.execute(notify).await {
                tracing::debug!(%error, "a wake-up was lost");
            }
        }
        tokio::time::sleep(PAUSE).await;
    }
}

impl Store {
    /// Tells the other servers, soon and if possible, that this encounter or campaign has changed.
    pub fn announce(&self, key: Key) {
        if let Some(keys) = &self.outbox.keys {
            let _ = keys.try_send(key);
        }
    }

    /// Calls `wake` with each key that another server announces, until the store closes.
    pub async fn listen(&self, wake: impl Fn(Key)) {
        let Pools::Postgres(pool) = &self.backend.pools else { return };
        while !pool.is_closed() {
            if let Err(error) = self.relay(pool, &wake).await {
                tracing::debug!(%error, "not listening for wake-ups");
            }
            tokio::time::sleep(RECONNECT).await;
        }
    }

    async fn relay(&self, pool: &PgPool, wake: &impl Fn(Key)) -> sqlx::Result<()> {
        let mut listener = PgListener::connect_with(pool).await?;
        listener.listen(CHANNEL).await?;
        loop {
            let notice = listener.recv().await?;
            if !notice.payload().starts_with(&self.outbox.sender) {
                let keys = notice.payload().split([':', ' ']).skip(1);
                keys.filter_map(|key| key.parse().ok()).for_each(wake);
            }
        }
    }
}
