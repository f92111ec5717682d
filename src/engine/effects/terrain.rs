//! Changing the ground.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::{ConfigChange, Event, Next, RecordEvent},
    primitives::{Effort, Name, Place, Refusal},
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
        cx.change_terrain(&cx.places(run)?, &self.terrain);
        None
    }

    fn worth<R: Ruleset>(&self, _: &Scales<R>) -> Option<f64> {
        None
    }
}

impl<R: Ruleset> Cx<'_, R> {
    /// Gives `None` if nothing has changed.
    pub fn change_terrain(&mut self, places: &[Place], into: &str) -> Option<()> {
        let state = self.state();
        let terrain: Vec<_> =
            places.iter().filter_map(|place| R::with_terrain(state, *place, into)).collect();
        self.effort.spend(terrain.len() * Effort::DETAIL + state.map().map_or(0, R::map_effort));
        // Ground far from the rest could make a map with no edge wider than the limit.
        let map = R::reshape(state.map(), terrain.clone()).ok().filter(|_| !terrain.is_empty())?;
        R::validate_map(&map, self.limits).ok()?;
        self.record(Event::Record(RecordEvent::Configured(ConfigChange {
            terrain,
            ..ConfigChange::default()
        })));
        Some(())
    }
}
