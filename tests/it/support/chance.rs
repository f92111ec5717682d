//! Choices that look random, and are the same in every run.

use chacha20::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

pub struct Chance(ChaCha8Rng);

impl Chance {
    pub fn seeded(seed: usize) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed as u64))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// The size of a run, which an environment variable can raise.
pub fn number_from(variable: &str, usual: usize) -> usize {
    std::env::var(variable).map_or(usual, |text| text.parse().unwrap())
}
