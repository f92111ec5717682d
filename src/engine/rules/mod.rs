//! House rules as data: the actions, abilities, conditions and pools that a table defines.
//!
//! `validate` checks them when they are written, `judge` offers them, and `resolve` runs them.

mod definition;
mod effect;

pub use definition::{
    CustomAction, CustomCondition, CustomPool, CustomTrigger, Happening, HouseCheck, HouseRules,
    Relation, Timing,
};
pub use effect::{Effect, Lasting, Party};
