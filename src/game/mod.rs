//! Any game behind two plain traits, which is all that the referee and the routes know of one.
//!
//! This is where wire types become commands, and where everything that a caller sees is projected
//! for that caller. It is as pure as the engine: the time comes in as an argument.

mod adapter;
mod catalog;
mod character;
mod clocks;
mod commands;
mod encounter;
mod hooks;
mod interface;
mod playouts;
mod projection;
mod record;
mod saving;
mod size;
mod stated;
mod version;
mod viewer;

pub use adapter::of;
pub use clocks::Millis;
pub use hooks::{Hooks, Imported, Rest, RestHook, ShareHook};
pub use interface::{Encounter, Game, Playouts, WriteRequest};
pub use projection::Detail;
pub use size::{ENCOUNTER_BYTES, Size};
pub use version::Origin;
pub use viewer::Viewer;
