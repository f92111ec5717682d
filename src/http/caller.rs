//! The ways in to a route that is not open: with the server key, to a campaign, or to an encounter.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::FromRequestParts,
    http::{HeaderName, header, request::Parts},
};
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::{IntoParams, ToSchema};

use super::{
    body::Reader,
    params::{
        self, AsSeat, At, ConfigurationForm, EncounterPath, EntryForm, IfMatch, IfTag, Nothing,
        Query, RetryKey,
    },
};
use crate::{
    engine::primitives::{Code, check_id},
    game::{Game, WriteRequest},
    referee::{
        Access, CachedAccess, CampaignAccess, CampaignCall, Credential, EncounterCall, GmAccess,
        Intent, Permission, Referee, Result, RetryHasher, Terms, Written,
    },
    store::Retry,
    wire::{Entry, Problem},
};

pub(super) const CAMPAIGN: HeaderName = HeaderName::from_static("fray-campaign");

/// A request by the holder of the server key.
pub(super) struct Keyed<Q = Nothing> {
    pub referee: Arc<Referee>,
    pub query: Q,
    pub body: Reader,
}

impl<Q: DeserializeOwned + IntoParams> FromRequestParts<Arc<Referee>> for Keyed<Q> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, referee: &Arc<Referee>) -> Result<Self> {
        let credential = referee.identify(bearer(parts)?.ok_or_else(missing)?)?;
        referee.require_key(credential).await?;
        IfTag::of(parts)?;
        Ok(Self {
            referee: referee.clone(),
            query: Query::of(parts).read()?,
            body: reader(referee, parts, credential, None, None)?,
        })
    }
}

/// A request to a campaign, whose caller has yet to be let in.
pub(super) struct ToCampaign {
    pub referee: Arc<Referee>,
    pub call: CampaignCall,
    query: Query,
}

impl FromRequestParts<Arc<Referee>> for ToCampaign {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, referee: &Arc<Referee>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Named {
            ruleset: Option<String>,
            id: Option<String>,
        }
        let mut query = Query::of(parts);
        let credential = credential(referee, parts, &mut query)?;
        let At(Named { ruleset, id }) = At::from_request_parts(parts, referee).await?;
        let game = ruleset
            .map(|id| params::game(&id, Code::NOT_FOUND))
            .transpose()?
            .or(parts.extensions.get::<&'static dyn Game>().copied());
        let campaign = id
            .filter(|_| params::route(parts).contains("/campaigns/{id}"))
            .or_else(|| named_campaign(parts));
        Ok(Self {
            referee: referee.clone(),
            call: CampaignCall { credential, campaign, game },
            query,
        })
    }
}

impl ToCampaign {
    /// The rest of the request: its query, the reader of its body, and the tag in `If-Match`.
    pub fn rest<Q: DeserializeOwned + IntoParams>(
        self,
        parts: &Parts,
    ) -> Result<(Q, Reader, Option<String>)> {
        let tag = IfTag::of(parts)?.tag;
        Ok((
            self.query.read()?,
            reader(
                &self.referee,
                parts,
                self.call.credential,
                self.call.campaign.as_deref(),
                None,
            )?,
            tag,
        ))
    }
}

/// A request by the key or a member, which has been let in with the right that `A` proves.
pub(super) struct InCampaign<A = GmAccess, Q = Nothing> {
    pub referee: Arc<Referee>,
    pub access: A,
    pub query: Q,
    pub body: Reader,
    tag: Option<String>,
}

impl<A, Q> FromRequestParts<Arc<Referee>> for InCampaign<A, Q>
where
    A: TryFrom<CampaignAccess, Error: Into<Problem>>,
    Q: DeserializeOwned + IntoParams,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, referee: &Arc<Referee>) -> Result<Self> {
        let request = ToCampaign::from_request_parts(parts, referee).await?;
        let access = referee.authorize_campaign(&request.call).await?;
        let (shares, access) = (access.shares().clone(), A::try_from(access).map_err(Into::into)?);
        let (query, body, tag) = request.rest(parts)?;
        Ok(Self { referee: referee.clone(), access, query, body: Reader { shares, ..body }, tag })
    }
}

impl From<std::convert::Infallible> for Problem {
    fn from(never: std::convert::Infallible) -> Self {
        match never {}
    }
}

impl<A, Q> InCampaign<A, Q> {
    pub fn terms(&self, retry: Option<Retry>) -> Terms {
        Terms { retry, tag: self.tag.clone() }
    }

    /// What makes a request with no body repeatable.
    pub fn bare_retry(&self) -> Option<Retry> {
        self.body.attempt.clone().map(|attempt| attempt.of_bytes(b""))
    }
}

/// A request to one encounter, whose caller has yet to be let in.
pub(super) struct Call<Q = Nothing> {
    pub referee: Arc<Referee>,
    pub target: EncounterCall,
    pub query: Q,
    pub body: Reader,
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
        let campaign = named_campaign(parts);
        let body = reader(referee, parts, credential, campaign.as_deref(), seat.as_deref())?;
        let target = EncounterCall {
            game,
            id,
            credential,
            campaign,
            seat,
            permission: Permission::Owner,
            expected_version: IfMatch::of(parts)?.version,
            wants_changes,
        };
        Ok(Self { referee: referee.clone(), target, query: query.read()?, body })
    }
}

impl<Q> Call<Q> {
    /// Lets the caller in, by the latest acknowledged state.
    pub async fn authorize(&mut self, permission: Permission) -> Result<Access> {
        self.target.permission = permission;
        self.referee
            .authorize(&self.target)
            .await
            .inspect(|access| self.body.shares = access.shares().clone())
    }

    /// Lets the caller in to write to the log, if possible without asking the store.
    pub async fn authorize_cached(&mut self, permission: Permission) -> Result<CachedAccess> {
        self.target.permission = permission;
        self.referee
            .authorize_cached(&self.target)
            .await
            .inspect(|access| self.body.shares = access.shares().clone())
    }

    /// Writes the command that `make` makes of the body, and answers with its entry.
    pub async fn command<T: DeserializeOwned + ToSchema + Send + 'static>(
        mut self,
        permission: Permission,
        body: Body,
        make: impl FnOnce(T) -> WriteRequest,
    ) -> Result<Written<Entry>> {
        let access = self.authorize_cached(permission).await?;
        let value = self.body.json(body).await;
        let retry = value.as_ref().ok().and_then(|value| self.body.retry(value));
        let request = match value {
            Ok(value) => self.body.conform(self.target.game, value).await.map(make),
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
    let is_stream = params::route(parts).ends_with("/stream");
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

fn named_campaign(parts: &Parts) -> Option<String> {
    parts
        .headers
        .get(CAMPAIGN)
        .filter(|id| !id.is_empty())
        .map(|id| String::from_utf8_lossy(id.as_bytes()).into_owned())
}

fn reader(
    referee: &Arc<Referee>,
    parts: &Parts,
    credential: Credential,
    campaign: Option<&str>,
    seat: Option<&str>,
) -> Result<Reader> {
    let route = [parts.method.as_str(), parts.uri.path(), parts.uri.query().unwrap_or_default()];
    let attempt = RetryKey::of(parts)?
        .key
        .map(|key| RetryHasher::new(credential, campaign, seat, key, &route));
    Ok(Reader { referee: referee.clone(), shares: referee.own_shares.clone(), attempt })
}

fn missing() -> Problem {
    unauthorized(
        "Send the server key or a token as `Authorization: Bearer …`. `fray key` shows the key.",
    )
}

fn unauthorized(detail: &str) -> Problem {
    Problem::new(Code::UNAUTHORIZED, detail)
}
