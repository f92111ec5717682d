//! What campaigns cost: play by members beside a feed and a webhook, and reads among many campaigns.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use crate::{
    Bench,
    client::{Connection, Times, request},
    fights::{Script, items},
    load::{Lane, replay, run},
    server::Server,
    turns::Turns,
};

const LANES: usize = 64;
const TURNS: usize = 7;
const FIGHTS_OF_A_CAMPAIGN: usize = 100;

/// A campaign with a GM, and a player who has all the heroes of a setup.
struct Group {
    game: &'static str,
    path: String,
    gm: String,
    player: String,
}

impl Group {
    async fn found(connection: &mut Connection, game: &'static str, setup: &Value) -> Self {
        let campaign =
            connection.post(&format!("/v1/{game}/campaigns"), &json!({"name": "Bench"})).await;
        let path = format!("/v1/{game}/campaigns/{}", text(&campaign["id"]));
        let gm = text(
            &connection
                .post(&format!("{path}/members"), &json!({"name": "GM", "role": "gm"}))
                .await["token"],
        );
        let mut characters = Vec::new();
        for hero in items(&setup["combatants"]).iter().filter(|one| one["side"] == "heroes") {
            let character = json!({"id": hero["id"], "name": hero["name"], "sheet": hero["sheet"]});
            characters.push(
                connection.post_as(&gm, &format!("/v1/{game}/characters"), &character).await["id"]
                    .take(),
            );
        }
        let player = json!({"name": "Player", "role": "player", "characters": characters});
        let player = text(&connection.post(&format!("{path}/members"), &player).await["token"]);
        Self { game, path, gm, player }
    }

    /// Starts a fight with the heroes as copies, and gives its path.
    async fn open(&self, connection: &mut Connection, setup: &Value) -> String {
        let (mut setup, encounters) = (setup.clone(), format!("/v1/{}/encounters", self.game));
        for hero in setup["combatants"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .filter(|one| one["side"] == "heroes")
        {
            (hero["sheet"], hero["character"]) = (Value::Null, hero["id"].clone());
        }
        format!(
            "{encounters}/{}",
            text(&connection.post_as(&self.gm, &encounters, &setup).await["id"])
        )
    }

    async fn lane(&self, server: &Server, scripts: &[Script], first: usize, count: usize) -> Lane {
        let (mut connection, mut requests) = (Connection::to(server).await, Vec::new());
        for script in scripts.iter().cycle().skip(first) {
            if requests.len() == count {
                break;
            }
            let path = self.open(&mut connection, &script.setup).await + "/actions";
            let moves = script.moves.iter().take(count - requests.len());
            requests.extend(moves.map(|played| {
                request(
                    "POST",
                    &path,
                    if played.by_player { &self.player } else { &self.gm },
                    &played.body,
                )
            }));
        }
        Lane { connection, requests }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}

/// Gives the rate, and counts the notices and the webhook's messages.
async fn watched_rate(
    bench: &Bench<'_>,
    scripts: &[Script],
    each: usize,
    counts: &Arc<[AtomicUsize; 2]>,
) -> f64 {
    let server = bench.server(&["--webhook-hosts=127.0.0.1", "--max-campaign-bytes=4000000000"]);
    let mut connection = Connection::to(&server).await;
    let group = Group::found(&mut connection, scripts[0].game, &scripts[0].setup).await;
    let lanes = join_all((0..LANES).map(|lane| group.lane(&server, scripts, lane, each))).await;

    let (listener, counted) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), counts.clone());
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let receiver = axum::Router::new()
        .fallback(async move |_body: String| _ = counted[1].fetch_add(1, Relaxed));
    let _receiving =
        AbortOnDropHandle::new(tokio::spawn(async { axum::serve(listener, receiver).await }));
    connection.post(&format!("{}/webhooks", group.path), &json!({"url": url})).await;
    assert!(
        connection
            .begin(&request("GET", &format!("{}/feed/stream", group.path), &group.player, ""))
            .await
            .0
    );
    let following = async {
        loop {
            if connection.line().await.starts_with("data:") {
                counts[0].fetch_add(1, Relaxed);
            }
        }
    };
    tokio::select! {
        run = run(&server, lanes) => run.rate,
        never = following => never,
    }
}

pub async fn members(bench: &Bench<'_>) {
    println!(
        "| 64 encounters | Seats, a second | Members, with a feed and a webhook | Ratio | Notices | Messages |"
    );
    println!("|---|---|---|---|---|---|");
    for scripts in bench.games {
        let (mut rates, each, counts) = (Turns::default(), bench.scaled(150), Arc::default());
        for index in Turns::order(TURNS) {
            rates.0[index].push(match index {
                0 => replay(&bench.server(&[]), scripts, LANES, each).await.rate,
                _ => watched_rate(bench, scripts, each, &counts).await,
            });
        }
        let [seats, members] = rates.medians();
        println!(
            "| {} | {seats:.0} | {members:.0} | {:.2} | {:?} | {:?} |",
            scripts[0].game,
            rates.ratio(),
            counts[0],
            counts[1]
        );
    }
    println!();
}

pub async fn campaigns(bench: &Bench<'_>) {
    let servers = ["alone", "bench"]
        .map(|database| Server::start_on(&bench.plan.binary, bench.store, database, &[]));
    let script = &bench.games[bench.games.len() - 1][0];
    let mut setup = script.setup.clone();
    for (combatant, initiative) in
        setup["combatants"].as_array_mut().unwrap().iter_mut().zip((0..50).rev())
    {
        combatant["initiative"] = initiative.into();
    }
    let fill = async |server: &Server| {
        let mut connection = Connection::to(server).await;
        let group = Group::found(&mut connection, script.game, &setup).await;
        for _ in 0..FIGHTS_OF_A_CAMPAIGN {
            group.open(&mut connection, &setup).await;
        }
        connection.send(&request("GET", &format!("{}/feed", group.path), &group.gm, "")).await;
        group
    };
    let (groups, count) = ([fill(&servers[0]).await, fill(&servers[1]).await], bench.scaled(1000));
    join_all((0..16).map(async |lane| {
        for _ in (1..count).skip(lane).step_by(16) {
            fill(&servers[1]).await;
        }
    }))
    .await;
    let reads = [
        ("A list", "/v1/encounters"),
        ("`waiting_for=me`", "/v1/encounters?waiting_for=me"),
        ("The feed, from its start", "{campaign}/feed"),
    ];
    println!(
        "| 100 fights each, p50 | One campaign, ms | {count} campaigns, ms | Ratio |\n|---|---|---|---|"
    );
    for (name, path) in reads {
        let mut medians = Turns::default();
        for index in Turns::order(TURNS) {
            let (mut connection, mut times) =
                (Connection::to(&servers[index]).await, Times::default());
            let group = &groups[index];
            let read = request("GET", &path.replace("{campaign}", &group.path), &group.player, "");
            for _ in 0..100 {
                times.0.push(connection.send(&read).await);
            }
            assert!(connection.body.len() > 5000, "{name} lists nothing");
            medians.0[index].push(times.percentile(50));
        }
        let [alone, among] = medians.medians();
        println!("| {name} | {alone:.2} | {among:.2} | {:.2} |", medians.ratio());
    }
    println!();
}
