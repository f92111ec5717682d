//! The GM's orders.

use crate::engine::{
    judge::awaiting,
    model::{Combatant, CoreEvent, HouseFrame, Order, StackItem, Status, Task},
    primitives::{Code, Id, Name, Refusal, Side, refusal, unknown_combatant},
    resolve::Cx,
    ruleset::{Ruleset, TurnStyle},
};

impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn carry_out_order(
        &mut self,
        order: Order,
        actor: Option<Id>,
        note: Option<String>,
    ) -> Result<(), Refusal> {
        self.begin_undo_step();
        self.log_ruling((&order).into(), note);
        let status = self.state().progress.status;
        let under_way = if status == Status::Paused { Ok(()) } else { status.must_be_active() };
        match order {
            Order::Start {} if status == Status::Setup => self.start(CoreEvent::Started {}),
            Order::Resume {} if matches!(status, Status::Paused | Status::Ended) => {
                self.start(CoreEvent::Resumed {})
            }
            Order::Start {} | Order::Resume {} => {
                status.must_be_active()?;
                Err(refusal!(Code::ALREADY_STARTED, "The fight is already running."))
            }
            Order::Pause {} => status.must_be_active().map(|()| self.core(CoreEvent::Paused {})),
            Order::End { winner } => under_way.map(|()| self.end(winner)),
            Order::Apply { targets, effects, at, area } => {
                under_way.and_then(|()| self.apply(actor, targets, effects, at, area))
            }
            Order::Set { .. } => self.set(order, actor),
            Order::Cancel { innermost } => {
                under_way.and_then(|()| self.cancel(innermost == Some(true)))
            }
            Order::SkipTurn { target } => under_way.and_then(|()| self.skip_turn(target.or(actor))),
            Order::Reorder { order } => under_way.and_then(|()| self.rearrange(&order)),
            Order::Fire { signal, target } => {
                status.must_be_active().and_then(|()| self.fire(signal, target.or(actor)))
            }
        }
    }

    pub(in crate::engine) fn start(&mut self, event: CoreEvent) -> Result<(), Refusal> {
        R::reconcile(self);
        if !self.state().combatants().any(Combatant::takes_turns) {
            return Err(refusal!(Code::NOBODY_TO_ACT, "Nobody in the encounter can take a turn."));
        }
        let reopened = self.state().progress.status == Status::Ended;
        self.core(event);
        if reopened {
            self.pending().past_verdict = self.fight.state.has_fallen_side();
        }
        Ok(())
    }

    fn end(&mut self, winner: Option<Side>) {
        self.void("cancelled", |_| true);
        self.pending().stack.clear();
        self.pending().moments.clear();
        self.drop_faces();
        self.end_fight(winner);
    }

    fn cancel(&mut self, innermost: bool) -> Result<(), Refusal> {
        let is_action = |item: &StackItem<R>| {
            item.trigger.is_some() || matches!(item.task, Task::House(HouseFrame::Each { .. }))
        };
        let latest = self.fight.pending.stack.iter().rev().find(|item| is_action(item));
        let from = latest.filter(|_| innermost).map_or(0, |item| item.root);
        if self.void("cancelled", |item| is_action(item) && item.root >= from) {
            return Ok(());
        }
        Err(refusal!(Code::NOTHING_TO_CANCEL, "No action is in progress."))
    }

    fn skip_turn(&mut self, target: Option<Id>) -> Result<(), Refusal> {
        let Some(id) = target.or_else(|| self.state().turn().into_iter().next()) else {
            return Err(awaiting(&self.fight.pending.prompts()));
        };
        self.get(&id).ok_or_else(|| unknown_combatant(&id).at("/action/target"))?;
        let progress = &self.state().progress;
        if progress.current.as_ref() == Some(&id) {
            self.void("cancelled", |item| item.trigger.is_some());
        } else if !progress.to_act.contains(&id) {
            return Err(refusal!(
                Code::NOT_YOUR_TURN,
                "{actor} has no turn left in this round.",
                actor = &id
            ));
        } else if R::TURNS == TurnStyle::AnyOrder && progress.current.is_none() {
            // The turn passes as if taken, so that what lasts until then ends.
            self.start_turn(&id);
        } else {
            self.core(CoreEvent::TurnEnded { combatant: id.clone() });
        }
        self.end_turn(&id);
        Ok(())
    }

    fn rearrange(&mut self, order: &[Id]) -> Result<(), Refusal> {
        if order.is_empty() {
            return Err(refusal!(Code::INVALID, "Name the combatants in their new order.")
                .at("/action/order"));
        }
        for (index, id) in order.iter().enumerate() {
            let at = |refusal: Refusal| refusal.at(format_args!("/action/order/{index}"));
            self.get(id).ok_or_else(|| at(unknown_combatant(id)))?;
            if order.iter().take(index).any(|earlier| earlier == id) {
                return Err(at(refusal!(Code::INVALID, "{actor} is named twice.", actor = id)));
            }
        }
        self.reorder(order);
        Ok(())
    }

    fn fire(&mut self, signal: Option<Name>, target: Option<Id>) -> Result<(), Refusal> {
        if let Some(id) = target.as_ref().filter(|id| self.get(id).is_none()) {
            return Err(unknown_combatant(id).at("/action/target"));
        }
        let owners =
            self.state().in_order(|owner| target.as_ref().is_none_or(|id| *id == owner.id));
        let mut fired = self.signal(signal.as_ref(), &owners);
        // The stack runs the last pushed first.
        for owner in owners.iter().rev().filter(|_| signal.is_none()) {
            fired |= R::fire(self, owner);
        }
        if fired {
            Ok(())
        } else {
            Err(refusal!(Code::NOT_TRIGGERED, "Nothing is waiting for that word from the GM."))
        }
    }
}
