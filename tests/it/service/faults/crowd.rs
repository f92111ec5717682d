//! Writers and readers that keep going through anything, and what they saw.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    task::JoinHandle,
    time::{sleep, timeout},
};

use super::{
    super::{pick, setup_of},
    audience::Audience,
};
use crate::support::{Chance, Client, Fray, PATIENCE, Reply, Request, Table, eventually, rulesets};

const WRITERS_AT_A_TABLE: u64 = 2;

/// One encounter, through each of the servers.
struct Watched {
    doors: Vec<Table>,
    audience: Audience,
    acknowledged: Mutex<BTreeMap<u64, Value>>,
    streamed: Mutex<Vec<Value>>,
}

#[derive(Default)]
struct Tally {
    finishing: AtomicBool,
    acknowledged: AtomicU64,
    unanswered: AtomicU64,
    resumed: AtomicU64,
}

pub struct Crowd {
    tally: Arc<Tally>,
    tables: Vec<Arc<Watched>>,
    writers: Vec<JoinHandle<()>>,
    readers: Vec<JoinHandle<()>>,
}

impl Crowd {
    /// Starts a campaign and a fight in every game.
    pub async fn gather(servers: &[Fray]) -> Self {
        let (tally, tables, writers, readers) = Default::default();
        let mut crowd = Self { tally, tables, writers, readers };
        for ruleset in rulesets() {
            let hurried = json!({"settings": {"deadlines": {"prompt": 0.3}}});
            let group = servers[0].found(&ruleset, json!({})).await;
            let audience = Audience::of(&group, servers).await;
            let member = group.fight(setup_of(&ruleset, hurried)).await;
            // Half of the fights are played by a member, and half from a seat.
            let gm = if crowd.tables.len().is_multiple_of(2) {
                member
            } else {
                member.seat("gm", &[]).await
            };
            let doors = servers.iter().map(|server| gm.via(server)).collect();
            let (acknowledged, streamed) = Default::default();
            let table = Arc::new(Watched { doors, audience, acknowledged, streamed });
            for _ in 0..WRITERS_AT_A_TABLE {
                let (table, tally, number) =
                    (table.clone(), crowd.tally.clone(), crowd.writers.len());
                let writer = Writer { table, tally, number, chance: Chance::seeded(number) };
                crowd.writers.push(tokio::spawn(writer.run()));
            }
            crowd.readers.push(tokio::spawn(read(table.clone(), crowd.tally.clone())));
            crowd.tables.push(table);
        }
        crowd
    }

    /// Waits until several more writes have been acknowledged.
    pub async fn progress(&self) {
        let goal = self.tally.acknowledged.load(Relaxed) + self.writers.len() as u64;
        eventually("writes are acknowledged", async || {
            assert!(!self.writers.iter().chain(&self.readers).any(JoinHandle::is_finished));
            self.tally.acknowledged.load(Relaxed) >= goal
        })
        .await;
    }

    /// Lets the writers settle what they have sent, and holds each log to what was seen of it.
    pub async fn audit(self, servers: &mut [Fray]) -> String {
        self.tally.finishing.store(true, Relaxed);
        for writer in self.writers {
            writer.await.unwrap();
        }
        // The logs must come from the store, and not from what a server remembers.
        for server in servers {
            server.kill();
            server.restart().await;
        }
        let (mut entries, mut messages) = (0, 0);
        for table in &self.tables {
            // With no more timeouts, the fight has a last state.
            let last =
                table.doors[0].patch("", json!({"settings": {"deadlines": null}})).await.ok();
            let version = last["version"].as_u64().unwrap();
            table.acknowledged.lock().insert(version, last);
            messages += table.audience.audit(&table.doors[0], version).await;
            let log = table.doors[0].entries().await;
            let by_writers = log[1..].iter().filter(|entry| entry["by"]["role"] != "deadline");
            let (by_writers, acknowledged) =
                (Vec::from_iter(by_writers), table.acknowledged.lock().clone());
            // Equal both ways: none is lost or changed, and none was made twice or called refused.
            assert_eq!(by_writers.len(), acknowledged.len());
            for (stored, told) in by_writers.into_iter().zip(acknowledged.values()) {
                assert_eq!(stored, told);
            }
            eventually("the stream catches up", async || table.streamed.lock().len() >= log.len())
                .await;
            assert!(table.streamed.lock()[..log.len()] == log);
            entries += log.len();
        }
        self.readers.iter().for_each(JoinHandle::abort);
        let Tally { acknowledged, unanswered, resumed, .. } = &*self.tally;
        format!(
            "{acknowledged:?} writes acknowledged, {unanswered:?} requests cut off and sent again, \
             {entries} entries streamed over {resumed:?} connections, {messages} messages to webhooks"
        )
    }
}

struct Writer {
    table: Arc<Watched>,
    tally: Arc<Tally>,
    number: usize,
    chance: Chance,
}

impl Writer {
    async fn run(mut self) {
        for step in (0..).take_while({
            let tally = self.tally.clone();
            move |_| !tally.finishing.load(Relaxed)
        }) {
            let key = format!("{}.{step}", self.number);
            let (method, path, body) = self.next_write(&key).await;
            let write = |door: &Client| door.request(method, path).json(&body).retry_key(&key);
            let reply = self.settle(write).await;
            if reply.json["code"] == "stale_version" {
                continue;
            }
            let entry = reply.ok();
            if self.chance.below(4) == 0 {
                assert_eq!(self.settle(write).await.ok(), entry);
            }
            let version = entry["version"].as_u64().unwrap();
            assert_eq!(self.table.acknowledged.lock().insert(version, entry), None);
            self.tally.acknowledged.fetch_add(1, Relaxed);
        }
    }

    /// A rename would be accepted twice if its key were lost. The others name their version, so
    /// that a refusal is final.
    async fn next_write(&mut self, key: &str) -> (&'static str, &'static str, Value) {
        if self.chance.below(2) == 0 {
            return ("PATCH", "", json!({"name": key}));
        }
        let listed = self.settle(|door| door.get("/options")).await.ok();
        let (path, mut body) =
            pick(&listed).map_or(("/undo", json!({"to": 1})), |play| ("/actions", play));
        body["version"] = listed["version"].clone();
        ("POST", path, body)
    }

    /// Sends a request to any server until one answers it, and now and then hangs up.
    async fn settle(&mut self, request: impl Fn(&Client) -> Request) -> Reply {
        let started = Instant::now();
        loop {
            let hasty = Duration::from_millis(self.chance.below(20) as u64);
            let patience = if self.chance.below(10) == 0 { hasty } else { PATIENCE };
            let door: &Table = self.chance.pick(&self.table.doors);
            let sent = request(door).try_send();
            match timeout(patience, sent).await {
                Ok(Ok(reply)) if reply.status != 503 => return reply,
                _ => self.tally.unanswered.fetch_add(1, Relaxed),
            };
            assert!(started.elapsed() < 2 * PATIENCE, "no server answers");
            sleep(Duration::from_millis(20)).await;
        }
    }
}

/// Follows the log as an `EventSource` does, through each server in turn.
async fn read(table: Arc<Watched>, tally: Arc<Tally>) {
    for door in table.doors.iter().cycle() {
        let cursor = table.streamed.lock().len().to_string();
        if let Some(mut stream) =
            door.get("/stream").header("Last-Event-ID", &cursor).try_stream().await
        {
            tally.resumed.fetch_add(1, Relaxed);
            while let Some(entry) = stream.next().await {
                let mut streamed = table.streamed.lock();
                assert_eq!(entry["version"], streamed.len() + 1);
                streamed.push(entry);
            }
        }
        sleep(Duration::from_millis(20)).await;
    }
}
