//! Who is calling, and whether their seat may use a route. What the rules forbid is the game's say.

use std::sync::{Arc, LazyLock};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{
    Referee, Result, failure, now, random,
    seats::{Hash, Seat},
    table::{Table, Tip},
};
use crate::{
    engine::Code,
    game::{Encounter, Game, Viewer},
    store::Key,
    wire::{Problem, Role, Token},
};

const TOKEN_PREFIX: &str = "fray_";

static KEY_HOLDER: LazyLock<Arc<Viewer>> = LazyLock::new(|| Arc::new(Viewer::KEY));

/// What a caller has shown.
#[derive(Clone, Copy)]
pub(crate) enum Credential {
    ServerKey,
    /// Shaped like a token of this encounter, but yet to be looked up.
    Token {
        encounter: Key,
        hash: Hash,
    },
}

/// What a route asks of its caller.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    /// Any seat.
    Watch,
    /// A player or a GM that may write.
    Play,
    /// A GM.
    Oversee,
    /// A GM that may write.
    Direct,
    /// The server key.
    Manage,
}

/// A request to one encounter.
#[derive(Clone)]
pub(crate) struct Visit {
    pub game: &'static dyn Game,
    pub id: String,
    pub credential: Credential,
    /// The id of the token as whose seat a GM calls.
    pub seat: Option<String>,
    pub need: Need,
}

/// A caller that has been let in, and the encounter as it then stood.
#[derive(Clone)]
pub(crate) struct Access {
    pub(super) table: Arc<Table>,
    pub(super) tip: Tip,
    pub viewer: Arc<Viewer>,
    /// Whether the store has been asked, rather than the cache alone.
    confirmed: bool,
}

impl Access {
    pub fn encounter(&self) -> &dyn Encounter {
        &*self.tip.encounter
    }
}

/// A new token and its hash. It starts with its encounter's key, which says where to look it up.
pub(super) fn mint(encounter: Key) -> Result<(String, Hash)> {
    let bytes = [&encounter.to_be_bytes()[..], &random::<25>()?].concat();
    let token = format!("{TOKEN_PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(bytes));
    let hash = Sha256::digest(&token).into();
    Ok((token, hash))
}

impl Referee {
    pub fn identify(&self, secret: &str) -> Result<Credential> {
        let hash: Hash = Sha256::digest(secret).into();
        if hash[..].ct_eq(&self.key_hash[..]).into() {
            return Ok(Credential::ServerKey);
        }
        let encoded = secret.strip_prefix(TOKEN_PREFIX).ok_or_else(unknown)?;
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(encoded).map_err(|_| unknown())?;
        let encounter = Key::from_be_bytes(*bytes.first_chunk().ok_or_else(unknown)?);
        Ok(Credential::Token { encounter, hash })
    }

    pub async fn require_key(&self, credential: Credential) -> Result<()> {
        let Credential::Token { encounter, hash } = credential else { return Ok(()) };
        self.verify(encounter, &hash).await?;
        Err(key_only())
    }

    /// Lets a caller in on the cache's word, if it has one. That is enough to try an append.
    pub async fn admit(&self, visit: &Visit) -> Result<Access> {
        if let Some(table) = self.cache.named(visit.game.info().id, &visit.id) {
            let tip = table.tip();
            if let Some(seat) = visit.credential.seat(&tip) {
                seat.meter.charge(&self.settings)?;
            }
            if let Ok(access) = visit.judge(&table) {
                return Ok(access);
            }
        }
        self.confirm(visit).await
    }

    /// Lets a caller in by the latest acknowledged state.
    pub async fn enter(&self, visit: &Visit) -> Result<Access> {
        let access = self.admit(visit).await?;
        if access.confirmed { Ok(access) } else { self.confirm(visit).await }
    }

    /// Judges a caller by the store's word. It is boxed to keep it out of every write's future.
    pub(super) async fn confirm(&self, visit: &Visit) -> Result<Access> {
        Box::pin(async {
            let cached = self.cache.named(visit.game.info().id, &visit.id);
            let seated = cached.is_some_and(|table| visit.credential.seat(&table.tip()).is_some());
            if let (Credential::Token { encounter, hash }, false) = (visit.credential, seated) {
                // Before anything is loaded for a stranger.
                self.verify(encounter, &hash).await?;
            }
            let access = match (self.current(visit.game, &visit.id).await?, visit.credential) {
                (Some(table), Credential::ServerKey) => visit.judge(&table)?,
                (Some(table), Credential::Token { encounter, .. }) if table.key == encounter => {
                    visit.judge(&table)?
                }
                (None, Credential::ServerKey) => return Err(no_encounter(&visit.id)),
                (_, Credential::Token { .. }) if seated => return Err(unknown()),
                _ => return Err(forbidden("This token is for another encounter.")),
            };
            Ok(Access { confirmed: true, ..access })
        })
        .await
    }

    async fn verify(&self, encounter: Key, hash: &Hash) -> Result<()> {
        let stored = self.store.token(encounter, hash).await?.ok_or_else(unknown)?;
        let token: Token = serde_json::from_slice(&stored).map_err(failure)?;
        if token.has_expired(now()) { Err(expired()) } else { Ok(()) }
    }
}

impl Credential {
    pub(super) fn seat<'a>(&self, tip: &'a Tip) -> Option<&'a Seat> {
        match self {
            Self::ServerKey => None,
            Self::Token { hash, .. } => tip.seats.by_hash.get(hash),
        }
    }
}

impl Visit {
    /// Judges the caller by what `table` holds.
    pub(super) fn judge(&self, table: &Arc<Table>) -> Result<Access> {
        if table.is_deleted() {
            return Err(no_encounter(&self.id));
        }
        let tip = table.tip();
        let own = match (self.credential, self.credential.seat(&tip)) {
            (Credential::ServerKey, _) => &*KEY_HOLDER,
            (_, Some(seat)) if seat.token.has_expired(now()) => return Err(expired()),
            (_, Some(seat)) => &seat.viewer,
            (_, None) => return Err(unknown()),
        };
        let viewer = match &self.seat {
            None => own.clone(),
            Some(_) if own.role != Role::Gm => return Err(forbidden("Only a GM may use `as`.")),
            Some(id) => {
                let taken = &tip.seats.named(id, now())?.1.viewer;
                Arc::new(Viewer {
                    read_only: own.read_only || taken.read_only,
                    ..(**taken).clone()
                })
            }
        };
        self.need.check(&viewer)?;
        Ok(Access { table: table.clone(), tip, viewer, confirmed: false })
    }
}

impl Need {
    fn check(self, viewer: &Viewer) -> Result<()> {
        Err(match self {
            Self::Manage if viewer.token.is_some() => key_only(),
            Self::Oversee | Self::Direct if viewer.role != Role::Gm => {
                forbidden("Only the GM may do this.")
            }
            Self::Play if viewer.role == Role::Spectator => forbidden("A spectator only watches."),
            Self::Play | Self::Direct if viewer.read_only => forbidden("This token is read-only."),
            _ => return Ok(()),
        })
    }
}

pub(super) fn no_encounter(id: &str) -> Problem {
    Problem::new(Code::NOT_FOUND, format!("There is no encounter `{id}` in this ruleset."))
}

fn unknown() -> Problem {
    Problem::new(Code::UNAUTHORIZED, "The key or token is unknown, or has been revoked.")
}

fn expired() -> Problem {
    Problem::new(Code::UNAUTHORIZED, "The token has expired.")
}

fn key_only() -> Problem {
    forbidden("This takes the server key; a token is good only within its encounter.")
}

fn forbidden(detail: &str) -> Problem {
    Problem::new(Code::FORBIDDEN, detail)
}
