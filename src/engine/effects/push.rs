//! Pushing and pulling.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::Next,
    primitives::{Formula, Id, Refusal, Region},
    resolve::Cx,
    rules::Party,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, needs_positions, never_unless},
};

const FARTHEST: i32 = 50;

/// Pushes someone `formula` places away from the actor, or from the middle of a burst. A negative number pulls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Push {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    formula: Formula,
}

impl Kind for Push {
    fn on(&self) -> Option<Party> {
        self.on
    }

    fn formula(&self) -> Option<&Formula> {
        Some(&self.formula)
    }

    fn validate<R: Ruleset>(&self, _: &Vocabulary<R>, setting: Setting) -> Result<(), Refusal> {
        needs_positions::<R>()?;
        never_unless(
            setting.has_target || setting.has_area,
            "a push needs someone or somewhere to push from",
        )
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let (id, state) = (run.on?, cx.state());
        let place_of = |id: &Id| state.place_of(cx.get(id)?);
        let others = run.rule.actor.iter().chain(&run.rule.target).filter(|other| *other != id);
        let mut origins =
            run.rule.region.map(Region::origin).into_iter().chain(others.filter_map(place_of));
        // Whoever is in the middle of a burst is pushed away from the actor.
        let from = origins.find(|from| Some(*from) != place_of(id));
        R::push(cx, id, from, run.value?.clamp(-FARTHEST, FARTHEST));
        None
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        scales.to_recipient(-0.1 * scales.value?.abs().min(4.0))
    }
}
