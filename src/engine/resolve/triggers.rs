//! Noticing what house rules wait for, offering those that are a choice, and firing those that are forced.

use super::context::Cx;
use crate::engine::{
    model::{
        Agent, COST, Combatant, CoreEvent, HouseFrame, Invitation, Moment, Next, Status, Task,
        Trigger,
    },
    primitives::{Id, Name, Place},
    rules::{CustomAction, CustomTrigger, Happening},
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    /// Notes what an event is about to do.
    pub(super) fn note_event(&mut self, event: &CoreEvent) {
        let moment = match event {
            CoreEvent::RoundStarted { round, .. } => {
                if *round == 1 {
                    self.note(Moment::new(Happening::FightStarted, None, None));
                }
                Moment::new(Happening::RoundStarted, None, None)
            }
            CoreEvent::TurnStarted { combatant }
                if !self.state().progress.deferred.contains(combatant) =>
            {
                Moment::new(Happening::TurnStarted, Some(combatant), None)
            }
            CoreEvent::TurnEnded { combatant } => {
                Moment::new(Happening::TurnEnded, Some(combatant), None)
            }
            CoreEvent::PoolChanged { combatant, pool, change, value, cause, .. }
                if *change != 0 && cause != COST =>
            {
                let event = if *change < 0 { Happening::PoolLost } else { Happening::PoolGained };
                Moment {
                    amount: change.saturating_abs(),
                    left: *value,
                    ..Moment::new(event, Some(combatant), Some(pool))
                }
            }
            CoreEvent::ConditionSet { combatant, condition } => {
                Moment::new(Happening::ConditionGained, Some(combatant), Some(&condition.name))
            }
            CoreEvent::ConditionEnded { combatant, condition, .. } => {
                Moment::new(Happening::ConditionEnded, Some(combatant), Some(condition))
            }
            _ => return,
        };
        self.note(moment);
    }

    /// Keeps a moment until the present step is over, if any rule or zone may be waiting for it.
    pub(super) fn note(&mut self, mut moment: Moment) {
        if self.state().progress.status == Status::Active && self.is_awaited(moment.event) {
            let actor =
                self.trigger().map(|trigger| &trigger.actor).filter(|_| !moment.event.is_a_time());
            moment.culprit = moment.culprit.or(actor.cloned());
            self.pending().moments.push(moment);
        }
    }

    fn is_awaited(&self, event: Happening) -> bool {
        matches!(event, Happening::Entered | Happening::TurnEnded) && !self.state().zones.is_empty()
            || self.state().rule_index().awaits(event)
    }

    /// A game calls this for each place that a combatant enters, however it is moved.
    pub fn entered(&mut self, id: &Id, from: Place, to: Place) {
        if self.is_watched(id, from, to) {
            self.note(Moment::entering(id, from, to));
        }
    }

    /// Whether a step would set anything off, so that a move must wait there.
    pub fn is_watched(&self, id: &Id, from: Place, to: Place) -> bool {
        let moment = Moment::entering(id, from, to);
        from != to
            && self.is_awaited(Happening::Entered)
            && !(self.zones_set_off(&moment).is_empty() && self.rules_set_off(&moment).is_empty())
    }

    /// Starts what the latest moment sets off, and says whether there was one. The stack then runs the earliest
    /// first: its zones, its forced rules, and its offers.
    pub(in crate::engine) fn open_moment(&mut self) -> bool {
        let Some(moment) = self.pending().moments.pop() else { return false };
        if self.must_cut_short() {
            self.pending().moments.clear();
            return true;
        }
        let action = <&str>::from(moment.event).into();
        let trigger =
            moment.subject.clone().map(|actor| Trigger { actor, action, targets: Vec::new() });
        self.offer(self.rules_set_off(&moment), trigger);
        self.set_off_zones(&moment);
        true
    }

    fn rules_set_off(&self, moment: &Moment) -> Vec<(Id, Invitation)> {
        let cause = Invitation {
            provoker: moment.subject.clone(),
            culprit: moment.culprit.clone(),
            amount: moment.amount,
            ..Invitation::default()
        };
        let subject = moment.subject.as_ref().and_then(|id| self.get(id));
        self.invite(
            |owner, rule| {
                rule.trigger
                    .as_ref()
                    .is_some_and(|trigger| trigger.awaits(self.state(), owner, subject, moment))
            },
            &cause,
        )
    }

    /// Sets off `owners`' abilities that wait for the GM's word, and says whether there were any.
    pub(in crate::engine) fn signal(&mut self, wanted: Option<&Name>, owners: &[Id]) -> bool {
        let waits = |owner: &Combatant<R>, rule: &CustomAction| {
            matches!(&rule.trigger, Some(CustomTrigger::Gm { signal }) if wanted.is_none_or(|wanted| wanted == signal))
                && owners.contains(&owner.id)
        };
        let invitations = self.invite(waits, &Invitation::default());
        let any = !invitations.is_empty();
        self.offer(invitations, None);
        any
    }

    fn invite(
        &self,
        test: impl Fn(&Combatant<R>, &CustomAction) -> bool,
        cause: &Invitation,
    ) -> Vec<(Id, Invitation)> {
        let state = self.state();
        let invite = |owner: &Combatant<R>| {
            self.effort.spend(4 + 3 * state.rules_effort(owner));
            let rules = state.custom_actions(owner).filter(|rule| {
                self.effort.spend(rule.trigger.as_ref().map_or(0, CustomTrigger::effort));
                !self.effort.is_spent() && test(owner, rule)
            });
            let custom: Vec<_> = rules.map(|rule| rule.id.clone()).collect();
            (!custom.is_empty()).then(|| (owner.id.clone(), Invitation { custom, ..cause.clone() }))
        };
        state.combatants().filter_map(invite).collect()
    }

    /// Fires the forced rules among these, in the order of turns, and then offers the rest.
    pub(in crate::engine) fn offer(
        &mut self,
        mut invitations: Vec<(Id, Invitation)>,
        trigger: Option<Trigger>,
    ) {
        let (state, mut forced) = (self.state(), Vec::new());
        for (id, invitation) in &mut invitations {
            let Some(owner) = self.get(id) else { continue };
            self.effort.spend(invitation.custom.len() * state.rules_effort(owner));
            let is_forced =
                |name: &mut Name| state.custom_action(owner, name).is_some_and(|rule| rule.forced);
            let custom: Vec<_> = invitation.custom.extract_if(.., is_forced).collect();
            if !custom.is_empty() {
                forced.push((
                    id.clone(),
                    Invitation { custom, built_in: Vec::new(), ..invitation.clone() },
                ));
            }
        }
        invitations.retain(|(_, invitation)| !invitation.is_empty());
        forced.sort_by_cached_key(|(id, _)| {
            state.progress.order.iter().position(|other| other == id)
        });
        if !invitations.is_empty() {
            self.begin(Task::House(HouseFrame::Offer(invitations)), trigger.clone());
        }
        if !forced.is_empty() {
            self.begin(Task::House(HouseFrame::Forced(forced)), trigger);
        }
    }

    /// A forced rule is not set off again by what it does itself, so two that answer each other come to an end.
    pub(super) fn fire_next(&mut self, due: &mut Vec<(Id, Invitation)>) -> Next<R> {
        due.retain(|(_, cause)| !cause.custom.is_empty());
        let Some((owner, cause)) = due.first_mut().filter(|_| !self.must_cut_short()) else {
            return Next::Done;
        };
        let rule = cause.custom.remove(0);
        self.effort.spend(self.fight.pending.stack.len());
        let is_running = self
            .fight
            .pending
            .actions()
            .any(|action| action.actor == *owner && action.action == rule);
        if let Some(plan) =
            self.fight.plan_forced(owner, &rule, cause, self.effort).filter(|_| !is_running)
        {
            self.declare(owner, plan, None, None, Agent::Rules);
        }
        Next::Go
    }
}
