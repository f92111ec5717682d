//! Who may do what in a campaign. A method that needs a right takes the type that proves it, and only this
//! file makes those.

use std::{ops::Deref, sync::Arc};

use super::{CurrentCampaign, StoredMember};
use crate::{
    engine::primitives::{Code, check_id},
    game::{CharacterLink, Game, Viewer},
    referee::{
        Access, Credential, Referee, Result, Shares,
        access::no_encounter,
        credentials::{beyond_a_seat, forbidden, unknown},
    },
    wire::{Problem, Role},
};

/// A request to a campaign.
#[derive(Clone)]
pub(crate) struct CampaignCall {
    pub credential: Credential,
    /// The campaign that the path or `Fray-Campaign` names.
    pub campaign: Option<String>,
    /// The game that the path names.
    pub game: Option<&'static dyn Game>,
}

/// The key or a member of any role, and the campaign as it stood when it was let in.
#[derive(Clone)]
pub(crate) struct CampaignAccess {
    pub(in crate::referee) call: CampaignCall,
    pub(in crate::referee) campaign: CurrentCampaign,
    _made_here: (),
}

/// The key, a GM or a player.
#[derive(Clone)]
pub(crate) struct PlayerAccess(CampaignAccess);

/// The key or a GM.
#[derive(Clone)]
pub(crate) struct GmAccess(CampaignAccess);

impl CampaignAccess {
    /// The key is no member.
    pub(in crate::referee) fn member(&self) -> Option<&StoredMember> {
        let Credential::Member { hash, .. } = &self.call.credential else { return None };
        self.campaign.state.member(hash)
    }

    pub(in crate::referee) fn role(&self) -> Role {
        self.member().map_or(Role::Gm, |member| member.role)
    }

    pub(in crate::referee) fn viewer(&self, ruleset: &str) -> Viewer {
        self.member().map_or(Viewer::KEY, |member| member.viewer(ruleset))
    }

    pub fn shares(&self) -> &Arc<Shares> {
        self.campaign.shares()
    }

    /// The same caller, judged by what this server now knows of the campaign.
    pub(in crate::referee) fn renewed(&self) -> Result<Self> {
        self.call.access_to(CurrentCampaign {
            state: self.campaign.cached.state(),
            ..self.campaign.clone()
        })
    }
}

impl PlayerAccess {
    /// The characters to which the caller is held, if it is.
    pub(in crate::referee) fn only_characters(&self, game: &dyn Game) -> Option<&[CharacterLink]> {
        Some(self.member().filter(|member| member.role != Role::Gm)?.plays(game.info().id))
    }
}

macro_rules! proofs {
    ($($proof:ident: $roles:pat, $refusal:literal;)*) => {$(
        impl TryFrom<CampaignAccess> for $proof {
            type Error = Problem;

            fn try_from(access: CampaignAccess) -> Result<Self> {
                matches!(access.role(), $roles).then(|| Self(access)).ok_or_else(|| forbidden($refusal))
            }
        }

        impl Deref for $proof {
            type Target = CampaignAccess;

            fn deref(&self) -> &CampaignAccess {
                &self.0
            }
        }
    )*};
}

proofs! {
    PlayerAccess: Role::Gm | Role::Player, "A spectator only watches.";
    GmAccess: Role::Gm, "Only the GM may do this.";
}

impl CampaignCall {
    /// Another campaign is refused exactly as an unknown one is.
    fn access_to(&self, campaign: CurrentCampaign) -> Result<CampaignAccess> {
        if let Credential::Member { hash, .. } = &self.credential
            && campaign.state.member(hash).is_none()
        {
            return Err(unknown());
        }
        let id = self.campaign.as_ref().unwrap_or(&campaign.cached.id);
        if *id != campaign.cached.id || campaign.cached.is_deleted() {
            return Err(no_campaign(id));
        }
        if let Some((game, own)) = self.game.zip(campaign.state.stored.ruleset.as_ref())
            && game.info().id != own
        {
            return Err(Problem::new(
                Code::NOT_FOUND,
                format!("The campaign `{id}` plays `{own}`, and has nothing of another game."),
            ));
        }
        Ok(CampaignAccess { call: self.clone(), campaign, _made_here: () })
    }
}

impl Referee {
    /// Lets a caller in by the latest acknowledged state, with every ended fight's party saved.
    pub async fn authorize_campaign(&self, call: &CampaignCall) -> Result<CampaignAccess> {
        self.charge_member(call.credential)?;
        self.authorize_again(call).await
    }

    /// The same, for a request that has been counted against its token's rate.
    pub(in crate::referee) async fn authorize_again(
        &self,
        call: &CampaignCall,
    ) -> Result<CampaignAccess> {
        loop {
            let access = self.find_campaign(call).await?;
            if !access.campaign.head.has_unsaved {
                return Ok(access);
            }
            Box::pin(self.save_ended(&access.campaign)).await?;
        }
    }

    /// The campaign of a fight that a caller has been let in to, likewise.
    pub(in crate::referee) async fn campaign_of(&self, access: &Access) -> Result<CurrentCampaign> {
        loop {
            let campaign = self.current_campaign(access.cached.campaign.key).await?;
            let campaign = campaign.ok_or_else(|| no_encounter(&access.cached.origin.id))?;
            if !campaign.head.has_unsaved {
                return Ok(campaign);
            }
            Box::pin(self.save_ended(&campaign)).await?;
        }
    }

    /// Lets in a caller that will not touch the campaign's characters.
    pub(in crate::referee) async fn find_campaign(
        &self,
        call: &CampaignCall,
    ) -> Result<CampaignAccess> {
        let named = call.campaign.as_deref();
        call.access_to(match call.credential {
            Credential::ServerKey => {
                let missing = || no_campaign(named.unwrap_or_default());
                named.map(check_id).transpose().map_err(|_| missing())?;
                self.campaign_named(named).await?.ok_or_else(missing)?
            }
            Credential::Member { campaign, .. } => {
                self.current_campaign(campaign).await?.ok_or_else(unknown)?
            }
            Credential::Token { encounter, hash } => {
                self.verify(encounter, &hash).await?;
                return Err(beyond_a_seat());
            }
        })
    }

    /// Counts a request against a member's rate, if its campaign is in memory.
    pub(in crate::referee) fn charge_member(&self, credential: Credential) -> Result<()> {
        let Credential::Member { campaign, hash } = credential else { return Ok(()) };
        let Some(state) = self.campaigns.get(campaign).map(|cached| cached.state()) else {
            return Ok(());
        };
        state.limiter(&hash).map_or(Ok(()), |limiter| limiter.charge(&self.settings))
    }
}

pub(crate) fn no_campaign(id: &str) -> Problem {
    Problem::new(Code::NOT_FOUND, format!("There is no campaign `{id:.128}`."))
}
