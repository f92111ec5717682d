//! Servers under load while they, Postgres and the connections between them are killed.
//!
//! For a long run: `FAULTS=200 cargo test --test it faults -- --nocapture`.

mod audience;
mod crowd;
mod line;

use std::time::Duration;

use crowd::Crowd;
use futures_util::future::join_all;
use line::Line;
use tokio::time::sleep;

use super::*;
use crate::support::{Chance, Data, Fray, Receiver, eventually, number_from, postgres::Cluster};

const FLAGS: [&str; 3] = ["--token-rate=100000", Receiver::LISTED, "--webhook-timeout=2"];

/// Lets a fault fall anywhere in a request.
async fn a_moment(chance: &mut Chance) {
    sleep(Duration::from_micros(chance.below(50_000) as u64)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn two_servers_on_postgres_lose_and_repeat_nothing() {
    let Some(cluster) = Cluster::new() else { return };
    let lines = [Line::to(&cluster).await, Line::to(&cluster).await];
    let start = |line: &Line| Fray::spawn(Data::at(line.url.clone()), &FLAGS);
    let mut servers = join_all(lines.iter().map(start)).await;
    let (crowd, mut chance) = (Crowd::gather(&servers).await, Chance::seeded(0));
    let faults = number_from("FAULTS", 5);
    for fault in 0..faults {
        crowd.progress().await;
        a_moment(&mut chance).await;
        let one = chance.below(2);
        match fault % 5 {
            0 => {
                servers[one].kill();
                servers[one].restart().await;
            }
            1 => lines[one].cut(),
            2 => {
                cluster.crash();
                cluster.start();
            }
            3 => {
                lines[one].hang();
                a_moment(&mut chance).await;
                lines[one].cut();
            }
            _ => {
                servers.iter_mut().for_each(Fray::kill);
                cluster.crash();
                cluster.start();
                join_all(servers.iter_mut().map(Fray::restart)).await;
            }
        }
    }
    crowd.progress().await;
    println!("Postgres, {faults} faults: {}", crowd.audit(&mut servers).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_on_the_embedded_store_loses_and_repeats_nothing() {
    let mut servers = [Fray::spawn(Data::embedded(), &FLAGS).await];
    let (crowd, mut chance) = (Crowd::gather(&servers).await, Chance::seeded(0));
    let faults = number_from("FAULTS", 5);
    for _ in 0..faults {
        crowd.progress().await;
        a_moment(&mut chance).await;
        servers[0].kill();
        servers[0].restart().await;
    }
    crowd.progress().await;
    println!("The embedded store, {faults} kills: {}", crowd.audit(&mut servers).await);
}

#[tokio::test]
async fn a_database_that_hangs_gets_503_and_a_full_queue_sheds_load() {
    let Some(cluster) = Cluster::new() else { return };
    let (line, patient) = (Line::to(&cluster).await, Fray::on(Data::at(cluster.url()), &[]).await);
    let fray =
        Fray::on(Data::at(line.url.clone()), &["--database-timeout=3", "--write-queue=1"]).await;
    let mut tables = Vec::new();
    for _ in 0..4 {
        let gm = fight(&patient).await.via(&fray);
        eventually("it is loaded", async || gm.get("").await.status == 200).await;
        tables.push(gm);
    }

    line.hang();
    let pause = |gm: &Table| gm.order("pause").retry_key("k").into_future();
    let (writes, ready) = tokio::join!(join_all(tables.iter().map(pause)), fray.get("/readyz"));
    ready.refused("unavailable");
    let problems = writes.into_iter().map(|reply| reply.refused("unavailable").to_string());
    // One is being committed, and one waits.
    assert!(problems.filter(|problem| problem.contains("Nothing was changed")).count() >= 2);

    line.cut();
    for gm in &tables {
        eventually("it is settled", async || pause(gm).await.json["version"] == 2).await;
    }
}
