//! Moves that nobody at the table makes: deadlines, automatic combatants and playouts.

mod deadlines;
mod playout;
mod policy;
mod scales;
mod weighing;

pub use playout::{Losses, Playout, PlayoutSettings, Strategy};
pub(in crate::engine) use scales::{Scales, bonus_worth, turns_of};
