//! Making, changing and revoking an encounter's tokens. They are outside the log.

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::{
    Access, Credential, EncounterCall, Referee, Result,
    answer::{Receipt, Written},
    credentials::{SEAT_PREFIX, mint},
    now, random_id,
    seats::Hash,
    stored, time,
};
use crate::{
    engine::primitives::{Code, Id, Refusal, refusal},
    game::{Millis, Viewer},
    store::{Change, Retry},
    wire::{IssuedToken, NewToken, Role, Token, TokenList, TokenPatch},
};

/// How many expired tokens each change clears away.
const SWEEP: usize = 8;

impl Token {
    pub(super) fn viewer(&self) -> Viewer {
        let (combatants, token) = (self.combatants.clone(), Some(self.id.clone()));
        Viewer {
            role: self.role,
            combatants,
            characters: Vec::new(),
            read_only: self.read_only,
            token,
            wants_changes: false,
        }
    }

    pub(super) fn expiry(&self) -> Option<Millis> {
        self.expires_at.map(|time| time.timestamp_millis())
    }

    pub(super) fn has_expired(&self, now: Millis) -> bool {
        self.expiry().is_some_and(|expiry| expiry <= now)
    }
}

impl Access {
    pub fn tokens(&self) -> TokenList {
        let seats = self.tip.seats.unexpired(now());
        let mut tokens: Vec<_> = seats.map(|(_, seat)| seat.token.clone()).collect();
        tokens.sort_by(|a, b| (a.created_at, &a.id).cmp(&(b.created_at, &b.id)));
        TokenList { tokens }
    }
}

impl Referee {
    pub async fn issue_token(
        &self,
        call: &EncounterCall,
        access: &Access,
        new: NewToken,
    ) -> Result<Written<IssuedToken>> {
        let NewToken { role, combatants, name, read_only, expires_in, expires_at } = new;
        let patch = TokenPatch { role: None, combatants, name, read_only, expires_in, expires_at };
        self.set_token(call, access, None, |access| {
            let held = access.tip.seats.unexpired(now()).count();
            Refusal::within("tokens of an encounter", held + 1, self.settings.max_tokens)?;
            let mut seat = Token {
                id: random_id()?,
                role,
                combatants: Vec::new(),
                name: None,
                read_only: false,
                created_at: time(now()),
                expires_at: None,
                made_by: None,
            };
            self.apply(access, &mut seat, patch.clone())?;
            bind_to_caller(call, access, None, &mut seat, &patch)?;
            let (token, hash) = mint(SEAT_PREFIX, access.cached.key)?;
            Ok((hash, Some(seat.clone()), Written::of(&IssuedToken { token, seat })?))
        })
        .await
    }

    /// `sent` is the patch as JSON, in which a null differs from a field left out.
    pub async fn patch_token(
        &self,
        call: &EncounterCall,
        access: &Access,
        id: &str,
        patch: TokenPatch,
        sent: &Value,
        retry: Option<&Retry>,
    ) -> Result<Written<Token>> {
        let reset = |field: &str| sent.get(field).is_some_and(Value::is_null);
        if reset("role") {
            return Err(refusal!(Code::INVALID, "A token needs a role.").at("/role").into());
        }
        self.set_token(call, access, retry, |access| {
            let (hash, seat) = access.tip.seats.named(id, now())?;
            let mut token = seat.token.clone();
            token.combatants.retain(|_| !reset("combatants"));
            token.name.take_if(|_| reset("name"));
            token.read_only &= !reset("read_only");
            token.expires_at.take_if(|_| reset("expires_in") || reset("expires_at"));
            self.apply(access, &mut token, patch.clone())?;
            bind_to_caller(call, access, Some(&seat.token), &mut token, &patch)?;
            let answer = Written::of(&token)?;
            Ok((*hash, Some(token), answer))
        })
        .await
    }

    pub async fn revoke_token(
        &self,
        call: &EncounterCall,
        access: &Access,
        id: &str,
        retry: Option<&Retry>,
    ) -> Result<()> {
        let revoke = |access: &Access| Ok((*access.tip.seats.named(id, now())?.0, None, ()));
        self.set_token(call, access, retry, revoke).await
    }

    /// `decide` gives a token's hash, what it becomes, and the answer.
    async fn set_token<A: Receipt>(
        &self,
        call: &EncounterCall,
        access: &Access,
        retry: Option<&Retry>,
        decide: impl Fn(&Access) -> Result<(Hash, Option<Token>, A)>,
    ) -> Result<A> {
        let _writing = self.in_time(access.cached.write_lock.lock()).await?;
        self.once(retry, || async {
            let access = self.authorize_from_store(call).await?;
            call.must_match(&access)?;
            let (key, seats) = (access.cached.key, &access.tip.seats);
            let expired = seats.by_hash.iter().filter(|(_, seat)| seat.token.has_expired(now()));
            let expired: Vec<&[u8]> = expired.take(SWEEP).map(|(hash, _)| &hash[..]).collect();
            let (hash, token, answer) = decide(&access)?;
            let row = token.as_ref().map(stored::write).transpose()?;
            let is_gm = |token: &Token| token.role == Role::Gm;
            let becomes_gm = token.as_ref().is_some_and(is_gm)
                && !seats.by_hash.get(&hash).is_some_and(|old| is_gm(&old.token));
            let member = match &call.credential {
                Credential::Member { hash, .. } if becomes_gm => Some(&hash[..]),
                _ => None,
            };
            let change = Change::set_token(key, seats.revision, &hash, row.as_deref(), member);
            let answer = self
                .commit(&access.tip.campaign, change.revoking(key, &expired), retry, answer)
                .await?;
            self.store.announce(key);
            // If this fails the change still stands, and the next append or poll finds it.
            let _ = self.refresh(&access.cached).await;
            Ok(answer)
        })
        .await
    }

    fn apply(&self, access: &Access, token: &mut Token, patch: TokenPatch) -> Result<(), Refusal> {
        token.role = patch.role.unwrap_or(token.role);
        token.read_only = patch.read_only.unwrap_or(token.read_only);
        token.expires_at = expiry(&patch)?.or(token.expires_at);
        if let Some(name) = patch.name {
            Refusal::within("characters in a name", name.chars().count(), self.limits.name_length)
                .map_err(|refusal| refusal.at("/name"))?;
            token.name = Some(name);
        }
        if let Some(wanted) = patch.combatants {
            token.combatants =
                controlled(access, token, wanted).map_err(|r| r.at("/combatants"))?;
        } else if token.role == Role::Spectator {
            token.combatants.clear();
        }
        Ok(())
    }
}

/// Keeps a GM's token from outliving the token that makes or edits it. That may be itself.
fn bind_to_caller(
    call: &EncounterCall,
    access: &Access,
    old: Option<&Token>,
    token: &mut Token,
    patch: &TokenPatch,
) -> Result<(), Refusal> {
    let was_gm = old.is_some_and(|old| old.role == Role::Gm);
    token.made_by.take_if(|_| token.role != Role::Gm);
    let Some(caller) = call.credential.seat(&access.tip.seats).map(|seat| &seat.token) else {
        // The key or a member may give a token a life of its own.
        token.made_by.take_if(|_| old.is_some_and(|old| old.expires_at != token.expires_at));
        return Ok(());
    };
    if !was_gm && token.role == Role::Gm {
        token.made_by = Some(caller.id.clone());
    }
    let is_bound = token.role == Role::Gm || token.id == caller.id;
    let Some(last) =
        caller.expires_at.filter(|last| is_bound && token.expires_at.is_none_or(|own| own > *last))
    else {
        return Ok(());
    };
    if !was_gm && patch.expires_in.is_none() && patch.expires_at.is_none() {
        token.expires_at = Some(last);
    } else if !was_gm || old.is_some_and(|old| old.expires_at != token.expires_at) {
        let refusal = refusal!(
            Code::FORBIDDEN,
            "A token cannot extend its own life, or make a GM's token that outlives it."
        );
        return Err(refusal.at(if patch.expires_in.is_some() {
            "/expires_in"
        } else {
            "/expires_at"
        }));
    }
    Ok(())
}

/// The `wanted` combatants without repeats. One that has left may stay, since an undo can bring it
/// back.
fn controlled(access: &Access, token: &Token, wanted: Vec<Id>) -> Result<Vec<Id>, Refusal> {
    if token.role == Role::Spectator && !wanted.is_empty() {
        return Err(refusal!(Code::INVALID, "A spectator controls no combatants."));
    }
    let mut kept = Vec::new();
    for (index, id) in wanted.into_iter().enumerate() {
        if !access.encounter().has(&id) && !token.combatants.contains(&id) {
            let unknown =
                refusal!(Code::UNKNOWN_COMBATANT, "There is no combatant `{id}`.", id = &*id);
            return Err(unknown.at(format_args!("/{index}")));
        }
        if !kept.contains(&id) {
            kept.push(id);
        }
    }
    Ok(kept)
}

fn expiry(patch: &TokenPatch) -> Result<Option<DateTime<Utc>>, Refusal> {
    let refusal = match (patch.expires_in, patch.expires_at) {
        (Some(_), Some(_)) => {
            refusal!(Code::INVALID, "Give `expires_in` or `expires_at`, not both.")
        }
        (None, Some(at)) if at <= time(now()) => refusal!(Code::INVALID, "That time has passed."),
        (None, at) => return Ok(at),
        (Some(seconds), None) => {
            return Ok(Some(time(now().saturating_add((seconds * 1000.0) as Millis))));
        }
    };
    Err(refusal.at("/expires_at"))
}
