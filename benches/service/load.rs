//! How many submissions are made durable in a second, and how long one takes.

use std::time::Instant;

use futures_util::future::join_all;

use crate::{
    Bench,
    client::{Connection, Times},
    fights::{Script, Table},
    server::Server,
};

/// One connection, and the requests that it will send one after the other.
pub struct Lane {
    pub connection: Connection,
    pub requests: Vec<Vec<u8>>,
}

impl Lane {
    /// Opens as many encounters as `count` submissions need, starting with the script at `first`.
    async fn prepare(server: &Server, scripts: &[Script], first: usize, count: usize) -> Self {
        let (mut connection, mut requests) = (Connection::to(server).await, Vec::new());
        let mut scripts = scripts.iter().cycle().skip(first);
        while requests.len() < count {
            let script = scripts.next().unwrap();
            let table = Table::open(&mut connection, script.game, &script.setup).await;
            let moves = script.moves.iter().take(count - requests.len());
            requests.extend(moves.map(|played| table.submit(played)));
        }
        Self { connection, requests }
    }
}

pub struct Run {
    pub times: Times,
    pub rate: f64,
    /// The server's processor time for each request, in microseconds.
    pub cpu: f64,
}

/// Sends everything, with one request in flight in each lane.
pub async fn run(server: &Server, lanes: Vec<Lane>) -> Run {
    let (started, used) = (Instant::now(), server.cpu());
    let drive = async |Lane { mut connection, requests }| {
        let mut times = Vec::with_capacity(requests.len());
        for request in &requests {
            times.push(connection.send(request).await);
        }
        times
    };
    let times = join_all(lanes.into_iter().map(drive)).await.concat();
    let (count, took) = (times.len() as f64, started.elapsed().as_secs_f64());
    let cpu = (server.cpu() - used).as_secs_f64() * 1e6 / count;
    Run { times: Times(times), rate: count / took, cpu }
}

pub async fn replay(server: &Server, scripts: &[Script], lanes: usize, each: usize) -> Run {
    let lanes = (0..lanes).map(|lane| Lane::prepare(server, scripts, lane, each));
    run(server, join_all(lanes).await).await
}

/// A ratio to something that may not have been measured.
fn against(figure: f64, yardstick: Option<f64>) -> String {
    yardstick.map_or_else(|| "-".into(), |yardstick| format!("{:.2}", figure / yardstick))
}

pub async fn rate(bench: &Bench<'_>) {
    println!(
        "| 64 encounters | Submissions a second | p50, ms | p99, ms | Server CPU, µs each | Peak MiB | × pgbench | × peer |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for scripts in bench.games {
        let server = bench.server(&[]);
        let Run { mut times, rate, cpu } = replay(&server, scripts, 64, bench.scaled(1500)).await;
        let (p50, p99, memory) = (times.percentile(50), times.percentile(99), server.peak_memory());
        println!(
            "| {} | {rate:.0} | {p50:.2} | {p99:.2} | {cpu:.0} | {memory:.0} | {} | {} |",
            scripts[0].game,
            against(rate, bench.yardsticks.map(|known| known.inserts)),
            against(rate, bench.yardsticks.and_then(|known| known.peer)),
        );
    }
    println!();
}

pub async fn latency(bench: &Bench<'_>) {
    println!("| One client | p50, ms | p99, ms | Server CPU, µs each | × pgbench |");
    println!("|---|---|---|---|---|");
    for scripts in bench.games {
        let server = bench.server(&[]);
        let Run { mut times, cpu, .. } = replay(&server, scripts, 1, bench.scaled(5000)).await;
        let (game, p50, p99) = (scripts[0].game, times.percentile(50), times.percentile(99));
        let ratio = against(p50, bench.yardsticks.map(|known| known.one_insert));
        println!("| {game} | {p50:.3} | {p99:.3} | {cpu:.0} | {ratio} |");
    }
    println!();
}
