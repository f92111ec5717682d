//! Changing damage that is about to land.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::Next,
    primitives::{Formula, Refusal},
    resolve::Cx,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, never_unless},
};

/// Takes `formula` off the damage that is about to land, or adds to it if negative. It needs a
/// `damage_pending` trigger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReduceDamage {
    formula: Formula,
}

impl Kind for ReduceDamage {
    const IS_PLACED: bool = true;

    fn formula(&self) -> Option<&Formula> {
        Some(&self.formula)
    }

    fn validate<R: Ruleset>(&self, _: &Vocabulary<R>, setting: Setting) -> Result<(), Refusal> {
        never_unless(
            setting.has_pending_damage,
            "only a rule with a `damage_pending` trigger can reduce damage",
        )
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        cx.reduce_damage(run.value?, &run.rule.cause);
        None
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        let hit = scales.pending_damage?;
        let victim = scales.state.get(&hit.target)?;
        let (pool, _) = R::likely_loss(scales.state, victim, &hit.form, 0.0);
        let scales = Scales { on: Some(victim), ..*scales };
        let loss = |amount: f64| scales.pool_change(pool, -amount.max(0.0));
        Some(loss(f64::from(hit.amount) - scales.value?)? - loss(hit.amount.into())?)
    }
}
