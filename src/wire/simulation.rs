//! Playing a setup many times, and what came of it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::setup::Setup;
use crate::engine::{
    autoplay::Strategy,
    primitives::{Id, Label, Name, Side},
};

/// A fight to play out many times.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct NewSimulation {
    pub encounter: Setup,
    /// How many times. The default is 1000.
    #[schema(minimum = 1, maximum = 1000000000)]
    pub runs: Option<u32>,
    /// Fixes the result. The default is the encounter's `seed`, or else a random one.
    #[schema(minimum = -9007199254740991_i64, maximum = 9007199254740991_i64)]
    pub seed: Option<i64>,
    /// After this many rounds a fight is undecided. The default is 100.
    #[schema(minimum = 1, maximum = 10000)]
    pub max_rounds: Option<u32>,
    pub heroes: Option<Strategy>,
    pub foes: Option<Strategy>,
}

/// How the fights went. The figures describe automatic play, not that of a real party.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Simulation {
    /// How many were played.
    pub runs: u64,
    /// Whether the server's time limit left some of the runs unplayed.
    pub cut_short: bool,
    /// The same request with this seed gives the same result.
    pub seed: i64,
    pub wins: Wins,
    pub chances: Chances,
    pub rounds: Rounds,
    pub combatants: Vec<CombatantFigures>,
    /// The actions and answers of all the fights together.
    pub submissions: u64,
    /// How many of the undecided fights were given up in a round that would not end.
    pub stalled: u64,
    /// The ids of the custom actions, options and offers that were never used, in any of the fights.
    pub unused_rules: Vec<Name>,
}

/// Counts of fights, which add up to `runs`.
#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
pub struct Wins {
    pub heroes: u64,
    pub foes: u64,
    /// Both sides fell, or neither did within `max_rounds`.
    pub undecided: u64,
}

/// Each side's chance to win.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Chances {
    pub heroes: Estimate,
    pub foes: Estimate,
}

/// A share of the runs, with its 95% confidence interval (Wilson's).
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Estimate {
    /// The share itself, from 0 to 1.
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

/// How long the fights took.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Rounds {
    pub mean: f64,
    pub median: u32,
    /// Shortest first. A length that no fight had is left out.
    pub histogram: Vec<RoundCount>,
}

/// How many fights ended in one round.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct RoundCount {
    /// The round.
    pub rounds: u32,
    /// How many fights ended in it.
    pub runs: u64,
}

/// What one fight takes from a combatant, on average.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CombatantFigures {
    pub id: Id,
    #[schema(value_type = String)]
    pub name: Label,
    pub side: Side,
    /// The chance that it goes down at some point.
    pub falls: f64,
    /// The vitality, life or health levels that it loses.
    pub damage: f64,
    /// What it pays from each pool, apart from a turn's own budget.
    pub spent: IndexMap<Name, f64>,
}
