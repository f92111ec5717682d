//! Shattered Wilds: 2d12 checks on a hex map, with one pool of AP for actions and reactions.
//!
//! An action is a row of `table`, a variant in `action`, its conditions in `judge` and its effect
//! in `resolve`. Every action goes through the one sequence of windows in `resolve::stages`.

mod action;
mod catalog;
mod combatant;
mod dice;
mod event;
mod fighter;
mod judge;
mod map;
mod menu;
mod policy;
mod resolve;
mod rest;
mod ruleset;
mod settings;
pub mod share;
mod sheet;
mod turns;
mod view;

use crate::{engine, game::Hooks};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShatteredWilds;

type Check<'a> = engine::judge::Check<'a, ShatteredWilds>;
type Combatant = engine::model::Combatant<ShatteredWilds>;
type Cx<'a> = engine::resolve::Cx<'a, ShatteredWilds>;
type Menu = engine::judge::Menu<ShatteredWilds>;
type Next = engine::model::Next<ShatteredWilds>;
type Plan = engine::judge::Plan<ShatteredWilds>;
type Sight<'a> = engine::visibility::Sight<'a, ShatteredWilds>;
type State = engine::model::State<ShatteredWilds>;

pub fn hooks() -> Hooks {
    Hooks { share: Some(share::HOOK), ..Hooks::resting_by::<rest::Rest>() }
}
