//! Whether an action is legal, and which ones are. Nothing here changes a fight.

mod aiming;
mod check;
mod forced;
mod house_actions;
mod house_menu;
mod invitations;
mod menu;
mod mistimed;
mod passives;
mod plans;
mod submission;

pub use aiming::Aim;
pub use check::{Check, Occasion, Plan};
pub use menu::{LegalAction, Menu, Variant};
pub(in crate::engine) use mistimed::awaiting;
pub use submission::{Accepted, Submission};
