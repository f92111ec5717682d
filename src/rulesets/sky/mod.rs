//! What the two editions of When Sky and Sea Were Not Named share.
//!
//! An [`Edition`] states what is its own, and [`Sky`] makes a ruleset of it. Nothing here asks
//! which edition it is running.

mod action;
mod catalog;
mod combatant;
mod dice;
mod edition;
mod edition_schema;
mod estimates;
mod event;
mod geometry;
mod judge;
mod map;
mod menu;
mod policy;
mod resolve;
mod rest;
mod ruleset;
mod settings;
mod sheet;
mod turns;
mod view;

pub(super) use catalog::rulings;
pub use catalog::{AbilityBook, Verb, bestiary};
pub use edition::{Edition, ReactionTiming};
pub use rest::Rest;
pub use settings::{Damage, Preemption, SharedSettings};
pub use sheet::{Ability, AbilityTrigger, Kind};

use std::marker::PhantomData;

/// The ruleset of one edition.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sky<E>(PhantomData<E>);

type Combatant<E> = crate::engine::model::Combatant<Sky<E>>;
