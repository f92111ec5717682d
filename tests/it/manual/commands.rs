//! Runs the `sh` blocks of the manual as they are written. A `text` block straight after one is
//! what it must print.

use std::{fs, process::Command};

use super::{blocks, pages};
use crate::support::binary;

/// Stands in for cargo, so that nothing is built again. A server is left running on a free port,
/// to which curl is sent in place of 8080.
const CARGO: &str = r#"#!/bin/bash
[[ $* != test ]] || exit 0
[[ $* =~ ^run( -q)?( --release)?( -- .*)?$ ]] || { echo "no stand-in for: cargo $*" >&2; exit 1; }
while (($#)) && [[ $1 != -- ]]; do shift; done
(($# == 0)) || shift
(($# == 0)) || [[ $1 == demo ]] || exec fray "$@"
banner=$(mktemp -p "$HOME")
fray "$@" >"$banner" 2>&1 &
echo $! >>"$HOME/servers"
until address=$(grep -m1 -oE '127\.0\.0\.1:[0-9]+' "$banner"); do
  kill -0 $! || { cat "$banner" >&2; exit 1; }
  sleep 0.1
done
(($#)) || echo "connect-to = 127.0.0.1:8080:$address" >"$HOME/.curlrc"
"#;

const PROLOGUE: &str = r#"set -eo pipefail
trap 'kill $(cat "$HOME/servers")' EXIT
mkdir "$HOME/bin" && PATH=$HOME/bin:$PATH
ln -s "$BINARY" "$HOME/bin/fray"
printf %s "$CARGO_STAND_IN" >"$HOME/bin/cargo" && chmod +x "$HOME/bin/cargo"
"#;

/// What a page that starts no server of its own takes for granted.
const SERVER: &str = "cargo run\nexport FRAY_KEY=$(fray key) FRAY_URL=http://127.0.0.1:8080\n";

const DIVIDER: &str = "\u{1e}";

fn run(page: &str) {
    let blocks = blocks(page);
    let mut script = PROLOGUE.to_owned();
    if !blocks.iter().any(|block| block.text == "cargo run --release\n") {
        script += SERVER;
    }
    let mut steps = Vec::new();
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.language == "sh") {
        script += &format!("{}printf '{DIVIDER}'\n", block.text);
        let shown = blocks.get(index + 1).filter(|next| next.language == "text" && next.adjoins);
        steps.push((&block.text, shown.map(|shown| &shown.text)));
    }

    let home = tempfile::tempdir().unwrap();
    let (mut bash, fray) = (Command::new("bash"), binary());
    for (name, _) in fray.get_envs() {
        bash.env_remove(name);
    }
    bash.arg("-c").arg(script).env("BINARY", fray.get_program()).env("CARGO_STAND_IN", CARGO);
    bash.env("HOME", home.path()).env("CURL_HOME", home.path()).env("no_proxy", "127.0.0.1");
    bash.env("FRAY_DATA_DIR", home.path().join("data")).env("FRAY_LISTEN", "127.0.0.1:0");
    let output = bash.env("FRAY_SEED", "1").output().unwrap();

    let printed = String::from_utf8(output.stdout).unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{page} failed: {errors}\nafter printing: {printed}");
    for ((command, shown), printed) in steps.into_iter().zip(printed.split(DIVIDER)) {
        match shown {
            Some(shown) => assert!(printed == shown, "{page}: {command}prints:\n{printed}"),
            None => assert!(!printed.contains("urn:fray:problem"), "{page}: {command}{printed}"),
        }
    }
}

#[test]
fn the_readme_runs_as_written() {
    run("README.md");
}

#[test]
fn the_quick_start_runs_as_written() {
    run("docs/quick-start.md");
}

#[test]
fn the_campaigns_page_runs_as_written() {
    run("docs/campaigns.md");
}

#[test]
fn each_games_walk_through_runs_as_written() {
    for page in pages().iter().filter(|page| page.starts_with("docs/rulesets/")) {
        assert!(fs::read_to_string(page).unwrap().contains("```sh\n"), "{page} has none");
        run(page);
    }
}
