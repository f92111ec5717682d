//! Offering the house rules that wait for an event or for the GM.

use super::context::Cx;
use crate::engine::{
    model::{COST, Combatant, CoreEvent, HouseFrame, Invitation, Moment, Status, Task, Trigger},
    primitives::{Id, Name},
    rules::{CustomAction, CustomTrigger, Happening, HouseRules},
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn note_moment(&mut self, event: &CoreEvent) {
        let (event, subject, name) = match event {
            CoreEvent::TurnStarted { combatant }
                if !self.state().progress.deferred.contains(combatant) =>
            {
                (Happening::TurnStarted, combatant, None)
            }
            CoreEvent::TurnEnded { combatant } => (Happening::TurnEnded, combatant, None),
            CoreEvent::PoolChanged { combatant, pool, change, cause, .. }
                if *change != 0 && cause != COST =>
            {
                (
                    if *change < 0 { Happening::PoolLost } else { Happening::PoolGained },
                    combatant,
                    Some(pool),
                )
            }
            CoreEvent::ConditionSet { combatant, condition } => {
                (Happening::ConditionGained, combatant, Some(&condition.name))
            }
            CoreEvent::ConditionEnded { combatant, condition, .. } => {
                (Happening::ConditionEnded, combatant, Some(condition))
            }
            _ => return,
        };
        let awaited = |rule: &CustomAction| matches!(rule.trigger, Some(CustomTrigger::Event { event: own, .. }) if own == event);
        let state = self.state();
        let awaits = |rules: &HouseRules| {
            self.effort.spend(1 + rules.actions.len() / 2);
            rules.actions.iter().any(awaited)
        };
        if state.progress.status == Status::Active && state.all_house_rules().any(awaits) {
            self.pending().moments.push(Moment {
                event,
                subject: subject.clone(),
                name: name.cloned(),
            });
        }
    }

    /// Offers what the latest moment sets off, and says whether there was one. The stack then runs
    /// the earliest first.
    pub(in crate::engine) fn open_moment(&mut self) -> bool {
        let Some(moment) = self.pending().moments.pop() else { return false };
        if self.must_cut_short() {
            self.pending().moments.clear();
            return true;
        }
        let Some(subject) = self.get(&moment.subject) else { return true };
        let invitations =
            self.invite(|owner, rule| rule.awaits(owner, subject, &moment), Some(&subject.id));
        let action = <&str>::from(moment.event).into();
        self.offer(
            invitations,
            Some(Trigger { actor: moment.subject, action, targets: Vec::new() }),
        );
        true
    }

    /// Offers `owners` their abilities that wait for the GM's word, and says whether there were any.
    pub(in crate::engine) fn signal(&mut self, wanted: Option<&Name>, owners: &[Id]) -> bool {
        let waits = |owner: &Combatant<R>, rule: &CustomAction| {
            matches!(&rule.trigger, Some(CustomTrigger::Gm { signal }) if wanted.is_none_or(|wanted| wanted == signal))
                && owners.contains(&owner.id)
        };
        let invitations = self.invite(waits, None);
        let any = !invitations.is_empty();
        self.offer(invitations, None);
        any
    }

    fn invite(
        &self,
        test: impl Fn(&Combatant<R>, &CustomAction) -> bool,
        provoker: Option<&Id>,
    ) -> Vec<(Id, Invitation)> {
        let state = self.state();
        let invite = |owner: &Combatant<R>| {
            self.effort.spend(4 + 3 * state.rules_effort(owner));
            (
                owner.id.clone(),
                Invitation::to(
                    state.custom_actions(owner).filter(|rule| test(owner, rule)),
                    provoker,
                ),
            )
        };
        state.combatants().map(invite).filter(|(_, invitation)| !invitation.is_empty()).collect()
    }

    pub(in crate::engine) fn offer(
        &mut self,
        invitations: Vec<(Id, Invitation)>,
        trigger: Option<Trigger>,
    ) {
        if !invitations.is_empty() {
            self.begin(Task::House(HouseFrame::Offer(invitations)), trigger);
        }
    }
}
