//! The bounded loop that steps the stack until someone has to decide.

use std::mem;

use super::context::Cx;
use crate::engine::{
    model::{
        Closed, CoreEvent, Event, HouseFrame, HowClosed, Input, Next, StackItem, Status, Task,
        Throw, Trigger, Wait,
    },
    primitives::{Code, Refusal},
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn run(&mut self) -> Result<(), Refusal> {
        loop {
            self.effort.charge(self.state().step_effort())?;
            if let Some(fault) = self.fault.take() {
                return Err(Refusal { code: Code::INTERNAL, ..fault });
            }
            if !self.step() && !self.review_offers() && self.fault.is_none() {
                return self.effort.must_remain();
            }
        }
    }

    /// Takes one step, and says whether there was one to take.
    pub(in crate::engine) fn step(&mut self) -> bool {
        let running = matches!(self.state().progress.status, Status::Active | Status::Paused);
        let top = self.fight.pending.stack.len().checked_sub(1);
        if running && self.open_moment() {
            return true;
        }
        let Some(depth) = top.filter(|_| running) else { return self.advance() };
        if self.resolve_held(depth) || self.open_after_forced(depth) {
            return true;
        }
        let Some(input) = self.collect_input(depth) else { return false };
        let next = self.with_task(depth, |task, cx| match task {
            Task::Game(frame) => R::step(frame, input, cx).or_else(|| cx.call_off()),
            Task::House(frame) => Some(cx.step_house(frame, input)),
            Task::Void => None,
        });
        // Chores that the step pushed go above whatever it asks for next.
        let chores = self.pending().stack.split_off(depth + 1);
        self.follow(depth, next.flatten().unwrap_or(Next::Done));
        for chore in chores {
            self.begin(chore.task, chore.trigger);
        }
        true
    }

    /// Opens a window that has waited for forced rules, and says whether there was one.
    fn open_after_forced(&mut self, depth: usize) -> bool {
        let Some(Wait::Opening(window)) =
            self.fight.pending.stack.get(depth).map(|item| &item.wait)
        else {
            return false;
        };
        self.open_window(depth, window.clone());
        true
    }

    /// What the stack item at `depth` was waiting for, unless someone has yet to give it.
    fn collect_input(&mut self, depth: usize) -> Option<Input> {
        let wait = &mut self.pending().stack.get_mut(depth)?.wait;
        let waiting = match wait {
            Wait::Nothing | Wait::Ruled { .. } | Wait::Opening(_) | Wait::Landing(_) => false,
            Wait::Dice(throws) => throws.iter().any(|throw| matches!(throw, Throw::Asked(..))),
            Wait::Answers { offers, .. } => !offers.is_empty(),
            Wait::Ruling { .. } => true,
        };
        if waiting {
            return None;
        }
        Some(match mem::replace(wait, Wait::Nothing) {
            Wait::Dice(throws) => Input::Rolled(self.finish_throws(throws)),
            Wait::Answers { taken, .. } => Input::Closed(taken),
            Wait::Ruled { choice, amount } => Input::Ruled { choice, amount },
            Wait::Landing(hit) => Input::Landing(hit.amount),
            Wait::Nothing | Wait::Ruling { .. } | Wait::Opening(_) => Input::Go,
        })
    }

    fn follow(&mut self, depth: usize, next: Next<R>) {
        match next {
            Next::Go => {}
            Next::Call(frame) => self.call(depth, Task::Game(frame)),
            Next::Effects(effects) => {
                // Of several targets, a ruling or a departure then concerns this one alone.
                let own = effects
                    .trigger()
                    .filter(|_| effects.target.as_ref().is_some_and(|id| self.get(id).is_some()));
                let own = own.filter(|own| self.get(&own.actor).is_some());
                self.call(depth, Task::House(HouseFrame::Effects(effects)));
                if let Some((item, own)) = self.pending().stack.last_mut().zip(own) {
                    item.trigger = Some(own);
                }
            }
            Next::Save(save) => self.call(depth, Task::House(HouseFrame::Save(save))),
            Next::Hit(hit) => self.meet_hit(depth, hit),
            Next::Roll(requests) => self.ask_dice(depth, requests),
            Next::Ask(window) => match self.fight.forced_by(depth, &window, self.effort) {
                forced if forced.is_empty() => self.open_window(depth, window),
                forced => {
                    self.set_wait(depth, Wait::Opening(window));
                    self.call(depth, Task::House(HouseFrame::Forced(forced)));
                }
            },
            Next::Rule(question) => {
                let key = self.new_prompt();
                self.set_wait(depth, Wait::Ruling { key, question });
            }
            Next::Done => {
                self.pending().stack.truncate(depth);
                self.drop_faces();
            }
        }
    }

    fn call(&mut self, depth: usize, task: Task<R>) {
        let stack = &mut self.pending().stack;
        if let Some((root, trigger)) =
            stack.get(depth).map(|item| (item.root, item.trigger.clone()))
        {
            stack.push(StackItem { task, root, trigger, wait: Wait::Nothing });
        }
    }

    /// Hands the task at `depth` to `borrower`, along with the rest of the fight.
    pub(super) fn with_task<T>(
        &mut self,
        depth: usize,
        borrower: impl FnOnce(&mut Task<R>, &mut Self) -> T,
    ) -> Option<T> {
        let mut task = mem::replace(&mut self.pending().stack.get_mut(depth)?.task, Task::Void);
        self.running = Some(depth);
        let result = borrower(&mut task, self);
        self.running = None;
        self.pending().stack.get_mut(depth)?.task = task;
        Some(result)
    }

    pub(super) fn set_wait(&mut self, depth: usize, wait: Wait<R>) {
        if let Some(item) = self.pending().stack.get_mut(depth) {
            item.wait = wait;
        }
    }

    /// Logs that the running action cannot go on, unless the log has just said so.
    fn call_off(&mut self) -> Option<Next<R>> {
        if !matches!(self.events.last(), Some(Event::Core(CoreEvent::ActionLost { .. }))) {
            self.lose("called_off");
        }
        None
    }

    /// Drops the stack items that pass `test`, closes their prompts, and says whether there were any.
    pub(in crate::engine) fn void(
        &mut self,
        cause: &str,
        test: impl Fn(&StackItem<R>) -> bool,
    ) -> bool {
        let items = self.fight.pending.stack.iter().enumerate().rev();
        let depths: Vec<_> = items
            .filter(|(_, item)| item.task != Task::Void && test(item))
            .map(|(depth, _)| depth)
            .collect();
        for &depth in &depths {
            let Some(item) = self.pending().stack.get_mut(depth) else { continue };
            let item = mem::replace(
                item,
                StackItem { task: Task::Void, root: item.root, trigger: None, wait: Wait::Nothing },
            );
            let mut prompts = Vec::new();
            item.add_prompts(depth, &mut prompts);
            for prompt in prompts {
                let (key, actor, how) =
                    (Some(prompt.key), prompt.actor().cloned(), HowClosed::Dropped(cause.into()));
                self.pending().remember(Closed { key, actor, actions: Vec::new(), how });
            }
            if let (Task::Game(_), Some(Trigger { actor, action, .. })) =
                (item.task, item.trigger.filter(|_| item.root == depth))
            {
                self.core(CoreEvent::ActionLost {
                    actor: Some(actor),
                    action,
                    cause: cause.into(),
                });
            }
        }
        !depths.is_empty()
    }
}
