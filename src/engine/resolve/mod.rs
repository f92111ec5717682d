//! Carrying out what has been judged legal: frames, dice, windows, effects and turns.

mod conditions;
mod context;
mod declare;
mod effects;
mod naming;
mod rolls;
mod run;
mod standing_orders;
mod triggers;
mod turns;
mod windows;

pub use context::Cx;
pub use effects::EFFECT_TOPIC;
