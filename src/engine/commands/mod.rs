//! What people do to a fight: submissions, the GM's orders, edits and undo.

mod accept;
mod apply;
mod combatants;
mod configure;
mod orders;
mod set;
mod undo;

pub use combatants::Newcomer;
