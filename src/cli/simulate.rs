//! `fray simulate`: plays a setup many times, with no server.

use std::{
    fs,
    io::{self, IsTerminal, Read, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use clap::Args;
use serde_json::{Value, json};

use super::{game_named, print, summary::Summary};
use crate::{
    Error, Settings,
    engine::primitives::Code,
    game::Game,
    rulesets,
    simulator::{Priority, Simulator},
    spec,
    wire::{NewSimulation, Problem, Simulation},
};

const REDRAW: Duration = Duration::from_millis(100);

#[derive(Args)]
pub struct Options {
    /// A setup, or the body of a request for a simulation; - reads standard input
    file: PathBuf,
    /// The game [default: the one that the sheets fit]
    #[arg(long, value_name = "ID")]
    ruleset: Option<String>,
    /// How many fights to play [default: 1000]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    runs: Option<u32>,
    /// Fixes the result [default: the file's, or else a random one]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Rounds after which a fight is undecided [default: 100]
    #[arg(long, value_name = "ROUNDS", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    max_rounds: Option<u32>,
    /// Who plays the heroes [default: policy]
    #[arg(long, value_name = "STRATEGY", value_parser = ["policy", "random"])]
    heroes: Option<String>,
    /// Who plays the foes [default: policy]
    #[arg(long, value_name = "STRATEGY", value_parser = ["policy", "random"])]
    foes: Option<String>,
    /// Threads to play on [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the result as JSON, as the API gives it
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, settings: &Settings) -> Result<(), Error> {
    let in_file = |cause: String| Error::new(format!("{}: {cause}", options.file.display()));
    let bytes = read(&options.file).map_err(|error| in_file(error.to_string()))?;
    let document = spec::parse(&bytes, settings.max_json_depth, usize::MAX);
    let document = document.map_err(|refusal| in_file(explain(&refusal.into(), "")))?;
    let (game, simulator) = prepare(document, options, settings).map_err(in_file)?;
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let simulation = watch(&simulator, options.threads.map_or(cores, usize::from));
    let simulation = simulation.map_err(|problem| Error::new(problem.detail))?;
    if options.json {
        return print(serde_json::to_string_pretty(&simulation).map_err(Error::new)?);
    }
    print(Summary { game: game.info().name, simulation: &simulation })
}

fn read(file: &Path) -> io::Result<Vec<u8>> {
    if file != Path::new("-") {
        return fs::read(file);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

/// A setup does not name its game, so each game is tried unless the command does.
fn prepare(
    document: Value,
    options: &Options,
    settings: &Settings,
) -> Result<(&'static dyn Game, Simulator), String> {
    let is_request = document.get("encounter").is_some();
    let mut request = if is_request { document } else { json!({"encounter": document}) };
    let Options { runs, seed, max_rounds, heroes, foes, .. } = options;
    let flags = [
        ("runs", json!(runs)),
        ("seed", json!(seed)),
        ("max_rounds", json!(max_rounds)),
        ("heroes", json!(heroes)),
        ("foes", json!(foes)),
    ];
    for (field, given) in flags.into_iter().filter(|(_, given)| !given.is_null()) {
        request[field] = given;
    }
    let (mut fitting, mut refusals) = (Vec::new(), Vec::new());
    for game in candidates(options)? {
        match simulator_for(game, request.clone(), settings) {
            Ok(simulator) => fitting.push((game, simulator)),
            Err(problem) => {
                let reason = explain(&problem, if is_request { "" } else { "/encounter" });
                refusals.push((game.info().id, reason));
            }
        }
    }
    if fitting.len() > 1 {
        let ids: Vec<_> = fitting.iter().map(|(game, _)| game.info().id).collect();
        return Err(format!("this setup fits {}; choose with --ruleset", ids.join(" and ")));
    }
    fitting.pop().ok_or_else(|| match refusals.as_slice() {
        [(_, first), rest @ ..] if rest.iter().all(|(_, reason)| reason == first) => first.clone(),
        all => all.iter().fold("this setup fits no game".into(), |text, (id, reason)| {
            format!("{text}\n  as {id}: {reason}")
        }),
    })
}

fn candidates(options: &Options) -> Result<Vec<&'static dyn Game>, String> {
    let Some(id) = &options.ruleset else { return Ok(rulesets::all().collect()) };
    Ok(vec![game_named(id)?])
}

fn simulator_for(
    game: &dyn Game,
    request: Value,
    settings: &Settings,
) -> Result<Simulator, Problem> {
    let request: NewSimulation = game.schemas().read(request)?;
    let mut combatants = request.encounter.combatants.iter();
    if let Some(index) = combatants.position(|combatant| combatant.character.is_some()) {
        let detail = "Only a server has stored characters; give a `sheet`.";
        let problem = Problem::new(Code::INVALID, detail);
        return Err(problem.at(format_args!("/encounter/combatants/{index}/character")));
    }
    Simulator::new(game, &request, &settings.limits()).map_err(|problem| problem.at("/encounter"))
}

/// A problem's words and its place in the file, which lacks the part of a request that is `added`.
fn explain(problem: &Problem, added: &str) -> String {
    let pointer = problem.pointer.as_deref().unwrap_or_default();
    match pointer.strip_prefix(added).unwrap_or(pointer) {
        "" => problem.detail.to_string(),
        pointer => format!("{} (at {pointer})", problem.detail),
    }
}

/// Runs the simulation, with a line of progress if someone is watching.
fn watch(simulator: &Simulator, threads: usize) -> Result<Simulation, Problem> {
    let (running, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        if io::stderr().is_terminal() {
            scope.spawn(move || {
                let mut line = String::new();
                while finished.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                    let (begun, runs) = simulator.progress();
                    line = format!("{begun} of {runs} fights ({}%)", 100 * begun / runs);
                    let _ = write!(io::stderr(), "\r{line}");
                }
                let _ = write!(io::stderr(), "\r{}\r", " ".repeat(line.len()));
            });
        }
        let _running = running;
        simulator.run(threads, Priority::Usual)
    })
}
