//! Small operations on one JSON Schema, held as plain JSON.

use serde_json::{Map, Value, json};

const REFERENCE: &str = "#/components/schemas/";

pub fn reference(name: &str) -> Value {
    json!({"$ref": format!("{REFERENCE}{name}")})
}

/// The component that `schema` refers to, if it is a reference.
pub fn referent(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(REFERENCE)
}

/// The items of a keyword that holds a list.
pub fn list<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

/// The entries of a keyword that holds an object.
pub fn entries<'a>(
    schema: &'a Value,
    keyword: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    schema[keyword].as_object().into_iter().flatten()
}

/// Whether `type` is `name`, or is a list that holds it.
pub fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || list(schema, "type").iter().any(|listed| listed == name)
}

/// The `type` that marks one variant of a tagged union.
pub fn tag(variant: &Value) -> Option<&str> {
    match list(&variant["properties"]["type"], "enum") {
        [Value::String(tag)] => Some(tag),
        _ => None,
    }
}

/// `side_step` as `SideStep`.
pub fn pascal_case(name: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.split(['_', '-', ' ']).map(capitalised).collect()
}

/// Every component that is named anywhere in `json`.
pub fn referents(json: &Value) -> Vec<&str> {
    match json {
        Value::Object(object) => {
            referent(json).into_iter().chain(object.values().flat_map(referents)).collect()
        }
        Value::Array(items) => items.iter().flat_map(referents).collect(),
        _ => Vec::new(),
    }
}

/// Points every reference in `json` at the name that `rename` gives for it.
pub fn redirect(json: &mut Value, rename: &impl Fn(&str) -> String) {
    if let Some(name) = referent(json).map(rename) {
        json["$ref"] = format!("{REFERENCE}{name}").into();
    }
    match json {
        Value::Object(object) => object.values_mut().for_each(|inner| redirect(inner, rename)),
        Value::Array(items) => items.iter_mut().for_each(|inner| redirect(inner, rename)),
        _ => {}
    }
}

/// Rewrites what utoipa emits and client generators misread, throughout one schema.
pub fn tidy(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    // openapi-typescript would make a field that has a default required.
    let default = keywords.shift_remove("default");
    if keywords
        .get("propertyNames")
        .is_some_and(|names| names["type"] == "string" && names["enum"].is_null())
    {
        keywords.shift_remove("propertyNames");
    }
    unwrap_lone_reference(keywords);
    raise(keywords, "oneOf", "/0", "description");
    raise(keywords, "additionalProperties", "", "examples");
    default.iter().for_each(|default| mention_default(keywords, default));
    let required = keywords.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (keyword, held) in keywords {
        match (keyword.as_str(), held) {
            ("properties", Value::Object(fields)) => {
                for (name, field) in fields {
                    // A field that answers always carry keeps its default, which says that a request may leave it out.
                    let kept =
                        field.get("default").filter(|_| required.contains(&json!(name))).cloned();
                    tidy_inline(field);
                    kept.into_iter().for_each(|default| field["default"] = default);
                }
            }
            ("oneOf" | "anyOf" | "allOf", Value::Array(parts)) => parts.iter_mut().for_each(tidy),
            ("items" | "additionalProperties", inner) => tidy_inline(inner),
            _ => {}
        }
    }
}

/// A bare `type: object` that has no name is free-form, but generators read it as having no keys.
pub fn tidy_inline(schema: &mut Value) {
    tidy(schema);
    let is_bare = schema["properties"].is_null() && schema["additionalProperties"].is_null();
    if is_bare && has_type(schema, "object") {
        schema["additionalProperties"] = json!({});
    }
}

/// Says a simple default in words, unless the description already speaks of it.
fn mention_default(keywords: &mut Map<String, Value>, default: &Value) {
    let said = keywords.get("description").and_then(Value::as_str).unwrap_or_default();
    let is_simple = default.is_boolean() || default.is_number() || default.is_string();
    if is_simple && !said.contains("default") {
        let description = format!("{said} The default is `{default}`.");
        keywords.insert("description".into(), description.trim_start().into());
    }
}

/// Takes null out of what `schema` allows.
pub fn never_null(schema: &mut Value) {
    if let [kind, null] = list(schema, "type")
        && null == "null"
    {
        schema["type"] = kind.clone();
    }
    if let Some(Value::Array(forms)) = schema.get_mut("oneOf") {
        forms.retain(|form| form["type"] != "null");
    }
    tidy_inline(schema);
}

/// utoipa puts an optional field's description, and a map's examples, one level too deep.
fn raise(keywords: &mut Map<String, Value>, holder: &str, pointer: &str, keyword: &str) {
    if keywords.get("oneOf").is_some_and(|variants| variants[1]["type"] != "null") {
        return;
    }
    let inner = keywords.get_mut(holder).and_then(|held| held.pointer_mut(pointer));
    if let Some(raised) = inner.and_then(|inner| inner.as_object_mut()?.shift_remove(keyword)) {
        keywords.entry(keyword).or_insert(raised);
    }
}

/// utoipa wraps a reference in a union of one in order to give it a default.
fn unwrap_lone_reference(keywords: &mut Map<String, Value>) {
    for keyword in ["oneOf", "allOf"] {
        if let Some([Value::Object(lone)]) =
            keywords.get(keyword).and_then(Value::as_array).map(Vec::as_slice)
            && lone.contains_key("$ref")
        {
            let lone = lone.clone();
            keywords.shift_remove(keyword);
            keywords.extend(lone);
        }
    }
}
