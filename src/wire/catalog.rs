//! What a game offers, for building menus and forms.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::setup::Setup;
use crate::engine::{
    primitives::{GameEquipment, Name},
    rules::{Creature, Recipe},
    ruleset::{ActionInfo, ConditionInfo, RulesetInfo, Topic},
};

/// A game's actions, conditions, gear, settings and rulings.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Catalog {
    pub ruleset: RulesetInfo,
    /// The game's own, and then those of every game, which have the trait `common`.
    pub actions: Vec<ActionInfo>,
    /// The type of its plainest attack.
    pub usual_attack: &'static str,
    /// The GM's orders.
    pub orders: Vec<ActionInfo>,
    pub pools: &'static [Topic],
    pub conditions: &'static [ConditionInfo],
    pub equipment: GameEquipment,
    pub settings: Vec<SettingInfo>,
    /// The kinds of prompt, beside `roll` and `ruling`.
    pub prompts: Vec<Topic>,
    /// The topics of its `ruling` prompts.
    pub questions: &'static [Topic],
    /// Where the published rules are silent or unclear, and what Fray does. None is official.
    pub rulings: &'static [Topic],
    /// The traits that a house rule's action can have.
    pub traits: &'static [Topic],
    /// The purposes of its rolls.
    pub rolls: &'static [&'static str],
    /// How an action can come out.
    pub outcomes: &'static [&'static str],
    /// What a modifier can change. The first is the default.
    pub modifier_targets: &'static [&'static str],
    /// What else a passive can add to.
    pub values: &'static [Topic],
    /// What a passive's filter or a trigger can ask of an action, beside its name and its traits.
    pub marks: &'static [Topic],
    /// The numbers on every sheet that a formula can read.
    pub stats: Vec<Name>,
    /// The ways in which a `damage` effect can harm. The first is the default.
    pub damage_forms: &'static [&'static str],
    /// What a `terrain` effect can make of a place.
    pub terrains: &'static [&'static str],
    /// Ready foes of Fray's own making, weakest first. A combatant or a `summon` names one in `creature`.
    pub bestiary: &'static [Creature],
    /// The house rules of the manual's cookbook, in this game's words.
    pub recipes: Vec<Recipe>,
    /// Every error code that this game can give.
    pub codes: Vec<CodeInfo>,
    /// A setup that can be posted as it is.
    #[schema(value_type = Setup)]
    pub example: Value,
}

/// One of an encounter's `settings`.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SettingInfo {
    pub name: String,
    pub summary: String,
    pub default: Value,
}

/// One error code.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CodeInfo {
    pub code: &'static str,
    pub status: u16,
    pub summary: &'static str,
}
