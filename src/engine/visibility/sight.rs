//! What one viewer may know. Every view, event and refusal is built through a [`Sight`].

use super::caller::Seat;
use crate::engine::{
    model::{Combatant, FoeNumbers, State},
    primitives::{Id, Side},
    ruleset::Ruleset,
};

/// The secrets as they stand at one version, for one seat.
pub struct Sight<'a, R: Ruleset> {
    pub seat: Seat<'a>,
    pub state: &'a State<R>,
    /// The version before, which still names whoever has just left.
    pub before: &'a State<R>,
}

impl<R: Ruleset> Sight<'_, R> {
    /// The combatant, unless it is hidden from this viewer or unknown.
    pub fn find(&self, id: &Id) -> Option<&Combatant<R>> {
        let found = self.state.get(id).or_else(|| self.before.get(id));
        found.filter(|combatant| self.shows(combatant))
    }

    pub fn shows(&self, combatant: &Combatant<R>) -> bool {
        !combatant.profile.hidden || self.seat.controls(&combatant.id)
    }

    pub fn sees(&self, id: &Id) -> bool {
        self.find(id).is_some()
    }

    /// The id, unless the viewer cannot see that combatant.
    pub fn mask(&self, id: Option<&Id>) -> Option<Id> {
        id.filter(|id| self.sees(id)).cloned()
    }

    /// Those of `ids` that the viewer can see.
    pub fn filter<'i>(&self, ids: impl IntoIterator<Item = &'i Id>) -> Vec<Id> {
        ids.into_iter().filter(|id| self.sees(id)).cloned().collect()
    }

    /// Whether the viewer may know a combatant's sheet and the choices that it has not revealed.
    pub fn is_privy_to(&self, combatant: &Combatant<R>) -> bool {
        combatant.side == Side::Heroes || self.seat.controls(&combatant.id)
    }

    /// Whether the viewer may know a combatant's pools, rolls and thresholds.
    pub fn knows_numbers(&self, id: &Id) -> bool {
        let exact = self.state.table_settings().foe_numbers == FoeNumbers::Exact;
        self.find(id).is_some_and(|combatant| exact || self.is_privy_to(combatant))
    }

    /// What to call a combatant in a sentence.
    pub fn name(&self, id: &Id) -> &str {
        self.name_of(Some(id))
    }

    pub fn name_of(&self, id: Option<&Id>) -> &str {
        id.and_then(|id| self.find(id)).map_or("someone unseen", |combatant| &combatant.name)
    }
}
