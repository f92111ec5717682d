//! One encounter in memory: its latest versions and its seats, as far as this server knows them.

use std::{collections::VecDeque, sync::Arc};

use tokio::sync::{Mutex, watch};

use super::{
    Shares,
    campaigns::{CachedCampaign, CampaignState},
    seats::TokenHolders,
    workers::{Habit, INLINE_BYTES},
};
use crate::{
    engine::primitives::Seed,
    game::{Encounter, Game, Origin, Size},
    store::{Key, Shelf},
};

/// Versions kept while someone follows the encounter, so that they are told without the store.
const RECENT: usize = 16;

pub(super) type Version = Arc<dyn Encounter>;

pub(super) struct CachedEncounter {
    pub key: Key,
    pub campaign: Arc<CachedCampaign>,
    pub game: &'static dyn Game,
    pub origin: Origin,
    /// Held while writing. It only saves this server's writers from racing: the store decides.
    pub write_lock: Mutex<()>,
    /// Held by the one read that is with the workers.
    pub read_turn: Mutex<()>,
    pub habit: Habit,
    live: watch::Sender<Live>,
}

/// Everything in it has committed.
pub(super) struct Live {
    encounter: Version,
    log_bytes: i64,
    seats: Arc<TokenHolders>,
    /// Consecutive versions, ending with the latest.
    recent: VecDeque<Version>,
    deleted: bool,
}

/// What a request is judged by.
#[derive(Clone)]
pub(super) struct Tip {
    pub encounter: Version,
    pub log_bytes: i64,
    pub seats: Arc<TokenHolders>,
    pub campaign: Arc<CampaignState>,
}

impl CachedEncounter {
    /// An encounter at version 0.
    pub fn new(
        key: Key,
        campaign: Arc<CachedCampaign>,
        game: &'static dyn Game,
        id: String,
        seed: Seed,
    ) -> Self {
        let origin = Origin { id, tag: format!("{key:x}"), seed };
        let live = watch::Sender::new(Live {
            encounter: game.blank(origin.clone()),
            log_bytes: 0,
            seats: Arc::default(),
            recent: VecDeque::new(),
            deleted: false,
        });
        Self {
            key,
            campaign,
            game,
            origin,
            write_lock: Mutex::new(()),
            read_turn: Mutex::new(()),
            habit: Habit::default(),
            live,
        }
    }

    pub fn tip(&self) -> Tip {
        let Live { encounter, log_bytes, seats, .. } = &*self.live.borrow();
        Tip {
            encounter: encounter.clone(),
            log_bytes: *log_bytes,
            seats: seats.clone(),
            campaign: self.campaign.state(),
        }
    }

    pub fn size(&self) -> Size {
        self.live.borrow().encounter.size()
    }

    pub fn seats(&self) -> Arc<TokenHolders> {
        self.live.borrow().seats.clone()
    }

    pub fn shelf(&self) -> Shelf {
        Shelf { campaign: self.campaign.key, ruleset: self.game.info().id }
    }

    pub fn shares(&self) -> &Arc<Shares> {
        &self.campaign.shares
    }

    pub fn is_deleted(&self) -> bool {
        self.live.borrow().deleted
    }

    pub fn is_followed(&self) -> bool {
        self.live.receiver_count() > 0
    }

    pub fn versions_kept(&self) -> usize {
        if self.is_followed() && self.size().whole() <= INLINE_BYTES { RECENT } else { 1 }
    }

    pub fn changes(&self) -> watch::Receiver<Live> {
        self.live.subscribe()
    }

    /// The versions from `first` to `last`, if they are all at hand.
    pub fn recent(&self, first: u64, last: u64) -> Option<Vec<Version>> {
        let recent = &self.live.borrow().recent;
        let held = recent.front()?.version() <= first && last <= recent.back()?.version();
        let wanted = recent.iter().filter(|version| (first..=last).contains(&version.version()));
        held.then(|| wanted.cloned().collect())
    }

    /// Takes in consecutive committed versions, the last of which brings the log to `log_bytes`.
    pub fn advance(&self, versions: impl IntoIterator<Item = Version>, log_bytes: i64) {
        let keep = self.versions_kept();
        self.live.send_if_modified(|tip| {
            let known = tip.encounter.version();
            for next in versions.into_iter().filter(|next| next.version() > known) {
                if next.version() != tip.encounter.version() + 1 {
                    tip.recent.clear();
                }
                tip.recent.drain(..(tip.recent.len() + 1).saturating_sub(keep));
                tip.recent.push_back(next.clone());
                (tip.encounter, tip.log_bytes) = (next, log_bytes);
            }
            tip.encounter.version() > known
        });
    }

    pub fn reseat(&self, seats: TokenHolders) {
        self.live.send_if_modified(|tip| {
            let newer = seats.revision > tip.seats.revision;
            if newer {
                tip.seats = Arc::new(seats);
            }
            newer
        });
    }

    pub fn mark_deleted(&self) {
        self.live.send_modify(|live| live.deleted = true);
    }
}
