//! Reads server-sent events.

use reqwest::Response;
use serde_json::Value;

use super::{PATIENCE, exchange::Exchange};

pub struct Stream {
    pub exchange: Exchange,
    pub last_id: String,
    response: Response,
    unread: Vec<u8>,
}

impl Stream {
    pub(super) fn new(exchange: Exchange, response: Response) -> Self {
        assert_eq!(exchange.response_headers["content-type"], "text/event-stream");
        Self { exchange, last_id: String::new(), response, unread: Vec::new() }
    }

    /// The next block of lines as it was sent, be it a message or a comment. `None` is the end.
    pub async fn frame(&mut self) -> Option<String> {
        loop {
            if let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") {
                let frame = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
                return Some(frame.trim_end().to_owned());
            }
            self.unread.extend(self.response.chunk().await.ok()??);
        }
    }

    /// The next entry or notice. `None` is the end.
    pub async fn next(&mut self) -> Option<Value> {
        let reading = async {
            loop {
                let frame = self.frame().await?;
                if let Some((id, data)) = frame.split_once("\ndata: ") {
                    self.exchange.check(data);
                    let entry: Value = serde_json::from_str(data).unwrap();
                    if entry["encounter"].is_null() {
                        assert_eq!(id, format!("id: {}", entry["version"]));
                    }
                    self.last_id = id["id: ".len()..].into();
                    return Some(entry);
                }
            }
        };
        tokio::time::timeout(PATIENCE, reading).await.expect("the stream stays silent")
    }

    /// The next entries, up to and including that of `version`.
    pub async fn until(&mut self, version: u64) -> Vec<Value> {
        let mut entries = Vec::<Value>::new();
        while entries.last().is_none_or(|last| last["version"] != version) {
            entries.push(self.next().await.expect("the stream ended early"));
        }
        entries
    }
}
