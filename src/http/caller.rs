//! The two ways in to a route that is not open: with the server key, or with a seat at an encounter.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{FromRequestParts, MatchedPath},
    http::{header, request::Parts},
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::{
    body,
    params::{
        self, AsSeat, At, ConfigurationForm, EncounterPath, EntryForm, IfMatch, Nothing, Query,
        RetryKey,
    },
};
use crate::{
    engine::primitives::{Code, check_id},
    game::{Game, WriteRequest},
    referee::{
        Access, CachedAccess, Credential, EncounterCall, Intent, Permission, Referee, Result,
        RetryHasher, Written,
    },
    store::Retry,
    wire::{Entry, Problem},
};

/// A request by the holder of the server key.
pub(super) struct Keyed<Q = Nothing> {
    pub referee: Arc<Referee>,
    pub query: Q,
    pub attempt: Option<RetryHasher>,
}

impl<Q: DeserializeOwned + IntoParams> FromRequestParts<Arc<Referee>> for Keyed<Q> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, referee: &Arc<Referee>) -> Result<Self> {
        let credential = referee.identify(bearer(parts)?.ok_or_else(missing)?)?;
        referee.require_key(credential).await?;
        if IfMatch::of(parts)?.version.is_some() {
            return Err(Problem::new(
                Code::INVALID,
                "Only a write under an encounter takes `If-Match`.",
            ));
        }
        let (query, attempt) = (Query::of(parts).read()?, attempt(parts, credential, None)?);
        Ok(Self { referee: referee.clone(), query, attempt })
    }
}

impl<Q> Keyed<Q> {
    pub async fn read<T: DeserializeOwned + ToSchema + Send + 'static>(
        &self,
        game: &'static dyn Game,
        value: Value,
    ) -> Result<T> {
        body::read(&self.referee, game, value).await
    }

    /// The body, and what makes this request repeatable.
    pub async fn json(&self, body: Body) -> Result<(Value, Option<Retry>)> {
        let value = body::json(&self.referee, body).await?;
        let retry = self.attempt.clone().map(|attempt| attempt.of_json(&value));
        Ok((value, retry))
    }
}

/// A request to one encounter, whose caller has yet to be let in.
pub(super) struct Call<Q = Nothing> {
    pub referee: Arc<Referee>,
    pub target: EncounterCall,
    pub query: Q,
    attempt: Option<RetryHasher>,
}

impl<Q: DeserializeOwned + IntoParams> FromRequestParts<Arc<Referee>> for Call<Q> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, referee: &Arc<Referee>) -> Result<Self> {
        let mut query = Query::of(parts);
        let credential = credential(referee, parts, &mut query)?;
        let At(EncounterPath { ruleset, id }) = At::from_request_parts(parts, referee).await?;
        let game = params::game(&ruleset, Code::NOT_FOUND)?;
        check_id(&id).map_err(|_| Problem::new(Code::NOT_FOUND, "No encounter has such an id."))?;
        let AsSeat { seat } = AsSeat { seat: query.take("as") };
        let wants_changes =
            EntryForm::take(&mut query)?.configuration == Some(ConfigurationForm::Changes);
        let attempt = attempt(parts, credential, seat.as_deref())?;
        let target = EncounterCall {
            game,
            id,
            credential,
            seat,
            permission: Permission::ServerKey,
            expected_version: IfMatch::of(parts)?.version,
            wants_changes,
        };
        Ok(Self { referee: referee.clone(), target, query: query.read()?, attempt })
    }
}

impl<Q> Call<Q> {
    /// Lets the caller in, by the latest acknowledged state.
    pub async fn authorize(&mut self, permission: Permission) -> Result<Access> {
        self.target.permission = permission;
        self.referee.authorize(&self.target).await
    }

    /// Lets the caller in to write to the log, if possible without asking the store.
    pub async fn authorize_cached(&mut self, permission: Permission) -> Result<CachedAccess> {
        self.target.permission = permission;
        self.referee.authorize_cached(&self.target).await
    }

    /// What makes this request repeatable, given its body.
    pub fn retry(&mut self, body: &Value) -> Option<Retry> {
        self.attempt.take().map(|attempt| attempt.of_json(body))
    }

    /// Writes the command that `make` makes of the body, and answers with its entry.
    pub async fn command<T: DeserializeOwned + ToSchema + Send + 'static>(
        mut self,
        permission: Permission,
        body: Body,
        make: impl FnOnce(T) -> WriteRequest,
    ) -> Result<Written<Entry>> {
        let access = self.authorize_cached(permission).await?;
        let value = body::json(&self.referee, body).await;
        let retry = value.as_ref().ok().and_then(|value| self.retry(value));
        let request = match value {
            Ok(value) => body::read(&self.referee, self.target.game, value).await.map(make),
            Err(problem) => Err(problem),
        };
        self.write(&access, retry, request.map(Intent::Request)).await
    }

    pub async fn write(
        self,
        access: &CachedAccess,
        retry: Option<Retry>,
        intent: Result<Intent>,
    ) -> Result<Written<Entry>> {
        self.referee.write(&self.target, access, retry, intent.map(Arc::new)).await
    }
}

fn credential(referee: &Referee, parts: &Parts, query: &mut Query) -> Result<Credential> {
    let route = parts.extensions.get::<MatchedPath>();
    let is_stream = route.is_some_and(|route| route.as_str().ends_with("/stream"));
    let in_url = is_stream.then(|| query.take("token")).flatten();
    if let Some(secret) = bearer(parts)? {
        return referee.identify(secret);
    }
    match referee.identify(in_url.ok_or_else(missing)?.trim())? {
        Credential::ServerKey => Err(unauthorized("The server key is never taken from a URL.")),
        token => Ok(token),
    }
}

fn bearer(parts: &Parts) -> Result<Option<&str>> {
    let Some(value) = parts.headers.get(header::AUTHORIZATION) else { return Ok(None) };
    let split = value.to_str().ok().and_then(|value| value.split_once(' '));
    let (_, secret) =
        split.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).ok_or_else(missing)?;
    Ok(Some(secret.trim()))
}

fn attempt(
    parts: &Parts,
    credential: Credential,
    seat: Option<&str>,
) -> Result<Option<RetryHasher>> {
    let route = [parts.method.as_str(), parts.uri.path(), parts.uri.query().unwrap_or_default()];
    Ok(RetryKey::of(parts)?.key.map(|key| RetryHasher::new(credential, seat, key, &route)))
}

fn missing() -> Problem {
    unauthorized(
        "Send the server key or a token as `Authorization: Bearer …`. `fray key` shows the key.",
    )
}

fn unauthorized(detail: &str) -> Problem {
    Problem::new(Code::UNAUTHORIZED, detail)
}
