//! A schema compiled into the form that input is checked against.

use std::{
    collections::HashMap,
    ops::RangeInclusive,
    sync::{Arc, OnceLock},
};

use indexmap::IndexMap;
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    engine::primitives::{Id, Label, Name, slot_behind},
    spec::{
        components::Components,
        schema::{entries, has_type, list, referent, tag},
    },
};

// The bounds where a schema states none.
const MAX_NUMBER: f64 = 1_000_000.0;
const MAX_ITEMS: usize = 1_000;
const MAX_TEXT: usize = 65_536;
pub const MAX_NAME: usize = 200;

pub enum Shape {
    /// Free-form JSON, which is left as it is.
    Any,
    Flag,
    Number {
        whole: bool,
        range: RangeInclusive<f64>,
    },
    Text {
        length: RangeInclusive<usize>,
    },
    /// One of a few names.
    Word(Vec<String>),
    List {
        item: Arc<Shape>,
        length: RangeInclusive<usize>,
    },
    /// An object whose keys are the caller's, or any of `keys`.
    Map {
        keys: Option<Vec<String>>,
        value: Arc<Shape>,
        length: RangeInclusive<usize>,
    },
    Record(IndexMap<String, Field>),
    /// Records, by their `type`.
    Tagged(IndexMap<String, Arc<Shape>>),
    /// Shapes that are told apart by what they hold.
    Either(Vec<Arc<Shape>>),
    Nullable(Arc<Shape>),
    /// A schema within itself. It is filled in once the whole has been compiled.
    Within(Arc<OnceLock<Arc<Shape>>>),
}

pub struct Field {
    pub shape: Arc<Shape>,
    pub required: bool,
}

impl Shape {
    pub fn compile(schema: &Value, components: &Components) -> Arc<Self> {
        // utoipa cannot put a length on a reference, so the short kinds of text get theirs here.
        let short = Arc::new(Self::Text { length: 0..=MAX_NAME });
        let named = [Id::name(), Name::name(), Label::name()];
        let named = named.map(|name| (name.into_owned(), short.clone())).into();
        Compiler { components, named }.shape(schema)
    }
}

struct Compiler<'a> {
    components: &'a Components,
    named: HashMap<String, Arc<Shape>>,
}

impl Compiler<'_> {
    fn shape(&mut self, schema: &Value) -> Arc<Shape> {
        if let Some(name) = referent(schema) {
            return self.named(name);
        }
        let variants = schema["oneOf"].as_array().or(schema["anyOf"].as_array());
        let is_null = |variant: &Value| variant["type"] == "null";
        let shape = match variants {
            Some(variants) => self.union(variants.iter().filter(|v| !is_null(v)).collect()),
            None => Arc::new(self.plain(schema)),
        };
        let nullable = has_type(schema, "null") || variants.into_iter().flatten().any(is_null);
        if nullable { Arc::new(Shape::Nullable(shape)) } else { shape }
    }

    fn named(&mut self, name: &str) -> Arc<Shape> {
        let name = slot_behind(name).unwrap_or(name);
        if let Some(shape) = self.named.get(name) {
            return shape.clone();
        }
        let Some(schema) = self.components.schemas.get(name) else { return Arc::new(Shape::Any) };
        let whole = Arc::new(OnceLock::new());
        self.named.insert(name.to_owned(), Arc::new(Shape::Within(whole.clone())));
        let shape = self.shape(&self.components.merged(schema));
        whole.get_or_init(|| shape.clone());
        self.named.insert(name.to_owned(), shape.clone());
        shape
    }

    fn union(&mut self, variants: Vec<&Value>) -> Arc<Shape> {
        let tagged = |variant: &&Value| Some((tag(variant)?.to_owned(), self.shape(variant)));
        let tagged: Option<IndexMap<_, _>> = variants.iter().map(tagged).collect();
        match (tagged, variants.as_slice()) {
            (Some(tagged), [_, ..]) => Arc::new(Shape::Tagged(tagged)),
            (_, [only]) => self.shape(only),
            _ => Arc::new(Shape::Either(variants.iter().map(|v| self.shape(v)).collect())),
        }
    }

    fn plain(&mut self, schema: &Value) -> Shape {
        let is = |name| has_type(schema, name);
        if is("boolean") {
            Shape::Flag
        } else if is("integer") || is("number") {
            let min = schema["minimum"].as_f64().unwrap_or(-MAX_NUMBER);
            let max = schema["maximum"].as_f64().unwrap_or(MAX_NUMBER);
            Shape::Number { whole: is("integer"), range: min..=max }
        } else if is("string") {
            let text = || Shape::Text { length: bounds(schema, "Length", MAX_TEXT) };
            words(schema).map_or_else(text, Shape::Word)
        } else if is("array") {
            let length = bounds(schema, "Items", MAX_ITEMS);
            Shape::List { item: self.shape(&schema["items"]), length }
        } else if is("object") {
            self.object(schema)
        } else {
            Shape::Any
        }
    }

    fn object(&mut self, schema: &Value) -> Shape {
        let values = &schema["additionalProperties"];
        if values.is_object() || values == true {
            return Shape::Map {
                keys: words(self.components.resolve(&schema["propertyNames"])),
                value: self.shape(values),
                length: bounds(schema, "Properties", MAX_ITEMS),
            };
        }
        let fields = entries(schema, "properties").map(|(name, field)| {
            let required = list(schema, "required").iter().any(|listed| listed == name)
                && field.get("default").is_none();
            (name.clone(), Field { shape: self.shape(field), required })
        });
        Shape::Record(fields.collect())
    }
}

fn words(schema: &Value) -> Option<Vec<String>> {
    let words = schema["enum"].as_array()?.iter().filter_map(Value::as_str);
    Some(words.map(str::to_owned).collect())
}

fn bounds(schema: &Value, measure: &str, default_max: usize) -> RangeInclusive<usize> {
    let bound = |end| usize::try_from(schema[format!("{end}{measure}")].as_u64()?).ok();
    bound("min").unwrap_or(0)..=bound("max").unwrap_or(default_max)
}
