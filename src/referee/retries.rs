//! Idempotency keys: telling one request from another, and answering a repeat as the first was.

use std::{
    ops::Deref,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{
    CampaignAccess, Credential, Referee, Result, TRIES,
    answer::{Receipt, Written},
    campaigns::{CampaignState, DEFAULT_ID},
    now, overloaded,
};
use crate::{
    engine::primitives::Code,
    store::{Change, DEFAULT_CAMPAIGN, Retry},
    wire::Problem,
};

/// A request that has an idempotency key, before its body is known.
#[derive(Clone)]
pub(crate) struct RetryHasher {
    key: [u8; 16],
    request: Sha256,
}

impl RetryHasher {
    /// `route` is whatever says what is asked, apart from the body.
    pub fn new(
        credential: Credential,
        campaign: Option<&str>,
        seat: Option<&str>,
        key: &[u8],
        route: &[&str],
    ) -> Self {
        let mut scope = Sha256::new();
        match &credential {
            Credential::ServerKey => piece(&mut scope, b""),
            Credential::Token { hash, .. } | Credential::Member { hash, .. } => {
                piece(&mut scope, hash)
            }
        }
        piece(&mut scope, seat.unwrap_or_default().as_bytes());
        piece(&mut scope, key);
        // The default campaign adds nothing, so that the keys of format 1 still match.
        if let (Credential::ServerKey, Some(id)) =
            (credential, campaign.filter(|id| *id != DEFAULT_ID))
        {
            piece(&mut scope, id.as_bytes());
        }
        let mut request = Sha256::new();
        route.iter().for_each(|part| piece(&mut request, part.as_bytes()));
        Self { key: short(scope), request }
    }

    /// Two bodies are the same if their JSON is, whatever the spacing and the order of fields.
    pub fn of_json(mut self, body: &Value) -> Retry {
        digest(&mut self.request, body);
        self.of_bytes(b"")
    }

    pub fn of_bytes(self, body: &[u8]) -> Retry {
        Retry { key: self.key, request: short(self.request.chain_update(body)) }
    }
}

/// The terms on which a character or a campaign is changed.
#[derive(Clone, Default)]
pub(crate) struct Terms {
    pub retry: Option<Retry>,
    /// The `ETag` that it must still have.
    pub tag: Option<String>,
}

impl Terms {
    pub(super) fn must_match<T>(
        &self,
        what: &str,
        current: impl FnOnce() -> Result<Written<T>>,
    ) -> Result<()> {
        match &self.tag {
            Some(tag) if *tag != current()?.tag() => Err(Problem::new(
                Code::STALE_VERSION,
                format!("The {what} has changed since it had that `ETag`. Read it again."),
            )),
            _ => Ok(()),
        }
    }
}

fn piece(hasher: &mut Sha256, bytes: &[u8]) {
    hasher.update((bytes.len() as u32).to_be_bytes());
    hasher.update(bytes);
}

/// Recurses no deeper than the limit on nesting.
fn digest(hasher: &mut Sha256, value: &Value) {
    match value {
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_unstable_by_key(|(name, _)| *name);
            hasher.update(b"{");
            for (name, value) in fields {
                piece(hasher, name.as_bytes());
                digest(hasher, value);
            }
            hasher.update(b"}");
        }
        Value::Array(items) => {
            hasher.update(b"[");
            items.iter().for_each(|item| digest(hasher, item));
            hasher.update(b"]");
        }
        Value::String(text) => {
            hasher.update(b"\"");
            piece(hasher, text.as_bytes());
        }
        plain => piece(hasher, plain.to_string().as_bytes()),
    }
}

fn short(hasher: Sha256) -> [u8; 16] {
    hasher.finalize().first_chunk().copied().unwrap_or_default()
}

pub(super) fn same_request(retry: &Retry, first: &[u8]) -> Result<()> {
    if retry.request == first {
        return Ok(());
    }
    let detail = "This Idempotency-Key was used with another request. Use a new one for each.";
    Err(Problem::new(Code::KEY_REUSED, detail))
}

impl Referee {
    /// Makes a write that is no log entry, at most once. `attempt` reads what it needs, and gives
    /// what came of its [`commit`](Self::commit).
    pub(super) async fn once<A: Receipt, F>(
        &self,
        retry: Option<&Retry>,
        attempt: impl Fn() -> F,
    ) -> Result<A>
    where
        F: Future<Output = Result<Option<A>>>,
    {
        for _ in 0..TRIES {
            let refusal = match attempt().await {
                Ok(Some(answer)) => return Ok(answer),
                Err(problem) if problem.status >= 500 => return Err(problem),
                outcome => outcome.err(),
            };
            if let Some(retry) = retry
                && let Some((request, answer)) = self.store.receipt(retry).await?
            {
                return same_request(retry, &request).and_then(|()| A::from_stored(answer));
            }
            refusal.map_or(Ok(()), Err)?;
        }
        Err(overloaded())
    }

    /// The same, for a caller in a campaign. It is let in anew for each further try.
    pub(super) async fn once_in<
        P: Clone + Deref<Target = CampaignAccess> + TryFrom<CampaignAccess, Error = Problem>,
        A: Receipt,
        F,
    >(
        &self,
        access: &P,
        retry: Option<&Retry>,
        attempt: impl Fn(P) -> F,
    ) -> Result<A>
    where
        F: Future<Output = Result<Option<A>>>,
    {
        let is_first = AtomicBool::new(true);
        self.once(retry, || async {
            let fresh = if is_first.swap(false, Relaxed) {
                access.clone()
            } else {
                self.authorize_again(&access.call).await?.try_into()?
            };
            attempt(fresh).await
        })
        .await
    }

    /// Commits a change together with its answer. Gives `None` if it has lost a race, or the campaign is no
    /// longer as the caller was let in by it.
    pub(super) async fn commit<A: Receipt>(
        &self,
        campaign: &CampaignState,
        change: Change<'_>,
        retry: Option<&Retry>,
        answer: A,
    ) -> Result<Option<A>> {
        // With no members and no limits there is nothing to guard, and the key's writes need not take turns.
        let is_guarded = campaign.key != DEFAULT_CAMPAIGN || !campaign.stored.members.is_empty();
        let guard = if is_guarded {
            Change::within_campaign(campaign.key, campaign.revision)
        } else {
            Change::default()
        };
        let made = self
            .store
            .commit(guard.and(change).with_receipt(campaign.key, retry, answer.as_bytes(), now()))
            .await?;
        Ok(made.then_some(answer))
    }
}
