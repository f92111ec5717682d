//! Taking an accepted submission into the fight.

use crate::engine::{
    effects::Effect,
    judge::{Accepted, Submission},
    model::{
        Action, Answer, Closed, CoreEvent, HowClosed, PendingEffects, PromptKey, Trigger, Wait,
    },
    primitives::{Name, Refusal},
    resolve::Cx,
    ruleset::Ruleset,
    visibility::Caller,
};

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn accept(
        &mut self,
        accepted: Accepted<R>,
        submission: Submission<R>,
    ) -> Result<(), Refusal> {
        let Submission { actor, action, faces, force, mut note, .. } = submission;
        let logs_itself = matches!(accepted, Accepted::Order(_) | Accepted::Ruling { .. });
        if !logs_itself && (force || note.is_some()) {
            self.log_ruling(if force { "force" } else { "note" }, note.take());
        }
        match accepted {
            Accepted::Order(order) => return self.carry_out_order(order, actor, note),
            Accepted::Talk(combatant, words) => {
                self.core(CoreEvent::Said { combatant, words, by: self.by })
            }
            Accepted::Unprompted(actor, plan) => self.act(&actor, plan, faces.as_deref()),
            Accepted::Answer(key, _) => {
                self.answer(key, Answer { action, faces, by: self.by, forced: force })
            }
            Accepted::Roll(key, faces) => self.answer_roll(key, faces),
            Accepted::Ruling { key, choice, amount, effects } => {
                self.answer_ruling(key, choice, amount, effects, note)
            }
        }
        Ok(())
    }

    pub(super) fn log_ruling(&mut self, topic: &str, note: Option<String>) {
        self.core(CoreEvent::Ruling { topic: topic.into(), choice: None, amount: None, note });
    }

    fn answer_ruling(
        &mut self,
        key: PromptKey,
        choice: Name,
        amount: Option<i32>,
        effects: Vec<Effect>,
        note: Option<String>,
    ) {
        let asked = self.fight.pending.stack.iter_mut().find_map(|item| match &item.wait {
            Wait::Ruling { key: own, question } if *own == key => {
                Some((question.topic.clone(), item))
            }
            _ => None,
        });
        let Some((topic, item)) = asked else { return };
        item.wait = Wait::Ruled { choice: choice.clone(), amount: amount.unwrap_or(0) };
        let trigger = item.trigger.clone();
        let how = HowClosed::Settled(self.by);
        self.pending().remember(Closed { key: Some(key), actor: None, actions: Vec::new(), how });
        self.core(CoreEvent::Ruling { topic, choice: Some(choice), amount, note });
        if let Some(Trigger { actor, action, targets }) = trigger.filter(|_| !effects.is_empty()) {
            self.take_effect(PendingEffects::new(&action, Some(&actor), targets.first(), effects));
        }
    }
}

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn take_default(
        &mut self,
        key: PromptKey,
        action: Action<R>,
        caller: Caller,
    ) -> Result<(), Refusal> {
        let submission = Submission::new(None, action, Some(key));
        self.accept(self.fight.judge(&submission, caller)?, submission)
    }
}
