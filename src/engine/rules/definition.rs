//! The JSON in which house rules are written.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{action::CustomAction, passive::Passive, resistance::Resistance};
use crate::engine::{
    effects::Effect,
    primitives::{AnySheet, Formula, Label, Modifier, Name, Part, Variable},
};

/// What a table adds to the game. In the settings it holds for everyone; on a sheet all but its
/// conditions and creatures are that character's alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HouseRules {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub actions: Vec<CustomAction>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub conditions: Vec<CustomCondition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub pools: Vec<CustomPool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 100)]
    pub passives: Vec<Passive>,
    /// By kind of damage, or by condition. `any` stands for all damage.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub resistances: IndexMap<Name, Resistance>,
    /// What its rules can summon, beside the catalog's `bestiary`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub creatures: Vec<Creature>,
}

impl HouseRules {
    pub fn condition(&self, name: &str) -> Option<&CustomCondition> {
        self.conditions.iter().find(|rule| rule.id == name)
    }

    pub fn action(&self, id: &str) -> Option<&CustomAction> {
        self.actions.iter().find(|rule| rule.id == id)
    }

    pub fn passive(&self, id: &str) -> Option<&Passive> {
        self.passives.iter().find(|rule| rule.id == id)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A condition of the table's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CustomCondition {
    pub id: Name,
    /// Words for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, max_length = 2000)]
    pub description: Option<Label>,
    /// What it does to its bearer's rolls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub modifiers: Vec<Modifier>,
    /// The actions that its bearer cannot take.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forbids: Vec<Name>,
    /// The pools that its bearer can neither lose from nor pay with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub locks: Vec<Name>,
    /// What happens to its bearer as each of its turns starts. The rank is the degree.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub each_turn: Vec<Effect>,
    /// What it does to some of its bearer's rolls and actions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub passives: Vec<Passive>,
    /// What its bearer resists: by kind of damage, or by condition.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub resistances: IndexMap<Name, Resistance>,
    /// Whether it is saved back to a character. The default is to save it if it has no `until`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lasting: Option<bool>,
}

impl CustomCondition {
    /// A condition that does nothing.
    pub fn marker(id: &Name) -> Self {
        let (description, modifiers, forbids, locks, each_turn, passives, resistances, lasting) =
            Default::default();
        Self {
            id: id.clone(),
            description,
            modifiers,
            forbids,
            locks,
            each_turn,
            passives,
            resistances,
            lasting,
        }
    }

    /// How much it does at a rank, for telling the stronger of two doses.
    pub fn potency(&self, rank: i32) -> i64 {
        let size = |amount: i32, formula: Option<&Formula>| {
            let read = |variable: &Variable| {
                if variable.name == "rank" || variable.name == "degree" { rank } else { 1 }
            };
            let most = formula.map_or(0, |formula| {
                formula.value(&read, &mut |dice| i32::from(dice.count) * i32::from(dice.sides))
            });
            (i64::from(amount) + i64::from(most)).abs()
        };
        let modifiers =
            self.modifiers.iter().map(|modifier| size(modifier.amount, modifier.formula.as_ref()));
        let effects = Effect::flatten(&self.each_turn).into_iter().map(|effect| match effect {
            Effect::ChangePool(change) => size(change.fixed_part(rank), effect.formula()),
            _ => size(0, effect.formula()).max(1),
        });
        let others =
            self.forbids.len() + self.locks.len() + self.passives.len() + self.resistances.len();
        modifiers.chain(effects).sum::<i64>() + others as i64
    }
}

/// A pool of the table's own, such as mana or arrows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CustomPool {
    pub id: Name,
    /// Words for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, max_length = 2000)]
    pub description: Option<Label>,
    #[schema(minimum = 0)]
    pub max: i32,
    /// The default is `max`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0)]
    pub start: Option<i32>,
    /// What comes back as each of its owner's turns starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub each_turn: Option<i32>,
    /// When it goes back to how it starts. The default is never.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refill: Option<Refill>,
}

/// A pool that refills for each `fight` is never saved. One that refills on a `short_rest` does on a `long_rest` too.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Refill {
    Fight,
    ShortRest,
    LongRest,
}

/// A ready combatant, which can be added to a fight or summoned by its id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Creature {
    pub id: Name,
    /// The default is made from the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Label>,
    /// Words for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, max_length = 2000)]
    pub description: Option<Label>,
    pub sheet: AnySheet,
}

impl Creature {
    /// A game's bestiary, from the JSON list that it is written as.
    pub fn read_all(json: &str) -> Vec<Self> {
        serde_json::from_str::<Part<Vec<Self>>>(json).unwrap_or_default().0
    }

    pub fn name(&self) -> Label {
        self.name.clone().unwrap_or_else(|| self.id.title().as_str().into())
    }
}

/// House rules to copy and adapt, on a sheet or in the settings.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Recipe {
    pub name: String,
    /// Words for people.
    pub description: String,
    pub house_rules: HouseRules,
}

impl Recipe {
    pub fn read_all(json: &str) -> Vec<Self> {
        serde_json::from_str::<Part<Vec<Self>>>(json).unwrap_or_default().0
    }
}
