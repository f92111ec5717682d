//! Whether an action is legal, and which ones are. Nothing here changes a fight.

mod check;
mod house_actions;
mod invitations;
mod menu;
mod mistimed;
mod plans;
mod submission;

pub use check::{Check, Occasion, Plan};
pub use menu::{LegalAction, Menu, Variant};
pub(in crate::engine) use mistimed::awaiting;
pub use submission::{Accepted, Submission};
