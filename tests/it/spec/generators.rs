//! The shapes that client generators are known to misread. `clients/typescript` runs three of them.

use std::collections::BTreeSet;

use serde_json::json;

use super::{entries, items, objects, operations};
use crate::support::conformance::{DOCUMENT, resolve};

#[test]
fn the_licence_is_named() {
    assert_eq!(DOCUMENT["info"]["license"]["name"], "MIT");
}

#[test]
fn tagged_unions_have_named_variants_and_a_full_mapping() {
    let mut unions = 0;
    for (at, schema) in objects(&DOCUMENT, "") {
        let variants = items(&schema["oneOf"]);
        let tag = |variant| resolve(variant)["properties"]["type"]["enum"][0].as_str();
        if variants.iter().any(|variant| tag(variant).is_some()) {
            unions += 1;
            let mapping = &schema["discriminator"]["mapping"];
            assert_eq!(schema["discriminator"]["propertyName"], "type", "{at}");
            assert_eq!(entries(mapping).count(), variants.len(), "{at}");
            for variant in variants {
                assert_eq!(
                    mapping[tag(variant).unwrap()].as_str().unwrap(),
                    variant["$ref"],
                    "{at}"
                );
                assert!(items(&resolve(variant)["required"]).contains(&json!("type")), "{at}");
            }
        }
    }
    assert!(unions >= 8, "each game has actions and events");
}

#[test]
fn no_schema_has_a_default_a_tuple_or_parts_to_merge() {
    let schemas = objects(&DOCUMENT, "")
        .into_iter()
        .filter(|(at, _)| !at.ends_with("/properties") && !at.ends_with("/mapping"));
    let is_required = |at: &str| {
        at.rsplit_once("/properties/").is_some_and(|(holder, field)| {
            DOCUMENT
                .pointer(holder)
                .is_some_and(|holder| items(&holder["required"]).contains(&json!(field)))
        })
    };
    for (at, schema) in schemas {
        for keyword in ["default", "prefixItems", "allOf"] {
            // Generators take a field with a default as required, which is true of one that every answer has.
            let is_true = keyword == "default" && is_required(&at);
            assert!(is_true || schema.get(keyword).is_none(), "{at} has `{keyword}`");
        }
        let bounds = [&schema["minimum"], &schema["maximum"]];
        let is_exact = |bound: f64| bound.abs() < 2_f64.powi(53);
        assert!(bounds.iter().filter_map(|bound| bound.as_f64()).all(is_exact), "{at}");
    }
}

#[test]
fn path_parameters_are_exactly_those_of_the_path() {
    for (method, path, operation) in operations() {
        let in_path =
            items(&operation["parameters"]).iter().filter(|parameter| parameter["in"] == "path");
        let declared: BTreeSet<_> =
            in_path.map(|parameter| parameter["name"].as_str().unwrap()).collect();
        let written = path.split('/').filter_map(|step| step.strip_prefix('{')?.strip_suffix('}'));
        assert_eq!(declared, written.collect(), "{method} {path}");
    }
}

#[test]
fn requests_are_closed_and_answers_can_grow() {
    let is_closed = |name| DOCUMENT["components"]["schemas"][name]["additionalProperties"] == false;
    for name in
        ["SkyseaSetup", "SkyseaSubmission", "SkyseaActionForego", "OrderPause", "Undo", "NewToken"]
    {
        assert!(is_closed(name), "{name}");
    }
    for name in ["SkyseaView", "SkyseaEntry", "SkyseaSheet", "EventRolled", "Condition", "Problem"]
    {
        assert!(DOCUMENT["components"]["schemas"][name].is_object() && !is_closed(name), "{name}");
    }
}

#[test]
fn a_field_of_an_answer_is_either_left_out_or_null() {
    let entry = &DOCUMENT["components"]["schemas"]["SkyseaEntry"];
    let is_required = |field| items(&entry["required"]).contains(&json!(field));
    assert!(!is_required("roster") && entry["properties"]["roster"]["type"] == "array");
    assert!(is_required("winner") && entry["properties"]["winner"]["oneOf"][1]["type"] == "null");
}

#[test]
fn every_event_has_its_text() {
    for (_, _, operation) in operations().filter(|(_, path, _)| path.ends_with("/actions")) {
        let entry =
            resolve(&operation["responses"]["200"]["content"]["application/json"]["schema"]);
        let events = items(&resolve(&entry["properties"]["events"]["items"])["oneOf"]);
        assert!(!events.is_empty());
        for event in events {
            assert!(items(&resolve(event)["required"]).contains(&json!("text")), "{event}");
        }
    }
}
