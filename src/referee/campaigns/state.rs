//! A campaign at one revision: its settings and its members.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{
    engine::primitives::{Label, Metadata},
    game::{CharacterLink, Standing, Viewer},
    referee::seats::{Hash, RateLimiter},
    store::Key,
    wire::{Awaited, Member, Role},
};

/// What is by ruleset here has one entry, but in the default campaign, which plays every game.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredCampaign {
    pub name: Label,
    pub ruleset: Option<String>,
    pub metadata: Option<Metadata>,
    #[serde(default)]
    pub save_on_end: bool,
    #[serde(default)]
    pub settings: BTreeMap<String, Arc<RawValue>>,
    #[serde(default)]
    pub members: Vec<StoredMember>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredMember {
    pub id: String,
    pub name: Label,
    pub role: Role,
    /// By ruleset.
    pub characters: BTreeMap<String, Vec<CharacterLink>>,
    pub discord_id: Option<String>,
    /// An imported member has no token until it is given one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_hash: Option<Hash>,
}

impl StoredMember {
    pub fn plays(&self, ruleset: &str) -> &[CharacterLink] {
        self.characters.get(ruleset).map_or(&[], Vec::as_slice)
    }

    pub fn viewer(&self, ruleset: &str) -> Viewer {
        Viewer {
            role: self.role,
            characters: self.plays(ruleset).to_vec(),
            token: Some(self.id.clone()),
            ..Viewer::KEY
        }
    }

    pub fn shown(&self, ruleset: &str) -> Member {
        let characters = self.plays(ruleset).iter().map(|link| link.id.clone()).collect();
        Member {
            id: self.id.clone(),
            name: self.name.clone(),
            role: self.role,
            characters,
            discord_id: self.discord_id.clone(),
        }
    }
}

pub(crate) struct CampaignState {
    pub key: Key,
    pub revision: i64,
    pub stored: StoredCampaign,
    pub has_webhooks: bool,
    /// Each token's place among the members, and how much of its allowance it has used on this server.
    tokens: HashMap<Hash, (usize, Arc<RateLimiter>)>,
}

impl CampaignState {
    pub fn new(key: Key, revision: i64, stored: StoredCampaign, has_webhooks: bool) -> Self {
        let token = |(index, member): (usize, &StoredMember)| {
            Some((member.token_hash?, (index, Arc::new(RateLimiter::of_member(member.role)))))
        };
        Self {
            key,
            revision,
            tokens: stored.members.iter().enumerate().filter_map(token).collect(),
            stored,
            has_webhooks,
        }
    }

    /// Members whose token and role are as they were keep their limiters.
    pub fn following(mut self, old: &Self) -> Self {
        for (hash, (index, limiter)) in &mut self.tokens {
            let role = self.stored.members.get(*index).map(|member| member.role);
            if let Some((_, used)) =
                old.tokens.get(hash).filter(|_| old.member(hash).map(|member| member.role) == role)
            {
                limiter.clone_from(used);
            }
        }
        self
    }

    pub fn member(&self, hash: &Hash) -> Option<&StoredMember> {
        self.stored.members.get(self.tokens.get(hash)?.0)
    }

    pub(in crate::referee) fn limiter(&self, hash: &Hash) -> Option<&RateLimiter> {
        Some(&self.tokens.get(hash)?.1)
    }

    pub fn waiting_on(&self, standing: &Standing, ruleset: &str, viewer: &Viewer) -> Vec<Awaited> {
        standing.waiting_on(viewer, |character| {
            let players = self
                .stored
                .members
                .iter()
                .filter(|member| member.plays(ruleset).contains(character));
            players.map(|member| member.id.clone()).collect()
        })
    }
}
