//! Who may use a route of an encounter. What the rules forbid is the game's say.

use std::sync::{Arc, LazyLock};

use super::{
    CampaignCall, Credential, Referee, Result, Shares,
    cached_encounter::{CachedEncounter, Tip},
    campaigns::no_campaign,
    credentials::{beyond_a_seat, expired, forbidden, unknown},
    now,
    seats::{RateLimiter, TokenHolder, TokenHolders},
};
use crate::{
    engine::{
        model::{Status, must_be_at},
        primitives::Code,
    },
    game::{Encounter, Game, Viewer},
    store::{Key, Shelf},
    wire::{Problem, Role},
};

static KEY_HOLDER: LazyLock<Arc<Viewer>> = LazyLock::new(|| Arc::new(Viewer::KEY));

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
    /// The server key, or a GM of the campaign.
    Owner,
}

/// A request to one encounter.
#[derive(Clone)]
pub(crate) struct EncounterCall {
    pub game: &'static dyn Game,
    pub id: String,
    pub credential: Credential,
    /// The campaign that `Fray-Campaign` names.
    pub campaign: Option<String>,
    /// The id of the token or member as whose seat a GM calls.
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

    pub fn shares(&self) -> &Arc<Shares> {
        self.cached.shares()
    }
}

impl CachedAccess {
    pub fn shares(&self) -> &Arc<Shares> {
        self.0.shares()
    }
}

impl Referee {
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
        self.charge_member(call.credential)?;
        let Some(cached) = self.in_memory(call) else { return Ok(None) };
        if let Some(seat) = call.credential.seat(&cached.seats()) {
            seat.limiter.charge(&self.settings)?;
        }
        Ok(Some(cached))
    }

    fn in_memory(&self, call: &EncounterCall) -> Option<Arc<CachedEncounter>> {
        let campaign = match call.credential {
            Credential::Token { encounter, .. } => {
                return self.cache.get(encounter).filter(|cached| call.names(cached));
            }
            Credential::Member { campaign, .. } => campaign,
            Credential::ServerKey => self.campaigns.key_of(call.campaign.as_deref())?,
        };
        self.cache.named(call.shelf(campaign), &call.id)
    }

    /// Judges a caller by the store's word. It is boxed to keep it out of every write's future.
    pub(super) async fn authorize_from_store(&self, call: &EncounterCall) -> Result<Access> {
        Box::pin(async {
            if let Some(cached) = self.in_memory(call)
                && call.access_to(&cached).is_ok()
                && self.refresh(&cached).await?
            {
                return call.access_to(&cached);
            }
            // The credential is looked up before any fight is loaded for a stranger.
            let cached = if let Credential::Token { encounter, hash } = call.credential {
                self.verify(encounter, &hash).await?;
                let own = self.current(encounter).await?.ok_or_else(unknown)?;
                Some(own)
                    .filter(|own| call.names(own))
                    .ok_or_else(|| forbidden("This token is for another encounter."))?
            } else {
                let campaign = self.find_campaign(&call.to_campaign()).await?.campaign.cached;
                self.named(call.shelf(campaign.key), &call.id)
                    .await?
                    .ok_or_else(|| no_encounter(&call.id))?
            };
            call.access_to(&cached)
        })
        .await
    }
}

impl Credential {
    pub(super) fn seat<'a>(&self, seats: &'a TokenHolders) -> Option<&'a TokenHolder> {
        match self {
            Self::Token { hash, .. } => seats.by_hash.get(hash),
            _ => None,
        }
    }

    pub(super) fn limiter<'a>(&self, tip: &'a Tip) -> Option<&'a RateLimiter> {
        match self {
            Self::Member { hash, .. } => tip.campaign.limiter(hash),
            _ => Some(&self.seat(&tip.seats)?.limiter),
        }
    }
}

impl EncounterCall {
    pub(super) fn to_campaign(&self) -> CampaignCall {
        CampaignCall {
            credential: self.credential,
            campaign: self.campaign.clone(),
            game: Some(self.game),
        }
    }

    fn shelf(&self, campaign: Key) -> Shelf {
        Shelf { campaign, ruleset: self.game.info().id }
    }

    fn names(&self, cached: &CachedEncounter) -> bool {
        cached.origin.id == self.id && cached.game.info().id == self.game.info().id
    }

    pub(super) fn must_match(&self, access: &Access) -> Result<()> {
        Ok(must_be_at(access.encounter().version(), self.expected_version)?)
    }

    /// Judges the caller by what `cached` holds.
    pub(super) fn access_to(&self, cached: &Arc<CachedEncounter>) -> Result<Access> {
        let (tip, ruleset) = (cached.tip(), self.game.info().id);
        let own = match self.credential {
            Credential::ServerKey => KEY_HOLDER.clone(),
            Credential::Member { hash, .. } => {
                let member = tip.campaign.member(&hash).ok_or_else(unknown)?;
                if let Some(other) = self.campaign.as_ref().filter(|id| **id != cached.campaign.id)
                {
                    return Err(no_campaign(other));
                }
                if member.role != Role::Gm && tip.encounter.status() == Status::Setup {
                    return Err(no_encounter(&self.id));
                }
                Arc::new(member.viewer(ruleset))
            }
            Credential::Token { .. } => {
                match self.credential.seat(&tip.seats).ok_or_else(unknown)? {
                    seat if seat.token.has_expired(now()) => return Err(expired()),
                    seat => seat.viewer.clone(),
                }
            }
        };
        if cached.is_deleted() {
            return Err(no_encounter(&self.id));
        }
        let is_owner = !matches!(self.credential, Credential::Token { .. }) && own.role == Role::Gm;
        let viewer = match &self.seat {
            None => own,
            Some(_) if own.role != Role::Gm => return Err(forbidden("Only a GM may use `as`.")),
            Some(id) => {
                let member =
                    tip.campaign.stored.members.iter().find(|member| is_owner && member.id == *id);
                let taken = match member {
                    Some(member) => member.viewer(ruleset),
                    None => (*tip.seats.named(id, now())?.1.viewer).clone(),
                };
                Arc::new(Viewer { read_only: own.read_only || taken.read_only, ..taken })
            }
        };
        self.permission.check(&viewer, is_owner && self.seat.is_none())?;
        let viewer = if self.wants_changes {
            Arc::new(Viewer { wants_changes: true, ..(*viewer).clone() })
        } else {
            viewer
        };
        Ok(Access { cached: cached.clone(), tip, viewer })
    }
}

impl Permission {
    fn check(self, viewer: &Viewer, is_owner: bool) -> Result<()> {
        Err(match self {
            Self::Owner | Self::GmRead | Self::GmWrite if viewer.role != Role::Gm => {
                forbidden("Only the GM may do this.")
            }
            Self::Owner if !is_owner => beyond_a_seat(),
            Self::Play if viewer.role == Role::Spectator => forbidden("A spectator only watches."),
            Self::Play | Self::GmWrite if viewer.read_only => forbidden("This token is read-only."),
            _ => return Ok(()),
        })
    }
}

pub(super) fn no_encounter(id: &str) -> Problem {
    Problem::new(Code::NOT_FOUND, format!("There is no encounter `{id}` in this ruleset."))
}
