//! Effects that happen only sometimes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Effect, Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::Next,
    primitives::{Formula, Refusal},
    resolve::Cx,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, field},
};

/// Goes on to `then` if `formula` comes to more than 0, and otherwise to `else`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct If {
    formula: Formula,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    then: Vec<Effect>,
    #[serde(default, rename = "else", skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    otherwise: Vec<Effect>,
}

impl Kind for If {
    fn formula(&self) -> Option<&Formula> {
        Some(&self.formula)
    }

    fn inner(&self) -> Vec<&[Effect]> {
        vec![&self.then, &self.otherwise]
    }

    fn validate<R: Ruleset>(&self, names: &Vocabulary<R>, setting: Setting) -> Result<(), Refusal> {
        field("/then", names.validate_effects(&self.then, setting))?;
        field("/else", names.validate_effects(&self.otherwise, setting))
    }

    fn apply<R: Ruleset>(self, run: &Run, _: &mut Cx<R>) -> Option<Next<R>> {
        Some(Next::Effects(run.rule.with(if run.value? > 0 { self.then } else { self.otherwise })))
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        let chance = if self.formula.has_dice() { 0.5 } else { f64::from(scales.value? > 0.0) };
        Some(chance * scales.weigh(&self.then) + (1.0 - chance) * scales.weigh(&self.otherwise))
    }
}
