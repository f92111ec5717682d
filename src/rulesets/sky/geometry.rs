//! Areas and forced movement, in spans. Height and features make no difference to either.

use super::{
    Sky,
    edition::Edition,
    map::{Map, Position, Span},
    resolve::go,
};
use crate::engine::{
    model::State,
    primitives::{Id, Place, Region, Side},
    resolve::Cx,
    ruleset::Geometry,
};
impl<E: Edition> Geometry for Sky<E> {
    const HAS_PLACES: bool = true;

    fn place_of(position: &Position) -> Option<Place> {
        Some(Place(position.span, 0))
    }

    fn position_at(Place(span, _): Place) -> Option<Position> {
        Some(Position { span, ..Position::default() })
    }

    fn distance(from: Place, to: Place) -> i32 {
        from.0.saturating_sub(to.0).saturating_abs()
    }

    fn places_within(state: &State<Self>, middle: Place, radius: i32) -> Vec<Place> {
        let offsets = std::iter::once(0).chain((1..=radius).flat_map(|offset| [offset, -offset]));
        offsets
            .map(|offset| Place(middle.0.saturating_add(offset), 0))
            .filter(|place| Map::holds(state.map(), place.0))
            .collect()
    }

    /// A cone and a line are alike: the actor's own span, and those on the side that it is aimed at.
    fn is_ahead(region: Region, place: Place) -> bool {
        place == region.from || place.0.cmp(&region.from.0) == region.at.0.cmp(&region.from.0)
    }

    /// From within its own span, a hero is pushed toward the lower numbers and anyone else toward the higher.
    fn push(cx: &mut Cx<Self>, id: &Id, from: Option<Place>, distance: i32) {
        let Some((start, side)) = cx.get(id).map(|one| (one.position_or_default().span, one.side))
        else {
            return;
        };
        let gap = from.map_or(0, |from| start.saturating_sub(from.0));
        let away = if gap != 0 {
            gap.signum()
        } else if side == Side::Heroes {
            -1
        } else {
            1
        };
        let steps = distance.max(-gap.saturating_abs());
        for step in 1..=steps.abs() {
            go(
                cx,
                id,
                Position { span: start + step * away * steps.signum(), ..Position::default() },
            );
        }
    }

    fn put(cx: &mut Cx<Self>, id: &Id, to: Position) {
        go(cx, id, to);
    }

    /// `open` takes a span's features away, and any other terrain adds one.
    fn with_terrain(state: &State<Self>, Place(span, _): Place, terrain: &str) -> Option<Span> {
        let old = Map::span(state.map(), span).cloned().unwrap_or(Span {
            span,
            name: None,
            features: Vec::new(),
            run: None,
            climb: None,
        });
        let mut features = old.features.clone();
        match terrain.parse() {
            Ok(feature) if features.contains(&feature) || features.len() >= 3 => {}
            Ok(feature) => features.push(feature),
            Err(_) => features.clear(),
        }
        (features != old.features).then_some(Span { features, ..old })
    }

    fn map_effort(map: &Map) -> usize {
        map.spans.len() * (40 + map.spans.len())
    }
}
