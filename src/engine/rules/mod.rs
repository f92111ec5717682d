//! House rules as data: the actions, passives, conditions and pools that a table defines.
//!
//! `validate` checks them when they are written, `judge` offers them, and `resolve` runs them. What they do is
//! in [`effects`](super::effects).

mod action;
mod definition;
mod party;
mod passive;
mod resistance;
mod trigger;

pub use action::{ALWAYS, CustomAction, HouseCheck, Relation};
pub use definition::{Creature, CustomCondition, CustomPool, HouseRules, Recipe, Refill};
pub use party::{Lasting, Party};
pub use passive::{ATTACKS, DAMAGE, Filter, PAID, Passive, RANGE, TARGETS};
pub use resistance::{ANY_DAMAGE, Resistance};
pub use trigger::{CustomTrigger, Happening, Timing};
