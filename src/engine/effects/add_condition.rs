//! Giving a condition.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::{Scales, turns_of},
    model::Next,
    primitives::{Condition, Formula, Name, Refusal},
    resolve::Cx,
    rules::{Lasting, Party},
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, field},
};

/// Adds a built-in or custom condition, with the actor as its source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AddCondition {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    pub(super) condition: Name,
    /// Its strength, for a condition that has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 1000)]
    rank: Option<i32>,
    /// Added to `rank`. If they come to less than 1, nothing is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    formula: Option<Formula>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    until: Option<Lasting>,
}

impl Kind for AddCondition {
    fn on(&self) -> Option<Party> {
        self.on
    }

    fn formula(&self) -> Option<&Formula> {
        self.formula.as_ref()
    }

    fn validate<R: Ruleset>(&self, names: &Vocabulary<R>, _: Setting) -> Result<(), Refusal> {
        field("/condition", names.condition(&self.condition))
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let rank = run
            .value
            .map(|value| value.saturating_add(self.rank.unwrap_or(0)).min(1000))
            .or(self.rank);
        if rank.is_none_or(|rank| rank > 0) {
            let (source, until) = (
                cx.party(run.rule, Some(Party::Actor)).cloned(),
                self.until.map(|until| cx.until(run.rule, until)),
            );
            cx.inflict(run.on?, Condition { name: self.condition, rank, source, until });
        }
        None
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        let bearer = scales.on?;
        let is_new =
            !bearer.has(&self.condition) && !scales.state.is_immune(bearer, &self.condition);
        is_new.then(|| scales.condition(&self.condition))?.map(|worth| worth * turns_of(self.until))
    }
}
