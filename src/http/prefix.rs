//! The path under which a proxy serves Fray. The proxy strips it, and names it in a header.

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, HeaderName, HeaderValue, header, request::Parts},
};

const FORWARDED_PREFIX: &str = "x-forwarded-prefix";

/// For an answer that holds the prefix, so that a cache gives no caller another's.
pub(super) const VARY: (HeaderName, &str) = (header::VARY, FORWARDED_PREFIX);

/// Such as `/fray`, or empty. It is safe as it is in a header, in HTML and in JSON.
#[derive(Default)]
pub(super) struct Prefix(pub String);

impl Prefix {
    /// Anything but a plain path counts as none, so that no link can lead to another host.
    pub fn of(request: &HeaderMap) -> Self {
        let is_plain = |segment: &str| {
            !matches!(segment, "" | "." | "..")
                && segment.chars().all(|c| c.is_ascii_alphanumeric() || "-._~%@:+".contains(c))
        };
        let given = request.get(FORWARDED_PREFIX).and_then(|value| value.to_str().ok());
        let path = given.and_then(|path| path.trim_end_matches('/').strip_prefix('/'));
        let path = path.filter(|path| path.split('/').all(is_plain));
        path.map(|path| Self(format!("/{path}"))).unwrap_or_default()
    }

    pub fn add_to_location(&self, response: &mut HeaderMap) {
        if !self.0.is_empty()
            && let Some(location) = response.get_mut(header::LOCATION)
            && let Ok(whole) =
                HeaderValue::from_bytes(&[self.0.as_bytes(), location.as_bytes()].concat())
        {
            *location = whole;
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Prefix {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        Ok(Self::of(&parts.headers))
    }
}
