//! A set of named schemas, which notices when two different ones claim a name.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::schema::{self, entries, list, referent, referents};
use crate::engine::primitives::is_slot;

#[derive(Clone, Default)]
pub struct Components {
    pub schemas: BTreeMap<String, Value>,
    /// The names that were given to more than one thing.
    pub clashes: BTreeSet<String>,
}

fn tidied(schema: &impl Serialize) -> Value {
    let mut schema = serde_json::to_value(schema).unwrap_or_default();
    schema::tidy(&mut schema);
    schema
}

impl Components {
    pub fn add(&mut self, name: &str, schema: &impl Serialize) {
        let schema = tidied(schema);
        if *self.schemas.entry(name.to_owned()).or_insert_with(|| schema.clone()) != schema {
            self.clashes.insert(name.to_owned());
        }
    }

    /// Adds everything but slots that `T` refers to, and returns `T`'s own schema.
    pub fn collect<T: ToSchema>(&mut self) -> Value {
        let mut parts = Vec::new();
        T::schemas(&mut parts);
        parts.retain(|(name, _)| !is_slot(name));
        parts.iter().for_each(|(name, schema)| self.add(name, schema));
        if is_slot(&T::name()) { schema::reference(&T::name()) } else { tidied(&T::schema()) }
    }

    /// Adds a game's schemas, whose slots take the place of the empty ones.
    pub fn fill_slots(&mut self, game: &Self) {
        self.schemas.retain(|name, _| !is_slot(name));
        game.schemas.iter().for_each(|(name, schema)| self.add(name, schema));
        self.clashes.extend(game.clashes.iter().cloned());
    }

    /// What `schema` refers to, or else `schema` itself.
    pub fn resolve<'a>(&'a self, schema: &'a Value) -> &'a Value {
        let named = referent(schema).and_then(|name| self.schemas.get(name));
        named.map_or(schema, |named| self.resolve(named))
    }

    /// `schema` with the `allOf` of flattened structs made into one object, also in its variants.
    pub fn merged(&self, schema: &Value) -> Value {
        let mut merged = schema.clone();
        if let Some(Value::Array(variants)) = merged.get_mut("oneOf") {
            variants.iter_mut().for_each(|variant| *variant = self.merged(variant));
        }
        let Some(keywords) = merged.as_object_mut() else { return merged };
        let Some(Value::Array(parts)) = keywords.shift_remove("allOf") else { return merged };
        let parts: Vec<_> = parts.iter().map(|part| self.merged(self.resolve(part))).collect();
        let mut whole = join(&parts);
        whole.append(keywords);
        whole.into()
    }

    /// The objects that a union comes down to, through any unions within it.
    pub fn variants(&self, union: &Value) -> Vec<Value> {
        let union = self.merged(self.resolve(union));
        match union["oneOf"].as_array() {
            Some(variants) => variants.iter().flat_map(|inner| self.variants(inner)).collect(),
            None => Vec::from_iter(schema::has_type(&union, "object").then_some(union)),
        }
    }

    /// `roots` and all that they lead to, without going through those for which `stop` holds.
    pub fn reached<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a str>,
        stop: impl Fn(&str) -> bool,
    ) -> BTreeSet<String> {
        let mut reached = BTreeSet::new();
        let mut waiting = Vec::from_iter(roots);
        while let Some(name) = waiting.pop() {
            if reached.insert(name.to_owned()) {
                let parts = self.schemas.get(name).into_iter().flat_map(referents);
                waiting.extend(parts.filter(|part| !stop(part)));
            }
        }
        reached
    }
}

/// One object with the fields of all the parts. If one part is a union, each variant gets the rest.
fn join(parts: &[Value]) -> Map<String, Value> {
    if let Some(union) = parts.iter().find(|part| part["oneOf"].is_array()) {
        let rest = parts.iter().filter(|part| *part != union);
        let joined = |variant| join(&rest.clone().chain([variant]).cloned().collect::<Vec<_>>());
        let variants: Vec<_> = list(union, "oneOf").iter().map(joined).collect();
        return Map::from_iter([("oneOf".to_owned(), json!(variants))]);
    }
    let fields = parts.iter().flat_map(|part| entries(part, "properties"));
    let fields: Map<_, _> = fields.map(|(name, field)| (name.clone(), field.clone())).collect();
    let required: Vec<_> = parts.iter().flat_map(|part| list(part, "required")).collect();
    let first = |keyword: &str| parts.iter().find_map(|part| part.get(keyword)).cloned();
    let keywords = [
        ("type", Some("object".into())),
        ("description", first("description")),
        ("required", (!required.is_empty()).then(|| json!(required))),
        ("properties", Some(fields.into())),
        ("additionalProperties", first("additionalProperties")),
    ];
    keywords.into_iter().filter_map(|(keyword, value)| Some((keyword.to_owned(), value?))).collect()
}
