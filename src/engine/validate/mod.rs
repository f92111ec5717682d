//! Checks on what comes from outside: settings, combatants, house rules and imported logs.

mod combatant;
mod config;
mod effects;
mod imported;
mod passives;
mod rules;
mod standing_orders;
mod triggers;
mod vocabulary;

pub use combatant::StatedCombatant;
pub(in crate::engine) use combatant::set_level;
pub(in crate::engine) use effects::LARGEST_COPY;
pub use effects::Setting;
pub use vocabulary::Vocabulary;
pub(in crate::engine) use vocabulary::{each, field, needs_positions, never_unless, one_of};
