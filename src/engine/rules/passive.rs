//! Rules that change other actions and rolls: one filter, and amounts.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{action::Relation, trigger::CustomTrigger};
use crate::engine::primitives::{Cost, Formula, Label, Name, Side};

/// The values that a passive can add to in every game that has them.
pub const DAMAGE: &str = "damage";
pub const RANGE: &str = "range";
pub const TARGETS: &str = "targets";
pub const PAID: &str = "paid";
pub const ATTACKS: &str = "attacks";

/// Something that changes its owner's rolls and actions. It always applies, unless it is `optional` or has `triggers`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Passive {
    pub id: Name,
    /// What a button calls it. The default is made from the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Label>,
    /// Words for people, shown with each option that uses it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, max_length = 2000)]
    pub description: Option<Label>,
    /// The only side that has it. The default is all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// A condition that its owner must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requires: Option<Name>,
    /// What its owner must have in hand, or free, from the catalog's `marks`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 10)]
    pub needs: Vec<Name>,
    #[serde(default, skip_serializing_if = "Filter::is_empty")]
    pub when: Filter,
    /// By name, what it adds to: one of the catalog's `modifier_targets` or `values`, or a cost, as in `ap_cost`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub adds: IndexMap<Name, Formula>,
    /// A stat that is rolled in place of one of `when.stats`, if it is higher.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stand_in: Option<Name>,
    /// Makes it apply to others in place of its owner, for as long as its owner stands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aura: Option<Aura>,
    /// It applies only to an action that names it in `using`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    /// How many times one action can name it. The default is once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub times: Option<Formula>,
    /// It applies only to an answer to one of these, which are all of the type `action`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub triggers: Vec<CustomTrigger>,
    /// The game's own actions that it lets its owner take: as such an answer or, with no triggers, at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 40)]
    pub offers: Vec<Name>,
    /// What it offers as an answer need not be aimed at whoever set it off.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_target: bool,
    /// What it adds to the cost of an action that it is bought with, or that it offers.
    #[serde(default, skip_serializing_if = "Cost::is_free")]
    pub cost: Cost,
    /// Other ways to pay for it. The first that its owner can afford is taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 5)]
    pub other_costs: Vec<Cost>,
}

/// Which rolls and actions a passive applies to. All that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Filter {
    /// The action is one of these: types of action, ids of custom ones, or marks such as a trait.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 40)]
    pub actions: Vec<Name>,
    /// The action bears all of these marks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 10)]
    pub with: Vec<Name>,
    /// The action bears none of these marks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 10)]
    pub unless: Vec<Name>,
    /// The action is another's, which the owner is rolling against.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub defending: bool,
    /// The roll is one of these, from the catalog's `rolls`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub rolls: Vec<Name>,
    /// The roll uses one of these stats.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 40)]
    pub stats: Vec<Name>,
    /// Who the other party to the action is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Relation>,
    /// How near the other party is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub within: Option<i32>,
    /// This comes to more than 0. In it, `target` is the other party.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<Formula>,
}

/// Whom a passive reaches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Aura {
    pub to: Relation,
    /// The default is any distance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub range: Option<i32>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it asks what the action is, or whose.
    pub fn is_about_an_action(&self) -> bool {
        self.defending
            || !(self.actions.is_empty() && self.with.is_empty() && self.unless.is_empty())
    }
}

impl Passive {
    /// One that does nothing.
    pub fn new(id: &Name) -> Self {
        let (name, description, side, requires, needs, when, adds, stand_in) = Default::default();
        let (aura, optional, times, triggers, offers, any_target, cost, other_costs) =
            Default::default();
        Self {
            id: id.clone(),
            name,
            description,
            side,
            requires,
            needs,
            when,
            adds,
            stand_in,
            aura,
            optional,
            times,
            triggers,
            offers,
            any_target,
            cost,
            other_costs,
        }
    }

    /// Whether it waits to be bought, set off or used, and does not simply apply.
    pub fn is_latent(&self) -> bool {
        self.optional || !self.triggers.is_empty() || !self.offers.is_empty()
    }

    pub fn prices(&self) -> impl Iterator<Item = &Cost> + Clone {
        std::iter::once(&self.cost).chain(&self.other_costs)
    }

    /// What it adds to costs, by pool.
    pub fn cost_changes(&self) -> impl Iterator<Item = (&str, &Formula)> {
        self.adds
            .iter()
            .filter_map(|(value, formula)| Some((value.strip_suffix("_cost")?, formula)))
    }

    pub fn title(&self) -> String {
        self.name.as_ref().map_or_else(|| self.id.title(), ToString::to_string)
    }

    /// The effort of asking whether an action sets it off, which reads no filter and no formula.
    pub fn cue_effort(&self) -> usize {
        let triggers: usize = self.triggers.iter().map(CustomTrigger::effort).sum();
        1 + self.needs.len() + self.offers.len() + triggers / 4
    }

    /// The effort of asking whether it applies, and what it adds.
    pub fn effort(&self) -> usize {
        let Filter { actions, with, unless, rolls, stats, formula, .. } = &self.when;
        let names = [actions, with, unless, rolls, stats, &self.needs, &self.offers];
        let formulas = self.adds.values().chain(formula).map(Formula::effort);
        4 + 4 * names.iter().map(|names| names.len()).sum::<usize>()
            + formulas.sum::<usize>()
            + self.triggers.iter().map(CustomTrigger::effort).sum::<usize>()
    }
}
