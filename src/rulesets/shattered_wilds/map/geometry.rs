//! Areas and forced movement, in hexes.

use super::{
    Ground, Map, Terrain,
    cover::is_walled,
    hex::{Hex, cross, dot},
};
use crate::{
    engine::{
        primitives::{AreaShape, Effort, Id, Place, Region},
        ruleset::Geometry,
    },
    rulesets::shattered_wilds::{
        Cx, ShatteredWilds, State,
        resolve::{push, relocate},
    },
};

impl Geometry for ShatteredWilds {
    const HAS_PLACES: bool = true;

    fn place_of(hex: &Hex) -> Option<Place> {
        Some((*hex).into())
    }

    fn position_at(place: Place) -> Option<Hex> {
        Some(place.into())
    }

    fn distance(from: Place, to: Place) -> i32 {
        Hex::from(from).distance(to.into())
    }

    fn places_within(state: &State, middle: Place, radius: i32) -> Vec<Place> {
        let Some(map) = state.map() else { return Vec::new() };
        let spiral =
            Hex::from(middle).axial().spiral_range(0..=radius.max(0).unsigned_abs()).map(Hex::from);
        spiral.filter(|hex| map.contains(*hex)).map(Place::from).collect()
    }

    /// A cone is 60 degrees wide, and a line one hex.
    fn is_ahead(region: Region, place: Place) -> bool {
        let [way, offset] =
            [region.at, place].map(|to| Hex::from(to).axial() - Hex::from(region.from).axial());
        let (ahead, width) = (i128::from(dot(way, offset)), i64::from(way.length()));
        ahead > 0
            && match region.area.shape {
                AreaShape::Line => (-width..width).contains(&(2 * cross(way, offset))),
                _ => {
                    4 * ahead * ahead
                        >= 3 * i128::from(dot(way, way)) * i128::from(dot(offset, offset))
                }
            }
    }

    fn has_line(state: &State, from: Place, to: Place, effort: Effort) -> bool {
        let Some(map) = state.map() else { return true };
        effort.spend(
            3 * map.listed().min(12 * Self::distance(from, to).unsigned_abs() as usize + 12),
        );
        map.at(to.into()).terrain != Ground::Blocked && !is_walled(map, from.into(), to.into())
    }

    fn push(cx: &mut Cx, id: &Id, from: Option<Place>, distance: i32) {
        push(cx, id, from.map(Hex::from), distance, if distance < 0 { "pulled" } else { "pushed" });
    }

    fn put(cx: &mut Cx, id: &Id, to: Hex) {
        if let Some(from) = cx.get(id).and_then(|mover| mover.position).filter(|from| *from != to) {
            relocate(cx, id, vec![to], from.distance(to).try_into().unwrap_or(u16::MAX), "placed");
        }
    }

    /// No wall rises where someone is.
    fn with_terrain(state: &State, place: Place, terrain: &str) -> Option<Terrain> {
        let (old, terrain) = (state.map()?.at(place.into()), terrain.parse().ok()?);
        let buries = terrain == Ground::Blocked
            && state.combatants().any(|one| one.position == Some(old.hex()));
        (old.terrain != terrain && !buries).then_some(Terrain { terrain, ..old })
    }

    fn map_effort(map: &Map) -> usize {
        40 * map.listed()
    }
}
