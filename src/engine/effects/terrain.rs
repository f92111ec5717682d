//! Changing the ground.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::{ConfigChange, Event, Next, RecordEvent},
    primitives::{Effort, Name, Refusal},
    resolve::Cx,
    rules::Party,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, field, needs_positions, one_of},
};

/// Changes the ground of the action's area or, with no area, that under whoever it falls on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ChangeTerrain {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    /// From the catalog's `terrains`.
    terrain: Name,
}

impl Kind for ChangeTerrain {
    const IS_PLACED: bool = true;

    fn on(&self) -> Option<Party> {
        self.on
    }

    fn validate<R: Ruleset>(&self, _: &Vocabulary<R>, _: Setting) -> Result<(), Refusal> {
        needs_positions::<R>()?;
        field("/terrain", one_of("terrain", &self.terrain, R::CATALOG.terrains.iter().copied()))
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let state = cx.state();
        let places = state.places(cx.ground(run)?, cx.effort).into_iter();
        let terrain: Vec<_> =
            places.filter_map(|place| R::with_terrain(state, place, &self.terrain)).collect();
        cx.effort.spend(terrain.len() * Effort::DETAIL + state.map().map_or(0, R::map_effort));
        // Ground far from the rest could make a map with no edge wider than the limit.
        let map = R::reshape(state.map(), terrain.clone()).ok().filter(|_| !terrain.is_empty())?;
        R::validate_map(&map, cx.limits).ok()?;
        cx.record(Event::Record(RecordEvent::Configured(ConfigChange {
            terrain,
            ..ConfigChange::default()
        })));
        None
    }

    fn worth<R: Ruleset>(&self, _: &Scales<R>) -> Option<f64> {
        None
    }
}
