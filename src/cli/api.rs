//! Calling the API as the holder of the key: in this process, or on a server that is running.

use std::net::SocketAddr;

use axum::{
    body::{Body, to_bytes},
    http::{Request, header},
};
use hyper_util::{client::legacy::Client, rt::TokioExecutor};
use serde_json::Value;
use tower::ServiceExt;

use crate::{Error, Server};

pub(super) enum Api<'a> {
    Own(&'a Server),
    Running { address: SocketAddr, key: String },
}

impl Api<'_> {
    /// Posts `body`, or without one reads.
    pub async fn call(&self, path: &str, body: Option<Value>) -> Result<Value, Error> {
        let (url, key) = match self {
            Self::Own(server) => (path.into(), server.key()),
            Self::Running { address, key } => (format!("http://{address}{path}"), &**key),
        };
        let request = if body.is_some() { Request::post(url) } else { Request::get(url) }
            .header(header::AUTHORIZATION, format!("Bearer {key}"))
            .body(body.map_or_else(Body::empty, |body| body.to_string().into()))
            .map_err(Error::new)?;
        let response = match self {
            Self::Own(server) => server.router().oneshot(request).await.map_err(Error::new)?,
            Self::Running { address, .. } => {
                let sent =
                    Client::builder(TokioExecutor::new()).build_http().request(request).await;
                sent.map_err(|_| Error::new(format!("another Fray is using the store, and {address} does not answer; set FRAY_LISTEN to its address")))?.map(Body::new)
            }
        };
        let is_accepted = response.status().is_success();
        let bytes = to_bytes(response.into_body(), usize::MAX).await.map_err(Error::new)?;
        let answer: Value = serde_json::from_slice(&bytes).map_err(Error::new)?;
        if is_accepted { Ok(answer) } else { Err(Error::new(text(&answer["detail"]))) }
    }
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
