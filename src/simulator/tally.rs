//! Playouts added up, and the figures that follow.

use std::collections::BTreeMap;

use crate::{
    engine::{
        autoplay::{Losses, Playout},
        primitives::{Id, Label, Name, Side},
    },
    wire::{Chances, CombatantFigures, Estimate, RoundCount, Rounds, Simulation, Wins},
};

/// How many standard deviations hold 95% of a normal distribution.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Default)]
pub(super) struct Tally {
    wins: Wins,
    /// How many fights took each number of rounds.
    rounds: BTreeMap<u32, u64>,
    combatants: Vec<Losses>,
    submissions: u64,
    stalled: u64,
    /// None until a fight has been counted.
    unused_rules: Option<Vec<Name>>,
}

impl Tally {
    pub fn add(&mut self, playout: &Playout) {
        match playout.winner {
            Some(Side::Heroes) => self.wins.heroes += 1,
            Some(Side::Foes) => self.wins.foes += 1,
            Some(Side::Neutral) | None => self.wins.undecided += 1,
        }
        *self.rounds.entry(playout.rounds).or_default() += 1;
        self.submissions += playout.moves;
        self.stalled += u64::from(playout.stalled);
        self.add_tolls(&playout.combatants);
        self.keep_unused(&playout.unused_rules);
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.wins.heroes += other.wins.heroes;
        self.wins.foes += other.wins.foes;
        self.wins.undecided += other.wins.undecided;
        for (rounds, runs) in other.rounds {
            *self.rounds.entry(rounds).or_default() += runs;
        }
        self.submissions += other.submissions;
        self.stalled += other.stalled;
        self.add_tolls(&other.combatants);
        other.unused_rules.iter().for_each(|unused| self.keep_unused(unused));
        self
    }

    fn keep_unused(&mut self, unused: &[Name]) {
        self.unused_rules.get_or_insert_with(|| unused.to_vec()).retain(|id| unused.contains(id));
    }

    fn add_tolls(&mut self, tolls: &[Losses]) {
        self.combatants.resize(self.combatants.len().max(tolls.len()), Losses::default());
        for (sum, losses) in self.combatants.iter_mut().zip(tolls) {
            sum.falls += losses.falls;
            sum.damage += losses.damage;
            losses.spent.iter().for_each(|(pool, amount)| sum.spend(pool, *amount));
        }
    }

    pub fn report(self, cast: Vec<(Id, Label, Side)>, seed: i64, wanted: u64) -> Simulation {
        let runs = self.rounds.values().sum();
        let mean = |total: u64| total as f64 / u64::max(runs, 1) as f64;
        let figures = |((id, name, side), mut losses): (_, Losses)| {
            losses.spent.sort();
            let spent = losses.spent.into_iter().map(|(pool, total)| (pool, mean(total))).collect();
            let (falls, damage) = (mean(losses.falls), mean(losses.damage));
            CombatantFigures { id, name, side, falls, damage, spent }
        };
        let histogram: Vec<_> =
            self.rounds.into_iter().map(|(rounds, runs)| RoundCount { rounds, runs }).collect();
        let mut shorter = 0;
        let middle = histogram.iter().find(|bar| {
            shorter += bar.runs;
            2 * shorter >= runs
        });
        let all_rounds = histogram.iter().map(|bar| u64::from(bar.rounds) * bar.runs).sum();
        let median = middle.map_or(0, |bar| bar.rounds);
        Simulation {
            runs,
            cut_short: runs < wanted,
            seed,
            wins: self.wins,
            chances: Chances {
                heroes: wilson(self.wins.heroes, runs),
                foes: wilson(self.wins.foes, runs),
            },
            rounds: Rounds { mean: mean(all_rounds), median, histogram },
            combatants: cast.into_iter().zip(self.combatants).map(figures).collect(),
            submissions: self.submissions,
            stalled: self.stalled,
            unused_rules: self.unused_rules.unwrap_or_default(),
        }
    }
}

/// Wilson's score interval, which stays sound for a share of 0 or 1.
fn wilson(wins: u64, runs: u64) -> Estimate {
    let (wins, runs) = (wins as f64, runs.max(1) as f64);
    let estimate = wins / runs;
    let centre = (wins + Z * Z / 2.0) / (runs + Z * Z);
    let reach = Z * (wins * (1.0 - estimate) + Z * Z / 4.0).sqrt() / (runs + Z * Z);
    let (low, high) = (centre - reach, centre + reach);
    Estimate { estimate, low: low.clamp(0.0, estimate), high: high.clamp(estimate, 1.0) }
}
