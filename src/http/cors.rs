//! Lets the pages of listed origins call.

use std::time::Duration;

use axum::http::{HeaderName, HeaderValue, Method, Uri, header};
use tower_http::cors::{AllowOrigin, CorsLayer};

use super::{caller::CAMPAIGN, observe::REQUEST_ID};
use crate::Error;

/// The layer for these origins, or none where there are none.
pub(crate) fn cors(origins: &[String]) -> Result<Option<CorsLayer>, Error> {
    let listed: Vec<_> = origins.iter().flat_map(|origins| origins.split_whitespace()).collect();
    let allowed = match listed[..] {
        [] => return Ok(None),
        _ if listed.contains(&"*") => AllowOrigin::any(),
        _ => AllowOrigin::list(listed.into_iter().map(origin).collect::<Result<Vec<_>, _>>()?),
    };
    let layer = CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([
            header::AUTHORIZATION,
            header::CACHE_CONTROL,
            header::CONTENT_TYPE,
            header::IF_MATCH,
            header::IF_NONE_MATCH,
            HeaderName::from_static("idempotency-key"),
            HeaderName::from_static("last-event-id"),
            CAMPAIGN,
            REQUEST_ID,
            // A page's tracing library adds these to every request that it makes.
            HeaderName::from_static("traceparent"),
            HeaderName::from_static("tracestate"),
            HeaderName::from_static("baggage"),
        ])
        .expose_headers([header::ETAG, header::LOCATION, header::RETRY_AFTER, REQUEST_ID])
        .max_age(Duration::from_secs(7200));
    Ok(Some(layer))
}

/// An origin as a browser sends it, from one that may have been pasted from the address bar.
fn origin(given: &str) -> Result<HeaderValue, Error> {
    let wrong = || {
        let form = "https://vtt.example or http://localhost:30000";
        Error::new(format!("FRAY_CORS_ORIGINS: `{given}` is not an origin, such as {form}"))
    };
    let uri: Uri = given.to_ascii_lowercase().parse().map_err(|_| wrong())?;
    let (Some(scheme), Some(host), "" | "/") = (uri.scheme_str(), uri.host(), uri.path()) else {
        return Err(wrong());
    };
    let origin = match (scheme, uri.port_u16()) {
        _ if host.contains('*') => return Err(wrong()),
        (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
        (_, Some(port)) => format!("{scheme}://{host}:{port}"),
    };
    origin.try_into().map_err(|_| wrong())
}
