//! Taking an accepted submission into the fight.

use super::{
    Accepted, Agent, Answer, Closed, Closure, CoreEvent, Cx, Id, Name, Plan, PromptKey, Refusal,
    Reply, Ruleset, Submission, Task, Thrown, Trigger, Wait, WaitingFaces,
    house::{Aftermath, Effect},
};

impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn accept(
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
            Accepted::Order(order) => return self.obey(order, actor, note),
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

    /// Starts an action that answers nothing.
    pub(super) fn act(&mut self, actor: &Id, plan: Plan<R>, faces: Option<&[i32]>) {
        self.mark();
        if self.fight.pending.stack.is_empty() {
            self.pending().closed.clear();
        }
        let depth = self.fight.pending.stack.len();
        if plan.opens_turn {
            self.start_turn(actor);
        }
        // What the start of the turn set off resolves before the action does.
        let upkeep = self.pending().stack.split_off(depth);
        self.declare(actor, plan, faces, None, self.by);
        for chore in upkeep {
            self.begin(chore.task, chore.trigger);
        }
    }

    /// Logs an action, takes its cost, and puts its frame on the stack.
    pub(super) fn declare(
        &mut self,
        actor: &Id,
        plan: Plan<R>,
        faces: Option<&[i32]>,
        kind: Option<Name>,
        by: Agent,
    ) {
        let Plan { cost, targets, roll, attack, ends_turn, frame, name, description, .. } = plan;
        let action = name.unwrap_or_else(|| "action".into());
        if attack && self.state().table().reveal_on_attack {
            self.set_hidden(actor, false);
        }
        let trigger =
            Trigger { actor: actor.clone(), action: action.clone(), targets: targets.clone() };
        self.core(CoreEvent::Declared {
            actor: Some(actor.clone()),
            action,
            targets,
            cost: cost.clone(),
            kind,
            description,
            by,
        });
        for (pool, amount) in cost.iter() {
            self.adjust(actor, pool, amount.saturating_neg(), super::COST);
        }
        if ends_turn {
            self.end_turn_afterwards(actor);
        }
        if let Some(frame) = frame {
            self.begin(Task::Game(frame), Some(trigger));
        }
        let Some(faces) = faces else { return };
        // An answer with no frame of its own is rolled by the frame that asked.
        let root = self.fight.pending.stack.last().map(|slot| slot.root);
        match roll.and_then(|request| Some((request.accept(faces).ok()?, request))).zip(root) {
            Some(((faces, request), root)) => {
                self.pending()
                    .faces
                    .push(WaitingFaces { root, thrown: Thrown { request, faces, entered: true } });
            }
            None => self.core(CoreEvent::FacesDropped { combatant: actor.clone() }),
        }
    }

    /// Closes a window's prompt with an answer, which resolves when its place comes.
    pub(super) fn answer(&mut self, key: PromptKey, answer: Answer<R>) {
        let Some((depth, index)) = self.fight.pending.find_offer(key) else { return };
        let is_top = depth + 1 == self.fight.pending.stack.len();
        let Some((window, offers)) = self.pending().window_at(depth) else { return };
        let (kind, waits) = (window.kind.clone(), !is_top || window.in_order && index > 0);
        let Some(offer) = offers.get_mut(index) else { return };
        let (actor, actions) = (offer.actor.clone(), offer.actions.clone());
        let (passed, by) = (answer.action.is_pass(), answer.by);
        offer.reply = Reply::Held(answer);
        let how = if passed { Closure::Settled(by) } else { Closure::Picked(by) };
        self.pending().remember(Closed {
            key: Some(key),
            actor: Some(actor.clone()),
            actions,
            how,
        });
        if passed && self.fight.plan_default(depth, &actor, self.limits).is_none() {
            self.pending().take_offer(depth, index);
            self.core(CoreEvent::Passed { combatant: actor, kind, by });
        } else if waits {
            self.core(CoreEvent::AnswerHeld { combatant: actor, kind });
        }
    }

    fn answer_ruling(
        &mut self,
        key: PromptKey,
        choice: Name,
        amount: Option<i32>,
        effects: Vec<Effect>,
        note: Option<String>,
    ) {
        let asked = self.fight.pending.stack.iter_mut().find_map(|slot| match &slot.wait {
            Wait::Ruling { key: own, question } if *own == key => {
                Some((question.topic.clone(), slot))
            }
            _ => None,
        });
        let Some((topic, slot)) = asked else { return };
        slot.wait = Wait::Ruled { choice: choice.clone(), amount: amount.unwrap_or(0) };
        let trigger = slot.trigger.clone();
        let how = Closure::Settled(self.by);
        self.pending().remember(Closed { key: Some(key), actor: None, actions: Vec::new(), how });
        self.core(CoreEvent::Ruling { topic, choice: Some(choice), amount, note });
        if let Some(Trigger { actor, action, targets }) = trigger.filter(|_| !effects.is_empty()) {
            self.take_effect(Aftermath {
                cause: action,
                actor,
                target: targets.first().cloned(),
                degree: 0,
                effects,
            });
        }
    }
}
