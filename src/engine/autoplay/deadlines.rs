//! What happens when a prompt or a turn runs out of time.

use super::policy::nothing_due;
use crate::engine::{
    model::{CoreEvent, PromptKey},
    primitives::Refusal,
    resolve::Cx,
    ruleset::Ruleset,
    visibility::Caller,
};

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn time_out(
        &mut self,
        prompt: Option<PromptKey>,
        caller: Caller,
    ) -> Result<(), Refusal> {
        let open = self.fight.pending.prompts();
        if let Some(key) = prompt {
            let prompt = open.iter().find(|prompt| prompt.key == key).ok_or_else(nothing_due)?;
            let (event, action) = (
                CoreEvent::TimedOut { combatant: prompt.actor().cloned(), kind: prompt.kind() },
                prompt.default_action(),
            );
            self.core(event);
            return self.take_default(key, action, caller);
        }
        let actor = self
            .state()
            .turn()
            .into_iter()
            .next()
            .filter(|_| open.is_empty())
            .ok_or_else(nothing_due)?;
        self.core(CoreEvent::TimedOut { combatant: Some(actor.clone()), kind: "turn".into() });
        self.idle(&actor, caller);
        Ok(())
    }
}
