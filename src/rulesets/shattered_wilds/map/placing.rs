//! Where a creature can stand.

use super::{Ground, Map, hex::Hex, steps::Obstruction};
use crate::{
    engine::primitives::{Code, Id, Refusal, Side, refusal},
    rulesets::shattered_wilds::{State, catalog::BAD_POSITION},
};

/// How far from its side's starting hex a creature without a position is put, at most.
const SEARCH_RADIUS: u32 = 200;

/// What keeps `id` from standing on `hex`, if anything does.
pub fn obstruction(state: &State, map: &Map, id: &Id, hex: Hex) -> Option<Obstruction> {
    if !map.contains(hex) {
        Some(Obstruction::Edge)
    } else if map.at(hex).terrain == Ground::Blocked {
        Some(Obstruction::Wall)
    } else {
        let taken = state.combatants().any(|other| other.position == Some(hex) && other.id != *id);
        taken.then_some(Obstruction::Creature)
    }
}

pub fn place(state: &State, id: &Id, wanted: Option<Hex>) -> Result<Option<Hex>, Refusal> {
    let Some(map) = state.map() else {
        let no_map =
            refusal!(Code::INVALID, "A position needs a map, and an empty `map` is open ground.");
        return if wanted.is_some() { Err(no_map) } else { Ok(None) };
    };
    if let Some(hex) = wanted {
        // It may be in the middle of stepping over someone.
        let stays = state.get(id).is_some_and(|one| one.position == wanted);
        return obstruction(state, map, id, hex)
            .filter(|why| !(stays && *why == Obstruction::Creature))
            .map_or(Ok(wanted), |why| Err(why.refusal(BAD_POSITION, hex)));
    }
    let middle =
        map.bounds.map_or(hexx::Hex::ZERO, |bounds| (bounds.min.axial() + bounds.max.axial()) / 2);
    let start = middle
        + match state.get(id).map(|creature| creature.side) {
            Some(Side::Foes) => hexx::Hex::new(2, 0),
            Some(Side::Neutral) => hexx::Hex::new(-1, 2),
            _ => hexx::Hex::new(-2, 0),
        };
    let free = nearest_free(state, map, id, start);
    free.map(Some).ok_or_else(|| refusal!(BAD_POSITION, "The map has no free hex left."))
}

/// The nearest dry hex to `start` on which `id` can stand.
pub fn nearest_free(state: &State, map: &Map, id: &Id, start: hexx::Hex) -> Option<Hex> {
    start.spiral_range(0..=SEARCH_RADIUS).map(Hex::from).find(|hex| {
        map.at(*hex).terrain != Ground::Water && obstruction(state, map, id, *hex).is_none()
    })
}
