//! How large a version is, for its limit, its snapshots and its share of the cache.

use std::{collections::HashMap, sync::Arc};

use crate::engine::{
    model::{Combatant, State},
    primitives::json_length,
    ruleset::Ruleset,
};

/// How many bytes of memory one byte of JSON comes to, for the densest rules.
const IN_MEMORY: usize = 5;
/// The memory of an encounter with nothing in it.
const OVERHEAD: usize = 8 << 10;

/// What a refusal calls the limit on [`Size::state`].
pub const ENCOUNTER_BYTES: &str = "bytes in an encounter's settings, map and combatants";

/// In bytes of JSON.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    /// The settings, the map and the combatants.
    pub state: usize,
    /// The part of that which copies of one sheet share.
    shared: usize,
    /// The latest entry, with what it left to resolve.
    pub record: usize,
}

impl Size {
    pub(super) fn of<R: Ruleset>(state: &State<R>) -> Self {
        let mut size = Self {
            state: json_length(&state.config)
                + json_length(&state.definitions)
                + json_length(&state.zones),
            ..Self::default()
        };
        let mut sheets = HashMap::new();
        for one in state.combatants() {
            let is_shared = sheets.contains_key(&Arc::as_ptr(&one.sheet));
            let sheet =
                *sheets.entry(Arc::as_ptr(&one.sheet)).or_insert_with(|| json_length(&one.sheet));
            size.state +=
                sheet + json_length(&(&one.profile, &one.pools, &one.conditions, &one.modifiers));
            size.shared += if is_shared { sheet } else { 0 };
        }
        size
    }

    /// Whether two states share all that can be large, so that the size of one will do for the other.
    pub(super) fn carries_over<R: Ruleset>(old: &State<R>, new: &State<R>) -> bool {
        const FEW: usize = 16;
        let is_alike = |(old, new): (&Combatant<R>, &Combatant<R>)| {
            Arc::ptr_eq(&old.sheet, &new.sheet)
                && Arc::ptr_eq(&old.profile, &new.profile)
                && new.conditions.len() + new.modifiers.len()
                    <= FEW.max(old.conditions.len() + old.modifiers.len())
        };
        Arc::ptr_eq(&old.config, &new.config)
            && Arc::ptr_eq(&old.definitions, &new.definitions)
            && old.zones.len() >= new.zones.len()
            && old.roster.len() == new.roster.len()
            && old.combatants().zip(new.combatants()).all(is_alike)
    }

    /// About what a snapshot or a view takes.
    pub fn whole(self) -> usize {
        self.state + self.record
    }

    /// About how many bytes of memory the version holds.
    pub fn memory(self) -> usize {
        OVERHEAD + IN_MEMORY * (self.whole() - self.shared)
    }
}
