//! Comparing two things by many short turns, so that a busy machine slows both alike.

/// One figure from each turn, for the first thing and for the second.
#[derive(Default)]
pub struct Turns(pub [Vec<f64>; 2]);

impl Turns {
    /// Which of the two to measure, for `count` turns. Each goes first in every other one.
    pub fn order(count: usize) -> impl Iterator<Item = usize> {
        (0..count).flat_map(|turn| [turn % 2, 1 - turn % 2])
    }

    pub fn medians(&self) -> [f64; 2] {
        self.0.clone().map(median)
    }

    /// The median of the second's figure over the first's.
    pub fn ratio(&self) -> f64 {
        median(self.0[0].iter().zip(&self.0[1]).map(|(first, second)| second / first).collect())
    }
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
