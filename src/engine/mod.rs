//! The shape that every game shares: someone acts, others may interrupt, dice decide.
//!
//! The engine is pure (no I/O, clock or unordered iteration) and names no game. A [`Command`]
//! either is refused and changes nothing, or emits [`Event`]s, which alone change the [`State`].
//! What is left to resolve waits in [`Pending`] as a stack of serialisable frames.

mod action;
mod admit;
mod answer;
mod apply;
mod cast;
mod catalog;
mod check;
mod combatant;
mod command;
mod context;
mod dice;
mod effect;
mod event;
mod frame;
pub mod house;
mod late;
mod menu;
mod names;
mod occasions;
mod odds;
mod orders;
mod pending;
mod playout;
mod policy;
mod refusal;
mod rolls;
mod ruleset;
mod run;
mod secrets;
mod set;
mod settings;
mod sight;
pub mod slots;
mod standing;
mod state;
mod submit;
mod turns;
mod undo;
mod validate;
mod windows;

pub use action::*;
pub use admit::*;
pub use cast::*;
pub use catalog::*;
pub use check::*;
pub use combatant::*;
pub use command::*;
pub use context::*;
pub use dice::*;
pub use effect::*;
pub use event::*;
pub use frame::*;
pub use menu::*;
pub use names::*;
pub use odds::*;
pub use pending::*;
pub use playout::*;
pub use policy::Cue;
pub use refusal::*;
pub use ruleset::*;
pub use settings::*;
pub use sight::*;
pub use standing::*;
pub use state::*;
pub use submit::*;
