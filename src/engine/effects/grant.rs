//! Offering an action outside the turns.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::{Invitation, Next},
    primitives::{Name, Refusal},
    resolve::Cx,
    rules::Party,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, each},
};

/// Offers one of these actions at once, outside the turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Grant {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    /// Types of action, or ids of custom ones.
    #[schema(min_items = 1)]
    pub actions: Vec<Name>,
}

impl Kind for Grant {
    fn on(&self) -> Option<Party> {
        self.on
    }

    fn validate<R: Ruleset>(&self, names: &Vocabulary<R>, _: Setting) -> Result<(), Refusal> {
        each("/actions", &self.actions, |name| names.action(name))
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let (id, state) = (run.on?, cx.state());
        let owner = cx.get(id)?;
        cx.effort.spend(self.actions.len() * (1 + state.rules_effort(owner)));
        let (custom, built_in) =
            self.actions.into_iter().partition(|name| state.custom_action(owner, name).is_some());
        let provoker =
            run.rule.target.iter().chain(&run.rule.actor).find(|other| *other != id).cloned();
        let invitation = Invitation { custom, built_in, provoker, ..Invitation::default() };
        cx.offer(vec![(id.clone(), invitation)], cx.trigger().cloned());
        None
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        scales.to_recipient(0.8)
    }
}
