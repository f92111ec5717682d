//! Who is calling, and whether their seat may use a route. What the rules forbid is the game's say.

use std::sync::{Arc, LazyLock};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{
    Referee, Result,
    cached_encounter::{CachedEncounter, Tip},
    now, random,
    seats::{Hash, TokenHolder},
    stored,
};
use crate::{
    engine::{model::must_be_at, primitives::Code},
    game::{Encounter, Game, Viewer},
    store::Key,
    wire::{Problem, Role},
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
pub(crate) enum Permission {
    /// Any seat.
    Read,
    /// A player or a GM that may write.
    Play,
    /// A GM.
    GmRead,
    /// A GM that may write.
    GmWrite,
    /// The server key.
    ServerKey,
}

/// A request to one encounter.
#[derive(Clone)]
pub(crate) struct EncounterCall {
    pub game: &'static dyn Game,
    pub id: String,
    pub credential: Credential,
    /// The id of the token as whose seat a GM calls.
    pub seat: Option<String>,
    pub permission: Permission,
    /// The version that a write is for, if it names one in `If-Match`.
    pub expected_version: Option<u64>,
    /// Whether its entries say only what changed in the configuration.
    pub wants_changes: bool,
}

/// A caller that has been let in on the cache's word, which may be stale. That is enough to try an
/// append, since the store refuses a stale one, and so nothing can be read through it.
pub(crate) struct CachedAccess(pub(super) Arc<CachedEncounter>);

/// A caller that has been let in, and the encounter as it then stood.
#[derive(Clone)]
pub(crate) struct Access {
    pub(super) cached: Arc<CachedEncounter>,
    pub(super) tip: Tip,
    pub viewer: Arc<Viewer>,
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

    /// Lets a caller in to write, without asking the store if the cache knows it.
    pub async fn authorize_cached(&self, call: &EncounterCall) -> Result<CachedAccess> {
        let access = match self.charge(call)?.map(|cached| call.access_to(&cached)) {
            Some(Ok(access)) => access,
            _ => self.authorize_from_store(call).await?,
        };
        Ok(CachedAccess(access.cached))
    }

    /// Lets a caller in by the latest acknowledged state.
    pub async fn authorize(&self, call: &EncounterCall) -> Result<Access> {
        self.charge(call)?;
        self.authorize_from_store(call).await
    }

    /// Counts the request against its token's rate, and gives the encounter if it is in memory.
    fn charge(&self, call: &EncounterCall) -> Result<Option<Arc<CachedEncounter>>> {
        let Some(cached) = self.cache.named(call.game.info().id, &call.id) else { return Ok(None) };
        if let Some(seat) = call.credential.seat(&cached.tip()) {
            seat.limiter.charge(&self.settings)?;
        }
        Ok(Some(cached))
    }

    /// Judges a caller by the store's word. It is boxed to keep it out of every write's future.
    pub(super) async fn authorize_from_store(&self, call: &EncounterCall) -> Result<Access> {
        Box::pin(async {
            let cached = self.cache.named(call.game.info().id, &call.id);
            let seated = cached.is_some_and(|cached| call.credential.seat(&cached.tip()).is_some());
            if let (Credential::Token { encounter, hash }, false) = (call.credential, seated) {
                // Before anything is loaded for a stranger.
                self.verify(encounter, &hash).await?;
            }
            let access = match (self.current(call.game, &call.id).await?, call.credential) {
                (Some(cached), Credential::ServerKey) => call.access_to(&cached)?,
                (Some(cached), Credential::Token { encounter, .. }) if cached.key == encounter => {
                    call.access_to(&cached)?
                }
                (None, Credential::ServerKey) => return Err(no_encounter(&call.id)),
                (_, Credential::Token { .. }) if seated => return Err(unknown()),
                _ => return Err(forbidden("This token is for another encounter.")),
            };
            Ok(access)
        })
        .await
    }

    async fn verify(&self, encounter: Key, hash: &Hash) -> Result<()> {
        let row = self.store.token(encounter, hash).await?.ok_or_else(unknown)?;
        let token = stored::seat(&row)?;
        if token.has_expired(now()) { Err(expired()) } else { Ok(()) }
    }
}

impl Credential {
    pub(super) fn seat<'a>(&self, tip: &'a Tip) -> Option<&'a TokenHolder> {
        match self {
            Self::ServerKey => None,
            Self::Token { hash, .. } => tip.seats.by_hash.get(hash),
        }
    }
}

impl EncounterCall {
    pub(super) fn must_match(&self, access: &Access) -> Result<()> {
        Ok(must_be_at(access.encounter().version(), self.expected_version)?)
    }

    /// Judges the caller by what `cached` holds.
    pub(super) fn access_to(&self, cached: &Arc<CachedEncounter>) -> Result<Access> {
        if cached.is_deleted() {
            return Err(no_encounter(&self.id));
        }
        let tip = cached.tip();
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
        self.permission.check(&viewer)?;
        let viewer = if self.wants_changes {
            Arc::new(Viewer { wants_changes: true, ..(*viewer).clone() })
        } else {
            viewer
        };
        Ok(Access { cached: cached.clone(), tip, viewer })
    }
}

impl Permission {
    fn check(self, viewer: &Viewer) -> Result<()> {
        Err(match self {
            Self::ServerKey if viewer.token.is_some() => key_only(),
            Self::GmRead | Self::GmWrite if viewer.role != Role::Gm => {
                forbidden("Only the GM may do this.")
            }
            Self::Play if viewer.role == Role::Spectator => forbidden("A spectator only watches."),
            Self::Play | Self::GmWrite if viewer.read_only => forbidden("This token is read-only."),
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
