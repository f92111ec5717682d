//! JSON merge patches, whose keys are names that people spell as they like.

use serde_json::Value;

use crate::engine::primitives::Name;

/// The one field whose keys are not names.
const VERBATIM: &str = "metadata";

/// Applies `patch`, in which `HP` or `Life Points` stands for a key `hp` or `life_points`.
pub fn merge(document: &mut Value, mut patch: Value) {
    respell(&mut patch, document);
    json_patch::merge(document, &patch);
}

fn respell(patch: &mut Value, document: &Value) {
    let Value::Object(fields) = patch else { return };
    for (given, mut value) in std::mem::take(fields) {
        let name = Name::from(given.as_str());
        let key = if document.get(&*name).is_some() { String::from(&*name) } else { given };
        if key != VERBATIM {
            respell(&mut value, &document[&key]);
        }
        fields.insert(key, value);
    }
}
