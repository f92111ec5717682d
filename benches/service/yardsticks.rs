//! What the same Postgres does without Fray, measured just before it.

use std::{fs, process::Command, time::Duration};

use serde_json::Value;

use crate::{Plan, client::Times, postgres::Cluster, server::empty_database};

const TABLE: &str = "CREATE TABLE log (id bigserial PRIMARY KEY, body text NOT NULL)";

#[derive(Clone, Copy)]
pub struct Yardsticks {
    /// Single-row inserts a second, by 64 clients.
    pub inserts: f64,
    /// The median time of one client's, in milliseconds.
    pub one_insert: f64,
    /// The peer's moves a second.
    pub peer: Option<f64>,
}

impl Yardsticks {
    pub fn measure(cluster: &Cluster, plan: &Plan) -> Self {
        let peer =
            plan.peer.as_ref().map(|command| peer(command, &empty_database(cluster, "bench")));
        let seconds = (10.0 * plan.scale).ceil();
        let inserts = pgbench(cluster, 64, seconds).0.len() as f64 / seconds;
        let one_insert = pgbench(cluster, 1, seconds).percentile(50);
        println!(
            "pgbench: {inserts:.0} inserts a second by 64 clients; {one_insert:.3} ms for one.\n"
        );
        Self { inserts, one_insert, peer }
    }
}

/// The time of each insert of a 600-byte row, by a prepared statement.
fn pgbench(cluster: &Cluster, clients: usize, seconds: f64) -> Times {
    let url = empty_database(cluster, "bench");
    cluster.run("psql", &[&url, "-c", TABLE]);
    let insert = format!("INSERT INTO log (body) VALUES ('{}')", "x".repeat(600));
    fs::write(cluster.folder().join("insert.sql"), insert).unwrap();
    let flags = format!("-n -M prepared -f insert.sql -l -c {clients} -T {seconds} {url}");
    cluster.run("pgbench", &flags.split(' ').collect::<Vec<_>>());

    let mut files = fs::read_dir(cluster.folder()).unwrap().map(|file| file.unwrap().path());
    let log = files.find(|file| file.file_stem().unwrap() == "pgbench_log").unwrap();
    let text = fs::read_to_string(&log).unwrap();
    fs::remove_file(log).unwrap();
    let micros = text.lines().map(|line| line.split(' ').nth(2).unwrap().parse().unwrap());
    Times(micros.map(Duration::from_micros).collect())
}

fn peer(command: &str, url: &str) -> f64 {
    let output =
        Command::new("sh").args(["-c", command]).env("DATABASE_URL", url).output().unwrap();
    assert!(output.status.success(), "the peer: {}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let report: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    println!("The peer: {report}\n");
    report["moves_per_s"].as_f64().unwrap()
}
