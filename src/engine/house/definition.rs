//! The JSON in which house rules are written.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{
    Boundary, Combatant, Cost, Label, Modifier, Name, Ruleset, Side, State, Timing,
};

/// What a table adds to the game. In the settings it holds for everyone; on a sheet its actions and
/// pools are that character's alone.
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
}

impl HouseRules {
    pub fn is_empty(&self) -> bool {
        self.actions.is_empty() && self.conditions.is_empty() && self.pools.is_empty()
    }
}

/// An action, or with a `trigger` a triggered ability. Submit it as `{"type": "custom", "id": …}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CustomAction {
    pub id: Name,
    /// What its button says. The default is made from the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 200)]
    pub name: Option<Label>,
    #[serde(default, skip_serializing_if = "Cost::is_free")]
    pub cost: Cost,
    /// From the catalog's `traits`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<Name>,
    /// The only side that has it. The default is both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// Whom it is aimed at. The default is nobody.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Relation>,
    /// How far away the target may be, in the game's own measure. The default is any distance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub range: Option<i32>,
    /// A condition that the actor must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requires: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trigger: Option<CustomTrigger>,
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

impl Relation {
    pub fn holds<R: Ruleset>(self, owner: &Combatant<R>, other: &Combatant<R>) -> bool {
        match self {
            Self::Owner => owner.id == other.id,
            Self::Ally => owner.id != other.id && owner.side == other.side,
            Self::Friend => owner.side == other.side,
            Self::Enemy => owner.side != other.side,
            Self::Anyone => true,
        }
    }
}

/// What offers a triggered ability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum CustomTrigger {
    /// An action. The ability is offered beside the game's own of that `kind`.
    Action {
        kind: Timing,
        /// Types of action, or ids of custom ones. The default is any.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        actions: Vec<Name>,
        /// Whose action. The default is `self` for a following action, and otherwise `enemy`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by: Option<Relation>,
        /// Who must be its target. The default is `self` for a counter, and otherwise anyone or nobody.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        against: Option<Relation>,
        /// How it must have come out; not for a reaction. The default is any way.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        outcomes: Vec<Name>,
    },
    /// Something that happens to a combatant. The ability is offered as a reaction, just after.
    Event {
        event: Happening,
        /// The pool or condition in question. The default is any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<Name>,
        /// To whom. The default is `self`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        to: Option<Relation>,
    },
    /// The GM's `fire` order.
    Gm { signal: Name },
    /// Nothing but another rule's `grant` effect.
    Grant {},
}

/// What an `event` trigger can wait for. Paying a cost is not `pool_lost`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Happening {
    TurnStarted,
    TurnEnded,
    PoolLost,
    PoolGained,
    ConditionGained,
    ConditionEnded,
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

/// Who an effect falls on: the actor (`self`) or the `target`. The default is the target if the
/// action has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    #[serde(rename = "self")]
    Actor,
    Target,
}

/// One thing that a house rule does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Effect {
    /// Moves a pool by `amount`, plus `per_degree` for each degree of the outcome.
    ChangePool {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        pool: Name,
        /// A gain or, if negative, a loss.
        #[schema(minimum = -1000, maximum = 1000)]
        amount: i32,
        /// The default is 0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(minimum = -1000, maximum = 1000)]
        per_degree: Option<i32>,
    },
    /// Adds a built-in or custom condition, with the actor as its source.
    AddCondition {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        condition: Name,
        /// Its strength, for a condition that has one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 1, maximum = 1000)]
        rank: Option<i32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        until: Option<Lasting>,
    },
    /// Ends a condition.
    ClearCondition {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        condition: Name,
    },
    /// Adds a modifier to later rolls.
    AddModifier {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        modifier: Modifier,
        /// Takes the place of the modifier's own `until`, which can only name a combatant by id.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        until: Option<Lasting>,
    },
    /// Offers one of these actions at once, outside the turns.
    Grant {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on: Option<Party>,
        /// Types of action, or ids of custom ones.
        #[schema(min_items = 1)]
        actions: Vec<Name>,
    },
    /// Opens a `ruling` prompt, whose answer may carry further effects.
    AskGm {
        #[schema(value_type = String, max_length = 2000)]
        question: Label,
    },
}

/// How long an effect lasts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Lasting {
    pub at: Boundary,
    /// Whose turns count. The default is the bearer's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<Party>,
    /// The default, 1, is the next turn or round to start; 0 is the one under way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(maximum = 10000)]
    pub count: Option<u32>,
}

/// A condition of the table's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CustomCondition {
    pub id: Name,
    /// What it does to its bearer's rolls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub modifiers: Vec<Modifier>,
    /// The actions that its bearer cannot take.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forbids: Vec<Name>,
    /// What happens to its bearer as each of its turns starts. The rank is the degree.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub each_turn: Vec<Effect>,
}

/// A pool of the table's own, such as mana or arrows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CustomPool {
    pub id: Name,
    #[schema(minimum = 0)]
    pub max: i32,
    /// The default is `max`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0)]
    pub start: Option<i32>,
    /// What comes back as each of its owner's turns starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub each_turn: Option<i32>,
}

impl<R: Ruleset> State<R> {
    /// The rules that hold for `owner`: its sheet's, which win, and then the table's.
    pub(in crate::engine) fn rules_for<'a>(&'a self, sheet: &'a R::Sheet) -> [&'a HouseRules; 2] {
        [R::house_rules(sheet), &self.table().house_rules]
    }

    pub fn custom_actions<'a>(
        &'a self,
        owner: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a CustomAction> {
        let [own, table] = self.rules_for(&owner.sheet);
        let shared =
            table.actions.iter().filter(|rule| own.actions.iter().all(|o| o.id != rule.id));
        own.actions
            .iter()
            .chain(shared)
            .filter(|rule| rule.side.is_none_or(|side| side == owner.side))
    }

    /// Every custom condition in the fight: one sheet's action may put its condition on anyone.
    fn custom_conditions(&self) -> impl Iterator<Item = &CustomCondition> {
        self.all_house_rules().flat_map(|rules| &rules.conditions)
    }

    pub(in crate::engine) fn all_house_rules(&self) -> impl Iterator<Item = &HouseRules> {
        let sheets = self.combatants().map(|combatant| R::house_rules(&combatant.sheet));
        std::iter::once(&self.table().house_rules).chain(sheets)
    }

    pub(in crate::engine) fn custom_pools<'a>(
        &'a self,
        owner: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a CustomPool> {
        let [own, table] = self.rules_for(&owner.sheet);
        own.pools
            .iter()
            .chain(table.pools.iter().filter(|rule| own.pools.iter().all(|o| o.id != rule.id)))
    }

    /// The definitions of the custom conditions that `bearer` has.
    pub(in crate::engine) fn house_conditions<'a>(
        &'a self,
        bearer: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a CustomCondition> {
        let custom = bearer
            .conditions
            .iter()
            .filter(|held| R::CONDITIONS.iter().all(|c| held.name != c.name));
        custom.filter_map(|held| self.custom_conditions().find(|rule| rule.id == held.name))
    }
}
