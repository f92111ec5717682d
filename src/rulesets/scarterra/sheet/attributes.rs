//! The eight attributes, and any more that a monster needs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::primitives::Name;

pub const ATTRIBUTES: [&str; 8] = [
    "strength",
    "dexterity",
    "stamina",
    "perception",
    "intelligence",
    "wits",
    "charisma",
    "manipulation",
];
const AVERAGE: i32 = 2;

/// People have 1 to 5 in each. The default is 2.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ScarterraAttributes)]
#[serde(default)]
pub struct Attributes {
    #[schema(minimum = 0, maximum = 10)]
    pub strength: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub dexterity: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub stamina: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub perception: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub intelligence: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub wits: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub charisma: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub manipulation: i32,
    /// Any further attributes, by name, each from 0 to 10.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub other: BTreeMap<Name, i32>,
}

impl Default for Attributes {
    fn default() -> Self {
        Self {
            strength: AVERAGE,
            dexterity: AVERAGE,
            stamina: AVERAGE,
            perception: AVERAGE,
            intelligence: AVERAGE,
            wits: AVERAGE,
            charisma: AVERAGE,
            manipulation: AVERAGE,
            other: BTreeMap::new(),
        }
    }
}

impl Attributes {
    pub fn iter(&self) -> impl Iterator<Item = (&str, i32)> {
        let usual = [
            self.strength,
            self.dexterity,
            self.stamina,
            self.perception,
            self.intelligence,
            self.wits,
            self.charisma,
            self.manipulation,
        ];
        let other = self.other.iter().map(|(name, rating)| (&**name, *rating));
        ATTRIBUTES.into_iter().zip(usual).chain(other)
    }
}
