//! Healing, and any other plain change to a pool.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::Next,
    primitives::{Formula, Name, Refusal},
    resolve::Cx,
    rules::Party,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, field},
};

/// Moves a pool by `amount`, plus `per_degree` for each degree of the outcome, plus `formula`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ChangePool {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    pub(super) pool: Name,
    /// A gain or, if negative, a loss.
    #[serde(default)]
    #[schema(required, default = 0, minimum = -1000, maximum = 1000)]
    amount: i32,
    /// The default is 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = -1000, maximum = 1000)]
    per_degree: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    formula: Option<Formula>,
}

impl ChangePool {
    /// The change, but for the formula.
    pub fn fixed_part(&self, degree: i32) -> i32 {
        self.amount.saturating_add(self.per_degree.unwrap_or(0).saturating_mul(degree))
    }
}

impl Kind for ChangePool {
    fn on(&self) -> Option<Party> {
        self.on
    }

    fn formula(&self) -> Option<&Formula> {
        self.formula.as_ref()
    }

    fn validate<R: Ruleset>(&self, names: &Vocabulary<R>, _: Setting) -> Result<(), Refusal> {
        field("/pool", names.pool(&self.pool))
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let (id, change) = (
            run.on?,
            self.fixed_part(run.rule.numbers.degree).saturating_add(run.value.unwrap_or(0)),
        );
        let harm = (change < 0).then(|| R::harm(id, &self.pool, change.saturating_neg())).flatten();
        if harm.is_none() {
            cx.adjust(id, &self.pool, change, &run.rule.cause);
        }
        harm.map(Next::Call)
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        scales.pool_change(
            &self.pool,
            f64::from(self.fixed_part(scales.numbers.degree)) + scales.value.unwrap_or(0.0),
        )
    }
}
