//! Finds what a program written against one OpenAPI document would trip over in another.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::properties::run::{list, text};

/// A request's schema may only come to accept more, and a response's to promise more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Request,
    Response,
}

struct Comparison<'a> {
    old: &'a Value,
    new: &'a Value,
    compared: BTreeSet<(&'a str, Way)>,
    breaks: Vec<String>,
}

pub fn between(old: &Value, new: &Value) -> Vec<String> {
    let mut comparison = Comparison { old, new, compared: BTreeSet::new(), breaks: Vec::new() };
    for (path, methods) in fields(&old["paths"]) {
        for (method, operation) in fields(methods) {
            let place = format!("{method} {path}");
            comparison.operation(&place, operation, &new["paths"][path][method]);
        }
    }
    // Generated clients name their types after these.
    for (name, schema) in fields(&old["components"]["schemas"]) {
        let successor = &new["components"]["schemas"][name];
        if comparison.kept(name, successor) {
            comparison.values(name, schema, successor);
        }
    }
    comparison.breaks
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn resolve<'a>(document: &'a Value, value: &'a Value) -> &'a Value {
    let Some(reference) = value["$ref"].as_str() else { return value };
    document.pointer(&reference[1..]).unwrap_or(&Value::Null)
}

fn words(value: &Value) -> BTreeSet<&str> {
    list(value).iter().map(text).chain(value.as_str()).collect()
}

impl<'a> Comparison<'a> {
    fn demand(&mut self, holds: bool, place: &str, fault: &str) -> bool {
        if !holds {
            self.breaks.push(format!("{place} {fault}"));
        }
        holds
    }

    fn kept(&mut self, place: &str, new: &Value) -> bool {
        self.demand(!new.is_null(), place, "is gone")
    }

    fn operation(&mut self, place: &str, old: &'a Value, new: &'a Value) {
        if !self.kept(place, new) {
            return;
        }
        self.demand(old["operationId"] == new["operationId"], place, "has another id");
        let secured = list(&old["security"]).iter().all(|way| list(&new["security"]).contains(way));
        self.demand(secured, place, "takes other credentials");
        self.parameters(place, old, new);

        let (body, successor) = (&old["requestBody"], &new["requestBody"]);
        let optional = body["required"] == true || successor["required"] != true;
        self.demand(optional, place, "needs a body");
        self.content(place, body, successor, Way::Request);

        for (status, response) in fields(&old["responses"]) {
            let place = format!("{place} {status}");
            let response = resolve(self.old, response);
            let successor = resolve(self.new, &new["responses"][status]);
            self.kept(&place, successor);
            self.content(&place, response, successor, Way::Response);
            for (name, _) in fields(&response["headers"]) {
                self.kept(&format!("{place} {name}"), &successor["headers"][name]);
            }
        }
    }

    fn parameters(&mut self, place: &str, old: &'a Value, new: &'a Value) {
        let all = |document, operation: &'a Value| -> Vec<&'a Value> {
            list(&operation["parameters"]).iter().map(|one| resolve(document, one)).collect()
        };
        let find = |among: &[&'a Value], wanted: &Value| {
            let same = |one: &&&Value| one["name"] == wanted["name"] && one["in"] == wanted["in"];
            among.iter().find(same).map_or(&Value::Null, |one| *one)
        };
        let (old, new) = (all(self.old, old), all(self.new, new));
        for parameter in &old {
            let place = format!("{place} {}", parameter["name"]);
            let successor = &find(&new, parameter)["schema"];
            self.schema(&place, &parameter["schema"], successor, Way::Request);
        }
        for parameter in new.iter().filter(|parameter| parameter["required"] == true) {
            let fault = format!("needs {}", parameter["name"]);
            self.demand(find(&old, parameter)["required"] == true, place, &fault);
        }
    }

    fn content(&mut self, place: &str, old: &'a Value, new: &'a Value, way: Way) {
        for (media, content) in fields(&old["content"]) {
            self.schema(place, &content["schema"], &new["content"][media]["schema"], way);
        }
    }

    fn schema(&mut self, place: &str, old: &'a Value, new: &'a Value, way: Way) {
        if old.is_null() || !self.kept(place, new) {
            return;
        }
        let name = old["$ref"].as_str().filter(|_| old["$ref"] == new["$ref"]);
        if name.is_some_and(|name| !self.compared.insert((name, way))) {
            return;
        }
        let place = name.and_then(|name| name.rsplit('/').next()).unwrap_or(place);
        let (old, new) = (resolve(self.old, old), resolve(self.new, new));

        let (narrow, wide) = if way == Way::Request { (old, new) } else { (new, old) };
        let (few, many) = (words(&narrow["type"]), words(&wide["type"]));
        let fits = many.is_empty() || !few.is_empty() && few.is_subset(&many);
        self.demand(fits, place, "has another type");
        for field in words(&wide["required"]).difference(&words(&narrow["required"])) {
            let fault = if way == Way::Request { "is required" } else { "may be missing" };
            self.demand(false, &format!("{place}.{field}"), fault);
        }
        self.values(place, old, new);
        if way == Way::Request {
            self.bounds(place, old, new);
        }

        for (field, schema) in fields(&old["properties"]) {
            self.schema(&format!("{place}.{field}"), schema, &new["properties"][field], way);
        }
        for inner in ["items", "additionalProperties"].into_iter().filter(|k| old[k].is_object()) {
            self.schema(&format!("{place}[]"), &old[inner], &new[inner], way);
        }
        for union in ["oneOf", "anyOf", "allOf"] {
            for (index, variant) in list(&old[union]).iter().enumerate() {
                let namesake = |other: &&Value| other["$ref"] == variant["$ref"];
                let successor = match variant.get("$ref") {
                    Some(_) => list(&new[union]).iter().find(namesake).unwrap_or(&Value::Null),
                    None => &new[union][index],
                };
                self.schema(&format!("{place}.{union}[{index}]"), variant, successor, way);
            }
        }
    }

    /// A list of values may grow either way, since clients are told to expect new ones.
    fn values(&mut self, place: &str, old: &Value, new: &Value) {
        self.demand(old["const"] == new["const"], place, "is another constant");
        for value in list(&old["enum"]).iter().filter(|_| new["enum"].is_array()) {
            self.demand(list(&new["enum"]).contains(value), place, &format!("has lost {value}"));
        }
    }

    fn bounds(&mut self, place: &str, old: &Value, new: &Value) {
        self.demand(old["enum"].is_array() || new["enum"].is_null(), place, "takes fewer values");
        for (bound, limit) in fields(new).filter_map(|(key, value)| Some((key, value.as_f64()?))) {
            // The introduction gives this bound to every list that states none.
            let before = old[bound].as_f64().or((bound == "maxItems").then_some(1000.0));
            let tighter = bound.starts_with("max") && before.is_none_or(|old| limit < old)
                || bound.starts_with("min") && before.is_none_or(|old| limit > old);
            self.demand(!tighter, place, &format!("has a tighter {bound}"));
        }
    }
}
