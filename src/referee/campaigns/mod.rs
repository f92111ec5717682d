//! Campaigns, which own everything else that is stored.

mod access;
mod cache;
mod editing;
mod limits;
mod members;
mod state;
mod transfer;

pub(super) use access::no_campaign;
pub(crate) use access::{CampaignAccess, CampaignCall, GmAccess, PlayerAccess};
pub(super) use cache::{Cache, CachedCampaign, CurrentCampaign};
pub(super) use state::{CampaignState, StoredMember};
pub(crate) use transfer::CampaignExport;

/// The id of the campaign in which the key works unless it names another.
pub(super) const DEFAULT_ID: &str = "default";
