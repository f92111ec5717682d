//! Scarterra d10: pools of ten-sided dice, an A action on one's turn and a B action at any time.
//!
//! The two slots are pools, and what lasts for a round (a defense and its bank, a forgone A) is a
//! condition, so the GM's `set` reaches all of it. Positions are not tracked.

mod action;
mod catalog;
mod combatant;
mod dice;
mod estimates;
mod event;
mod gear;
mod judge;
mod menu;
mod names;
mod policy;
mod resolve;
mod rest;
mod ruleset;
mod settings;
mod sheet;
mod turns;
mod view;

pub use rest::Rest;

use crate::engine;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scarterra;

type Check<'a> = engine::judge::Check<'a, Scarterra>;
type Combatant = engine::model::Combatant<Scarterra>;
type Cx<'a> = engine::resolve::Cx<'a, Scarterra>;
type Menu = engine::judge::Menu<Scarterra>;
type Next = engine::model::Next<Scarterra>;
type Plan = engine::judge::Plan<Scarterra>;
type Sight<'a> = engine::visibility::Sight<'a, Scarterra>;
type State = engine::model::State<Scarterra>;
