//! A table's own actions: whom they are aimed at, and what they roll.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::trigger::CustomTrigger;
use crate::engine::{
    effects::Effect,
    primitives::{Area, Cost, Formula, Label, Name, Side},
};
/// An action, or with a `trigger` a triggered ability. Submit it as `{"type": "custom", "id": …}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CustomAction {
    pub id: Name,
    /// What its button says. The default is made from the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 200)]
    pub name: Option<Label>,
    /// Words for people, shown with its option.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, max_length = 2000)]
    pub description: Option<Label>,
    #[serde(default, skip_serializing_if = "Cost::is_free")]
    pub cost: Cost,
    /// How many times over its cost can be paid. The submission says how many in `paid`. The default is once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub times: Option<Formula>,
    /// From the catalog's `traits`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<Name>,
    /// The only side that has it. The default is both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// Whom it is aimed at. The default is nobody.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Relation>,
    /// How many targets one use can have. The default is 1, or with an `area` all whom that catches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 200)]
    pub max_targets: Option<u8>,
    /// Makes it catch everyone there whom `target` allows. `range` is then how far away it can be aimed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<Area>,
    /// How far away the target may be, in the game's own measure. The default is any distance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub range: Option<i32>,
    /// A condition that the actor must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requires: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trigger: Option<CustomTrigger>,
    /// It happens whenever its trigger does, with no prompt, and uses up nobody's reaction.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forced: bool,
    /// With none, the outcome is `success`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<HouseCheck>,
    /// What follows each of the catalog's `outcomes`, and what follows `always`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub effects: IndexMap<Name, Vec<Effect>>,
}

/// A combatant, as seen by the owner of a rule. `ally` leaves the owner out; `friend` does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    #[serde(rename = "self")]
    Owner,
    Ally,
    Friend,
    Enemy,
    Anyone,
}

/// A roll, in the game's own terms. Each game's page in the manual lists the names that it takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HouseCheck {
    /// What the actor rolls: a stat, a die, or an attribute and an ability.
    #[schema(min_items = 1, max_items = 4)]
    pub roll: Vec<Name>,
    /// What the target resists with. Without it, the roll is against `difficulty`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Name>,
    /// The default is the game's usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub difficulty: Option<i32>,
    /// Added to the result or, in a game of pools, to the number of dice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = -100, maximum = 100)]
    pub bonus: Option<i32>,
}

impl CustomAction {
    /// Every effect that it has, at any depth.
    pub fn all_effects(&self) -> Vec<&Effect> {
        self.effects.values().flat_map(|effects| Effect::flatten(effects)).collect()
    }
}

/// The key under which effects follow whatever the outcome.
pub const ALWAYS: &str = "always";
