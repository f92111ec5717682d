//! Delivering webhooks' messages, at least once and in order, off the write path.
//!
//! A server takes a step by storing the message and a hold on the webhook, and sends only within the first half of that
//! hold. If it dies, another takes over when the hold runs out, and sends the same message.

use std::{
    collections::{HashSet, VecDeque},
    panic::AssertUnwindSafe,
    sync::Arc,
    time::Duration,
};

use futures_util::FutureExt;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout},
};

use super::webhooks::{StoredWebhook, deliveries_of};
use crate::{
    game::Millis,
    referee::{Referee, Result, failure, json, millis, now, time},
    store::{Change, Key, Progress, WebhookRow},
    webhooks::{Message, Sender},
    wire::Delivery,
};

const POLL: Duration = Duration::from_secs(1);
/// The pause after each message, which keeps a busy campaign's webhook from slowing its play.
const PACE: Duration = Duration::from_millis(100);
const WEBHOOKS_AT_ONCE: usize = 1024;
const LONGEST_BACKOFF: Duration = Duration::from_secs(3600);
const GIVE_UP_AFTER: Duration = Duration::from_secs(5 * 86_400);
const DELIVERIES_KEPT: usize = 20;
const GONE: u16 = 410;

pub(crate) struct Deliveries {
    pub(super) sender: Sender,
    under_way: Mutex<HashSet<Key>>,
    arrived: Notify,
}

impl Deliveries {
    pub fn new(sender: Sender) -> Self {
        Self { sender, under_way: Mutex::default(), arrived: Notify::new() }
    }

    pub(super) fn is_on(&self) -> bool {
        !self.sender.hosts.is_empty()
    }

    pub(super) fn wake(&self) {
        self.arrived.notify_one();
    }
}

/// Messages that have yet to arrive, and how the first has fared.
#[derive(Default, Serialize, Deserialize)]
struct Outbox {
    messages: VecDeque<Message>,
    failures: u32,
    failing_since: Option<Millis>,
}

impl Outbox {
    fn stored(&self) -> Result<Option<Vec<u8>>> {
        (!self.messages.is_empty()).then(|| json(self)).transpose()
    }

    /// Notes a failure, and says when to try again, if ever. The wait starts at a second, and doubles.
    fn back_off(&mut self, asked: Option<Duration>) -> Option<Millis> {
        let wait = Duration::from_secs(1 << self.failures.min(12)).max(asked.unwrap_or_default());
        self.failures = self.failures.saturating_add(1);
        let since = *self.failing_since.get_or_insert(now());
        (now() - since < millis(GIVE_UP_AFTER)).then(|| now() + millis(wait.min(LONGEST_BACKOFF)))
    }
}

/// A webhook's latest deliveries with one more, as they are stored.
pub(super) fn with_latest(row: &WebhookRow, delivery: &Delivery) -> Result<Vec<u8>> {
    json(&Vec::from_iter([delivery].into_iter().chain(&deliveries_of(row)).take(DELIVERIES_KEPT)))
}

impl Referee {
    pub(in crate::referee) async fn deliver_webhooks(self: Arc<Self>) {
        while self.deliveries.is_on() {
            // While the store is away there is nothing to do.
            for key in
                self.store.due_webhooks(now(), WEBHOOKS_AT_ONCE as i64).await.unwrap_or_default()
            {
                let mut under_way = self.deliveries.under_way.lock();
                if under_way.len() < WEBHOOKS_AT_ONCE && under_way.insert(key) {
                    self.spawn(|referee| referee.serve_webhook(key).boxed());
                }
            }
            let _ = timeout(POLL, self.deliveries.arrived.notified()).await;
        }
    }

    /// Each webhook has a task of its own, so that one whose receiver hangs holds up no other.
    async fn serve_webhook(self: Arc<Self>, key: Key) {
        while let Ok(Ok(true)) = AssertUnwindSafe(self.deliver_next(key)).catch_unwind().await {}
        self.deliveries.under_way.lock().remove(&key);
    }

    /// Says whether there may be more to do at once.
    async fn deliver_next(&self, key: Key) -> Result<bool> {
        let Some(row) = self.store.webhook(key).await? else { return Ok(false) };
        let Progress { step, held, due, disabled, mut noticed, .. } = row.progress;
        if disabled || held.max(due) > now() {
            return Ok(false);
        }
        let webhook = StoredWebhook::of(&row)?;
        let mut outbox: Outbox = row
            .progress
            .outbox
            .as_deref()
            .map(serde_json::from_slice)
            .transpose()
            .map_err(failure)?
            .unwrap_or_default();
        let mut bookmark = Change::default();
        if outbox.messages.is_empty() {
            let Some(news) = self.news_for(&row, &webhook).await? else { return Ok(false) };
            (outbox.messages, noticed) = (news.messages.into(), news.noticed);
            bookmark = news
                .bookmark
                .map(|(encounter, version)| Change::bookmark(key, encounter, version))
                .unwrap_or_default();
        }

        let patience = self.settings.webhook_timeout;
        let deadline = Instant::now() + patience;
        let held = if outbox.messages.is_empty() { 0 } else { now() + 2 * millis(patience) };
        let taken =
            Progress { step: step + 1, noticed, held, due, disabled, outbox: outbox.stored()? };
        if !self.store.commit(Change::step_webhook(key, &taken).and(bookmark)).await? {
            return Ok(false);
        }
        let Some(message) = outbox.messages.front() else { return Ok(true) };

        let (delivery, asked) = self.attempt(&webhook, message, deadline).await;
        let due = if delivery.delivered {
            outbox.messages.pop_front();
            Some(now())
        } else {
            outbox.back_off(asked).filter(|_| delivery.status != Some(GONE))
        };
        if delivery.delivered || due.is_none() {
            (outbox.failures, outbox.failing_since) = (0, None);
        }
        let done = Progress {
            step: step + 2,
            noticed,
            held: 0,
            due: due.unwrap_or(0),
            disabled: due.is_none(),
            outbox: outbox.stored()?,
        };
        let deliveries = with_latest(&row, &delivery)?;
        let is_noted = self
            .store
            .commit(Change::step_webhook(key, &done).and(Change::note_deliveries(key, &deliveries)))
            .await?;
        sleep(PACE).await;
        Ok(is_noted)
    }

    /// Sends a message once. Gives what came of it, and how long the receiver asked to be left alone.
    pub(super) async fn attempt(
        &self,
        webhook: &StoredWebhook,
        message: &Message,
        deadline: Instant,
    ) -> (Delivery, Option<Duration>) {
        let at = time(now());
        let outcome = self
            .deliveries
            .sender
            .send(&webhook.url, &webhook.secret, message, at.timestamp(), deadline)
            .await;
        let (status, asked) = outcome
            .as_ref()
            .map_or((None, None), |answer| (Some(answer.status), answer.retry_after));
        let delivered = status.is_some_and(|status| (200..300).contains(&status));
        (Delivery { id: message.id.clone(), at, delivered, status, error: outcome.err() }, asked)
    }
}
