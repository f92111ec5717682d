//! What a table needs of a referee, whatever the game.
//!
//! Every test plays the same small fight, which `games` describes.

mod cast;
mod conditions;
mod deadlines;
mod dice;
mod fight;
mod games;
mod hexes;
mod hidden;
mod history;
mod house_rules;
mod orders;
mod prompts;
mod reading;
mod refusals;
mod seats;
mod secrets;
mod standing_orders;
mod tampering;
mod traces;
mod turns;
mod undo;
