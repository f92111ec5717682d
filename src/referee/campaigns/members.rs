//! Adding, changing and removing a campaign's members.

use serde_json::Value;

use super::{CurrentCampaign, GmAccess, StoredMember};
use crate::{
    engine::primitives::{Code, Limits, Refusal},
    game::{CharacterLink, Game},
    referee::{
        Referee, Result,
        answer::{Receipt, Written},
        characters::no_character,
        credentials::{MEMBER_PREFIX, mint},
        failure, random_id, stored,
    },
    store::{Change, Retry},
    wire::{IssuedMember, Member, MemberList, MemberPatch, NewMember, Problem, Role},
};

type AnyGame = &'static dyn Game;

impl GmAccess {
    pub fn members(&self, game: AnyGame) -> MemberList {
        MemberList {
            members: self
                .campaign
                .state
                .stored
                .members
                .iter()
                .map(|member| member.shown(game.info().id))
                .collect(),
        }
    }

    pub(in crate::referee) fn member_named(&self, id: &str) -> Result<&StoredMember> {
        // The id is not repeated, in case the token itself was sent in its place.
        let found = self.campaign.state.stored.members.iter().find(|member| member.id == id);
        found
            .ok_or_else(|| Problem::new(Code::NOT_FOUND, "This campaign has no member of that id."))
    }
}

impl StoredMember {
    pub(super) fn validate(&self, limits: &Limits) -> Result<()> {
        limits.validate_name_and_metadata(&self.name, None)?;
        let is_number =
            |id: &String| id.bytes().all(|byte| byte.is_ascii_digit()) && id.parse::<u64>().is_ok();
        if !self.discord_id.iter().all(is_number) {
            return Err(Problem::new(
                Code::INVALID,
                "A Discord user's id is a number, written as a string.",
            )
            .at("/discord_id"));
        }
        if self.role == Role::Spectator && self.characters.values().any(|links| !links.is_empty()) {
            return Err(
                Problem::new(Code::INVALID, "A spectator plays no characters.").at("/characters")
            );
        }
        Ok(())
    }
}

impl Referee {
    pub async fn add_member(
        &self,
        access: &GmAccess,
        game: AnyGame,
        stated: &NewMember,
    ) -> Result<Written<IssuedMember>> {
        self.once_in(access, None, |access| async move {
            let campaign = &access.campaign;
            Refusal::within(
                "members of a campaign",
                campaign.state.stored.members.len() + 1,
                self.settings.max_campaign_members,
            )?;
            let (token, hash) = mint(MEMBER_PREFIX, campaign.cached.key)?;
            let (characters, discord_id) = Default::default();
            let blank = StoredMember {
                id: random_id()?,
                name: stated.name.clone(),
                role: stated.role,
                characters,
                discord_id,
                token_hash: Some(hash),
            };
            let member = self.restate(campaign, game, blank, stated, true).await?;
            let answer =
                Written::of(&IssuedMember { token, member: member.shown(game.info().id) })?;
            self.set_member(campaign, &member.id.clone(), Some(member), None, answer).await
        })
        .await
    }

    pub async fn patch_member(
        &self,
        access: &GmAccess,
        game: AnyGame,
        id: &str,
        patch: &Value,
        retry: Option<&Retry>,
    ) -> Result<Written<Member>> {
        game.schemas().read::<MemberPatch>(patch.clone())?;
        self.once_in(access, retry, |access| async move {
            let old = access.member_named(id)?.clone();
            let Member { name, role, characters, discord_id, .. } = old.shown(game.info().id);
            let mut document =
                serde_json::to_value(NewMember { name, role, characters, discord_id })
                    .map_err(failure)?;
            json_patch::merge(&mut document, patch);
            let relinks = patch.get("characters").is_some();
            let member = self
                .restate(&access.campaign, game, old, &game.schemas().read(document)?, relinks)
                .await?;
            let answer = Written::of(&member.shown(game.info().id))?;
            self.set_member(&access.campaign, id, Some(member), retry, answer).await
        })
        .await
    }

    /// The old token stops working.
    pub async fn renew_member(
        &self,
        access: &GmAccess,
        game: AnyGame,
        id: &str,
    ) -> Result<Written<IssuedMember>> {
        self.once_in(access, None, |access| async move {
            let (token, hash) = mint(MEMBER_PREFIX, access.campaign.cached.key)?;
            let member =
                StoredMember { token_hash: Some(hash), ..access.member_named(id)?.clone() };
            let answer =
                Written::of(&IssuedMember { token, member: member.shown(game.info().id) })?;
            self.set_member(&access.campaign, id, Some(member), None, answer).await
        })
        .await
    }

    pub async fn remove_member(
        &self,
        access: &GmAccess,
        id: &str,
        retry: Option<&Retry>,
    ) -> Result<()> {
        self.once_in(access, retry, |access| async move {
            access.member_named(id)?;
            self.set_member(&access.campaign, id, None, retry, ()).await
        })
        .await
    }

    /// If it `relinks`, each id comes to mean the character that has it now. One that has been deleted may stay.
    async fn restate(
        &self,
        campaign: &CurrentCampaign,
        game: AnyGame,
        mut member: StoredMember,
        stated: &NewMember,
        relinks: bool,
    ) -> Result<StoredMember> {
        (member.name, member.role, member.discord_id) =
            (stated.name.clone(), stated.role, stated.discord_id.clone());
        if relinks {
            let mut links = Vec::new();
            for (index, id) in stated.characters.iter().enumerate() {
                let link = match self.character_row(campaign, game, id).await? {
                    Some(row) => {
                        Some(CharacterLink { id: id.clone(), key: stored::character_key(&row)? })
                    }
                    None => {
                        member.plays(game.info().id).iter().find(|link| link.id == *id).cloned()
                    }
                };
                let link = link.ok_or_else(|| {
                    Problem::new(Code::INVALID, no_character(id).detail)
                        .at(format_args!("/characters/{index}"))
                })?;
                if !links.contains(&link) {
                    links.push(link);
                }
            }
            member.characters.insert(game.info().id.into(), links);
        } else if member.role == Role::Spectator {
            member.characters.clear();
        }
        member.validate(&self.limits)?;
        Ok(member)
    }

    /// The GM's seats that a member has made last only while it is a GM with the same token, and the webhooks that
    /// see as it only while it is a member.
    async fn set_member<A: Receipt>(
        &self,
        campaign: &CurrentCampaign,
        id: &str,
        new: Option<StoredMember>,
        retry: Option<&Retry>,
        answer: A,
    ) -> Result<Option<A>> {
        let mut revised = campaign.state.stored.clone();
        let place = revised
            .members
            .iter()
            .position(|member| member.id == id)
            .unwrap_or(revised.members.len());
        let old_hash = revised.members.get(place).and_then(|old| old.token_hash);
        let lapsed = old_hash.filter(|_| {
            !new.as_ref().is_some_and(|new| new.role == Role::Gm && new.token_hash == old_hash)
        });
        let mut change =
            lapsed.as_ref().map(|hash| Change::revoke_tokens_of(hash)).unwrap_or_default();
        if new.is_none() {
            change = change.and(self.removal_of_webhooks_as(campaign, id).await?);
        }
        let end = revised.members.len().min(place + 1);
        revised.members.splice(place..end, new);
        self.revise(campaign, Some(&revised), change, retry, answer).await
    }
}
