//! Moves that nobody at the table makes: deadlines, automatic combatants and playouts.

mod deadlines;
mod playout;
mod policy;

pub use playout::{Losses, Playout, PlayoutSettings, Strategy};
