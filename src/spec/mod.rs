//! Each game's schemas, the reader that holds input to them, and the OpenAPI document.
//!
//! The reader and the document are made from the same schemas, so they cannot drift apart. This
//! module knows the engine and the wire types, and nothing of routes, stores or any one game.

mod components;
mod document;
mod input;
mod patches;
mod schema;
mod slots;

use std::{
    any::type_name,
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use parking_lot::RwLock;
use serde::de::DeserializeOwned;
use serde_json::Value;
use utoipa::ToSchema;

use self::{components::Components, input::Shape};
use crate::engine::{
    primitives::{Code, Refusal},
    ruleset::{Ruleset, RulesetInfo},
};

pub use document::{document, of_one_game};
pub use input::{decode, merge, parse};
pub use slots::Filling;

/// The schemas of one game, or those that need no game.
#[derive(Default)]
pub struct Schemas {
    game: Option<GameSchemas>,
    /// Each type's shape, compiled when it is first read.
    shapes: RwLock<HashMap<&'static str, Arc<Shape>>>,
}

struct GameSchemas {
    info: RulesetInfo,
    codes: &'static [Code],
    usual_attack: &'static str,
    /// A setup that starts at once.
    example: Value,
    /// A request for each slot that is a whole one.
    examples: BTreeMap<String, Value>,
    /// The game's own schemas, and under each slot's name a reference to the one that fills it.
    components: Components,
}

impl Schemas {
    /// `fill_more` fills the slots that are no part of a [`Ruleset`].
    pub fn of<R: Ruleset>(fill_more: impl FnOnce(&mut Filling)) -> Self {
        let mut filling = slots::fill::<R>();
        fill_more(&mut filling);
        let Filling { components, examples, .. } = filling;
        let example = serde_json::from_str(R::CATALOG.example).unwrap_or_default();
        let game = GameSchemas {
            info: R::CATALOG.info,
            codes: R::CATALOG.codes,
            usual_attack: R::CATALOG.usual_attack,
            example,
            examples,
            components,
        };
        Self { game: Some(game), ..Self::default() }
    }

    /// Reads `value` as a `T`, as people spell it, and refuses whatever its schema does not allow.
    pub fn read<T: DeserializeOwned + ToSchema>(&self, value: Value) -> Result<T, Refusal> {
        input::read(&self.shape::<T>(), value)
    }

    /// The same, where the JSON itself is wanted.
    pub fn conform<T: ToSchema>(&self, value: Value) -> Result<Value, Refusal> {
        input::read(&self.shape::<T>(), value)
    }

    fn shape<T: ToSchema>(&self) -> Arc<Shape> {
        if let Some(shape) = self.shapes.read().get(type_name::<T>()) {
            return shape.clone();
        }
        let mut components = Components::default();
        let root = components.collect::<T>();
        if let Some(game) = &self.game {
            components.fill_slots(&game.components);
        }
        let shape = Shape::compile(&components.merged(&root), &components);
        self.shapes.write().insert(type_name::<T>(), shape.clone());
        shape
    }
}
