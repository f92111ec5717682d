//! Holds JSON to a shape, respelling what is unambiguous and refusing the rest.

use std::{collections::HashSet, fmt, ops::RangeInclusive, sync::Arc};

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{
    excerpt,
    shape::{Field, MAX_NAME, Shape},
    step,
};
use crate::engine::primitives::{Code, Name, Refusal, refusal};

/// What a sentence calls the value at fault.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Body,
    Field(&'a str),
    ItemOf(&'a str),
}

impl Place<'_> {
    fn field(&self) -> &str {
        match self {
            Self::Body => "value",
            Self::Field(name) | Self::ItemOf(name) => name,
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Body => f.write_str("The body"),
            Self::Field(name) => write!(f, "`{}`", excerpt(name)),
            Self::ItemOf(name) => write!(f, "Each of `{}`", excerpt(name)),
        }
    }
}

type Object = Map<String, Value>;

impl Shape {
    pub(super) fn conform(&self, value: &mut Value, place: Place) -> Result<(), Refusal> {
        match (self, &mut *value) {
            (Self::Any, _) | (Self::Nullable(_), Value::Null) | (Self::Flag, Value::Bool(_)) => {
                Ok(())
            }
            (Self::Within(whole), _) => {
                whole.get().map_or(Ok(()), |shape| shape.conform(value, place))
            }
            (Self::Nullable(shape), _) => shape.conform(value, place),
            (Self::Number { whole, range }, Value::Number(_)) => {
                number(value, *whole, range, place)
            }
            (Self::Text { length }, Value::String(text)) => {
                within(text.chars().count(), length, "characters", place)
            }
            (Self::Word(words), Value::String(text)) => respell(text, words.iter(), place.field()),
            (Self::List { item, length }, Value::Array(items)) => {
                within(items.len(), length, "items", place)?;
                items.iter_mut().enumerate().try_for_each(|(index, value)| {
                    let conformed = item.conform(value, Place::ItemOf(place.field()));
                    conformed.map_err(|refusal| refusal.at(format_args!("/{index}")))
                })
            }
            (Self::Map { keys, value: shape, length }, Value::Object(object)) => {
                within(object.len(), length, "entries", place)?;
                map(object, keys.as_deref(), shape)
            }
            (Self::Record(fields), Value::Object(object)) => record(object, fields),
            (Self::Record(fields), Value::String(text))
                if let Some(field) = named_by(fields, place) =>
            {
                *value = Object::from_iter([(field.clone(), Value::from(&**text))]).into();
                self.conform(value, place)
                    .map_err(|refusal| Refusal { pointer: None, ..refusal }.at(""))
            }
            (Self::Tagged(variants), Value::Object(object)) => {
                variant(object, variants, place)?.conform(value, place)
            }
            (Self::Either(shapes), value) if self.takes(value) => either(value, shapes, place),
            _ => Err(self.mismatch(value, place)),
        }
    }

    /// Whether `value` is the right kind of JSON, whatever it holds.
    fn takes(&self, value: &Value) -> bool {
        match self {
            Self::Any => true,
            Self::Flag => value.is_boolean(),
            Self::Number { .. } => value.is_number(),
            Self::Text { .. } | Self::Word(_) => value.is_string(),
            Self::List { .. } => value.is_array(),
            Self::Map { .. } | Self::Record(_) | Self::Tagged(_) => value.is_object(),
            Self::Either(shapes) => shapes.iter().any(|shape| shape.takes(value)),
            Self::Within(whole) => whole.get().is_none_or(|shape| shape.takes(value)),
            Self::Nullable(shape) => value.is_null() || shape.takes(value),
        }
    }

    fn in_words(&self) -> String {
        match self {
            Self::Any => "any JSON".into(),
            Self::Flag => "true or false".into(),
            Self::Number { whole: true, .. } => "a whole number".into(),
            Self::Number { .. } => "a number".into(),
            Self::Text { .. } => "text".into(),
            Self::Word(words) if (1..=8).contains(&words.len()) => {
                format!("`{}`", words.join("` or `"))
            }
            Self::Word(_) => "a name".into(),
            Self::List { .. } => "a list".into(),
            Self::Record(fields) if (1..=4).contains(&fields.len()) => {
                let names: Vec<_> = fields.keys().map(String::as_str).collect();
                format!("an object (with `{}`)", names.join("`, `"))
            }
            Self::Map { .. } | Self::Record(_) => "an object".into(),
            Self::Tagged(_) => "an object with a `type`".into(),
            Self::Either(shapes) if shapes.is_empty() => "left out".into(),
            Self::Either(shapes) => {
                Vec::from_iter(shapes.iter().map(|s| s.in_words())).join(" or ")
            }
            Self::Nullable(shape) => shape.in_words(),
            Self::Within(whole) => whole.get().map(|shape| shape.in_words()).unwrap_or_default(),
        }
    }

    fn mismatch(&self, value: &Value, place: Place) -> Refusal {
        must_be(place, &self.in_words(), value)
    }
}

fn must_be(place: Place, expected: &str, value: &Value) -> Refusal {
    let given = match value {
        Value::String(text) => format!("the text \"{}\"", excerpt(text)),
        Value::Array(_) => "a list".into(),
        Value::Object(_) => "an object".into(),
        _ => value.to_string(),
    };
    let refusal = refusal!(
        Code::INVALID,
        "{subject} must be {expected}, not {given}.",
        subject = &*place.to_string(),
        expected = expected,
        given = &*given,
    );
    refusal.at("")
}

fn number(
    value: &mut Value,
    whole: bool,
    range: &RangeInclusive<f64>,
    place: Place,
) -> Result<(), Refusal> {
    let number = value.as_f64().unwrap_or(f64::NAN);
    if !range.contains(&number) {
        return Err(must_be(place, &format!("from {} to {}", range.start(), range.end()), value));
    }
    if whole && value.is_f64() {
        if number.fract() != 0.0 {
            return Err(must_be(place, "a whole number", value));
        }
        *value = (number as i64).into();
    }
    Ok(())
}

fn within(
    size: usize,
    range: &RangeInclusive<usize>,
    units: &str,
    place: Place,
) -> Result<(), Refusal> {
    if range.contains(&size) {
        return Ok(());
    }
    let (bound, limit) =
        if size > *range.end() { ("at most", range.end()) } else { ("at least", range.start()) };
    Err(refusal!(
        Code::INVALID,
        "{subject} takes {bound} {limit} {units}; this has {size}.",
        subject = &*place.to_string(),
        bound = bound,
        limit = *limit,
        units = if *limit == 1 { units.trim_end_matches('s') } else { units },
        size = size,
    ))
}

/// Makes `Side Step`, `side-step` or `SideStep` into the known `side_step`.
fn respell<'a>(
    text: &mut String,
    known: impl Iterator<Item = &'a String> + Clone,
    what: &str,
) -> Result<(), Refusal> {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let is_filler =
            |c: &char| c.is_whitespace() || matches!(c, '_' | '-' | '‑' | '–' | '\'' | '’');
        text.chars().filter(move |c| !is_filler(c)).flat_map(char::to_lowercase)
    }
    if known.clone().any(|word| word == text) {
        return Ok(());
    }
    let given: Vec<char> = letters(text).collect();
    let word = known.clone().find(|word| letters(word).eq(given.iter().copied()));
    let unknown = || Refusal::unknown(what, &excerpt(text), known.map(String::as_str));
    *text = word.ok_or_else(unknown)?.clone();
    Ok(())
}

fn missing(field: &str, shape: &str) -> Refusal {
    refusal!(
        Code::INVALID,
        "`{field}` is missing; it must be {expected}.",
        field = field,
        expected = shape
    )
    .at(step(field))
}

/// The `id` or `name` that is all a record needs, so that `"sword"` can stand for `{"id": "sword"}`.
fn named_by<'a>(fields: &'a IndexMap<String, Field>, place: Place) -> Option<&'a String> {
    let mut required = fields.iter().filter(|(_, field)| field.required).map(|(name, _)| name);
    let first = required.next().filter(|name| matches!(name.as_str(), "id" | "name"));
    first.filter(|_| required.next().is_none() && !matches!(place, Place::Body))
}

fn record(object: &mut Object, fields: &IndexMap<String, Field>) -> Result<(), Refusal> {
    let mut has_blanks = false;
    for (key, value) in object.iter_mut() {
        let conformed = match fields.get(key) {
            Some(field) if value.is_null() && !field.required => {
                has_blanks = true;
                Ok(())
            }
            Some(field) => field.shape.conform(value, Place::Field(key)),
            None => {
                Err(Refusal::unknown("field", &excerpt(key), fields.keys().map(String::as_str)))
            }
        };
        conformed.map_err(|refusal| refusal.at(step(key)))?;
    }
    if has_blanks {
        object.retain(|key, value| !value.is_null() || fields.get(key).is_some_and(|f| f.required));
    }
    // A field that answers always carry, but that may be null, is not needed in a request.
    let is_needed = |field: &Field| field.required && !field.shape.takes(&Value::Null);
    match fields.iter().find(|(name, field)| is_needed(field) && !object.contains_key(*name)) {
        Some((name, field)) => Err(missing(name, &field.shape.in_words())),
        None => Ok(()),
    }
}

fn map(object: &mut Object, keys: Option<&[String]>, shape: &Shape) -> Result<(), Refusal> {
    if matches!((keys, shape), (None, Shape::Any)) {
        return Ok(());
    }
    let mut names = HashSet::new();
    for (given, mut value) in std::mem::take(object) {
        let at = |refusal: Refusal| refusal.at(step(&given));
        let mut key = given.clone();
        match keys {
            Some(keys) => respell(&mut key, keys.iter(), "key"),
            None => within(key.chars().count(), &(0..=MAX_NAME), "characters", Place::Field(&key)),
        }
        .map_err(at)?;
        // Keys become names later, when `AP` would silently replace `ap`.
        if !names.insert(Name::from(key.as_str())) {
            return Err(at(refusal!(Code::INVALID, "`{field}` is given twice.", field = &*key)));
        }
        shape.conform(&mut value, Place::Field(&given)).map_err(at)?;
        object.insert(key, value);
    }
    Ok(())
}

fn variant<'a>(
    object: &mut Object,
    variants: &'a IndexMap<String, Arc<Shape>>,
    place: Place,
) -> Result<&'a Shape, Refusal> {
    let expected = || {
        let some: Vec<_> = variants.keys().take(3).map(String::as_str).collect();
        format!("a name such as `{}`", some.join("` or `"))
    };
    let tag = match object.get_mut("type") {
        Some(Value::String(tag)) => tag,
        Some(other) => return Err(must_be(Place::Field("type"), &expected(), other).at("/type")),
        None => return Err(missing("type", &expected())),
    };
    if !variants.contains_key(tag) {
        let what = if place.field() == "action" { "action" } else { "type" };
        respell(tag, variants.keys(), what).map_err(|refusal| refusal.at("/type"))?;
    }
    variants.get(tag).map(|shape| &**shape).ok_or_else(|| missing("type", &expected()))
}

/// Takes the first shape that fits, or else the refusal of the one that fitted furthest.
fn either(value: &mut Value, shapes: &[Arc<Shape>], place: Place) -> Result<(), Refusal> {
    let mut refusals = Vec::new();
    for shape in shapes {
        if shape.takes(value) {
            let mut attempt = value.clone();
            match shape.conform(&mut attempt, place) {
                Ok(()) => {
                    *value = attempt;
                    return Ok(());
                }
                Err(refusal) => refusals.push(refusal),
            }
        }
    }
    let depth =
        |refusal: &Refusal| refusal.pointer.as_deref().unwrap_or_default().matches('/').count();
    refusals.into_iter().rev().max_by_key(depth).map_or(Ok(()), Err)
}
