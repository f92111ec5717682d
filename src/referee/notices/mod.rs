//! Who is awaited, across fights: the feed, and the webhooks that are driven by it.
//!
//! An append stores whom its fight waits for, and nothing more. A campaign's notices are numbered afterwards, and only
//! when someone reads its feed or it has a webhook. So a write pays for neither, and a crash loses neither.

mod deliveries;
mod feed;
mod messages;
mod numbering;
mod webhooks;

pub(super) use deliveries::Deliveries;
pub(crate) use feed::FeedReader;
pub(super) use numbering::{Feed, Feeds};

use super::{
    Access, Referee, Result, campaigns::CampaignState, failure, json, listing::status_named,
    made_at, time,
};
use crate::{
    engine::{model::Status, primitives::Code},
    game::{Standing, Viewer},
    store::{Key, NoticeRow},
    wire::{Notice, Role},
};

impl Referee {
    /// Reads a version's standing. An entry of format 1 has none, and is given one here.
    pub(super) async fn standing(
        &self,
        key: Key,
        version: i64,
        stored: Option<&[u8]>,
    ) -> Result<Standing> {
        if let Some(stored) = stored {
            return serde_json::from_slice(stored).map_err(failure);
        }
        let found = Box::pin(async {
            let Some(cached) = self.current(key).await? else { return Ok(None) };
            let access = Access { tip: cached.tip(), cached, viewer: Viewer::KEY.into() };
            let standing = self.past(&access, version.cast_unsigned()).await?.standing();
            self.store.fill_in_standing(key, version, &json(&standing)?).await?;
            Result::<_>::Ok(Some(standing))
        });
        match found.await {
            Err(problem) if problem.code == Code::UNAVAILABLE.name => Err(problem),
            // A fight that cannot be read must not keep the others from being listed. The failure has been logged.
            found => Ok(found.ok().flatten().unwrap_or_else(|| Standing::idle(made_at(key)))),
        }
    }
}

/// The notice as `viewer` may have it. Only a GM is told of a fight that has not started.
fn notice(campaign: &CampaignState, row: &NoticeRow, viewer: &Viewer) -> Result<Option<Notice>> {
    let status = status_named(&row.status)?;
    if status == Status::Setup && viewer.role != Role::Gm {
        return Ok(None);
    }
    let is_deleted = row.deleted > 0;
    let standing = match row.standing.as_deref().filter(|_| !is_deleted) {
        Some(stored) => serde_json::from_slice(stored).map_err(failure)?,
        None => Standing::idle(row.deleted),
    };
    Ok(Some(Notice {
        encounter: row.id.clone(),
        ruleset: row.ruleset.clone(),
        version: row.version.cast_unsigned(),
        status: if is_deleted { Status::Ended } else { status },
        waiting_on: campaign.waiting_on(&standing, &row.ruleset, viewer),
        updated_at: time(standing.at),
        deleted: is_deleted.then_some(true),
    }))
}
