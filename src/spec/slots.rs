//! Which of a game's types fills each slot of the wire types.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{
    components::Components,
    patches,
    schema::{entries, pascal_case, reference, tag},
};
use crate::engine::{
    model::{CommonAction, CoreEvent, Order, RecordSummary, TableSettings, Using},
    primitives::{
        GameAction, GameDerived, GameEquipment, GameEvent, GameFighter, GameMap, GameMapPatch,
        GamePosition, GameScene, GameSettings, GameSettingsPatch, GameSheet, GameSheetPatch,
        GameTerrain, Slot,
    },
    ruleset::Ruleset,
};

/// A game's schemas, with each slot as a reference to one of them.
pub fn fill<R: Ruleset>() -> Filling {
    let mut game = Filling { prefix: R::CATALOG.info.prefix, ..Filling::default() };
    game.plain::<GameSheet, R::Sheet>();
    game.plain::<GameDerived, R::Derived>();
    game.plain::<GameMap, R::Map>();
    game.plain::<GameTerrain, R::Terrain>();
    game.plain::<GamePosition, R::Position>();
    game.plain::<GameFighter, R::FighterView>();
    game.plain::<GameScene, R::SceneView>();
    game.plain::<GameEquipment, R::Equipment>();

    let (own, using) = (
        game.variants::<R::Action>(&game.name::<GameAction>()),
        game.components.collect::<Using>(),
    );
    let with_using = |action: &Value| {
        game.components.merged(&json!({"title": action["title"], "allOf": [action, using]}))
    };
    let actions = [
        own.iter().map(with_using).collect(),
        game.variants::<CommonAction>("Action"),
        game.variants::<Order>("Order"),
    ];
    let events = [
        game.variants::<CoreEvent>("Event"),
        game.variants::<RecordSummary>("Event"),
        game.variants::<R::Event>(&game.name::<GameEvent>()),
    ];
    let is_told =
        |event: &&Value| tag(event).is_none_or(|kind| !R::CATALOG.untold_events.contains(&kind));
    let events = events.iter().flatten().filter(is_told).map(|event| game.with_text(event));
    let events = events.collect();
    let settings =
        [game.components.collect::<TableSettings>(), game.components.collect::<R::Settings>()];

    game.union::<GameAction>(actions.concat());
    game.union::<GameEvent>(events);
    let fields = settings.iter().flat_map(|part| entries(part, "properties"));
    game.distinct::<GameSettings>(fields.map(|(name, _)| name.as_str()));
    game.compound::<GameSettings>(json!({"allOf": settings}));

    game.patch::<GameSheetPatch, GameSheet>();
    game.patch::<GameSettingsPatch, GameSettings>();
    game.patch::<GameMapPatch, GameMap>();
    game
}

/// One game's schemas, as they are collected.
#[derive(Default)]
pub struct Filling {
    prefix: &'static str,
    pub(super) components: Components,
    /// By slot, for those that are a whole request.
    pub(super) examples: BTreeMap<String, Value>,
}

impl Filling {
    /// `GameAction` as `WildsAction`.
    fn name<S: Slot>(&self) -> String {
        format!("{}{}", self.prefix, S::PART)
    }

    fn plain<S: Slot, T: ToSchema>(&mut self) {
        let schema = self.components.collect::<T>();
        // A list or a number has no name of its own.
        let is_named = schema["type"].is_null() || schema["type"] == "object";
        let name = if is_named { T::name().into_owned() } else { self.name::<S>() };
        self.components.add(&name, &schema);
        self.components.add(&S::name(), &reference(&name));
    }

    /// Fills a slot that is the whole body of a request.
    pub fn request<S: Slot, T: ToSchema>(&mut self, example: Value) {
        let (name, schema) = (self.name::<S>(), self.components.collect::<T>());
        self.components.add(&name, &schema);
        self.components.add(&S::name(), &reference(&name));
        self.examples.insert(S::name().into(), example);
    }

    /// A schema made of the game's part and the common part, which takes the name of the former.
    fn compound<S: Slot>(&mut self, mut schema: Value) {
        schema["description"] = json!(S::schema())["description"].take();
        let schema = self.components.merged(&schema);
        self.components.schemas.insert(self.name::<S>(), schema);
        self.components.add(&S::name(), &reference(&self.name::<S>()));
    }

    fn patch<S: Slot, Whole: ToSchema>(&mut self) {
        let whole = self.components.schemas.get(&*Whole::name()).cloned().unwrap_or_default();
        let patch = patches::of(&whole, &mut self.components);
        self.components.add(&S::name(), &patch);
    }

    fn union<S: Slot>(&mut self, variants: Vec<Value>) {
        self.distinct::<S>(variants.iter().filter_map(tag));
        self.compound::<S>(json!({"oneOf": variants}));
    }

    /// Notes a clash where the game uses a field or a `type` that all games already have.
    fn distinct<'a, S: Slot>(&mut self, names: impl Iterator<Item = &'a str>) {
        let (slot, mut seen) = (self.name::<S>(), BTreeSet::new());
        let repeated = names.filter(|name| !seen.insert(*name));
        self.components.clashes.extend(repeated.map(|name| format!("{slot}.{name}")));
    }

    /// The variants of `T`, each titled with the name that the document will give it.
    fn variants<T: ToSchema>(&mut self, family: &str) -> Vec<Value> {
        let union = self.components.collect::<T>();
        let mut variants = self.components.variants(&union);
        for variant in &mut variants {
            let name = pascal_case(tag(variant).unwrap_or_default());
            variant["title"] = format!("{family}{name}").into();
        }
        variants
    }

    fn with_text(&self, event: &Value) -> Value {
        let text = json!({"type": "string", "description": "One plain sentence, for a chat log."});
        let told = json!({"required": ["text"], "properties": {"text": text}});
        self.components.merged(&json!({"title": event["title"], "allOf": [event, told]}))
    }
}
