//! Which of a game's types fills each slot of the wire types.

use std::{any::type_name, collections::BTreeSet};

use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{
    components::Components,
    patches,
    schema::{entries, pascal_case, reference, tag},
};
use crate::{
    engine::{CommonAction, CoreEvent, Notice, Order, Ruleset, TableSettings},
    wire::{
        GameAction, GameDerived, GameEquipment, GameEvent, GameFighter, GameMap, GameMapPatch,
        GamePosition, GameScene, GameSettings, GameSettingsPatch, GameSheet, GameSheetPatch,
        GameTerrain,
    },
};

/// What the name of every slot, and of no other schema, starts with.
const SLOT: &str = "Game";

pub fn is_slot(name: &str) -> bool {
    name.starts_with(SLOT)
}

/// A game's schemas, with each slot as a reference to one of them.
pub fn fill<R: Ruleset>() -> Components {
    let mut game = Filling { prefix: R::INFO.prefix, components: Components::default() };
    game.plain::<GameSheet, R::Sheet>();
    game.plain::<GameDerived, R::Derived>();
    game.plain::<GameMap, R::Map>();
    game.plain::<GameTerrain, R::Terrain>();
    game.plain::<GamePosition, R::Position>();
    game.plain::<GameFighter, R::FighterView>();
    game.plain::<GameScene, R::SceneView>();
    game.plain::<GameEquipment, R::Equipment>();

    let actions = [
        game.variants::<R::Action>(&game.name::<GameAction>()),
        game.variants::<CommonAction>("Action"),
        game.variants::<Order>("Order"),
    ];
    let events = [
        game.variants::<CoreEvent>("Event"),
        game.variants::<Notice>("Event"),
        game.variants::<R::Event>(&game.name::<GameEvent>()),
    ];
    let is_told = |event: &&Value| tag(event).is_none_or(|kind| !R::UNTOLD.contains(&kind));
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
    game.components
}

struct Filling {
    prefix: &'static str,
    components: Components,
}

impl Filling {
    /// `GameAction` as `WildsAction`.
    fn name<Slot: ToSchema>(&self) -> String {
        Slot::name().replacen(SLOT, self.prefix, 1)
    }

    fn plain<Slot: ToSchema, T: ToSchema>(&mut self) {
        // A list or a number has no name of its own.
        let is_named = type_name::<T>().starts_with(env!("CARGO_CRATE_NAME"));
        let name = if is_named { T::name().into_owned() } else { self.name::<Slot>() };
        let schema = self.components.collect::<T>();
        self.components.add(&name, &schema);
        self.components.add(&Slot::name(), &reference(&name));
    }

    /// A schema made of the game's part and the common part, which takes the name of the former.
    fn compound<Slot: ToSchema>(&mut self, mut schema: Value) {
        schema["description"] = json!(Slot::schema())["description"].take();
        let schema = self.components.merged(&schema);
        self.components.schemas.insert(self.name::<Slot>(), schema);
        self.components.add(&Slot::name(), &reference(&self.name::<Slot>()));
    }

    fn patch<Slot: ToSchema, Whole: ToSchema>(&mut self) {
        let whole = self.components.schemas.get(&*Whole::name()).cloned().unwrap_or_default();
        let patch = patches::of(&whole, &mut self.components);
        self.components.add(&Slot::name(), &patch);
    }

    fn union<Slot: ToSchema>(&mut self, variants: Vec<Value>) {
        self.distinct::<Slot>(variants.iter().filter_map(tag));
        self.compound::<Slot>(json!({"oneOf": variants}));
    }

    /// Notes a clash where the game uses a field or a `type` that all games already have.
    fn distinct<'a, Slot: ToSchema>(&mut self, names: impl Iterator<Item = &'a str>) {
        let (slot, mut seen) = (self.name::<Slot>(), BTreeSet::new());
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
