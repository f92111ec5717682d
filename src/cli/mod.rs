//! The command line.

mod api;
mod backup;
mod campaign;
mod check;
mod demo;
mod ready;
mod serve;
mod signals;
mod simulate;
mod summary;

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{Parser, Subcommand};

use crate::{Error, Settings, game::Game, http, key, rulesets};

/// A referee for tabletop role-playing fights. With no command, it serves the HTTP API.
#[derive(Parser)]
#[command(name = "fray", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Task>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Task {
    /// Copy the embedded store to a new file. It is safe while a server is running
    Backup { file: PathBuf },
    /// Make and list campaigns, and print a GM's link
    Campaign(campaign::Options),
    /// Play scenario files, and say which pass
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Start an example fight in a throwaway store, and print links to its table page
    Demo {
        /// The game [default: the first]
        #[arg(value_parser = demo::games(), ignore_case = true)]
        ruleset: Option<String>,
    },
    /// Print the server key, making one if there is none
    Key,
    /// Print the OpenAPI document
    Openapi {
        /// Print only this game's routes, and those that all share
        #[arg(long)]
        ruleset: Option<String>,
    },
    /// Succeed if the server at --listen is ready
    Ready,
    /// Play a setup many times, and say how the fights went
    Simulate(simulate::Options),
}

/// Runs `fray` with this process's arguments and environment.
pub fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "fray: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { command, settings }: Arguments) -> Result<(), Error> {
    match command {
        None => block_on(serve::run(settings)),
        Some(Task::Backup { file }) => block_on(backup::run(&file, &settings)),
        Some(Task::Campaign(options)) => block_on(campaign::run(options, settings)),
        Some(Task::Check { files }) => block_on(check::run(files)),
        Some(Task::Demo { ruleset }) => block_on(demo::run(ruleset, settings)),
        Some(Task::Key) => print(key::find_or_make(&settings)?),
        Some(Task::Openapi { ruleset: None }) => print(format_args!("{:#}", http::document())),
        Some(Task::Openapi { ruleset: Some(id) }) => {
            print(format_args!("{:#}", http::document_of(game_named(&id).map_err(Error::new)?)))
        }
        Some(Task::Ready) => ready::run(&settings.listen),
        Some(Task::Simulate(options)) => simulate::run(&options, &settings),
    }
}

fn game_named(id: &str) -> Result<&'static dyn Game, String> {
    rulesets::spelt(id)
        .map_err(|known| format!("there is no ruleset `{id}`; did you mean `{known}`?"))
}

fn block_on(work: impl Future<Output = Result<(), Error>>) -> Result<(), Error> {
    let runtime = tokio::runtime::Runtime::new().map_err(Error::new)?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    outcome
}

/// Writes a line. A reader that has left, as `head` does, is no failure.
fn print(line: impl Display) -> Result<(), Error> {
    match io::stdout().write_all(format!("{line}\n").as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(error)),
        _ => Ok(()),
    }
}
