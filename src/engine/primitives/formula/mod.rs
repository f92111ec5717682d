//! Amounts that depend on dice, stats and the moment, such as `2d6 + str - 1`.

mod parse;

use std::{borrow::Cow, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, OneOfBuilder, RefOr, Schema, Type},
};

use super::{names::Name, refusal::Refusal};

/// No formula comes to more than this, either way.
const LARGEST: i32 = 1_000_000;
const MOST_DICE: i32 = 100;

/// One that cannot be read is kept with its mistake, so that whoever checks a rule can point at it.
#[derive(Clone, Debug)]
pub struct Formula(Arc<Parsed>);

#[derive(Debug)]
struct Parsed {
    written: Written,
    tree: Result<Node, Refusal>,
    variables: Vec<Variable>,
    has_dice: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Number(i32),
    Text(String),
}

#[derive(Debug)]
enum Node {
    Number(i32),
    /// Its place among the formula's variables.
    Variable(usize),
    Dice {
        count: Box<Node>,
        sides: u8,
    },
    Operation(Operator, Box<[Node; 2]>),
}

#[derive(Clone, Copy, Debug)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

/// A name in a formula.
#[derive(Debug)]
pub struct Variable {
    /// Given where the name comes after `self.` or `target.`.
    pub of: Option<Whose>,
    pub name: Name,
    /// Where it starts, counting characters from 1.
    pub position: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whose {
    Owner,
    Target,
}

/// Some dice of one size, such as `2d6`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handful {
    pub count: u8,
    pub sides: u8,
}

impl Formula {
    fn new(written: Written) -> Self {
        let mut parser = parse::Parser::default();
        let tree = match &written {
            Written::Number(number) => Ok(Node::Number(*number)),
            Written::Text(text) => parser.read(text),
        };
        Self(Arc::new(Parsed {
            written,
            tree,
            variables: parser.variables,
            has_dice: parser.has_dice,
        }))
    }

    pub fn mistake(&self) -> Option<&Refusal> {
        self.0.tree.as_ref().err()
    }

    pub fn variables(&self) -> &[Variable] {
        &self.0.variables
    }

    pub fn has_dice(&self) -> bool {
        self.0.has_dice
    }

    /// What it comes to, if that is always the same.
    pub fn constant(&self) -> Option<i32> {
        (self.variables().is_empty() && !self.has_dice()).then(|| self.value(&|_| 0, &mut |_| 0))
    }

    /// The effort of working it out once.
    pub fn effort(&self) -> usize {
        let length = if let Written::Text(text) = &self.0.written { text.len() } else { 0 };
        1 + length / 4 + 20 * self.0.variables.len()
    }

    /// What it comes to. `roll` gives the sum of each handful of dice, from left to right.
    pub fn value(
        &self,
        read: &dyn Fn(&Variable) -> i32,
        roll: &mut dyn FnMut(Handful) -> i32,
    ) -> i32 {
        let read = |index: usize| self.0.variables.get(index).map_or(0, read);
        self.0.tree.as_ref().map_or(0, |tree| tree.value(&read, roll))
    }
}

impl Node {
    fn value(&self, read: &dyn Fn(usize) -> i32, roll: &mut dyn FnMut(Handful) -> i32) -> i32 {
        let value = match self {
            Self::Number(number) => *number,
            Self::Variable(index) => read(*index),
            Self::Dice { count, sides } => {
                let count = count.value(read, roll).clamp(0, MOST_DICE) as u8;
                roll(Handful { count, sides: *sides })
            }
            Self::Operation(operator, operands) => {
                let (left, right) = (operands[0].value(read, roll), operands[1].value(read, roll));
                match operator {
                    Operator::Add => left + right,
                    Operator::Subtract => left - right,
                    Operator::Multiply => left.saturating_mul(right),
                    Operator::Divide if right == 0 => 0,
                    Operator::Divide => (left * right.signum()).div_euclid(right.abs()),
                    Operator::Min => left.min(right),
                    Operator::Max => left.max(right),
                }
            }
        };
        value.clamp(-LARGEST, LARGEST)
    }
}

impl From<i32> for Formula {
    fn from(number: i32) -> Self {
        Self::new(Written::Number(number))
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self::new(Written::Text(text.into()))
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.0.written == other.0.written
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Written::deserialize(deserializer).map(Self::new)
    }
}

impl PartialSchema for Formula {
    fn schema() -> RefOr<Schema> {
        let description = "A whole number, or a sum such as `2d6 + str - 1`, `2 * degree` or `target.stamina / 2`.";
        OneOfBuilder::new()
            .item(ObjectBuilder::new().schema_type(Type::String).max_length(Some(parse::LONGEST)))
            .item(ObjectBuilder::new().schema_type(Type::Integer))
            .description(Some(description))
            .into()
    }
}

impl ToSchema for Formula {
    fn name() -> Cow<'static, str> {
        "Formula".into()
    }
}
