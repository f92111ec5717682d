//! A game's part in areas, zones and forced movement.

use super::Ruleset;
use crate::engine::{
    model::State,
    primitives::{Effort, Id, Place, Region},
    resolve::Cx,
};

/// With the defaults a game has no places: an area catches whoever is named, and rules that need ground are refused.
pub trait Geometry<R: Ruleset = Self> {
    const HAS_PLACES: bool = false;

    fn place_of(_position: &R::Position) -> Option<Place> {
        None
    }

    fn position_at(_place: Place) -> Option<R::Position> {
        None
    }

    /// In the measure of a rule's `range`.
    fn distance(_from: Place, _to: Place) -> i32 {
        0
    }

    /// The places on the map within `radius`, nearest first.
    fn places_within(_state: &State<R>, _middle: Place, _radius: i32) -> Vec<Place> {
        Vec::new()
    }

    /// Whether a cone or a line, however long, passes through a place.
    fn is_ahead(_region: Region, _place: Place) -> bool {
        false
    }

    /// Whether no wall is at `to`, or on the way there.
    fn has_line(_state: &State<R>, _from: Place, _to: Place, _effort: Effort) -> bool {
        true
    }

    /// Moves a combatant away from a place or, by a negative `distance`, toward it. With none, the game picks the way.
    fn push(_cx: &mut Cx<R>, _id: &Id, _from: Option<Place>, _distance: i32) {}

    /// Moves a combatant straight to a position where it can be.
    fn put(_cx: &mut Cx<R>, _id: &Id, _to: R::Position) {}

    /// A place with one of the catalog's `terrains`, unless it has that already or cannot have it.
    fn with_terrain(_state: &State<R>, _place: Place, _terrain: &str) -> Option<R::Terrain> {
        None
    }

    /// The effort of copying and checking a map.
    fn map_effort(_map: &R::Map) -> usize {
        0
    }
}
