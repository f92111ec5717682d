//! Distances, areas and zones, in any game that has positions.

use serde::{Deserialize, Serialize};

use super::{combatant::Combatant, scope::Numbers, state::State};
use crate::engine::{
    effects::Effect,
    primitives::{
        AnyPosition, AreaShape, Code, Effort, Id, Name, Place, Refusal, Region, Slot, Until,
        refusal,
    },
    rules::Relation,
    ruleset::Ruleset,
};

/// Ground that does something to whoever is on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub id: Name,
    pub places: Vec<Place>,
    /// Who laid it, until that one leaves.
    pub source: Option<Id>,
    /// It counts rounds, or names whose turns it counts.
    pub until: Option<Until>,
    pub on_enter: Vec<Effect>,
    pub on_turn_end: Vec<Effect>,
    pub to: Option<Relation>,
    pub once: bool,
    pub hidden: bool,
    pub numbers: Numbers,
}

impl<R: Ruleset> State<R> {
    pub fn place_of(&self, combatant: &Combatant<R>) -> Option<Place> {
        R::place_of(combatant.position.as_ref()?)
    }

    /// A place as a request gives it, unless it is off the map.
    pub(in crate::engine) fn read_place(&self, position: &AnyPosition) -> Result<Place, Refusal> {
        let place = R::place_of(&position.parse()?)
            .filter(|place| !R::places_within(self, *place, 0).is_empty());
        place.ok_or_else(|| refusal!(Code::INVALID, "This fight has no such place."))
    }

    /// With no positions, everyone is near.
    pub fn is_within(&self, one: &Combatant<R>, other: &Combatant<R>, range: i32) -> bool {
        self.place_of(one)
            .zip(self.place_of(other))
            .is_none_or(|(one, other)| R::distance(one, other) <= range)
    }

    pub fn is_in_zone(&self, id: &str, place: Place) -> bool {
        self.zones.iter().any(|zone| zone.id == id && zone.places.contains(&place))
    }

    /// Whether a place is in an area, with no wall between it and where the area spreads from.
    pub fn covers(&self, region: Region, place: Place, effort: Effort) -> bool {
        effort.spend(4);
        let fits = R::distance(region.origin(), place) <= region.size()
            && (region.area.shape == AreaShape::Burst || R::is_ahead(region, place));
        fits && R::has_line(self, region.origin(), place, effort)
    }

    pub fn places(&self, region: Region, effort: Effort) -> Vec<Place> {
        let mut places = R::places_within(self, region.origin(), region.size());
        places.retain(|place| self.covers(region, *place, effort));
        places
    }

    /// Whether an area that touches `relation` would catch `other`, wherever it stands.
    pub(in crate::engine) fn can_catch(
        actor: &Combatant<R>,
        relation: Relation,
        other: &Combatant<R>,
    ) -> bool {
        relation.holds(actor, other)
            && other.out.is_none()
            && (other.is_standing() || !other.is_enemy_of(actor))
    }

    /// Those whom an area catches, in the order of turns. A cone or a line never catches its actor.
    pub(in crate::engine) fn caught(
        &self,
        actor: &Combatant<R>,
        relation: Relation,
        region: Region,
        effort: Effort,
    ) -> Vec<Id> {
        self.in_order(|other| {
            (other.id != actor.id || region.area.shape == AreaShape::Burst)
                && Self::can_catch(actor, relation, other)
                && self.place_of(other).is_some_and(|place| self.covers(region, place, effort))
        })
    }
}

impl<R: Ruleset> State<R> {
    /// Each entry shows all the zones, so there is a bound on them.
    pub(in crate::engine) fn has_too_many_zones(&self) -> bool {
        self.zones.len() > 100
            || self.zones.iter().map(|zone| zone.places.len()).sum::<usize>() > 2000
    }
}
