//! What a request says outside its body. Each type both reads a parameter and describes it.

use std::time::Duration;

use axum::{
    extract::{FromRequestParts, MatchedPath, Path},
    http::{header, request::Parts},
};
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::{
    IntoParams, ToSchema,
    openapi::path::{Parameter, ParameterIn},
};

use crate::{
    engine::primitives::{Code, Refusal},
    game::Game,
    referee::{Labelled, Result},
    rulesets,
    wire::Problem,
};

const MAX_RETRY_KEY: usize = 255;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct RulesetPath {
    /// The game's id.
    pub ruleset: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct EncounterPath {
    /// The game's id.
    pub ruleset: String,
    /// The encounter's id.
    pub id: String,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
#[expect(dead_code, reason = "it describes what `ToCampaign` reads")]
pub(super) struct CampaignPath {
    /// The game's id.
    pub ruleset: String,
    /// The campaign's id.
    pub id: String,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct AsSeat {
    /// For a GM: the id of a token or a member, to see and act as that seat.
    #[param(rename = "as")]
    pub seat: Option<String>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub(super) struct RetryKey<'a> {
    /// Any string of the caller's choosing. A request that is sent again with it takes effect
    /// once, and gets the first answer.
    #[param(rename = "Idempotency-Key", value_type = Option<String>, min_length = 1, max_length = 255)]
    pub key: Option<&'a [u8]>,
}

impl<'a> RetryKey<'a> {
    pub fn of(parts: &'a Parts) -> Result<Self> {
        let key = parts.headers.get("idempotency-key").filter(|_| !parts.method.is_safe());
        let key = key.map(|key| key.as_bytes());
        let length = key.map_or(1, |key| String::from_utf8_lossy(key).chars().count());
        if !(1..=MAX_RETRY_KEY).contains(&length) {
            let detail = format!("An Idempotency-Key has 1 to {MAX_RETRY_KEY} characters.");
            return Err(Problem::new(Code::INVALID, detail));
        }
        Ok(Self { key })
    }
}

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub(super) struct IfMatch {
    /// A version in quotes, such as `"12"`. The write is refused with `stale_version` unless the encounter is at it.
    #[param(rename = "If-Match", value_type = Option<String>, pattern = r#"^("[0-9]{1,18}"|\*)$"#)]
    pub version: Option<u64>,
}

impl IfMatch {
    pub fn of(parts: &Parts) -> Result<Self> {
        let given = parts
            .headers
            .get(header::IF_MATCH)
            .filter(|tag| !parts.method.is_safe() && *tag != "*");
        let version = given.map(|tag| {
            tag.to_str().ok().and_then(|tag| tag.trim_matches('"').parse().ok()).ok_or_else(|| {
                Problem::new(
                    Code::INVALID,
                    "`If-Match` takes one version in quotes, such as \"12\".",
                )
            })
        });
        Ok(Self { version: version.transpose()? })
    }
}

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub(super) struct IfTag {
    /// An `ETag` that was read. The write is refused with `stale_version` if what had it has changed since.
    #[param(rename = "If-Match")]
    pub tag: Option<String>,
}

impl IfTag {
    pub fn of(parts: &Parts) -> Result<Self> {
        let given = parts
            .headers
            .get(header::IF_MATCH)
            .filter(|tag| !parts.method.is_safe() && *tag != "*");
        let has_tag = ["/characters/{id}", "/rest", "/characters/import", "/campaigns/{id}"]
            .iter()
            .any(|end| route(parts).ends_with(end));
        if given.is_some() && !has_tag {
            return Err(Problem::new(
                Code::INVALID,
                "Only a write to a character, to a campaign or under an encounter takes `If-Match`.",
            ));
        }
        // A proxy that compresses makes a tag weak.
        let tag = given.map(|tag| {
            String::from_utf8_lossy(tag.as_bytes())
                .trim_start_matches("W/")
                .trim_matches('"')
                .to_owned()
        });
        Ok(Self { tag })
    }
}

/// The pattern of the route that a request has matched.
pub(super) fn route(parts: &Parts) -> &str {
    parts.extensions.get().map_or("", MatchedPath::as_str)
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct EntryForm {
    /// With `changes`, an entry has `configuration_changes` in place of the `whole` configuration, which
    /// holds the map. The default is `whole`.
    #[param(inline)]
    pub configuration: Option<ConfigurationForm>,
}

#[derive(PartialEq, ToSchema)]
#[schema(rename_all = "snake_case")]
pub(super) enum ConfigurationForm {
    Whole,
    Changes,
}

impl EntryForm {
    pub fn take(query: &mut Query) -> Result<Self> {
        let configuration = query.take("configuration").map(|form| match &*form {
            "whole" => Ok(ConfigurationForm::Whole),
            "changes" => Ok(ConfigurationForm::Changes),
            _ => Err(Problem::new(Code::INVALID, "`configuration` must be `whole` or `changes`.")),
        });
        Ok(Self { configuration: configuration.transpose()? })
    }
}

/// The query of a route that takes none.
#[derive(Deserialize)]
pub(super) struct Nothing {}

impl IntoParams for Nothing {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        Vec::new()
    }
}

/// Some of the path's parameters.
pub(super) struct At<P>(pub P);

impl<P: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for At<P> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(path)| Self(path))
            .map_err(|_| Problem::new(Code::NOT_FOUND, "The path is not valid UTF-8."))
    }
}

/// The game that the path names.
pub(super) struct Ruleset(pub &'static dyn Game);

impl<S: Send + Sync> FromRequestParts<S> for Ruleset {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let At(RulesetPath { ruleset }) = At::from_request_parts(parts, state).await?;
        game(&ruleset, Code::NOT_FOUND).map(Self)
    }
}

/// The game with this id, however it is spelt, or a problem with `code`.
pub(super) fn game(id: &str, code: Code) -> Result<&'static dyn Game> {
    rulesets::spelt(id).map_err(|known| {
        Problem::new(code, format!("There is no such ruleset; did you mean `{known}`?"))
    })
}

/// A query string, from which parameters are taken until none may be left.
pub(super) struct Query(Vec<(String, String)>);

impl Query {
    pub fn of(parts: &Parts) -> Self {
        let text = parts.uri.query().unwrap_or_default();
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    /// Takes a parameter out. If it is given twice, the second is left to be refused.
    pub fn take(&mut self, name: &str) -> Option<String> {
        let index = self.0.iter().position(|(given, _)| given == name)?;
        Some(self.0.remove(index).1)
    }

    /// Reads the rest, and refuses any that `Q` does not have.
    pub fn read<Q: DeserializeOwned + IntoParams>(self) -> Result<Q> {
        if !self.0.is_empty() {
            let known = Q::into_params(|| None);
            let known = || known.iter().map(|parameter| parameter.name.as_str());
            if let Some((name, _)) = self.0.iter().find(|(name, _)| !known().any(|k| k == name)) {
                let name: String = name.chars().take(32).collect();
                return Err(Refusal::unknown("query parameter", &name, known()).into());
            }
        }
        let text = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish();
        let reader = serde_urlencoded::Deserializer::new(form_urlencoded::parse(text.as_bytes()));
        serde_path_to_error::deserialize(reader).map_err(|error| {
            let detail = match error.path().iter().next() {
                Some(name) => format!("The query parameter `{name}` is wrong: {}.", error.inner()),
                None => format!("The query is wrong: {}.", error.inner()),
            };
            Problem::new(Code::INVALID, detail)
        })
    }
}

/// Refuses any query, on a route that is open to all.
pub(super) struct NoQuery;

impl<S: Send + Sync> FromRequestParts<S> for NoQuery {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Query::of(parts).read().map(|Nothing {}| Self)
    }
}

/// A search by `metadata`, and the field that must hold it.
pub(super) fn labelled(value: Option<&str>, path: Option<&str>) -> Result<Option<Labelled>> {
    if path.is_some() && value.is_none() {
        return Err(Problem::new(Code::INVALID, "`metadata_key` needs a value in `metadata`."));
    }
    Ok(value.map(|value| Labelled::new(path, value)))
}

/// How long a long poll waits.
pub(super) fn patience(wait: Option<f64>) -> Result<Duration> {
    const LONGEST: f64 = 60.0;
    let seconds = wait.or(Some(0.0)).filter(|seconds| *seconds >= 0.0);
    seconds.map(|seconds| Duration::from_secs_f64(seconds.min(LONGEST))).ok_or_else(|| {
        Problem::new(Code::INVALID, "`wait` must be a number of seconds, from 0 up.")
    })
}

/// The size of a page: `default` if none is asked for, and never more than `most`.
pub(super) fn page_size(limit: Option<u64>, default: u64, most: u64) -> Result<u64> {
    match limit.unwrap_or(default) {
        0 => Err(Problem::new(Code::INVALID, "`limit` must be at least 1.")),
        limit => Ok(limit.min(most)),
    }
}
