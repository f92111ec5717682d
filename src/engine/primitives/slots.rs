//! The places in a request or an answer that each game fills with a type of its own.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};
use utoipa::ToSchema;

use super::{
    json::raw_json,
    refusal::{Code, Refusal, refusal},
};

/// JSON that has come in, which its copies share, or that is ready to go out.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Json {
    Parsed(Arc<Value>),
    Written(Box<RawValue>),
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Parsed(a), Self::Parsed(b)) => a == b,
            (Self::Written(a), Self::Written(b)) => a.get() == b.get(),
            _ => false,
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer).map(|value| Self::Parsed(value.into()))
    }
}

impl Json {
    fn write(value: &impl Serialize) -> Self {
        raw_json(value).map_or(Self::Parsed(Arc::default()), Self::Written)
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let parsed = match self {
            Self::Parsed(value) => T::deserialize(&**value),
            Self::Written(text) => {
                serde_json::from_str::<Value>(text.get()).and_then(|value| T::deserialize(&value))
            }
        };
        parsed.map_err(|error| refusal!(Code::INVALID, "{cause}", cause = &*error.to_string()))
    }
}

/// A part of the API that differs by game.
pub trait Slot: Sized + ToSchema {
    /// What follows a game's prefix in the name of the schema that fills it.
    const PART: &str;

    fn of(value: &impl Serialize) -> Self;
    fn parse<T: DeserializeOwned>(&self) -> Result<T, Refusal>;
}

/// A part that differs by game, in a schema that all games share. A slot there would give each game its own copy
/// of that schema, under another name. So the document calls it any object, and the reader holds it to the slot.
macro_rules! shared_slots {
    ($($(#[$doc:meta])* $name:ident $slot:ident,)*) => {
        /// The slot to which a schema of this name is held.
        pub fn slot_behind(schema: &str) -> Option<&'static str> {
            match schema {
                $(stringify!($name) => Some(stringify!($slot)),)*
                _ => None,
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
            #[schema(value_type = std::collections::BTreeMap<String, Value>)]
            pub struct $name(Json);

            impl Slot for $name {
                const PART: &str = $slot::PART;

                fn of(value: &impl Serialize) -> Self {
                    Self(Json::Parsed(serde_json::to_value(value).unwrap_or_default().into()))
                }

                fn parse<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
                    self.0.parse()
                }
            }
        )*
    };
}

shared_slots! {
    /// A place on the map, written as this game writes a combatant's `position`.
    AnyPosition GamePosition,
    /// A character's numbers and gear, written as this game writes a combatant's `sheet`.
    AnySheet GameSheet,
}

macro_rules! slots {
    ($($(#[$doc:meta])* $name:ident $part:literal,)*) => {
        /// Whether a schema of this name is a slot.
        pub fn is_slot(schema: &str) -> bool {
            [$(stringify!($name)),*].contains(&schema)
        }
    $(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
        #[schema(value_type = Object)]
        pub struct $name(Json);

        impl Slot for $name {
            const PART: &str = $part;

            fn of(value: &impl Serialize) -> Self {
                Self(Json::write(value))
            }
            fn parse<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
                self.0.parse()
            }
        }
    )*};
}

slots! {
    /// One of the game's actions, an action of every game, or a GM's order.
    GameAction "Action",
    /// Something that happened, with `text` that says so in one sentence.
    GameEvent "Event",
    /// A character's numbers and gear.
    GameSheet "Sheet",
    /// What follows from a sheet.
    GameDerived "Derived",
    /// The settings of every game, and this game's own.
    GameSettings "Settings",
    /// The ground on which a fight takes place.
    GameMap "Map",
    /// One place on the map.
    GameTerrain "Terrain",
    /// Where a combatant is.
    GamePosition "Position",
    /// What the game tracks for a combatant, beyond pools, conditions and position.
    GameFighter "Fighter",
    /// What the game tracks for the fight as a whole.
    GameScene "Scene",
    /// The game's built-in gear and abilities.
    GameEquipment "Equipment",
    /// The fields of a sheet that change.
    GameSheetPatch "SheetPatch",
    /// The settings that change.
    GameSettingsPatch "SettingsPatch",
    /// The fields of a map that change.
    GameMapPatch "MapPatch",
    /// A request to rest a character.
    GameRest "Rest",
    /// A character as the game's sheet app shares it.
    GameShare "Share",
}
