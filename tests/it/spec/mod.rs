//! The OpenAPI document: that it is current, sound, true, and safe for client generators.

mod generators;
mod truth;

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::Value;

use crate::support::{
    Fray,
    conformance::{DOCUMENT, PRINTED, resolve},
    rulesets,
};

/// Each operation, with its method and path.
fn operations() -> impl Iterator<Item = (&'static str, &'static str, &'static Value)> {
    entries(&DOCUMENT["paths"]).flat_map(|(path, item)| {
        entries(item).map(move |(method, operation)| (method, path, operation))
    })
}

fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Every object within `json`, with its pointer. Examples are data, and are left out.
fn objects<'a>(json: &'a Value, pointer: &str) -> Vec<(String, &'a Value)> {
    let fields = entries(json)
        .filter(|(key, _)| pointer.ends_with("/properties") || !key.starts_with("example"));
    let fields = fields.flat_map(|(key, inner)| objects(inner, &format!("{pointer}/{key}")));
    let listed = items(json).iter().flat_map(|inner| objects(inner, pointer));
    json.is_object()
        .then(|| (pointer.to_owned(), json))
        .into_iter()
        .chain(fields)
        .chain(listed)
        .collect()
}

#[test]
fn the_committed_document_is_current() {
    let committed = fs::read_to_string("openapi/openapi.json").unwrap();
    assert!(
        committed.lines().eq(PRINTED.lines()),
        "the document is stale: cargo run -q -- openapi > openapi/openapi.json"
    );
}

#[tokio::test]
async fn the_served_document_is_the_printed_one() {
    let served = Fray::start().await.anonymous().get("/openapi.json").await.ok();
    assert!(served == *DOCUMENT);
}

#[test]
fn no_two_schemas_share_a_name() {
    assert_eq!(DOCUMENT["x-name-clashes"], Value::Null);
    // Some generators write a file for each, and some file systems ignore case.
    let names = entries(&DOCUMENT["components"]["schemas"]).map(|(name, _)| name.to_lowercase());
    assert_eq!(repeated(names), [""; 0]);
}

/// utoipa keeps one of two such types and says nothing, before the document can notice.
#[test]
fn no_two_types_in_the_source_claim_one_schema_name() {
    let mut names = Vec::new();
    declared_schemas(Path::new("src"), &mut names);
    assert!(
        names.iter().any(|name| name == "Submission")
            && names.iter().any(|name| name == "CombatantId")
    );
    assert_eq!(repeated(names), [""; 0]);
}

fn declared_schemas(path: &Path, names: &mut Vec<String>) {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .for_each(|entry| declared_schemas(&entry.unwrap().path(), names));
    }
    for derived in fs::read_to_string(path).unwrap().split("#[derive(").skip(1) {
        let (traits, rest) = derived.split_once(")]").unwrap();
        let code = rest.lines().filter(|line| !line.trim_start().starts_with("//"));
        let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '$'));
        let mut words = words.filter(|word| !word.is_empty());
        words.find(|word| ["as", "struct", "enum"].contains(word));
        names.extend(
            words
                .next()
                .filter(|name| traits.contains("ToSchema") && !name.starts_with('$'))
                .map(String::from),
        );
    }
}

fn repeated(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.into_iter().filter(|name| !seen.insert(name.clone())).collect()
}

#[test]
fn every_reference_resolves_and_no_slot_is_left_empty() {
    let references = objects(&DOCUMENT, "")
        .into_iter()
        .filter_map(|(at, object)| Some((at, object["$ref"].as_str()?)));
    for (at, target) in references {
        assert!(DOCUMENT.pointer(&target[1..]).is_some(), "{at} refers to {target}");
        assert!(!target.starts_with("#/components/schemas/Game"), "{at} refers to {target}");
    }
}

#[test]
fn operation_ids_are_unique() {
    let ids = operations()
        .map(|(.., operation)| operation["operationId"].as_str().unwrap().to_lowercase());
    assert_eq!(repeated(ids), [""; 0]);
    let submit = &DOCUMENT["paths"]["/v1/skysea/encounters/{id}/actions"]["post"];
    assert_eq!(submit["operationId"], "skyseaSubmit");
}

#[test]
fn every_operation_has_a_description_security_and_errors() {
    for (method, path, operation) in operations() {
        let is_open = operation["security"].as_array().unwrap().is_empty();
        let expected: &[&str] =
            if is_open { &["500", "503"] } else { &["401", "403", "422", "500", "503"] };
        for status in expected {
            let content = &resolve(&operation["responses"][status])["content"];
            assert!(
                content["application/problem+json"].is_object(),
                "{method} {path} lacks {status}"
            );
        }
        for text in ["summary", "description"] {
            assert_ne!(
                operation[text].as_str().unwrap_or_default(),
                "",
                "{method} {path} has no {text}"
            );
        }
        assert!(items(&DOCUMENT["tags"]).iter().any(|tag| tag["name"] == operation["tags"][0]));
    }
}

#[test]
fn every_schema_has_a_description() {
    let schemas = entries(&DOCUMENT["components"]["schemas"]);
    let silent: Vec<_> = schemas
        .filter(|(_, schema)| schema["description"].is_null())
        .map(|(name, _)| name)
        .collect();
    assert_eq!(silent, [""; 0]);
}

#[test]
fn every_field_has_a_description() {
    let fields = entries(&DOCUMENT["components"]["schemas"]).flat_map(|(name, schema)| {
        entries(&schema["properties"]).map(move |(field, schema)| (name, field, schema))
    });
    let silent: Vec<_> = fields
        .filter(|(.., schema)| schema["description"].is_null())
        .map(|(name, field, _)| format!("{name}.{field}"))
        .collect();
    assert_eq!(silent, [""; 0]);
}

#[tokio::test]
async fn one_games_document_is_the_whole_less_the_other_games() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let own = fray.anonymous().get(&format!("/v1/{ruleset}/openapi.json")).await.ok();
        let others: Vec<_> = rulesets()
            .into_iter()
            .filter(|id| *id != ruleset)
            .map(|id| format!("/v1/{id}/"))
            .collect();
        let kept: Vec<_> = operations()
            .filter(|(_, path, _)| !others.iter().any(|other| path.starts_with(other)))
            .collect();
        assert_eq!(entries(&own["paths"]).flat_map(|(_, item)| entries(item)).count(), kept.len());
        // So each of its examples is one that `truth` sends.
        for (method, path, operation) in kept {
            let mut copy = own["paths"][path][method].clone();
            assert!(items(&own["tags"]).iter().any(|tag| tag["name"] == copy["tags"][0]), "{path}");
            copy["tags"] = operation["tags"].clone();
            assert_eq!(copy, *operation);
        }
        for (_, object) in objects(&own, "") {
            if let Some(target) = object["$ref"].as_str() {
                assert_eq!(own.pointer(&target[1..]), DOCUMENT.pointer(&target[1..]), "{target}");
            }
        }
        let submit = &own["paths"][format!("/v1/{ruleset}/encounters/{{id}}/actions")]["post"];
        assert_eq!(submit["tags"][0], "Play");
        assert!(
            submit["requestBody"]["content"]["application/json"]["example"]["action"]["target"]
                .is_string()
        );
    }
}

#[test]
fn every_game_has_every_route_with_schemas_of_its_own() {
    let mut views = Vec::new();
    for ruleset in rulesets() {
        let shared = operations()
            .filter_map(|(method, path, _)| Some((method, path.strip_prefix("/v1/skysea/")?)));
        for (method, rest) in shared {
            assert!(
                DOCUMENT["paths"][format!("/v1/{ruleset}/{rest}")][method].is_object(),
                "{ruleset}: {rest}"
            );
        }
        let read = &DOCUMENT["paths"][format!("/v1/{ruleset}/encounters/{{id}}")]["get"];
        views.push(read["responses"]["200"]["content"]["application/json"]["schema"].to_string());
    }
    assert_eq!(repeated(views), [""; 0]);
}
