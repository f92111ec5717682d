//! Leaving what happens to the GM.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::{Next, Question},
    primitives::Label,
    resolve::Cx,
    ruleset::Ruleset,
};

/// The topic of the question that it puts.
pub const EFFECT_TOPIC: &str = "effect";

/// Opens a `ruling` prompt, whose answer may carry further effects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AskGm {
    #[schema(value_type = String, max_length = 2000)]
    pub question: Label,
}

impl Kind for AskGm {
    fn apply<R: Ruleset>(self, _: &Run, _: &mut Cx<R>) -> Option<Next<R>> {
        Some(Next::Rule(Question::new(EFFECT_TOPIC, &["done"]).about(&self.question)))
    }

    fn worth<R: Ruleset>(&self, _: &Scales<R>) -> Option<f64> {
        None
    }
}
