//! The campaigns in memory. One stays for as long as anything of its is.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::AtomicI64},
};

use parking_lot::Mutex;
use serde_json::value::RawValue;
use tokio::sync::watch;

use super::{
    DEFAULT_ID,
    state::{CampaignState, StoredCampaign},
};
use crate::{
    Settings,
    format::Kind,
    game::Game,
    referee::{Referee, Result, Shares, notices::Feed, stored},
    store::{CampaignHead, DEFAULT_CAMPAIGN, Key, Shelf},
};

pub(crate) struct CachedCampaign {
    pub key: Key,
    pub id: String,
    pub shares: Arc<Shares>,
    pub feed: Feed,
    /// How many bytes this server may add before it measures the campaign again.
    pub(super) allowance: AtomicI64,
    state: watch::Sender<Arc<CampaignState>>,
}

impl CachedCampaign {
    pub fn new(id: String, state: CampaignState, settings: &Settings) -> Self {
        let shares =
            if state.key == DEFAULT_CAMPAIGN { Shares::whole() } else { Shares::fair(settings) };
        Self {
            key: state.key,
            id,
            shares: shares.into(),
            feed: Feed::default(),
            allowance: 0.into(),
            state: watch::Sender::new(state.into()),
        }
    }

    pub fn state(&self) -> Arc<CampaignState> {
        self.state.borrow().clone()
    }

    pub fn revisions(&self) -> watch::Receiver<Arc<CampaignState>> {
        self.state.subscribe()
    }

    /// Whether a stream waits on it, or on one of its fights.
    pub fn is_followed(&self) -> bool {
        self.state.receiver_count() > 0
    }

    pub fn is_deleted(&self) -> bool {
        self.state.borrow().revision == DELETED
    }

    fn advance(&self, next: CampaignState) {
        self.state.send_if_modified(|state| {
            let is_newer = next.revision > state.revision;
            if is_newer {
                *state = Arc::new(next.following(state));
            }
            is_newer
        });
    }
}

/// A revision that no campaign reaches, and to which a count of seats can still be added.
const DELETED: i64 = i64::MAX / 2;

/// A campaign as the store has just had it.
#[derive(Clone)]
pub(crate) struct CurrentCampaign {
    pub cached: Arc<CachedCampaign>,
    pub state: Arc<CampaignState>,
    pub head: CampaignHead,
}

impl CurrentCampaign {
    pub fn shares(&self) -> &Arc<Shares> {
        &self.cached.shares
    }

    pub fn shelf(&self, game: &dyn Game) -> Shelf {
        Shelf { campaign: self.cached.key, ruleset: game.info().id }
    }

    pub fn settings(&self, game: &dyn Game) -> Option<Arc<RawValue>> {
        self.state.stored.settings.get(game.info().id).cloned()
    }
}

#[derive(Default)]
pub(crate) struct Cache(Mutex<Index>);

#[derive(Default)]
struct Index {
    campaigns: HashMap<Key, Arc<CachedCampaign>>,
    keys: HashMap<String, Key>,
}

impl Cache {
    pub fn get(&self, key: Key) -> Option<Arc<CachedCampaign>> {
        self.0.lock().campaigns.get(&key).cloned()
    }

    /// With no id, the default campaign's.
    pub fn key_of(&self, id: Option<&str>) -> Option<Key> {
        match id {
            None | Some(DEFAULT_ID) => Some(DEFAULT_CAMPAIGN),
            Some(id) => self.0.lock().keys.get(id).copied(),
        }
    }

    pub fn all(&self) -> Vec<Arc<CachedCampaign>> {
        self.0.lock().campaigns.values().cloned().collect()
    }

    pub fn retire_unused(&self) {
        let Index { campaigns, keys } = &mut *self.0.lock();
        campaigns.retain(|_, cached| Arc::strong_count(cached) > 1);
        keys.retain(|_, key| campaigns.contains_key(key));
    }

    /// Takes a deleted campaign's members away, which ends their streams.
    pub(super) fn forget(&self, key: Key) {
        let Some(cached) = self.get(key) else { return };
        let stored = StoredCampaign { members: Vec::new(), ..cached.state().stored.clone() };
        cached.advance(CampaignState::new(key, DELETED, stored, false));
        self.0.lock().keys.retain(|_, own| *own != key);
    }
}

impl Referee {
    /// The campaign as this server last knew it, which may be stale.
    pub(in crate::referee) async fn campaign_in_memory(
        &self,
        key: Key,
    ) -> Result<Option<Arc<CachedCampaign>>> {
        match self.campaigns.get(key) {
            Some(cached) => Ok(Some(cached)),
            None => self.reload_campaign(key).await,
        }
    }

    pub(in crate::referee) async fn reload_campaign(
        &self,
        key: Key,
    ) -> Result<Option<Arc<CachedCampaign>>> {
        let Some(row) = self.store.campaign(key).await? else {
            self.campaigns.forget(key);
            return Ok(None);
        };
        let stored = stored::read(Kind::Campaign, "campaign", "", &row.body)?;
        let state = CampaignState::new(key, row.revision, stored, row.has_webhooks);
        let mut index = self.campaigns.0.lock();
        if let Some(known) = index.campaigns.get(&key) {
            known.advance(state);
            return Ok(Some(known.clone()));
        }
        let cached = Arc::new(CachedCampaign::new(row.id.clone(), state, &self.settings));
        index.keys.insert(row.id, key);
        index.campaigns.insert(key, cached.clone());
        Ok(Some(cached))
    }

    pub(in crate::referee) async fn current_campaign(
        &self,
        key: Key,
    ) -> Result<Option<CurrentCampaign>> {
        let Some(head) = self.store.campaign_head(key).await? else {
            self.campaigns.forget(key);
            return Ok(None);
        };
        let cached =
            match self.campaigns.get(key).filter(|cached| cached.state().revision >= head.revision)
            {
                Some(cached) => Some(cached),
                None => self.reload_campaign(key).await?,
            };
        Ok(cached.filter(|cached| !cached.is_deleted()).map(|cached| CurrentCampaign {
            state: cached.state(),
            cached,
            head,
        }))
    }

    pub(super) async fn campaign_named(&self, id: Option<&str>) -> Result<Option<CurrentCampaign>> {
        if let Some(key) = self.campaigns.key_of(id)
            && let Some(campaign) = self.current_campaign(key).await?
        {
            return Ok(Some(campaign));
        }
        let Some(key) = self.store.campaign_key(id.unwrap_or(DEFAULT_ID)).await? else {
            return Ok(None);
        };
        self.current_campaign(key).await
    }
}
