//! The least HTTP that will do, since the load shares its cores with the server.

use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use crate::server::{KEY, Server};

/// A request, ready to send. A write gets an idempotency key of its own.
pub fn request(method: &str, path: &str, secret: &str, body: &str) -> Vec<u8> {
    let mut head =
        format!("{method} {path} HTTP/1.1\r\nHost: fray\r\nAuthorization: Bearer {secret}\r\n");
    if method != "GET" {
        let (key, length) = (getrandom::u64().unwrap(), body.len());
        head += &format!("Idempotency-Key: {key:x}\r\nContent-Length: {length}\r\n");
    }
    [&head, "\r\n", body].concat().into_bytes()
}

/// One kept-alive connection.
pub struct Connection {
    socket: BufReader<TcpStream>,
    line: String,
    pub body: Vec<u8>,
}

impl Connection {
    pub async fn to(server: &Server) -> Self {
        let socket = TcpStream::connect(&server.address).await.unwrap();
        socket.set_nodelay(true).unwrap();
        let socket = BufReader::with_capacity(32 << 10, socket);
        Self { socket, line: String::new(), body: Vec::new() }
    }

    /// Reads a line, be it of a head or of a stream.
    pub async fn line(&mut self) -> &str {
        self.line.clear();
        assert_ne!(self.socket.read_line(&mut self.line).await.unwrap(), 0, "the server hung up");
        self.line.trim_end()
    }

    /// Sends a request and reads the head of its answer. Says whether that is a 2xx, and how long
    /// its body is unless that comes in chunks.
    pub async fn begin(&mut self, request: &[u8]) -> (bool, Option<usize>) {
        self.socket.write_all(request).await.unwrap();
        let (accepted, mut length) = (self.line().await.starts_with("HTTP/1.1 2"), Some(0));
        while !self.line().await.is_empty() {
            if let Some(stated) = self.line.strip_prefix("content-length: ") {
                length = stated.trim_end().parse().ok();
            } else if self.line.starts_with("transfer-encoding:") {
                length = None;
            }
        }
        (accepted, length)
    }

    /// Sends a request, reads its answer, and says whether that is a 2xx.
    pub async fn try_send(&mut self, request: &[u8]) -> bool {
        let (accepted, length) = self.begin(request).await;
        self.body.clear();
        if let Some(length) = length {
            self.read(length).await;
            return accepted;
        }
        loop {
            let length = usize::from_str_radix(self.line().await, 16).unwrap();
            self.read(length).await;
            self.line().await;
            if length == 0 {
                return accepted;
            }
        }
    }

    async fn read(&mut self, length: usize) {
        let start = self.body.len();
        self.body.resize(start + length, 0);
        self.socket.read_exact(&mut self.body[start..]).await.unwrap();
    }

    /// Sends a request that must succeed, and says how long it took.
    pub async fn send(&mut self, request: &[u8]) -> Duration {
        let started = Instant::now();
        assert!(self.try_send(request).await, "{}", String::from_utf8_lossy(&self.body));
        started.elapsed()
    }

    /// The last answer.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    /// Posts with the server key.
    pub async fn post(&mut self, path: &str, body: &Value) -> Value {
        self.post_as(KEY, path, body).await
    }

    pub async fn post_as(&mut self, secret: &str, path: &str, body: &Value) -> Value {
        self.send(&request("POST", path, secret, &body.to_string())).await;
        self.json()
    }
}

/// Times, which are reported in milliseconds.
#[derive(Default)]
pub struct Times(pub Vec<Duration>);

impl Times {
    pub fn percentile(&mut self, percent: usize) -> f64 {
        self.0.sort_unstable();
        self.0[self.0.len() * percent / 100].as_secs_f64() * 1e3
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<Duration>().as_secs_f64() * 1e3 / self.0.len() as f64
    }
}
