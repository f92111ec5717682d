//! A program written against a release keeps working.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use super::{breaks, read, releases};
use crate::support::binary;

fn todays_document() -> Value {
    read("openapi/openapi.json".as_ref())
}

/// Each command, and each flag and environment variable with the command that takes it.
pub fn command_line() -> BTreeSet<String> {
    let help = |command: &[&str]| {
        String::from_utf8(binary().args(command).arg("--help").output().unwrap().stdout).unwrap()
    };
    let names = |command: &str, help: &str| -> Vec<String> {
        let words = help.lines().flat_map(|line| {
            let flag = line.split_whitespace().take(2).find(|word| word.starts_with("--"));
            let variable = line.split_once("[env: ").map(|(_, rest)| rest);
            flag.into_iter().chain(variable.and_then(|rest| rest.split(['=', ']']).next()))
        });
        words.map(|word| format!("{command} {word}")).chain([command.to_owned()]).collect()
    };
    let main = help(&[]);
    let listed = main.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let of_commands = commands
        .filter(|command| *command != "help")
        .flat_map(|command| names(&format!("fray {command}"), &help(&[command])));
    of_commands.chain(names("fray", &main)).collect()
}

#[test]
fn the_api_keeps_what_each_release_promised() {
    for release in releases() {
        let breaks = breaks::between(&read(&release.join("openapi.json")), &todays_document());
        assert!(breaks.is_empty(), "against {}: {breaks:#?}", release.display());
    }
}

#[test]
fn the_command_line_keeps_what_each_release_had() {
    let today = command_line();
    for release in releases() {
        let promised = fs::read_to_string(release.join("command-line.txt")).unwrap();
        let gone: Vec<_> = promised.lines().filter(|name| !today.contains(*name)).collect();
        assert!(promised.contains("fray FRAY_LISTEN") && gone.is_empty(), "gone: {gone:#?}");
    }
}

#[tokio::test]
async fn the_library_keeps_its_public_items() {
    use fray::{Error, Server};

    let _: fn() -> std::process::ExitCode = fray::cli::main;
    let _ = async |listener: tokio::net::TcpListener| -> Result<(), Error> {
        let server: Server = Server::open(["--max-dice=9"]).await?;
        server.serve(listener, std::future::pending::<()>()).await;
        Ok(())
    };
    let server = Server::throwaway().await.unwrap();
    assert!(!server.key().is_empty());
    assert!(server.check("no-such.json".as_ref()).await.is_err());
    server.close().await;
    let error: Box<dyn std::error::Error + Send + Sync> =
        Server::open(["--no-such-flag"]).await.err().unwrap().into();
    assert!(error.to_string().contains("--no-such-flag"));
}

#[test]
fn each_kind_of_break_is_caught_and_additions_are_not() {
    let today = todays_document();
    let breaks_after = |patch: Value| {
        let mut changed = today.clone();
        json_patch::merge(&mut changed, &patch);
        breaks::between(&today, &changed).join("; ")
    };
    let schema = |name: &str, patch: Value| json!({"components": {"schemas": {name: patch}}});
    let field =
        |name: &str, field: &str, patch| schema(name, json!({"properties": {field: patch}}));
    for (patch, expected) in [
        (json!({"paths": {"/v1/rulesets": null}}), "get /v1/rulesets is gone"),
        (json!({"paths": {"/v1/rulesets": {"get": {"operationId": "x"}}}}), "has another id"),
        (json!({"paths": {"/v1/encounters": {"get": {"parameters": []}}}}), "\"status\" is gone"),
        (field("PoolView", "max", Value::Null), "PoolView.max is gone"),
        (field("PoolView", "max", json!({"type": ["integer", "null"]})), "has another type"),
        (schema("PoolView", json!({"required": ["value"]})), "PoolView.max may be missing"),
        (schema("Undo", json!({"required": ["to"]})), "Undo.to is required"),
        (field("Undo", "to", json!({"maximum": 5})), "Undo.to has a tighter maximum"),
        (schema("ProblemCode", json!({"enum": ["invalid"]})), "has lost \"paused\""),
    ] {
        let found = breaks_after(patch);
        assert!(found.contains(expected), "expected {expected}, but found: {found}");
    }
    for patch in [
        field("Undo", "reason", json!({"type": "string"})),
        field("PoolView", "min", json!({"type": "integer"})),
        schema("Side", json!({"enum": ["heroes", "foes", "neutral", "bystanders"]})),
    ] {
        assert_eq!(breaks_after(patch), "");
    }
}
