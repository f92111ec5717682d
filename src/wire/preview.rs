//! What would come of a submission.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::problem::Problem;
use crate::engine::primitives::{Cost, Die, GameAction, GamePosition, Id, Name, Term};

/// What would come of a submission, up to the end of the chain that it starts or belongs to. For
/// a refusal, and with `?odds=false`, every list is empty.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Preview {
    /// Whether it would be accepted.
    pub legal: bool,
    /// The refusal that it would get.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<Problem>,
    pub cost: Cost,
    /// For an area: whom it catches, of those whom the caller can see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caught: Option<Vec<Id>>,
    /// For a move from hex to hex: each place that it would enter, if nothing stopped it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<GamePosition>,
    /// The enemies who could react to it with an attack. Of a foe's answers, a player is told only the evident ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub provokes: Vec<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    /// The odds of the check that matters: the action's own or, for an answer such as a defense,
    /// that of the action which it answers. They sum to 1. With no check, the outcome is `done`.
    pub odds: Vec<Odds>,
    /// Every check that may be made, starting with the one that `odds` is of.
    pub checks: Vec<CheckOdds>,
    /// Every roll that may be made, with its modifiers.
    pub rolls: Vec<ExpectedRoll>,
    /// What it does on average, to each combatant whose pools it may change.
    pub expected: Vec<Expectation>,
    /// The other combatants who may be asked for an answer before it is over.
    pub interrupts: Vec<Interrupt>,
    /// The answers that the figures take for granted.
    pub assumed: Vec<Assumption>,
    /// The figures again, for each defense that a target could choose.
    pub defenses: Vec<DefenseOdds>,
}

/// What figures take others to answer, where no standing order says: the prompt's `default`, or what the game's
/// policy would (`likely`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Assume {
    #[default]
    Default,
    Likely,
}

/// Where figures come from: every way that the dice can fall (`exact`), or trial rolls where there
/// are too many ways (`sampled`). There are none if they would rest on numbers that the caller may
/// not see (`secret`), or if even trials would take too long (`too_complex`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Exact,
    Sampled,
    Secret,
    TooComplex,
}

/// The chance of one outcome. One that cannot happen is left out.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Odds {
    /// One of the catalog's `outcomes`; `none` if the check is never made; `done` or `lost` for
    /// an action that has no check.
    pub outcome: Name,
    /// From 0 to 1.
    pub probability: f64,
}

/// One check, such as either attack of a split action.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CheckOdds {
    pub actor: Id,
    pub action: Name,
    /// Left out if it has none, or if the dice decide who it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Id>,
    /// The numbers that the roll must beat, less any that other dice decide.
    pub against: Vec<Term>,
    pub odds: Vec<Odds>,
}

/// A roll that may be made. Its lists hold the terms that apply however the dice fall.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ExpectedRoll {
    pub combatant: Id,
    pub purpose: Name,
    /// Left out if an earlier roll decides how many there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dice: Option<Vec<Die>>,
    pub modifiers: Vec<Term>,
    /// In a game of dice pools, what the number of dice is made of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pool: Vec<Term>,
    /// In a game of dice pools, what the difficulty is made of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub difficulty: Vec<Term>,
}

/// What becomes of one combatant, on average.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Expectation {
    pub combatant: Id,
    /// The vitality, life or health levels that it loses.
    pub damage: f64,
    /// The chance that it is standing now and is not afterwards.
    pub falls: f64,
    /// The change to each pool, costs included.
    pub pools: IndexMap<Name, f64>,
}

/// A prompt that someone else may get.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Interrupt {
    pub actor: Id,
    /// The prompt's kind.
    pub kind: Name,
    /// What it could answer with. Of a foe's answers, a player is told only the evident ones.
    pub actions: Vec<Name>,
}

/// An answer that is taken for granted: a standing order that the caller can see, or what `assume` says.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Assumption {
    /// Null for the GM's ruling.
    #[schema(required)]
    pub actor: Option<Id>,
    /// The prompt's kind, or a ruling's topic.
    pub kind: Name,
    /// An action's name, `pass`, or a ruling's choice.
    pub answer: Name,
}

/// The figures if a target takes one answer whenever it is offered.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct DefenseOdds {
    pub actor: Id,
    pub action: GameAction,
    pub label: String,
    pub cost: Cost,
    pub basis: Basis,
    /// The odds of the same check as the preview's own `odds`.
    pub odds: Vec<Odds>,
    pub expected: Vec<Expectation>,
}
