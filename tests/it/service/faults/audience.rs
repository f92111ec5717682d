//! A campaign's feed and its webhook, followed through anything.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::super::items;
use crate::support::{Fray, Group, Member, Receiver, Table, eventually};

pub struct Audience {
    spectator: Member,
    receiver: Receiver,
    /// Each fight's latest version, by the feed.
    fed: Arc<Mutex<BTreeMap<String, u64>>>,
    following: AbortOnDropHandle<()>,
}

impl Audience {
    pub async fn of(group: &Group, servers: &[Fray]) -> Self {
        let (spectator, receiver, fed) =
            (group.invite("spectator", &[]).await, Receiver::answering(200).await, Arc::default());
        group.post(&group.at("/webhooks"), json!({"url": receiver.url})).await.ok();
        let doors = servers.iter().map(|server| spectator.via(server)).collect();
        let following = AbortOnDropHandle::new(tokio::spawn(follow(doors, Arc::clone(&fed))));
        Self { spectator, receiver, fed, following }
    }

    /// The fight's last state arrives both ways, and the webhook has its whole story, once and in order.
    pub async fn audit(&self, table: &Table, version: u64) -> usize {
        eventually("the feed catches up", async || {
            assert!(!self.following.is_finished());
            self.fed.lock().get(&table.id) == Some(&version)
        })
        .await;
        let transcript = self.spectator.sit(table).get("/transcript?style=short").await.text;
        assert_eq!(
            self.receiver.story_up_to(&table.id, version).await,
            Vec::from_iter(transcript.lines())
        );
        self.receiver.received().len()
    }
}

/// Long-polls each server in turn, with one cursor.
async fn follow(doors: Vec<Member>, fed: Arc<Mutex<BTreeMap<String, u64>>>) {
    let mut page = Value::Null;
    for door in doors.iter().cycle() {
        match door.feed(&page, "wait=1").try_send().await {
            Ok(reply) if reply.status != 503 => page = reply.ok(),
            _ => {
                tokio::time::sleep(Duration::from_millis(20)).await;
                continue;
            }
        }
        for notice in items(&page["notices"]) {
            let version = notice["version"].as_u64();
            let before =
                fed.lock().insert(notice["encounter"].as_str().unwrap().into(), version.unwrap());
            assert!(before < version, "the feed went from {before:?} to {notice}");
        }
    }
}
