//! The limits that cost memory, each at and past its default, with the server's memory capped.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{
    Bench,
    client::{Connection, request},
    fights::{Table, Timings, example_of_size, record},
    growth::Treadmill,
    server::{KEY, Server},
};

const CAP_MIB: u64 = 1536;
const MIB: usize = 1 << 20;

/// JSON of `size` bytes that makes the largest tree: a list of small objects, between two ends.
fn dense(before: &str, after: &str, size: usize) -> String {
    let (item, room) = (r#"{"":0},"#, size - before.len() - after.len() - 3);
    let padding = " ".repeat(room % item.len());
    format!("{before}[{}0]{after}{padding}", item.repeat(room / item.len()))
}

/// Sends a request that must be refused in words that hold `limit`.
async fn refused(server: &Server, request: &[u8], limit: &str) {
    let mut connection = Connection::to(server).await;
    assert!(!connection.try_send(request).await, "it was let past {limit}");
    let problem = connection.json();
    assert!(problem["detail"].as_str().unwrap().contains(limit), "{problem}");
}

pub async fn limits(bench: &Bench<'_>) {
    println!("| At and past the limit, under a cap of {CAP_MIB} MiB | Peak MiB |\n|---|---|");
    let server = || bench.server(&[]).capped(CAP_MIB << 20);
    bodies(bench, &server()).await;
    casts(bench, &server()).await;
    logs(bench, &server()).await;
    println!();
}

async fn bodies(bench: &Bench<'_>, server: &Server) {
    let (script, mut connection) = (&bench.games[0][0], Connection::to(server).await);
    let Table { path, gm, .. } = Table::open(&mut connection, script.game, &script.setup).await;
    let patch = |body: &str| request("PATCH", &path, &gm, body);
    let [at, past] = [MIB, 4 * MIB + 1].map(|size| patch(&dense(r#"{"metadata":"#, "}", size)));
    // It is read whole, and refused by the next limit or shed.
    join_all((0..64).map(|_| async { Connection::to(server).await.try_send(&at).await })).await;
    refused(server, &at, "16384").await;
    refused(server, &past, "4194304").await;
    refused(server, &patch(&dense(r#"{"metadata":"#, "}", 4 * MIB)), "524288").await;

    let nested = |depth| json!({"metadata": (1..depth).fold(json!(0), |inner, _| json!([inner]))});
    let named = |length| json!({"name": "é".repeat(length)});
    let noted = |size: usize| json!({"metadata": "x".repeat(size - 2)});
    let sized: [(&dyn Fn(usize) -> Value, usize); 3] =
        [(&nested, 64), (&named, 200), (&noted, 16_384)];
    for (body, limit) in sized {
        connection.send(&patch(&body(limit).to_string())).await;
        refused(server, &patch(&body(limit + 1).to_string()), &limit.to_string()).await;
    }
    println!(
        "| 64 dense bodies of 1 MiB at once; nesting, name, metadata | {:.0} |",
        server.peak_memory()
    );
}

async fn casts(bench: &Bench<'_>, server: &Server) {
    for game in bench.games.iter().map(|scripts| scripts[0].game) {
        let create = |setup: Value| {
            request("POST", &format!("/v1/{game}/encounters"), KEY, &setup.to_string())
        };
        let mut setup = example_of_size(game, 0, 200);
        if setup["map"]["radius"].is_number() {
            let map = |q| json!({"bounds": {"min": {"q": 0, "r": 0}, "max": {"q": q, "r": 199}}});
            setup["map"] = map(200);
            refused(server, &create(setup.clone()), "200").await;
            setup["map"] = map(199);
        }
        record(server, game, setup, &mut Timings::default()).await;
        refused(server, &create(example_of_size(game, 0, 201)), "200").await;
    }
    println!(
        "| 200 combatants fight in each game; a map of 200 × 200 | {:.0} |",
        server.peak_memory()
    );
}

async fn logs(bench: &Bench<'_>, server: &Server) {
    let (script, mut connection) = (&bench.games[0][0], Connection::to(server).await);
    let mut treadmill = Treadmill::at(&mut connection, script, 1).await;
    while connection.try_send(&treadmill.step()).await {}
    assert_eq!(connection.json()["code"], "limit_reached");
    let path = &treadmill.table.path;
    let ended =
        connection.post(&format!("{path}/actions"), &json!({"action": {"type": "end"}})).await;

    connection.send(&request("GET", &format!("{path}/export"), KEY, "")).await;
    let mut export = String::from_utf8(connection.body.clone()).unwrap();
    let (size, imports) = (export.len() / MIB, format!("/v1/{}/imports", script.game));
    export += &" ".repeat(128 * MIB - export.len());
    connection.send(&request("POST", &imports, KEY, &export)).await;
    assert_eq!(connection.json()["version"], ended["version"]);
    export.push(' ');
    refused(server, &request("POST", &imports, KEY, &export), "134217728").await;
    for (before, after) in [(r#"{"entries":"#, "}"), (r#"{"entries":["#, "]}")] {
        let junk = request("POST", &imports, KEY, &dense(before, after, 128 * MIB));
        refused(server, &junk, "limit").await;
    }
    connection.send(&request("DELETE", path, KEY, "")).await;
    println!(
        "| A full log of {} entries and {size} MiB, moved; imports of 128 MiB | {:.0} |",
        ended["version"],
        server.peak_memory(),
    );
}
