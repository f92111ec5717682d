//! The games. This is the only place that names them all.

mod recipes;
mod scarterra;
mod shattered_wilds;
mod sky;
mod skysea;
mod wsswnn;

use std::sync::LazyLock;

use crate::{
    engine::primitives::{Name, nearest},
    game::{self, Game, Hooks},
};

static GAMES: LazyLock<Vec<Box<dyn Game>>> = LazyLock::new(|| {
    vec![
        game::of::<shattered_wilds::ShatteredWilds>(shattered_wilds::hooks()),
        game::of::<wsswnn::Wsswnn>(Hooks::resting_by::<sky::Rest>()),
        game::of::<skysea::Skysea>(Hooks::resting_by::<sky::Rest>()),
        game::of::<scarterra::Scarterra>(Hooks::resting_by::<scarterra::Rest>()),
    ]
});

pub fn all() -> impl Iterator<Item = &'static dyn Game> + Clone {
    GAMES.iter().map(|game| &**game)
}

pub fn find(id: &str) -> Option<&'static dyn Game> {
    all().find(|game| game.info().id == id)
}

/// The game with this id, however it is spelt, or else the id that was most likely meant.
pub fn spelt(id: &str) -> Result<&'static dyn Game, &'static str> {
    let found = find(id).or_else(|| find(&Name::from(id).replace('_', "-")));
    found.ok_or_else(|| nearest(id, all().map(|game| game.info().id)).unwrap_or_default())
}
