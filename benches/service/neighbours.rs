//! The heaviest fights that the limits allow: what they cost, and what they do to an ordinary table.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use futures_util::future::{join, join_all};
use serde_json::{Value, json};

use crate::{
    Bench,
    client::{Connection, Times, request},
    fights::{Script, Table, items},
    heavy,
    server::{KEY, Server},
};

const ENCOUNTERS: &str = "/v1/shattered-wilds/encounters";
const CAST: usize = 200;
/// How long the ordinary table waits between requests.
const THINKING: Duration = Duration::from_millis(10);

/// A fight, and the submission that makes the most work in it.
struct Heavy {
    name: &'static str,
    setup: Value,
    submission: Value,
}

fn heaviest() -> Vec<Heavy> {
    let end_turn = json!({"actor": "c0", "action": {"type": "end_turn"}});
    let fights = [
        ("A cascade of 50 effects", heavy::cascade(CAST, 50), heavy::spark()),
        ("100 aimed rules offered to everyone", heavy::wide_prompts(CAST, 100), heavy::wound()),
        ("100 checks by everyone on a wound", heavy::checks_on_a_wound(CAST, 100), heavy::strike()),
        ("2,000 modifiers on an attacker", heavy::many_modifiers(CAST, 100), heavy::strike()),
        ("100 actions on every sheet, 11 MiB", heavy::copies(CAST, "sage"), end_turn.clone()),
        ("15 KB of dense metadata on 80", heavy::dense_metadata(80), end_turn),
        ("A map of 200 × 200 stated hexes", heavy::stated_map(200), heavy::door("blocked")),
    ];
    fights.into_iter().map(|(name, setup, submission)| Heavy { name, setup, submission }).collect()
}

async fn server_with_sage(bench: &Bench<'_>) -> Server {
    let server = bench.server(&[]);
    let sage = json!({"id": "sage", "name": "Sage", "sheet": heavy::long_sheet(100, 10)});
    Connection::to(&server).await.post("/v1/shattered-wilds/characters", &sage).await;
    server
}

impl Heavy {
    fn create(&self) -> Vec<u8> {
        request("POST", ENCOUNTERS, KEY, &self.setup.to_string())
    }

    /// Requests that leave the fight as they found it.
    fn round(&self, table: &Table) -> [(&'static str, Vec<u8>); 7] {
        let ask = |method, path: &str, body: &str| {
            request(method, &format!("{}{path}", table.path), &table.gm, body)
        };
        let submission = self.submission.to_string();
        [
            ("options", ask("GET", "/options", "")),
            ("preview", ask("POST", "/preview", &submission)),
            ("submit", ask("POST", "/actions", &submission)),
            ("view", ask("GET", "", "")),
            ("options", ask("GET", "/options", "")),
            ("events", ask("GET", "/events?after=0", "")),
            ("undo", ask("POST", "/undo", r#"{"to": 1}"#)),
        ]
    }
}

pub async fn neighbours(bench: &Bench<'_>) {
    costs(bench).await;
    beside_an_ordinary_table(bench).await;
}

async fn costs(bench: &Bench<'_>) {
    println!(
        "| Server CPU, ms | Create | Options | Preview | Submit | View | Options then | Events | Undo | Export | Import | Largest answer, MiB | Refused |"
    );
    println!("|{}", "---|".repeat(13));
    let server = server_with_sage(bench).await;
    let mut connection = Connection::to(&server).await;
    for fight in heaviest() {
        let table = Table::open(&mut connection, heavy::GAME, &fight.setup).await;
        let (mut times, mut largest, mut refused) = (Vec::new(), 0, Vec::new());
        let export = request("GET", &format!("{}/export", table.path), KEY, "");
        let requests = [("create", fight.create())]
            .into_iter()
            .chain(fight.round(&table))
            .chain([("export", export)]);
        for (name, asked) in
            requests.map(|(name, asked)| (name, Some(asked))).chain([("import", None)])
        {
            let import = || {
                request(
                    "POST",
                    "/v1/shattered-wilds/imports",
                    KEY,
                    &String::from_utf8_lossy(&connection.body),
                )
            };
            let request = asked.unwrap_or_else(import);
            let before = server.cpu();
            if !connection.try_send(&request).await {
                refused.push(format!("{name}: {}", connection.json()["code"]));
            }
            times.push((server.cpu() - before).as_millis().to_string());
            largest = largest.max(connection.body.len());
        }
        let largest = largest as f64 / f64::from(1 << 20);
        println!(
            "| {} | {} | {largest:.1} | {} |",
            fight.name,
            times.join(" | "),
            refused.join(", ")
        );
    }
    println!();
}

async fn beside_an_ordinary_table(bench: &Bench<'_>) {
    println!(
        "| An ordinary table | Actions p50, p99, ms | Previews p50, p99, ms | With defenses | Refused | Heavy requests: answered, refused | Peak MiB |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (company, fights) in [("Alone", Vec::new()), ("Beside all seven at once", heaviest())] {
        let (server, is_over) = (server_with_sage(bench).await, Cell::new(false));
        let (answered, refused) = (Cell::new(0), Cell::new(0));
        let mut busy = Vec::new();
        for fight in &fights {
            let mut connection = Connection::to(&server).await;
            busy.push((
                Table::open(&mut connection, heavy::GAME, &fight.setup).await,
                connection,
                fight,
            ));
        }
        let hammer = async |(table, mut connection, fight): (Table, Connection, &Heavy)| {
            while !is_over.get() {
                for (_, request) in fight.round(&table) {
                    let count =
                        if connection.try_send(&request).await { &answered } else { &refused };
                    count.set(count.get() + 1);
                }
            }
        };
        let ordinary = async {
            let played = play(&server, &bench.games[0], bench.scaled(300)).await;
            is_over.set(true);
            played
        };
        let ((times, lost), _) = join(ordinary, join_all(busy.into_iter().map(hammer))).await;
        let spread =
            |mut times: Times| format!("{:.1}, {:.1}", times.percentile(50), times.percentile(99));
        println!(
            "| {company} | {} | {lost} | {}, {} | {:.0} |",
            times.map(spread).join(" | "),
            answered.get(),
            refused.get(),
            server.peak_memory()
        );
    }
    println!();
}

/// After each move, previews an attack without its defenses and with them. Says how long each request took, and
/// how many were refused.
async fn play(server: &Server, scripts: &[Script], moves: usize) -> ([Times; 3], usize) {
    let (mut connection, mut refused) = (Connection::to(server).await, 0);
    let mut times = <[Times; 3]>::default();
    let opening = Table::open(&mut connection, scripts[0].game, &scripts[0].setup).await;
    connection.send(&request("GET", &format!("{}/options", opening.path), KEY, "")).await;
    let listed = connection.json();
    let mut submissions = items(&listed["options"]).iter().map(|option| &option["submission"]);
    let attack = submissions.find(|submission| submission["action"]["target"].is_string()).unwrap();
    let preview = |query: &str| {
        request(
            "POST",
            &format!("{}/preview{query}", opening.path),
            &opening.gm,
            &attack.to_string(),
        )
    };
    for script in scripts.iter().cycle() {
        let table = Table::open(&mut connection, script.game, &script.setup).await;
        for played in &script.moves {
            for (times, request) in times.iter_mut().zip([
                table.submit(played),
                preview("?defenses=false"),
                preview(""),
            ]) {
                tokio::time::sleep(THINKING).await;
                let started = Instant::now();
                refused += usize::from(!connection.try_send(&request).await);
                times.0.push(started.elapsed());
            }
            if times[0].0.len() == moves {
                return (times, refused);
            }
        }
    }
    unreachable!("the scripts go round")
}

pub async fn hoard(bench: &Bench<'_>) {
    let (server, count) = (server_with_sage(bench).await, bench.scaled(2000));
    let fights = heaviest();
    let store = async |first: usize| {
        let mut connection = Connection::to(&server).await;
        let bodies: Vec<_> = fights.iter().map(|fight| fight.setup.to_string()).collect();
        for index in (first..count).step_by(2) {
            connection.send(&request("POST", ENCOUNTERS, KEY, &bodies[index % bodies.len()])).await;
        }
    };
    join(store(0), store(1)).await;
    println!(
        "{count} of the heaviest fights, stored by two clients: a peak of {:.0} MiB\n",
        server.peak_memory()
    );
}

pub async fn tenfold(bench: &Bench<'_>) {
    println!(
        "| Ten times the | Create | Options | Preview | Submit | Memory |\n|---|---|---|---|---|---|"
    );
    let with_actions = |size, count| {
        let mut setup = heavy::checks_on_a_wound(size, 0);
        heavy::each_combatant(&mut setup, &json!({"sheet": heavy::long_sheet(count, 1)}));
        setup
    };
    let pairs = [
        ("Cast: 20, 200", [with_actions(20, 10), with_actions(200, 10)], heavy::strike()),
        (
            "Actions on each sheet: 10, 100",
            [with_actions(20, 10), with_actions(20, 100)],
            heavy::strike(),
        ),
        (
            "Triggered rules: 10, 100",
            [heavy::wide_prompts(8, 10), heavy::wide_prompts(8, 100)],
            heavy::wound(),
        ),
        (
            "Hexes: 400, 3,969",
            [heavy::stated_map(20), heavy::stated_map(63)],
            heavy::door("blocked"),
        ),
        (
            "Hexes: 3,969, 40,000",
            [heavy::stated_map(63), heavy::stated_map(200)],
            heavy::door("blocked"),
        ),
    ];
    for (name, setups, submission) in pairs {
        let mut figures = Vec::new();
        for setup in setups {
            figures
                .push(measure(bench, &Heavy { name, setup, submission: submission.clone() }).await);
        }
        let ratios = figures[0]
            .iter()
            .zip(&figures[1])
            .map(|(small, large)| format!("{:.1} ×", large / small));
        println!("| {name} | {} |", ratios.collect::<Vec<_>>().join(" | "));
    }
    println!();
}

/// The median times to create, list, preview and submit, and the memory that 30 such fights add.
async fn measure(bench: &Bench<'_>, fight: &Heavy) -> [f64; 5] {
    let server = bench.server(&[]);
    let (mut connection, mut times) = (Connection::to(&server).await, <[Times; 4]>::default());
    Table::open(&mut connection, heavy::GAME, &heavy::crowd(2, json!({}))).await;
    let before = server.peak_memory();
    for _ in 0..15 {
        let table = Table::open(&mut connection, heavy::GAME, &fight.setup).await;
        let requests =
            [fight.create()].into_iter().chain(fight.round(&table).map(|(_, request)| request));
        for (times, request) in times.iter_mut().zip(requests) {
            times.0.push(connection.send(&request).await);
        }
    }
    let [create, options, preview, submit] = times.map(|mut times| times.percentile(50));
    [create, options, preview, submit, server.peak_memory() - before]
}
