//! An encounter's tokens in memory, with how much of its allowance each has used on this server.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use chrono::DateTime;
use parking_lot::Mutex;

use super::{Result, failure, stored};
use crate::{
    Settings,
    engine::primitives::Code,
    game::{Millis, Viewer},
    wire::{Problem, Role, Token},
};

/// The SHA-256 of a token, which is all that is kept of it.
pub(super) type Hash = [u8; 32];

#[derive(Default)]
pub(super) struct TokenHolders {
    /// The store's count of changes to the tokens, when these were read.
    pub revision: i64,
    pub by_hash: HashMap<Hash, TokenHolder>,
}

pub(super) struct TokenHolder {
    pub token: Token,
    pub viewer: Arc<Viewer>,
    pub limiter: Arc<RateLimiter>,
}

impl TokenHolders {
    /// The seats in the store's `rows`. Those that were here before keep their limiters.
    pub fn reread(&self, revision: i64, rows: Vec<(Vec<u8>, Vec<u8>)>) -> Result<Self> {
        let seat = |(hash, row): (Vec<u8>, Vec<u8>)| {
            let hash = Hash::try_from(&hash[..]).map_err(failure)?;
            let token = stored::seat(&row)?;
            let limiter =
                self.by_hash.get(&hash).map(|seat| seat.limiter.clone()).unwrap_or_default();
            Ok((hash, TokenHolder { viewer: Arc::new(token.viewer()), token, limiter }))
        };
        let mut holders =
            Self { revision, by_hash: rows.into_iter().map(seat).collect::<Result<_>>()? };
        holders.bind_to_makers();
        Ok(holders)
    }

    /// Has each GM's token that another made expire with its maker, or at once if that has been revoked or is no GM's.
    fn bind_to_makers(&mut self) {
        let gms =
            self.by_hash.values().map(|seat| &seat.token).filter(|token| token.role == Role::Gm);
        let gms: HashMap<_, _> = gms
            .map(|token| (token.id.clone(), (token.made_by.clone(), token.expires_at)))
            .collect();
        for token in self.by_hash.values_mut().map(|seat| &mut seat.token) {
            let mut maker = token.made_by.as_ref();
            for _ in 0..gms.len() {
                let Some((next, expiry)) = maker.and_then(|id| gms.get(id)) else { break };
                token.expires_at = token.expires_at.into_iter().chain(*expiry).min();
                maker = next.as_ref();
            }
            if maker.is_some() {
                token.expires_at = Some(DateTime::UNIX_EPOCH);
            }
        }
    }

    pub fn unexpired(&self, now: Millis) -> impl Iterator<Item = (&Hash, &TokenHolder)> {
        self.by_hash.iter().filter(move |(_, seat)| !seat.token.has_expired(now))
    }

    pub fn named(&self, id: &str, now: Millis) -> Result<(&Hash, &TokenHolder)> {
        let found = self.unexpired(now).find(|(_, seat)| seat.token.id == id);
        // The id is not repeated, in case the token itself was sent in its place.
        found
            .ok_or_else(|| Problem::new(Code::NOT_FOUND, "This encounter has no token of that id."))
    }
}

#[derive(Default)]
pub(super) struct RateLimiter {
    /// How many further seats' allowances it has.
    extra: usize,

    /// When the token will have its whole burst again.
    rested: Mutex<Option<Instant>>,
    /// Cloned by each open stream, so that its count of owners counts them.
    streams: Arc<()>,
}

impl RateLimiter {
    /// A member that is a GM runs all of its campaign's fights, and has ten seats' allowances.
    pub fn of_member(role: Role) -> Self {
        Self { extra: if role == Role::Gm { 9 } else { 0 }, ..Self::default() }
    }

    /// Counts a request, unless it is one too many.
    pub fn charge(&self, settings: &Settings) -> Result<()> {
        let [rate, burst] =
            [settings.token_rate, settings.token_burst].map(|one| one * (1 + self.extra));
        let step = Duration::from_secs_f64(1.0 / rate as f64);
        // The time is read under the lock, or a request that waited for it would seem to come too soon.
        let (mut rested, now) = (self.rested.lock(), Instant::now());
        let next = rested.map_or(now, |rested| rested.max(now)) + step;
        if next - now > step.saturating_mul(burst.try_into().unwrap_or(u32::MAX)) {
            let detail =
                format!("A token may make {rate} requests a second, in bursts of {burst}.");
            return Err(Problem::new(Code::RATE_LIMITED, detail));
        }
        *rested = Some(next);
        Ok(())
    }

    /// Counts a stream for as long as the answer is held, unless it is one too many.
    pub fn open_stream(&self, limit: usize) -> Result<Arc<()>> {
        let (limit, _one_at_a_time) = (limit * (1 + self.extra), self.rested.lock());
        if Arc::strong_count(&self.streams) > limit {
            let detail = format!("A token may hold {limit} streams and long polls open.");
            return Err(Problem::new(Code::RATE_LIMITED, detail));
        }
        Ok(self.streams.clone())
    }
}
