//! Leaping or vanishing to another place.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::Next,
    primitives::Refusal,
    resolve::Cx,
    rules::Party,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, needs_positions, never_unless},
};

/// Puts someone at the place that the action is aimed at, or the nearest free one, provoking nobody.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Move {
    /// The default is the actor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
}

impl Kind for Move {
    fn on(&self) -> Option<Party> {
        self.on.or(Some(Party::Actor))
    }

    fn validate<R: Ruleset>(&self, _: &Vocabulary<R>, setting: Setting) -> Result<(), Refusal> {
        needs_positions::<R>()?;
        never_unless(
            setting.has_area || setting.has_target,
            "a move needs an `area` or a `target` to go to",
        )
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let id = run.on?;
        let goal = if self.on == Some(Party::Target) { &run.rule.actor } else { &run.rule.target };
        let goal = run
            .rule
            .region
            .map(|region| region.at)
            .or_else(|| cx.state().place_of(cx.get(goal.as_ref()?)?))?;
        R::put(cx, id, cx.room_near(id, goal)?);
        None
    }

    fn worth<R: Ruleset>(&self, _: &Scales<R>) -> Option<f64> {
        None
    }
}
