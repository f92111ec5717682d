//! Text to JSON, refusing what serde_json lets by: repeated keys, deep nesting, and NUL.

use std::{cell::Cell, fmt};

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::{excerpt, hints, step};
use crate::engine::primitives::{Code, Refusal, refusal};

/// serde_json reads an object with such a key as something else.
const RESERVED_KEY: &str = "$serde_json::private::";

pub fn parse(text: &str, max_depth: usize, max_values: usize) -> Result<Value, Refusal> {
    let (refusal, values) = (Cell::new(None), Cell::new(0));
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = Strict { depth: 0, max_depth, values: &values, max_values, refusal: &refusal }
        .deserialize(&mut parser);
    let value = value.and_then(|value| parser.end().map(|()| value));
    value.map_err(|error| refusal.take().unwrap_or_else(|| hints::explain(text, &error)))
}

#[derive(Clone, Copy)]
struct Strict<'a> {
    depth: usize,
    max_depth: usize,
    values: &'a Cell<usize>,
    max_values: usize,
    /// serde's errors hold only a message, so the refusal travels beside them.
    refusal: &'a Cell<Option<Refusal>>,
}

impl Strict<'_> {
    fn refuse<E: Error>(self, refusal: Refusal) -> E {
        self.refusal.set(Some(refusal));
        E::custom("refused")
    }

    /// Adds a step to the pointer of a refusal on its way out.
    fn at(self, step: &str) {
        self.refusal.set(self.refusal.take().map(|refusal| refusal.at(step)));
    }

    fn deeper<E: Error>(self) -> Result<Self, E> {
        let depth = self.depth + 1;
        let within = Refusal::within("JSON nesting", depth, self.max_depth);
        within.map(|()| Self { depth, ..self }).map_err(|refusal| self.refuse(refusal))
    }

    /// Counts one more key or value.
    fn count<E: Error>(self) -> Result<(), E> {
        self.values.update(|values| values + 1);
        Refusal::within("JSON keys and values in a body", self.values.get(), self.max_values)
            .map_err(|refusal| self.refuse(refusal))
    }

    fn storable<E: Error>(self, text: &str) -> Result<(), E> {
        if text.contains('\0') {
            let nul = refusal!(Code::INVALID, "The text holds a NUL, which cannot be stored.");
            return Err(self.refuse(nul));
        }
        Ok(())
    }

    fn validate_key<E: Error>(self, key: &str, object: &Map<String, Value>) -> Result<(), E> {
        let refusal = if object.contains_key(key) {
            refusal!(Code::INVALID, "`{field}` is given twice.", field = &*excerpt(key))
        } else if key.starts_with(RESERVED_KEY) {
            refusal!(Code::INVALID, "The key `{field}` cannot be stored.", field = &*excerpt(key))
        } else {
            return self.storable(key);
        };
        Err(self.refuse(refusal.at(step(key))))
    }
}

impl<'de> DeserializeSeed<'de> for Strict<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        self.count()?;
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        self.storable(text).map(|()| text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = source
            .next_element_seed(inner)
            .inspect_err(|_| self.at(&format!("/{}", items.len())))?
        {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut object = Map::new();
        while let Some(key) = source.next_key::<String>()? {
            self.count()?;
            self.validate_key(&key, &object)?;
            let value = source.next_value_seed(inner).inspect_err(|_| self.at(&step(&key)))?;
            object.insert(key, value);
        }
        Ok(object.into())
    }
}
