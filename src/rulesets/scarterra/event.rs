//! The game's own events: how each is folded, and how it is told.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Combatant, Sight, State,
    gear::{Damage, UNARMED},
};
use crate::engine::primitives::{Id, Label, Name, Refusal};

/// A Scarterra event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = ScarterraEvent)]
pub enum Event {
    /// A combatant got its initiative total. `reflexes` is the Dexterity + Wits that breaks ties.
    InitiativeSet { combatant: Id, value: i32, reflexes: i32 },
    /// One of the actions in a `split` or `forego` began.
    PartBegan {
        combatant: Id,
        action: Name,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        description: Option<Label>,
    },
    /// A bow was shot empty, or loaded.
    LoadChanged { combatant: Id, item: Name, empty: bool },
    /// A combatant has this weapon in hand or, as after a throw, none.
    HandsChanged { combatant: Id, holding: Vec<Name> },
    /// A combatant ran.
    Ran { combatant: Id, yards: i32 },
    /// Damage was settled. The numbers are left out for a viewer who may not know them.
    Damaged {
        combatant: Id,
        damage: Damage,
        /// The health levels lost.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        amount: Option<i32>,
        /// The levels that soak stopped.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        soaked: Option<i32>,
    },
    /// The last box of a health track was marked.
    Fell { combatant: Id },
    /// A full health track has an empty box again.
    Recovered { combatant: Id },
}

impl Event {
    pub fn loading(archer: &Combatant, empty: bool) -> Self {
        let (combatant, item) = (archer.id.clone(), archer.sheet.wielded().into());
        Self::LoadChanged { combatant, item, empty }
    }

    fn combatant(&self) -> &Id {
        match self {
            Self::InitiativeSet { combatant, .. }
            | Self::PartBegan { combatant, .. }
            | Self::LoadChanged { combatant, .. }
            | Self::HandsChanged { combatant, .. }
            | Self::Ran { combatant, .. }
            | Self::Damaged { combatant, .. }
            | Self::Fell { combatant }
            | Self::Recovered { combatant } => combatant,
        }
    }

    pub fn apply(&self, state: &mut State) -> Result<(), Refusal> {
        let id = self.combatant();
        match self {
            Self::InitiativeSet { value, reflexes, .. } => {
                let fighter = &mut state.get_mut(id)?.game;
                (fighter.initiative, fighter.reflexes) = (Some(*value), *reflexes);
            }
            Self::LoadChanged { empty, .. } => {
                Arc::make_mut(&mut state.get_mut(id)?.sheet).loaded = !empty;
            }
            Self::HandsChanged { holding, .. } => {
                let weapon = holding.first().cloned().unwrap_or_else(|| UNARMED.into());
                let sheet = Arc::make_mut(&mut state.get_mut(id)?.sheet);
                (sheet.wielding, sheet.loaded) = (Some(weapon), false);
            }
            Self::Fell { .. } | Self::Recovered { .. } => {
                state.get_mut(id)?.game.fallen = matches!(self, Self::Fell { .. })
            }
            Self::PartBegan { .. } | Self::Ran { .. } | Self::Damaged { .. } => {}
        }
        Ok(())
    }

    pub fn tell(&self, sight: &Sight) -> Option<(Self, String)> {
        let name = &sight.find(self.combatant())?.name;
        let exact = sight.knows_numbers(self.combatant());
        let mut told = self.clone();
        let text = match &mut told {
            Self::InitiativeSet { value, .. } => {
                exact.then(|| format!("{name} has initiative {value}."))?
            }
            Self::PartBegan { action, target, description, .. } => {
                let on =
                    target.as_ref().map(|id| format!(" on {}", sight.name(id))).unwrap_or_default();
                let words =
                    description.as_ref().map(|words| format!(" (“{words}”)")).unwrap_or_default();
                *target = sight.mask(target.as_ref());
                format!("{name} uses {}{words}{on}.", action.title())
            }
            Self::LoadChanged { empty: false, .. } => format!("{name} nocks an arrow."),
            Self::LoadChanged { item, .. } => format!("{name}'s {} is empty.", item.words()),
            Self::HandsChanged { holding, .. } => match holding.first() {
                Some(weapon) => format!("{name} readies the {}.", weapon.words()),
                None => format!("{name} has no weapon in hand."),
            },
            Self::Ran { yards, .. } => format!("{name} runs {yards} yards."),
            Self::Damaged { damage, amount: levels, soaked, .. } => {
                let (kind, hurt): (&str, _) = ((*damage).into(), *levels > Some(0));
                (*levels, *soaked) = (levels.filter(|_| exact), soaked.filter(|_| exact));
                let soaks =
                    soaked.filter(|count| *count > 0).map(|count| format!(" soaks {count} and"));
                let amount =
                    if hurt { levels.map(|count| format!("{count} ")) } else { Some("no ".into()) };
                format!(
                    "{name}{} takes {}{kind} damage.",
                    soaks.unwrap_or_default(),
                    amount.unwrap_or_default()
                )
            }
            Self::Fell { .. } => format!("{name} falls."),
            Self::Recovered { .. } => format!("{name}'s wounds ease."),
        };
        Some((told, text))
    }
}
