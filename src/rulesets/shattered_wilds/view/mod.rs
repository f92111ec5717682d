//! What viewers are shown of a combatant, and told of events and options.

mod sentences;

pub use sentences::{choice_label, label, tell};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Combatant, Sight, fighter::Preparation};
use crate::engine::primitives::Name;

/// A combatant's standing in Shattered Wilds. Numbers that the viewer may not know are missing.
#[derive(Serialize, ToSchema)]
#[schema(as = WildsFighter)]
pub struct FighterView {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initiative: Option<i32>,
    /// The hexes that one Stride covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movement: Option<i32>,
    /// Hexes that it can still walk at no cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub banked: Option<u16>,
    /// How far its threat area goes; 0 if it has none.
    pub reach: i32,
    /// The ids of the items in its hands.
    pub holding: Vec<Name>,
    /// Those of them that need a Reload.
    pub empty: Vec<Name>,
    /// Whether it holds a prepared action or a spell.
    pub concentrating: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prepared: Option<Preparation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_spell: Option<Name>,
}

impl FighterView {
    pub fn of(creature: &Combatant, sight: &Sight) -> Self {
        let (known, held) = (sight.knows_numbers(&creature.id), creature.sheet.in_hand());
        let held_spell = creature.game.notes.held_spell.as_ref().map(|held| held.spell.clone());
        Self {
            initiative: creature.game.initiative.filter(|_| known),
            movement: known.then(|| creature.sheet.movement()),
            banked: known.then_some(creature.game.banked),
            reach: if creature.is_conscious() { creature.sheet.reach() } else { 0 },
            holding: held.clone().map(|item| item.id.clone()).collect(),
            empty: held.filter(|item| item.empty).map(|item| item.id.clone()).collect(),
            concentrating: creature.game.prepared.is_some() || held_spell.is_some(),
            held_spell,
            prepared: creature
                .game
                .prepared
                .clone()
                .filter(|held| held.is_known_to(creature, sight)),
        }
    }
}
