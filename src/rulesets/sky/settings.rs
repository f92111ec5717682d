//! What a table chooses, in either edition.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What an edition's settings come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharedSettings {
    pub damage: Damage,
    pub opening_threshold: Option<i32>,
    pub preemption: Preemption,
}

/// What a hit takes from life: its `margin` less armor (the default, a stand-in that is not
/// official), or a `manual` amount that the GM is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkyDamage)]
pub enum Damage {
    #[default]
    Margin,
    Manual,
}

/// How one kind of triggered action pre-empts the next. With `recheck` (the default) the later
/// one is lost only if it has become illegal; with `cancel`, whenever the earlier one is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkyseaPreemption)]
pub enum Preemption {
    #[default]
    Recheck,
    Cancel,
}
