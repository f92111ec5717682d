//! Ending a condition.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::{Scales, turns_of},
    model::Next,
    primitives::{Name, Refusal},
    resolve::Cx,
    rules::Party,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, field},
};

/// Ends a condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClearCondition {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    pub(super) condition: Name,
}

impl Kind for ClearCondition {
    fn on(&self) -> Option<Party> {
        self.on
    }

    fn validate<R: Ruleset>(&self, names: &Vocabulary<R>, _: Setting) -> Result<(), Refusal> {
        field("/condition", names.condition(&self.condition))
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        cx.end_condition(run.on?, &self.condition, &run.rule.cause);
        None
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        scales.on?.condition(&self.condition)?;
        // One that does nothing by itself is cleared on purpose.
        Some(scales.known_condition(&self.condition).map_or(0.5, |worth| -worth * turns_of(None)))
    }
}
