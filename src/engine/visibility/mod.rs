//! What one viewer may know of a fight.

mod caller;
mod events;
mod known;
mod sight;

pub use caller::{Caller, Seat};
pub use sight::Sight;
