//! The JSON of the API. Doc comments here are the spec's descriptions.
//!
//! Every type is concrete, and the same in all games. Where games differ it holds a *slot*, such
//! as [`GameAction`], which the spec replaces with each game's own schema.

mod catalog;
mod character;
mod listing;
mod options;
mod preview;
mod problem;
mod setup;
mod simulation;
mod submission;
mod token;
mod view;

pub use catalog::*;
pub use character::*;
pub use listing::*;
pub use options::*;
pub use preview::*;
pub use problem::*;
pub use setup::*;
pub use simulation::*;
pub use submission::*;
pub use token::*;
pub use view::*;

pub use crate::engine::slots::*;
