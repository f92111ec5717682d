//! Replays seeded fights against the real binary, over HTTP. `docs/performance.md` has the method.

#![expect(clippy::unwrap_used, clippy::expect_used, reason = "a failed unwrap is a failed run")]

mod beside;
mod campaigns;
mod client;
mod fights;
mod growth;
#[path = "../../tests/it/support/heavy.rs"]
mod heavy;
mod limits;
mod load;
mod memory;
mod neighbours;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/it/support/postgres.rs"]
mod postgres;
mod server;
mod turns;
mod yardsticks;

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use fights::Script;
use postgres::Cluster;
use server::{Server, Store};
use yardsticks::Yardsticks;

const GAMES: [&str; 4] = ["shattered-wilds", "wsswnn", "skysea", "scarterra"];

/// Measures Fray on both stores. Run it as `cargo bench --bench service -- [ROW]...`.
#[derive(Parser)]
struct Plan {
    /// What to measure [default: everything]
    #[arg(value_enum, value_name = "ROW")]
    rows: Vec<Row>,
    /// Only on this store
    #[arg(long, value_parser = ["postgres", "embedded"])]
    store: Option<String>,
    /// Only in this game
    #[arg(long, value_parser = GAMES)]
    game: Option<String>,
    /// Multiplies the length of each run, for a quick look
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// A shell command that measures another server on DATABASE_URL, and prints JSON with
    /// `moves_per_s`
    #[arg(long, value_name = "COMMAND")]
    peer: Option<String>,
    /// The build of Fray to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_fray"))]
    binary: PathBuf,
    /// Another checkout, with its release build, for `beside`
    #[arg(long, value_name = "FOLDER", required_if_eq("rows", "beside"))]
    baseline: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Row {
    /// Submissions a second in 64 encounters
    Rate,
    /// The time of one client's submissions
    Latency,
    /// Both of those, against the build in --baseline
    Beside,
    /// Entry 50,000 against entry 500
    Depth,
    /// 100 combatants against 10
    Crowd,
    /// 1,000 streams on 200 encounters
    Streams,
    /// 100,000 stored encounters
    Stored,
    /// The limits, under a memory cap
    Limits,
    /// The heaviest fights, beside an ordinary table
    Neighbours,
    /// 2,000 of the heaviest fights, stored
    Hoard,
    /// Ten times the cast, the rules and the map
    Tenfold,
    /// Submissions by members, with a feed open and a webhook set
    Members,
    /// Lists and the feed, with 1,000 campaigns and with one
    Campaigns,
}

/// What each measurement is given.
struct Bench<'a> {
    plan: &'a Plan,
    store: Store<'a>,
    /// Some fights of each game.
    games: &'a [Vec<Script>],
    yardsticks: Option<Yardsticks>,
}

impl Bench<'_> {
    /// A server on empty data.
    fn server(&self, flags: &[&str]) -> Server {
        Server::start(&self.plan.binary, self.store, flags)
    }

    fn scaled(&self, count: usize) -> usize {
        (count as f64 * self.plan.scale).ceil() as usize
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let plan = Plan::parse();
    rlimit::increase_nofile_limit(4096).unwrap();
    let wanted =
        |chosen: &Option<String>, name: &str| chosen.as_ref().is_none_or(|only| only == name);
    let rows = if plan.rows.is_empty() { Row::value_variants() } else { &plan.rows };

    let mut games = Vec::new();
    let recorder = Server::start(&plan.binary, Store::Embedded, &[]);
    for game in GAMES.into_iter().filter(|game| wanted(&plan.game, game)) {
        games.push(fights::record_some(&recorder, Path::new("."), game).await);
    }
    drop(recorder);

    let cluster = wanted(&plan.store, "postgres").then(Cluster::new).flatten();
    let embedded = wanted(&plan.store, "embedded").then_some(Store::Embedded);
    for store in cluster.iter().map(Store::Postgres).chain(embedded) {
        println!("\n## {store}\n");
        let yardsticks = match store {
            Store::Postgres(cluster)
                if rows.contains(&Row::Rate) || rows.contains(&Row::Latency) =>
            {
                Some(Yardsticks::measure(cluster, &plan))
            }
            _ => None,
        };
        let bench = Bench { plan: &plan, store, games: &games, yardsticks };
        for row in rows {
            match row {
                Row::Rate => load::rate(&bench).await,
                Row::Latency => load::latency(&bench).await,
                Row::Beside => beside::beside(&bench).await,
                Row::Depth => growth::depth(&bench).await,
                Row::Crowd => growth::crowd(&bench).await,
                Row::Streams => memory::streams(&bench).await,
                Row::Stored => memory::stored(&bench).await,
                Row::Limits => limits::limits(&bench).await,
                Row::Neighbours => neighbours::neighbours(&bench).await,
                Row::Hoard => neighbours::hoard(&bench).await,
                Row::Tenfold => neighbours::tenfold(&bench).await,
                Row::Members => campaigns::members(&bench).await,
                Row::Campaigns => campaigns::campaigns(&bench).await,
            }
        }
    }
}
