//! A window's life: whom it asks, when an answer resolves, and when an offer lapses.

use super::{
    context::Cx,
    standing_orders::{Instruction, instruction},
};
use crate::engine::{
    judge::LegalAction,
    model::{
        Action, Agent, Answer, Asks, Closed, CoreEvent, HowClosed, Offer, Reply, Taken, Task, Wait,
        Window,
    },
    primitives::{Effort, Id, Name},
    ruleset::Ruleset,
    visibility::Caller,
};

impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn open_window(&mut self, depth: usize, window: Window) {
        self.set_wait(
            depth,
            Wait::Answers { window: window.clone(), offers: Vec::new(), taken: Vec::new() },
        );
        if R::CATALOG.is_triggered(&window.kind) && self.must_cut_short() {
            return;
        }
        let mut asked = Vec::new();
        for actor in window.who.iter().cloned().chain(self.fight.invited(depth, self.effort)) {
            if asked.contains(&actor) {
                continue;
            }
            let offer = self.make_offer(depth, &window, &actor);
            if let Some((_, offers)) = self.pending().window_at(depth) {
                offers.extend(offer);
            }
            asked.push(actor);
        }
        self.offers_fresh = Some((depth, self.events.len()));
    }

    fn make_offer(&mut self, depth: usize, window: &Window, actor: &Id) -> Option<Offer<R>> {
        let default = self.fight.plan_default(depth, actor, self.effort).map(|(action, _)| action);
        let legal = self.fight.list_answers(depth, actor, Caller::gm(self.effort), true).legal;
        let mut actions: Vec<_> = legal.iter().map(|answer| answer.action.name()).collect();
        actions.dedup();
        if self.is_stored {
            self.effort.spend(actions.len() * Effort::DETAIL);
        }
        let has_choice = legal.iter().any(|answer| Some(&answer.action) != default.as_ref());
        if has_choice && self.chain_is_full(&window.kind) {
            return None;
        }
        let instruction = match has_choice {
            true => self.follow_standing_orders(depth, actor, window, &legal, default.as_ref())?,
            false => Instruction::Decline { ordered: false },
        };
        let (action, by) = match instruction {
            Instruction::Ask => {
                return Some(Offer {
                    actor: actor.clone(),
                    actions,
                    reply: Reply::Awaited(self.new_prompt()),
                });
            }
            Instruction::Take(action) => (action, Agent::StandingOrder),
            Instruction::Decline { ordered: true } => (Action::PASS, Agent::StandingOrder),
            Instruction::Decline { ordered: false } => (Action::PASS, Agent::Rules),
        };
        if by == Agent::StandingOrder {
            let how = if action.is_pass() { HowClosed::Settled(by) } else { HowClosed::Picked(by) };
            self.pending().remember(Closed {
                key: None,
                actor: Some(actor.clone()),
                actions: actions.clone(),
                how,
            });
        }
        if action.is_pass() && default.is_none() {
            if by == Agent::StandingOrder {
                self.core(CoreEvent::Passed {
                    combatant: actor.clone(),
                    kind: window.kind.clone(),
                    by,
                });
            }
            return None;
        }
        let reply = Reply::Held(Answer { action, faces: None, by, forced: false });
        Some(Offer { actor: actor.clone(), actions, reply })
    }

    /// What standing orders say, until so many have been followed that a person must step in.
    fn follow_standing_orders(
        &mut self,
        depth: usize,
        actor: &Id,
        window: &Window,
        legal: &[LegalAction<R>],
        default: Option<&Action<R>>,
    ) -> Option<Instruction<R>> {
        let combatant = self.get(actor)?;
        self.effort.spend(legal.len() * self.state().standing_orders(combatant).count());
        let advise = || self.fight.likely_answer(depth, actor, Caller::gm(self.effort));
        let instruction = instruction(self.state(), combatant, window, legal, default, advise);
        if !matches!(instruction, Instruction::Take(_)) {
            return Some(instruction);
        }
        self.standing_orders_followed += 1;
        Some(if self.standing_orders_followed > self.limits.automatic_steps {
            Instruction::Ask
        } else {
            instruction
        })
    }

    /// Whether the chain may take no more triggered actions. The first time, the log says so.
    fn chain_is_full(&mut self, kind: &Name) -> bool {
        let (limit, triggered) =
            (self.state().table_settings().chain_limit, self.fight.pending.triggered);
        if R::CATALOG.is_triggered(kind) && triggered == limit {
            self.pending().triggered = limit.saturating_add(1);
            self.core(CoreEvent::ChainLimitReached { limit });
        }
        R::CATALOG.is_triggered(kind) && (triggered >= limit || self.must_cut_short())
    }

    /// Resolves the next answer whose place has come, and says whether there was one.
    pub(super) fn resolve_held(&mut self, depth: usize) -> bool {
        let Some((window, offers)) = self.pending().window_at(depth) else { return false };
        let ready = if window.in_order { 1 } else { offers.len() };
        let index =
            offers.iter().take(ready).position(|offer| matches!(offer.reply, Reply::Held(_)));
        let Some((index, window)) = index.map(|index| (index, window.clone())) else {
            return false;
        };
        if let Some(Offer { actor, actions, reply: Reply::Held(answer) }) =
            self.pending().take_offer(depth, index)
        {
            self.resolve_answer(depth, &window, &actor, actions, answer);
        }
        true
    }

    fn resolve_answer(
        &mut self,
        depth: usize,
        window: &Window,
        actor: &Id,
        offered: Vec<Name>,
        answer: Answer<R>,
    ) {
        let Answer { action, mut faces, mut by, forced } = answer;
        let mut chosen = None;
        if !action.is_pass() {
            let plan =
                self.fight.plan_answer(depth, actor, &action, Caller::gm(self.effort), forced);
            match plan {
                Ok(plan) if forced || !self.chain_is_full(&window.kind) => {
                    chosen = Some((action, plan))
                }
                _ => {
                    self.lapse(None, actor, window.kind.clone(), offered, self.cause_at(depth));
                    (faces, by) = (None, Agent::Rules);
                }
            }
        }
        let Some((action, plan)) =
            chosen.or_else(|| self.fight.plan_default(depth, actor, self.effort))
        else {
            return;
        };
        if R::CATALOG.is_triggered(&window.kind) {
            self.pending().triggered = self.fight.pending.triggered.saturating_add(1);
        }
        if let Some(Wait::Answers { taken, .. }) =
            self.pending().stack.get_mut(depth).map(|item| &mut item.wait)
        {
            taken.push(Taken { actor: actor.clone(), action: action.name() });
        }
        self.declare(actor, plan, faces.as_deref(), Some(window.kind.clone()), by);
        if let Action::Game(action, _) = action {
            self.with_task(depth, |task, cx| {
                if let Task::Game(frame) = task {
                    R::answered(frame, actor, &action, cx);
                }
            });
        }
    }

    /// Lapses the prompts that have no answer left, and says whether there were any.
    pub(in crate::engine) fn review_offers(&mut self) -> bool {
        let prompts = self.fight.pending.prompts();
        self.effort.spend(4 * prompts.len());
        let stale = prompts
            .iter()
            .filter(|prompt| self.offers_fresh != Some((prompt.depth, self.events.len())));
        let offers = stale.filter_map(|prompt| match prompt.asks {
            Asks::Answer(actor, window) => Some((prompt.key, actor.clone(), window.kind.clone())),
            _ => None,
        });
        let mut lapsed = false;
        for (key, actor, kind) in offers.collect::<Vec<_>>() {
            // An offer that has not been looked at stays open, and can always be passed.
            if self.effort.is_low() {
                break;
            }
            let Some((depth, index)) = self.fight.pending.find_offer(key) else { continue };
            let answers = self.fight.list_answers(depth, &actor, Caller::gm(self.effort), true);
            if self.effort.is_low() || !answers.legal.is_empty() && !self.chain_is_full(&kind) {
                continue;
            }
            let actions = self
                .pending()
                .take_offer(depth, index)
                .map(|offer| offer.actions)
                .unwrap_or_default();
            self.lapse(Some(key), &actor, kind, actions, self.cause_at(depth));
            lapsed = true;
        }
        lapsed
    }

    /// What is to blame when an offer at `depth` lapses: the latest answer to resolve there.
    fn cause_at(&self, depth: usize) -> Name {
        match self.fight.pending.stack.get(depth).map(|item| &item.wait) {
            Some(Wait::Answers { taken, .. }) if let Some(last) = taken.last() => {
                last.action.clone()
            }
            _ => "events".into(),
        }
    }
}
