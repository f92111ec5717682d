//! Descriptions for the fields that mean the same wherever they stand, and so are described once.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::spec::{
    components::Components,
    schema::{list, referent},
};

/// Each line is `names: description`. A name is a field, or `Ending.field` for the schemas whose names end so.
const GLOSSARY: &str = include_str!("fields.txt");

/// Describes each field that has no doc comment: by the glossary, or else as its type is described.
pub fn describe(components: &mut Components) {
    let lines = GLOSSARY.lines().filter_map(|line| line.split_once(": "));
    let glossary: Vec<_> = lines
        .flat_map(|(names, text)| {
            names.split(' ').map(move |name| (name.split_once('.').unwrap_or(("", name)), text))
        })
        .collect();
    let types = components.schemas.iter().filter_map(|(name, schema)| {
        Some((name.clone(), first_sentence(schema["description"].as_str()?)))
    });
    let types: BTreeMap<_, _> = types.collect();
    for (holder, schema) in &mut components.schemas {
        let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
        for (name, field) in fields
            .into_iter()
            .flatten()
            .filter(|(_, field)| field.is_object() && field["description"].is_null())
        {
            let parts = || [&*field].into_iter().chain(list(field, "oneOf"));
            let own = parts().find_map(|part| part["description"].as_str().map(str::to_owned));
            let tag = field["enum"][0]
                .as_str()
                .filter(|_| name == "type")
                .map(|tag| format!("Always `{tag}`."));
            let listed = glossary
                .iter()
                .filter(|((ending, own), _)| own == name && holder.ends_with(ending));
            let listed = listed
                .max_by_key(|((ending, _), _)| ending.len())
                .map(|(_, text)| (*text).to_owned());
            let of_type = parts().find_map(|part| types.get(referent(part)?).cloned());
            let is_text = parts()
                .any(|part| matches!(referent(part), Some("CombatantId" | "Name" | "Label")));
            if let Some(text) = own.or(tag).or(of_type.filter(|_| !is_text)).or(listed) {
                field["description"] = text.into();
            }
        }
    }
}

fn first_sentence(text: &str) -> String {
    text.replace('\n', " ").split_inclusive(". ").next().unwrap_or_default().trim_end().into()
}
