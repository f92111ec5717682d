//! A simulation's result, for reading in a terminal.

use std::fmt::{self, Display, Formatter};

use crate::{
    engine::primitives::Side,
    wire::{Estimate, Simulation},
};

const MOST_BARS: u32 = 12;
const LONGEST_BAR: u64 = 40;

pub struct Summary<'a> {
    pub game: &'a str,
    pub simulation: &'a Simulation,
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Simulation { runs, seed, wins, chances, rounds, .. } = self.simulation;
        let fights = if *runs == 1 { "fight" } else { "fights" };
        writeln!(f, "{}: {runs} {fights}, seed {seed}\n", self.game)?;
        for (side, Estimate { estimate, low, high }) in
            [("Heroes win", chances.heroes), ("Foes win", chances.foes)]
        {
            let (share, low, high) = (percent(estimate), percent(low), percent(high));
            writeln!(f, "{side:<10} {share:>6}  (95% interval: {low} to {high})")?;
        }
        writeln!(f, "Undecided  {:>6}\n", percent(wins.undecided as f64 / *runs as f64))?;
        writeln!(f, "Rounds: {:.1} on average, median {}", rounds.mean, rounds.median)?;
        self.histogram(f)?;
        self.combatants(f)?;
        write!(f, "\nThese figures describe automatic play, not that of a real party.")
    }
}

impl Summary<'_> {
    /// The longest hundredth of the fights share the last bar, so that they do not squash the rest.
    fn histogram(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (counts, runs) = (&self.simulation.rounds.histogram, self.simulation.runs);
        let (Some(first), Some(last)) = (counts.first(), counts.last()) else { return Ok(()) };
        let mut shorter = 0;
        let usual = counts.iter().find(|count| {
            shorter += count.runs;
            100 * shorter >= 99 * runs
        });
        let span = usual.unwrap_or(last).rounds - first.rounds + 1;
        let width = span.div_ceil(MOST_BARS);
        let mut bars = vec![0; span.div_ceil(width) as usize];
        let end = bars.len() - 1;
        for count in counts {
            bars[end.min(((count.rounds - first.rounds) / width) as usize)] += count.runs;
        }
        let tallest = bars.iter().copied().fold(1, u64::max);
        for (index, bar) in bars.into_iter().enumerate() {
            let from = first.rounds + index as u32 * width;
            let to = if index == end { last.rounds } else { from + width - 1 };
            let label = if from == to { from.to_string() } else { format!("{from}-{to}") };
            let marks = "#".repeat((bar * LONGEST_BAR).div_ceil(tallest) as usize);
            let line = format!("{label:>10} {:>6}  {marks}", percent(bar as f64 / runs as f64));
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }

    fn combatants(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let cast = &self.simulation.combatants;
        let width = cast.iter().map(|one| one.name.chars().count()).fold(4, usize::max);
        writeln!(f, "\n{:width$}  Side    Falls  Damage  Spends", "Name")?;
        for one in cast {
            let name = one.name.replace(char::is_control, " ");
            let side = match one.side {
                Side::Heroes => "hero",
                Side::Foes => "foe",
                Side::Neutral => "other",
            };
            let spent: Vec<_> = one
                .spent
                .iter()
                .map(|(pool, mean)| format!("{mean:.1} {}", pool.words()))
                .collect();
            let (falls, damage, spent) = (percent(one.falls), one.damage, spent.join(", "));
            let line = format!("{name:width$}  {side:<5} {falls:>7} {damage:>7.1}  {spent}");
            writeln!(f, "{}", line.trim_end())?;
        }
        let unused: Vec<_> = self.simulation.unused_rules.iter().map(|id| &**id).collect();
        if unused.is_empty() { Ok(()) } else { writeln!(f, "\nNever used: {}", unused.join(", ")) }
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
