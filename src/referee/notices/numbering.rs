//! Bringing a campaign's notices up to date, and waking whoever waits for them.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, watch},
    time::sleep,
};

use crate::{
    referee::{Referee, Result, TRIES, campaigns::CachedCampaign, json, overloaded},
    store::{Change, Key},
};

const FIGHTS_IN_ONE_COMMIT: usize = 256;
const CAMPAIGNS_AT_ONCE: usize = 4;
/// Changes within this time of one another may share a notice.
const PAUSE: Duration = Duration::from_millis(100);
/// How often every campaign that is followed or has a webhook is looked at, in case a wake-up was lost.
const POLL: Duration = Duration::from_secs(5);

/// One campaign's feed, on this server.
#[derive(Default)]
pub(crate) struct Feed {
    /// The number of its latest notice.
    pub(super) noticed: watch::Sender<i64>,
    /// It only saves this server's readers from racing: the store decides.
    numbering: tokio::sync::Mutex<()>,
}

/// The campaigns that may have news for someone.
#[derive(Default)]
pub(crate) struct Feeds {
    stirred: Mutex<HashMap<Key, Arc<CachedCampaign>>>,
    arrived: Notify,
}

impl Feeds {
    pub fn stir(&self, campaign: &Arc<CachedCampaign>) {
        if (campaign.is_followed() || campaign.state().has_webhooks)
            && self.stirred.lock().insert(campaign.key, campaign.clone()).is_none()
        {
            self.arrived.notify_one();
        }
    }
}

impl CachedCampaign {
    fn has_audience(&self) -> bool {
        self.feed.noticed.receiver_count() > 0 || self.state().has_webhooks
    }
}

impl Referee {
    /// Has every server look at a campaign's fights.
    pub(in crate::referee) fn spread_news(&self, campaign: &Arc<CachedCampaign>) {
        self.feeds.stir(campaign);
        self.store.announce(campaign.key);
    }

    pub(in crate::referee) async fn keep_feeds_current(self: Arc<Self>) {
        tokio::join!(self.number_the_stirred(), self.poll_feeds());
    }

    async fn number_the_stirred(&self) {
        loop {
            self.feeds.arrived.notified().await;
            let stirred = std::mem::take(&mut *self.feeds.stirred.lock());
            stream::iter(stirred.into_keys())
                .for_each_concurrent(CAMPAIGNS_AT_ONCE, |key| self.look_at(key))
                .await;
            sleep(PAUSE).await;
        }
    }

    async fn poll_feeds(&self) {
        loop {
            let hooked = if self.deliveries.is_on() {
                self.store.campaigns_with_webhooks().await.unwrap_or_default()
            } else {
                Vec::new()
            };
            let mut keys = self
                .campaigns
                .all()
                .iter()
                .filter(|campaign| campaign.feed.noticed.receiver_count() > 0)
                .map(|campaign| campaign.key)
                .chain(hooked)
                .collect::<Vec<_>>();
            keys.sort_unstable();
            keys.dedup();
            for key in keys {
                self.look_at(key).await;
            }
            sleep(POLL).await;
        }
    }

    /// Learns of a campaign's new revision, which may end streams, and of its news. While the store is away there is
    /// nothing to do, and the next poll catches up.
    async fn look_at(&self, key: Key) {
        if let Ok(Some(campaign)) = self.current_campaign(key).await
            && campaign.cached.has_audience()
        {
            let _ = self.number_notices(&campaign.cached).await;
        }
    }

    /// Gives a notice to each fight that has moved on, and says what number the campaign has got to.
    pub(super) async fn number_notices(&self, campaign: &CachedCampaign) -> Result<i64> {
        let _numbering = self.in_time(campaign.feed.numbering.lock()).await?;
        let (mut after, mut lost) = (0, 0);
        loop {
            let mut news =
                self.store.unnoticed(campaign.key, after, FIGHTS_IN_ONE_COMMIT as i64).await?;
            for row in news.iter_mut().filter(|row| row.standing.is_none()) {
                row.standing = Some(json(&self.standing(row.encounter, row.version, None).await?)?);
            }
            let Some(last) = news.last() else { break };
            if self.store.commit(Change::number_notices(campaign.key, &news)).await? {
                if news.len() < FIGHTS_IN_ONE_COMMIT {
                    break;
                }
                after = last.encounter;
            } else {
                lost += 1;
                if lost == TRIES {
                    return Err(overloaded());
                }
            }
        }
        let noticed = self.store.campaign_head(campaign.key).await?.map_or(0, |head| head.noticed);
        if campaign
            .feed
            .noticed
            .send_if_modified(|known| std::mem::replace(known, noticed) != noticed)
            && campaign.state().has_webhooks
        {
            self.deliveries.wake();
        }
        Ok(noticed)
    }
}
