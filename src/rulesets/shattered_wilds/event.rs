//! The game's own events, and how each changes the state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    State,
    fighter::{Debris, GroundItem, Notes, Preparation},
    map::Hex,
    sheet::Item,
};
use crate::engine::primitives::{Code, Id, Name, Refusal, refusal};

/// An event of Shattered Wilds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = WildsEvent)]
pub enum Event {
    /// A combatant's initiative was settled, or lowered.
    InitiativeSet { combatant: Id, value: i32 },
    /// A combatant took the first action of its turn.
    Acted { combatant: Id, round: u32 },
    /// A combatant moved through `path`, which is empty without a map. `cause` is the action.
    Moved { combatant: Id, path: Vec<Hex>, hexes: u16, cause: Name },
    /// A move ended before its destination.
    MoveStopped { combatant: Id, cause: Name },
    /// The movement that a combatant can still use at no cost changed.
    MovementBanked { combatant: Id, hexes: u16 },
    /// An attack turned on `combatant`, who taunted the attacker.
    Retargeted { combatant: Id, cause: Name },
    /// A blow is about to land, and may yet be shrugged off.
    DamagePending { combatant: Id, pool: Name, amount: i32 },
    /// One of a combatant's VP, FP and SP ran out.
    Fell { combatant: Id },
    /// A combatant has VP, FP and SP again.
    Recovered { combatant: Id },
    /// A combatant began to hold an action. `preparation` is missing where it is a secret.
    Prepared {
        combatant: Id,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        preparation: Option<Preparation>,
    },
    /// A prepared action was `fired`, or was lost to some other `cause`.
    PreparationEnded { combatant: Id, cause: Name },
    /// A combatant put these items, and no others, in its hands.
    HandsChanged { combatant: Id, holding: Vec<Name> },
    /// A weapon was shot empty, or loaded.
    LoadChanged { combatant: Id, item: Name, empty: bool },
    /// An item left a combatant's hand, and lies on the ground as `lies_as`.
    ItemDropped {
        combatant: Id,
        item: Name,
        lies_as: Name,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Hex>,
    },
    /// A combatant took an item from the ground, and holds it as `held_as`.
    ItemTaken { combatant: Id, item: Name, held_as: Name },
    /// A caster began to hold a spell.
    SpellHeld { combatant: Id, spell: Name },
    /// A held spell ended.
    SpellEnded { combatant: Id, spell: Name, cause: Name },
    /// A combatant conjured debris, or worked on it. With no `work` left, it is gone.
    DebrisSet { combatant: Id, at: Hex, work: u8 },
    /// What feats and spells keep track of changed.
    Noted {
        combatant: Id,
        #[schema(value_type = Object)]
        notes: Box<Notes>,
    },
}

fn no_item(id: &Name) -> Refusal {
    refusal!(Code::INVALID, "There is no item `{item}` there.", item = &**id)
}

fn equipment<'a>(state: &'a mut State, id: &Id) -> Result<&'a mut Vec<Item>, Refusal> {
    Ok(&mut Arc::make_mut(&mut state.get_mut(id)?.sheet).equipment)
}

impl Event {
    pub fn apply(&self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::InitiativeSet { combatant, value } => {
                state.get_mut(combatant)?.game.initiative = Some(*value)
            }
            Self::Acted { combatant, round } => state.get_mut(combatant)?.game.acted_in = *round,
            Self::Moved { combatant, path, .. } => {
                let mover = state.get_mut(combatant)?;
                mover.position = path.last().copied().or(mover.position);
            }
            Self::MovementBanked { combatant, hexes } => {
                state.get_mut(combatant)?.game.banked = *hexes
            }
            Self::Fell { combatant } => state.get_mut(combatant)?.game.drained = true,
            Self::Recovered { combatant } => state.get_mut(combatant)?.game.drained = false,
            Self::Prepared { combatant, preparation } => {
                state.get_mut(combatant)?.game.prepared.clone_from(preparation)
            }
            Self::PreparationEnded { combatant, .. } => {
                state.get_mut(combatant)?.game.prepared = None
            }
            Self::HandsChanged { combatant, holding } => {
                for item in equipment(state, combatant)?.iter_mut().filter(|item| item.hands() > 0)
                {
                    item.equipped = Some(holding.contains(&item.id));
                }
            }
            Self::LoadChanged { combatant, item, empty } => {
                let found = equipment(state, combatant)?.iter_mut().find(|own| own.id == *item);
                found.ok_or_else(|| no_item(item))?.empty = *empty;
            }
            Self::ItemDropped { combatant, item, lies_as, at } => {
                let dropped =
                    equipment(state, combatant)?.extract_if(.., |own| own.id == *item).next();
                let item = Item {
                    id: lies_as.clone(),
                    equipped: Some(false),
                    ..dropped.ok_or_else(|| no_item(item))?
                };
                state.game.ground.push(GroundItem { item, at: *at });
            }
            Self::ItemTaken { combatant, item, held_as } => {
                let taken = state.game.ground.extract_if(.., |lying| lying.item.id == *item).next();
                let item = Item {
                    id: held_as.clone(),
                    equipped: Some(true),
                    ..taken.ok_or_else(|| no_item(item))?.item
                };
                equipment(state, combatant)?.push(item);
            }
            Self::DebrisSet { at, work, .. } => {
                state.game.debris.retain(|debris| debris.at != *at);
                state.game.debris.extend((*work > 0).then_some(Debris { at: *at, work: *work }));
            }
            Self::Noted { combatant, notes } => {
                state.get_mut(combatant)?.game.notes = (**notes).clone()
            }
            Self::MoveStopped { .. }
            | Self::Retargeted { .. }
            | Self::DamagePending { .. }
            | Self::SpellHeld { .. }
            | Self::SpellEnded { .. } => {}
        }
        if matches!(
            self,
            Self::HandsChanged { .. } | Self::ItemDropped { .. } | Self::ItemTaken { .. }
        ) {
            state.refresh_rules();
        }
        Ok(())
    }
}
