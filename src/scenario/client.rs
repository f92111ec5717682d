//! Calls to one encounter, through the router, with one credential.

use axum::{
    Router,
    body::{Body, to_bytes},
    http::Request,
};
use serde_json::Value;
use tower::ServiceExt;

use super::{Outcome, matching::items};

#[derive(Clone)]
pub struct Client {
    pub router: Router,
    pub token: String,
    pub url: String,
}

impl Client {
    /// Every event after a version.
    pub async fn events(&self, mut after: u64) -> Outcome<Vec<Value>> {
        let mut events = Vec::new();
        loop {
            let page = self.must("GET", &format!("/events?after={after}"), None).await?;
            let entries = items(&page["entries"]);
            events.extend(entries.iter().flat_map(|entry| items(&entry["events"])).cloned());
            after += entries.len() as u64;
            if page["version"].as_u64() <= Some(after) {
                return Ok(events);
            }
        }
    }

    pub async fn must(&self, method: &str, path: &str, body: Option<&Value>) -> Outcome<Value> {
        self.send(method, path, body).await?.map_err(|problem| {
            let at = problem["pointer"]
                .as_str()
                .map(|pointer| format!(" at {pointer}"))
                .unwrap_or_default();
            format!("refused as {}{at}: {}", problem["code"], problem["detail"])
        })
    }

    /// The answer's body, or its problem.
    pub async fn send(
        &self,
        method: &str,
        path: &str,
        body: Option<&Value>,
    ) -> Outcome<Result<Value, Value>> {
        let uri =
            if path.starts_with("/v1/") { path.into() } else { format!("{}{path}", self.url) };
        let request = Request::builder()
            .method(method)
            .uri(uri)
            .header("authorization", format!("Bearer {}", self.token));
        let request = request.body(body.map_or_else(Body::empty, |body| body.to_string().into()));
        let Ok(response) = self
            .router
            .clone()
            .oneshot(request.map_err(|error| format!("the request is broken: {error}"))?)
            .await;
        let accepted = response.status().is_success();
        let bytes =
            to_bytes(response.into_body(), usize::MAX).await.map_err(|error| error.to_string())?;
        let body = serde_json::from_slice(&bytes)
            .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        Ok(if accepted { Ok(body) } else { Err(body) })
    }
}
