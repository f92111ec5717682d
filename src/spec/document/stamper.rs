//! One game's copy of the routes and schemas that are written for all.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::{examples, operations};
use crate::{
    engine::primitives::is_slot,
    spec::{
        GameSchemas,
        components::Components,
        schema::{list, pascal_case, redirect, reference, referent, referents, tag},
    },
};

/// The schemas as one game has them or, with no game, as they are written.
pub struct Stamper<'a> {
    game: Option<&'a GameSchemas>,
    components: Components,
    /// The schemas that lead to a slot, and so differ from game to game.
    varying: BTreeSet<String>,
}

impl<'a> Stamper<'a> {
    pub fn new(written: &Components, game: Option<&'a GameSchemas>) -> Self {
        let mut whole = written.clone();
        if let Some(game) = game {
            whole.fill_slots(&game.components);
        }
        let mut components =
            Components { schemas: BTreeMap::new(), clashes: whole.clashes.clone() };
        for (name, schema) in &whole.schemas {
            let schema = lift_variants(name, whole.merged(schema), &mut components);
            components.add(name, &schema);
        }
        let leads_to_slot = |name: &&String| {
            components.reached([name.as_str()], |_| false).iter().any(|part| is_slot(part))
        };
        let varying = components.schemas.keys().filter(leads_to_slot).cloned().collect();
        Self { game, components, varying }
    }

    /// This game's copy of one path. The schemas that it needs are added to `document`.
    pub fn stamp(&self, template: &str, path: &Value, document: &mut Components) -> Value {
        let mut path = path.clone();
        for (method, operation) in path.as_object_mut().into_iter().flatten() {
            operations::complete(operation, method, template, self.game.map(|game| game.info));
            if let Some(game) = self.game {
                examples::add(operation, game, &self.components);
            }
        }
        let needed = referents(&path).into_iter().chain(["Problem"]);
        for name in self.components.reached(needed, |_| false) {
            let Some(mut schema) = self.components.schemas.get(&name).cloned() else { continue };
            if !(is_slot(&name) && referent(&schema).is_some()) {
                redirect(&mut schema, &|name| self.name_of(name));
                discriminate(&mut schema, self.components.schemas.get(&name), &self.components);
                self.pin_ruleset(&name, &mut schema);
                document.add(&self.name_of(&name), &schema);
            }
        }
        document.clashes.extend(self.components.clashes.iter().cloned());
        redirect(&mut path, &|name| self.name_of(name));
        path
    }

    /// A game's own view names that game, so that a client can tell a union of them apart.
    fn pin_ruleset(&self, name: &str, schema: &mut Value) {
        if let Some(game) = self.game.filter(|_| self.varying.contains(name))
            && schema["properties"]["ruleset"]["type"] == "string"
        {
            schema["properties"]["ruleset"]["enum"] = json!([game.info.id]);
        }
    }

    /// What the document calls this game's copy of a schema.
    fn name_of(&self, name: &str) -> String {
        let filling =
            self.components.schemas.get(name).filter(|_| is_slot(name)).and_then(referent);
        match (filling, self.game.map(|game| game.info.prefix)) {
            (Some(filling), _) => self.name_of(filling),
            (None, Some(prefix)) if self.varying.contains(name) && !name.starts_with(prefix) => {
                format!("{prefix}{name}")
            }
            _ => name.to_owned(),
        }
    }
}

/// Makes each variant of a tagged union a component, since generators number those with no name.
fn lift_variants(name: &str, mut union: Value, components: &mut Components) -> Value {
    for variant in union.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten() {
        let Some(tag) = tag(variant).map(pascal_case) else { continue };
        let title = variant.as_object_mut().and_then(|keywords| keywords.shift_remove("title"));
        let title = title.as_ref().and_then(Value::as_str);
        let name = title.map_or_else(|| format!("{name}{tag}"), str::to_owned);
        components.add(&name, variant);
        *variant = reference(&name);
    }
    union
}

/// Gives a tagged union its discriminator. Without the mapping, generators take a variant's name
/// for its tag. `written` is the same union before its references were renamed.
fn discriminate(union: &mut Value, written: Option<&Value>, components: &Components) {
    let variants = written.map_or(&[][..], |written| list(written, "oneOf"));
    let mapping: Option<Map<_, _>> = (variants.iter().zip(list(union, "oneOf")))
        .map(|(old, new)| Some((tag(components.resolve(old))?.to_owned(), new["$ref"].clone())))
        .collect();
    if let Some(mapping) = mapping.filter(|mapping| !mapping.is_empty()) {
        union["discriminator"] = json!({"propertyName": "type", "mapping": mapping});
    }
}
