//! Fray in an operator's surroundings: disks, signals, poolers, proxies and certificates.

mod backups;
mod checkout;
mod databases;
mod headers;
mod poolers;
mod programs;
mod proxy;
mod readiness;
mod signals;
mod tls;

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    sync::LazyLock,
};

use serde_json::{Value, json};

use crate::support::{
    Client, Data, Fray, Table, binary, example,
    postgres::{Cluster, execute},
};

const ENCOUNTERS: &str = "/v1/skysea/encounters";

async fn fight(server: &Client) -> Table {
    server.create("skysea", example("skysea")).await
}

async fn rename(table: &Table, name: impl ToString) -> Value {
    table.patch("", json!({"name": name.to_string()})).await.ok()
}

/// These tests change databases and roles, so they never use someone's own Postgres.
static CLUSTER: LazyLock<Option<Cluster>> = LazyLock::new(Cluster::new);

/// Makes an empty database, and gives its URL.
async fn database(name: &str) -> Option<String> {
    let cluster = CLUSTER.as_ref()?;
    execute(&cluster.url(), format!("CREATE DATABASE {name}")).await;
    Some(cluster.url_of(name))
}

fn server_on(data: &Data) -> Command {
    let mut command = binary();
    command.args(data.flags()).args(["--listen=127.0.0.1:0", "--database-timeout=60"]);
    command
}

/// Whether it printed its banner, and all that it logged until then.
fn try_start(command: &mut Command) -> (bool, String) {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut banner = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
    child.kill().unwrap();
    (!banner.is_empty(), String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap())
}

#[track_caller]
fn assert_refuses(command: &mut Command, words: &[&str]) {
    let (started, said) = try_start(command);
    assert!(!started && words.iter().all(|word| said.contains(word)), "{command:?}: {said}");
}

/// Its log.
#[track_caller]
fn assert_starts(command: &mut Command) -> String {
    let (started, said) = try_start(command);
    assert!(started, "{command:?}: {said}");
    said
}
