//! The shape that every game shares: someone acts, others may interrupt, dice decide.
//!
//! The engine is pure (no I/O, clock or unordered iteration) and names no game. A [`Command`]
//! either is refused and changes nothing, or emits [`Event`]s, which alone change the [`State`].
//! What is left to resolve waits in [`Pending`] as a stack of serialisable frames.

pub mod autoplay;
pub mod commands;
pub mod decide;
pub mod effects;
pub mod judge;
pub mod model;
pub mod odds;
pub mod primitives;
pub mod resolve;
pub mod rules;
pub mod ruleset;
pub mod validate;
pub mod visibility;
