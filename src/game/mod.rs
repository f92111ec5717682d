//! Any game behind two plain traits, which is all that the referee and the routes know of one.
//!
//! This is where wire types become commands, and where everything that a caller sees is projected
//! for that caller. It is as pure as the engine: the time comes in as an argument.

mod adapter;
mod campaign;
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
mod standing;
mod stated;
mod untold;
mod version;
mod viewer;

pub use adapter::of;
pub use campaign::{check_settings, fingerprint, settings_over};
pub use clocks::Millis;
pub use hooks::{Hooks, Imported, Rest, ShareHook, beyond_rest};
pub use interface::{CharacterRules, Encounter, Game, PartyMember, Playouts, Saving, WriteRequest};
pub use projection::Detail;

pub use size::{ENCOUNTER_BYTES, Size};
pub use standing::Standing;
pub use version::Origin;
pub use viewer::{CharacterLink, Viewer};
