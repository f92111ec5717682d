//! Checks on what comes from outside: settings, combatants, house rules and imported logs.

mod combatant;
mod config;
mod imported;
mod rules;

pub use combatant::StatedCombatant;
pub(in crate::engine) use combatant::set_level;
pub use rules::Vocabulary;
