//! The cookbook's recipes. They are written for Shattered Wilds, and each other game swaps in its own words.

use crate::engine::rules::Recipe;

/// The recipes with each first text of `swaps` replaced by the second.
pub fn translated(swaps: &[(&str, &str)]) -> Vec<Recipe> {
    let json = include_str!("recipes.json").to_owned();
    Recipe::read_all(&swaps.iter().fold(json, |json, (from, to)| json.replace(from, to)))
}
