//! Reading a campaign's feed from a cursor.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use super::notice;
use crate::{
    engine::primitives::Code,
    referee::{
        CampaignAccess, Credential, Referee, Result, campaigns::CampaignState,
        following::StreamPlace,
    },
    store::Key,
    wire::{Notice, Problem},
};

/// A reader's place.
#[derive(Clone, Copy)]
struct Cursor {
    campaign: Key,
    /// The number of the last notice that it has had.
    after: i64,
    /// The campaign's number when it began with no cursor. It is not told of the fights that were over by then.
    floor: i64,
}

impl Cursor {
    fn parse(text: &str) -> Option<Self> {
        let numbers: Option<Vec<_>> =
            text.split('-').map(|part| i64::from_str_radix(part, 16).ok()).collect();
        let [campaign, after, floor] = numbers?.try_into().ok()?;
        Some(Self { campaign, after, floor })
    }

    fn text(self) -> String {
        format!(
            "{:x}-{:x}-{:x}",
            self.campaign,
            self.after,
            if self.floor > self.after { self.floor } else { 0 }
        )
    }
}

/// One request to a feed, which may be a long poll or a stream.
pub(crate) struct FeedReader {
    referee: Arc<Referee>,
    access: CampaignAccess,
    cursor: Cursor,
    noticed: watch::Receiver<i64>,
    revisions: watch::Receiver<Arc<CampaignState>>,
    place: Option<StreamPlace>,
}

impl FeedReader {
    pub async fn new(
        referee: &Arc<Referee>,
        access: CampaignAccess,
        after: Option<&str>,
    ) -> Result<Self> {
        let campaign = access.campaign.cached.clone();
        // It listens before it looks, so that no change falls in between.
        let (noticed, revisions) = (campaign.feed.noticed.subscribe(), campaign.revisions());
        let latest = referee.number_notices(&campaign).await?;
        let cursor = match after {
            None => Some(Cursor { campaign: campaign.key, after: 0, floor: latest }),
            Some(text) => Cursor::parse(text).filter(|cursor| {
                cursor.campaign == campaign.key && cursor.after.max(cursor.floor) <= latest
            }),
        };
        let cursor = cursor.ok_or_else(|| {
            Problem::new(
                Code::INVALID,
                "`after` must be a `next` of this campaign's feed. Leave it out to start again.",
            )
        })?;
        Ok(Self { referee: referee.clone(), access, cursor, noticed, revisions, place: None })
    }

    /// Counts it among the open streams.
    pub fn hold_open(&mut self) -> Result<()> {
        let limiter = match &self.access.call.credential {
            Credential::Member { hash, .. } => self.access.campaign.state.limiter(hash),
            _ => None,
        };
        self.place = Some(self.referee.open_stream(self.access.shares(), limiter)?);
        Ok(())
    }

    pub fn cursor(&self) -> String {
        self.cursor.text()
    }

    /// The next notices, each with the cursor that follows it. It waits for one until `patience` runs out or the server
    /// stops, and fails as soon as the caller is no longer a member.
    pub async fn next(
        &mut self,
        limit: usize,
        patience: Duration,
    ) -> Result<Vec<(Notice, String)>> {
        let (deadline, stopping) = (Instant::now() + patience, self.referee.stopping.clone());
        loop {
            self.revisions.mark_unchanged();
            self.access = self.access.renewed()?;
            let latest = *self.noticed.borrow_and_update();
            if latest > self.cursor.after {
                let told = self.read(latest, limit).await?;
                if told.is_empty() {
                    continue;
                }
                return Ok(told);
            }
            if Instant::now() >= deadline || stopping.is_cancelled() {
                return Ok(Vec::new());
            }
            if self.place.is_none() {
                self.hold_open()?;
            }
            tokio::select! {
                _ = timeout_at(deadline, self.noticed.changed()) => {}
                _ = self.revisions.changed() => {}
                () = stopping.cancelled() => {}
            }
        }
    }

    async fn read(&mut self, latest: i64, limit: usize) -> Result<Vec<(Notice, String)>> {
        let Cursor { campaign, after, floor } = self.cursor;
        let rows = self.referee.store.notices(campaign, after, floor, limit as i64).await?;
        // Judged after the reading, so that a removed member gets nothing that was written since.
        self.access = self.referee.find_campaign(&self.access.call).await?;
        let mut told = Vec::new();
        for row in &rows {
            self.cursor.after = row.number;
            let notice =
                notice(&self.access.campaign.state, row, &self.access.viewer(&row.ruleset))?;
            told.extend(notice.map(|notice| (notice, self.cursor())));
        }
        if rows.len() < limit {
            self.cursor.after = self.cursor.after.max(latest);
        }
        Ok(told)
    }
}
