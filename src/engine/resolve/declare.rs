//! Starting an action or an answer: logging it, paying for it, and putting its frame on the stack.

use super::context::Cx;
use crate::engine::{
    judge::Plan,
    model::{
        Agent, Answer, COST, Closed, CoreEvent, HowClosed, PromptKey, Reply, Task, Trigger,
        WaitingFaces,
    },
    primitives::{Id, Name, Thrown},
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    /// Starts an action that answers nothing.
    pub(in crate::engine) fn act(&mut self, actor: &Id, plan: Plan<R>, faces: Option<&[i32]>) {
        self.begin_undo_step();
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
        let Plan {
            cost,
            targets,
            roll,
            attack,
            ends_turn,
            frame,
            name,
            description,
            catch,
            using,
            effects,
            ..
        } = plan;
        let action = name.unwrap_or_else(|| "action".into());
        if attack && self.state().table_settings().reveal_on_attack {
            self.set_hidden(actor, false);
        }
        let trigger =
            Trigger { actor: actor.clone(), action: action.clone(), targets: targets.clone() };
        self.core(CoreEvent::Declared {
            actor: Some(actor.clone()),
            action,
            targets: catch.map_or(targets, |catch| catch.ids),
            cost: cost.clone(),
            using,
            kind,
            description,
            by,
        });
        for (pool, amount) in cost.iter() {
            self.adjust(actor, pool, amount.saturating_neg(), COST);
        }
        if ends_turn {
            self.end_turn_afterwards(actor);
        }
        if let Some(task) = effects.map(Task::House).or(frame.map(Task::Game)) {
            self.begin(task, Some(trigger));
        }
        let Some(faces) = faces else { return };
        // An answer with no frame of its own is rolled by the frame that asked.
        let root = self.fight.pending.stack.last().map(|item| item.root);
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
    pub(in crate::engine) fn answer(&mut self, key: PromptKey, answer: Answer<R>) {
        let Some((depth, index)) = self.fight.pending.find_offer(key) else { return };
        let is_top = depth + 1 == self.fight.pending.stack.len();
        let Some((window, offers)) = self.pending().window_at(depth) else { return };
        let (kind, waits) = (window.kind.clone(), !is_top || window.in_order && index > 0);
        let Some(offer) = offers.get_mut(index) else { return };
        let (actor, actions) = (offer.actor.clone(), offer.actions.clone());
        let (passed, by) = (answer.action.is_pass(), answer.by);
        offer.reply = Reply::Held(answer);
        let how = if passed { HowClosed::Settled(by) } else { HowClosed::Picked(by) };
        self.pending().remember(Closed {
            key: Some(key),
            actor: Some(actor.clone()),
            actions,
            how,
        });
        if passed && self.fight.plan_default(depth, &actor, self.effort).is_none() {
            self.pending().take_offer(depth, index);
            self.core(CoreEvent::Passed { combatant: actor, kind, by });
        } else if waits {
            self.core(CoreEvent::AnswerHeld { combatant: actor, kind });
        }
    }
}
