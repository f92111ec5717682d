//! This build against another.

use std::path::Path;

use crate::{
    Bench,
    fights::{Script, record_some},
    load::{Run, replay},
    server::{Server, Store},
    turns::Turns,
};

const TURNS: usize = 15;

/// One of the two builds.
struct Contender {
    server: Server,
    scripts: Vec<Script>,
}

impl Contender {
    /// Each build records its own fights, since a corrected rule may lead one elsewhere.
    async fn enter(
        binary: &Path,
        store: Store<'_>,
        database: &str,
        baseline: &Path,
        game: &'static str,
    ) -> Self {
        let scripts =
            record_some(&Server::start(binary, Store::Embedded, &[]), baseline, game).await;
        Self { server: Server::start_on(binary, store, database, &[]), scripts }
    }
}

pub async fn beside(bench: &Bench<'_>) {
    let Some(baseline) = &bench.plan.baseline else { return };
    println!(
        "| Baseline and this build | Submissions a second | Ratio | Server CPU, µs each | One client's p50, ms | Ratio |"
    );
    println!("|---|---|---|---|---|---|");
    for game in bench.games.iter().map(|scripts| scripts[0].game) {
        let old = baseline.join("target/release/fray");
        let both = [
            Contender::enter(&old, bench.store, "baseline", baseline, game).await,
            Contender::enter(&bench.plan.binary, bench.store, "bench", baseline, game).await,
        ];
        let (mut rates, mut cpu, mut latencies) =
            (Turns::default(), Turns::default(), Turns::default());
        for index in Turns::order(bench.scaled(TURNS)) {
            let Contender { server, scripts } = &both[index];
            let Run { rate, cpu: used, .. } = replay(server, scripts, 64, 80).await;
            rates.0[index].push(rate);
            cpu.0[index].push(used);
            latencies.0[index].push(replay(server, scripts, 1, 300).await.times.percentile(50));
        }
        println!(
            "| {game} | {:.0?} | {:.2} | {:.0?} | {:.3?} | {:.2} |",
            rates.medians(),
            rates.ratio(),
            cpu.medians(),
            latencies.medians(),
            latencies.ratio()
        );
    }
    println!();
}
