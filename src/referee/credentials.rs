//! The key and the two kinds of token: making them, telling them apart, and saying what one is.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{CampaignCall, Referee, Result, now, random, seats::Hash, stored};
use crate::{
    engine::primitives::Code,
    store::Key,
    wire::{Identity, Problem, Role, Token},
};

pub(super) const SEAT_PREFIX: &str = "fray_";
/// No seat's token starts so, since its key would be of a time that is centuries away.
pub(super) const MEMBER_PREFIX: &str = "fray_member_";

/// What a caller has shown. A token has the right shape, but has yet to be looked up.
#[derive(Clone, Copy)]
pub(crate) enum Credential {
    ServerKey,
    Token { encounter: Key, hash: Hash },
    Member { campaign: Key, hash: Hash },
}

/// A new token and its hash. It starts with its encounter's or campaign's key, which says where to look it up.
pub(super) fn mint(prefix: &str, owner: Key) -> Result<(String, Hash)> {
    let bytes = [&owner.to_be_bytes()[..], &random::<25>()?].concat();
    let token = format!("{prefix}{}", BASE64_URL_SAFE_NO_PAD.encode(bytes));
    let hash = Sha256::digest(&token).into();
    Ok((token, hash))
}

impl Referee {
    pub fn identify(&self, secret: &str) -> Result<Credential> {
        let hash: Hash = Sha256::digest(secret).into();
        if hash[..].ct_eq(&self.key_hash[..]).into() {
            return Ok(Credential::ServerKey);
        }
        let owner = |prefix| {
            let bytes = BASE64_URL_SAFE_NO_PAD.decode(secret.strip_prefix(prefix)?).ok()?;
            Some(Key::from_be_bytes(*bytes.first_chunk()?))
        };
        let member = owner(MEMBER_PREFIX).map(|campaign| Credential::Member { campaign, hash });
        member
            .or_else(|| owner(SEAT_PREFIX).map(|encounter| Credential::Token { encounter, hash }))
            .ok_or_else(unknown)
    }

    pub async fn require_key(&self, credential: Credential) -> Result<()> {
        if matches!(credential, Credential::ServerKey) {
            return Ok(());
        }
        self.identity(&CampaignCall { credential, campaign: None, game: None }).await?;
        Err(forbidden("This takes the server key."))
    }

    /// The seat that a token holds, by the store's word.
    pub(super) async fn verify(&self, encounter: Key, hash: &Hash) -> Result<Token> {
        let token = stored::seat(&self.store.token(encounter, hash).await?.ok_or_else(unknown)?)?;
        if token.has_expired(now()) { Err(expired()) } else { Ok(token) }
    }

    pub async fn identity(&self, call: &CampaignCall) -> Result<Identity> {
        let (id, name, campaign, ruleset, characters, encounter) = Default::default();
        let key = Identity {
            kind: "key",
            role: Role::Gm,
            id,
            name,
            campaign,
            ruleset,
            characters,
            encounter,
        };
        if let Credential::Token { encounter, hash } = call.credential {
            self.verify(encounter, &hash).await?;
            // Whether it has outlived its maker shows only beside the other seats.
            let cached = self.current(encounter).await?.ok_or_else(unknown)?;
            let seats = cached.seats();
            let seat = seats.by_hash.get(&hash).filter(|seat| !seat.token.has_expired(now()));
            let Token { id, role, name, .. } = seat.ok_or_else(expired)?.token.clone();
            let (ruleset, encounter) =
                (Some(cached.game.info().id.into()), Some(cached.origin.id.clone()));
            return Ok(Identity {
                kind: "token",
                role,
                id: Some(id),
                name,
                ruleset,
                encounter,
                ..key
            });
        }
        if matches!(call.credential, Credential::ServerKey) && call.campaign.is_none() {
            return Ok(key);
        }
        let access = self.authorize_campaign(call).await?;
        let (campaign, ruleset) =
            (Some(access.campaign.cached.id.clone()), access.campaign.state.stored.ruleset.clone());
        let Some(member) = access.member() else {
            return Ok(Identity { campaign, ruleset, ..key });
        };
        let characters = member.characters.values().flatten().map(|link| link.id.clone()).collect();
        Ok(Identity {
            kind: "member",
            role: member.role,
            id: Some(member.id.clone()),
            name: Some(member.name.to_string()),
            campaign,
            ruleset,
            characters: Some(characters),
            encounter: None,
        })
    }
}

pub(super) fn unknown() -> Problem {
    Problem::new(Code::UNAUTHORIZED, "The key or token is unknown, or has been revoked.")
}

pub(super) fn expired() -> Problem {
    Problem::new(Code::UNAUTHORIZED, "The token has expired.")
}

pub(super) fn forbidden(detail: &str) -> Problem {
    Problem::new(Code::FORBIDDEN, detail)
}

pub(super) fn beyond_a_seat() -> Problem {
    forbidden(
        "This takes the server key or a member's token; a seat's token is good only within its encounter.",
    )
}
