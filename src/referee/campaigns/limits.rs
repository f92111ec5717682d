//! What a campaign may store. Counts are exact. Bytes are measured now and then, so that an append reads nothing first.

use std::sync::atomic::Ordering::Relaxed;

use super::{CachedCampaign, CurrentCampaign, GmAccess};
use crate::{
    engine::primitives::{Code, Refusal, refusal},
    referee::{Referee, Result},
    store::{Change, DEFAULT_CAMPAIGN, Holding, Key},
    wire::{Allowance, Usage},
};

/// A server measures a campaign again once it has added this fraction of the limit.
const MEASURINGS: i64 = 16;

impl Referee {
    /// The default campaign is the operator's, and may hold any number of characters and fights.
    fn most(&self, campaign: Key, holding: Holding) -> Option<usize> {
        match holding {
            Holding::Webhooks => Some(self.settings.max_campaign_webhooks),
            _ if campaign == DEFAULT_CAMPAIGN => None,
            Holding::Characters => Some(self.settings.max_campaign_characters),
            Holding::Encounters => Some(self.settings.max_campaign_encounters),
        }
    }

    /// Refuses a change for which the campaign has no room, and has it fail if another takes that room first.
    pub(in crate::referee) async fn within_limits<'a>(
        &self,
        campaign: &CurrentCampaign,
        adds: Option<Holding>,
        change: Change<'a>,
    ) -> Result<Change<'a>> {
        let key = campaign.cached.key;
        self.spend_bytes(&campaign.cached, change.bytes() as i64).await?;
        let Some((holding, most)) =
            adds.and_then(|holding| Some((holding, self.most(key, holding)?)))
        else {
            return Ok(change);
        };
        self.must_fit(key, holding, self.store.count(key, holding).await? as usize + 1)?;
        Ok(change.and(Change::unless_over(key, holding, most as i64)))
    }

    pub(super) fn must_fit(
        &self,
        campaign: Key,
        holding: Holding,
        count: usize,
    ) -> Result<(), Refusal> {
        let what = match holding {
            Holding::Characters => "characters in a campaign",
            Holding::Encounters => "encounters in a campaign",
            Holding::Webhooks => "webhooks of a campaign",
        };
        self.most(campaign, holding).map_or(Ok(()), |most| Refusal::within(what, count, most))
    }

    pub(in crate::referee) async fn spend_bytes(
        &self,
        campaign: &CachedCampaign,
        bytes: i64,
    ) -> Result<()> {
        if campaign.key == DEFAULT_CAMPAIGN || campaign.allowance.fetch_sub(bytes, Relaxed) >= bytes
        {
            return Ok(());
        }
        let limit = self.settings.max_campaign_bytes;
        let left = limit as i64 - Box::pin(self.store.bytes_held(campaign.key)).await? - bytes;
        campaign.allowance.store(left.clamp(0, limit as i64 / MEASURINGS), Relaxed);
        if left >= 0 {
            return Ok(());
        }
        Err(refusal!(Code::LIMIT_REACHED, "The limit on what a campaign stores is {limit} bytes. Export and delete some of its fights; one can always be ended.", limit = limit).into())
    }

    pub async fn usage(&self, access: &GmAccess) -> Result<Usage> {
        let key = access.campaign.cached.key;
        let allowance = |used: i64, limit: Option<usize>| Allowance {
            used: used.cast_unsigned(),
            limit: limit.map(|limit| limit as u64),
        };
        let count = async |holding| {
            self.store
                .count(key, holding)
                .await
                .map(|used| allowance(used, self.most(key, holding)))
        };
        Ok(Usage {
            characters: count(Holding::Characters).await?,
            encounters: count(Holding::Encounters).await?,
            members: allowance(
                access.campaign.state.stored.members.len() as i64,
                Some(self.settings.max_campaign_members),
            ),
            webhooks: count(Holding::Webhooks).await?,
            bytes: allowance(
                self.store.bytes_held(key).await?,
                (key != DEFAULT_CAMPAIGN).then_some(self.settings.max_campaign_bytes),
            ),
        })
    }
}
