//! Carrying out what has been judged legal: frames, dice, windows, effects and turns.

mod conditions;
mod context;
mod damage;
mod declare;
mod effects;
mod leaving;
mod naming;
mod rolls;
mod run;
mod standing_orders;
mod summons;
mod triggers;
mod turns;
mod windows;
mod zones;

pub use context::Cx;
