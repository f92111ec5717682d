//! Who is offered a custom ability, and when.

use super::check::Asked;
use crate::engine::{
    model::{
        Action, Combatant, CommonAction, Cue, CueOutcome, Deed, Fight, HouseFrame, IMPROVISE,
        Invitation, StackItem, State, Task, Wait, Window,
    },
    primitives::{Effort, Id, Name},
    rules::{CustomAction, Passive, Timing},
    ruleset::Ruleset,
};

impl Invitation {
    /// Those of `owner`'s custom actions that are `wanted`, in answer to an action.
    fn to_answer<R: Ruleset>(
        state: &State<R>,
        owner: &Combatant<R>,
        cue: &Cue,
        is_wanted: impl Fn(&CustomAction) -> bool,
        effort: Effort,
    ) -> Self {
        effort.spend(state.rules_effort(owner));
        let wanted = state.custom_actions(owner).filter(|rule| {
            effort.spend(rule.trigger.as_ref().map_or(1, |trigger| {
                trigger.effort() + (1 + cue.targets.len()) * state.lookup_effort()
            }));
            is_wanted(rule)
        });
        let custom: Vec<_> = wanted.map(|rule| rule.id.clone()).collect();
        let provoker = if *cue.actor == owner.id { cue.targets.first() } else { Some(cue.actor) };
        let provoker = provoker.filter(|id| !custom.is_empty() && state.get(id).is_some()).cloned();
        Self { custom, provoker, amount: cue.deed.map_or(0, Deed::degree), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.custom.is_empty() && self.built_in.is_empty()
    }

    pub fn offers<R: Ruleset>(&self, action: &Action<R>) -> bool {
        match action {
            Action::Common(CommonAction::Custom { id, .. }) => self.custom.contains(id),
            _ => self.built_in.iter().any(|name| name == action.kind()),
        }
    }
}

impl<R: Ruleset> Fight<R> {
    /// What house rules offer `actor`, who knows the fight as `state`, in the window at `depth`.
    pub(in crate::engine) fn invitation(
        &self,
        state: &State<R>,
        depth: usize,
        actor: &Id,
        effort: Effort,
    ) -> Invitation {
        effort.spend(2 * state.lookup_effort());
        match self.pending.stack.get(depth) {
            Some(StackItem { task: Task::House(HouseFrame::Offer(invitations)), .. }) => {
                invitations
                    .iter()
                    .find(|(id, _)| id == actor)
                    .map(|(_, invitation)| invitation.clone())
                    .unwrap_or_default()
            }
            Some(item @ StackItem { wait: Wait::Answers { window, .. }, .. }) => {
                let (Some(cue), Some(owner)) = (item.cue(window), state.get(actor)) else {
                    return Invitation::default();
                };
                let any_action = window.any_action && window.who.contains(actor);
                let is_wanted = |rule: &CustomAction| {
                    any_action && rule.trigger.is_none()
                        || !rule.forced && rule.is_cued(state, owner, &cue)
                };
                Invitation {
                    built_in: any_action.then(|| IMPROVISE.into()).into_iter().collect(),
                    ..Invitation::to_answer(state, owner, &cue, is_wanted, effort)
                }
            }
            _ => Invitation::default(),
        }
    }

    /// The forced rules that the action at `depth` sets off at the moment of `window`, in the order of turns.
    pub(in crate::engine) fn forced_by(
        &self,
        depth: usize,
        window: &Window,
        effort: Effort,
    ) -> Vec<(Id, Invitation)> {
        let state = &self.state;
        let item = self.pending.stack.get(depth).filter(|_| state.rule_index().has_forced_rules);
        let Some(cue) = item.and_then(|item| item.cue(window)) else {
            return Vec::new();
        };
        let owners = state.in_order(|owner| state.custom_actions(owner).any(|rule| rule.forced));
        let invite = |id: Id| {
            let owner = state.get(&id).filter(|owner| {
                state.get(cue.actor).is_some_and(|actor| owner.notices(actor))
                    || cue.targets.contains(&owner.id)
            })?;
            let invitation = Invitation::to_answer(
                state,
                owner,
                &cue,
                |rule| rule.forced && rule.is_cued(state, owner, &cue),
                effort,
            );
            (!invitation.is_empty()).then_some((id, invitation))
        };
        owners.into_iter().filter_map(invite).collect()
    }

    /// What the window at `depth` is about, for `actor`, who knows the fight as `state`.
    pub(super) fn asked<'a>(
        &'a self,
        state: &'a State<R>,
        depth: usize,
        actor: &Id,
        effort: Effort,
    ) -> Asked<'a, R> {
        let (Some(item), Some(owner)) = (self.pending.stack.get(depth), state.get(actor)) else {
            return Asked::default();
        };
        if let Task::House(HouseFrame::Offer(invitations)) = &item.task {
            let amount = invitations
                .iter()
                .find(|(id, _)| id == actor)
                .map_or(0, |(_, invitation)| invitation.amount);
            return Asked { amount, ..Asked::default() };
        }
        let (Wait::Answers { window, .. }, Some(frame)) = (&item.wait, item.frame()) else {
            return Asked::default();
        };
        let Some(cue) = item.cue(window) else { return Asked::default() };
        let is_set_off = |rule: &&Passive| {
            if rule.triggers.is_empty() {
                return false;
            }
            effort.spend(rule.cue_effort());
            rule.is_cued(state, owner, &cue)
                && R::lets_answer(state, frame, owner, rule, cue.timing)
        };
        Asked {
            frame: Some(frame),
            set_off: state.passives(owner).filter(is_set_off).collect(),
            provoker: Some(cue.actor).filter(|provoker| *provoker != actor),
            amount: cue.deed.map_or(0, Deed::degree),
            is_forced_rule: false,
        }
    }

    /// Everyone whom house rules may bring into the window at `depth`, in the order of turns.
    pub(in crate::engine) fn invited(&self, depth: usize, effort: Effort) -> Vec<Id> {
        let (state, is_offer) = (
            &self.state,
            matches!(self.pending.stack.get(depth), Some(StackItem { task: Task::House(_), .. })),
        );
        let takes_any = self.pending.takes_any_action(depth);
        if !(is_offer || takes_any || state.rule_index().has_action_triggers) {
            return Vec::new();
        }
        let has_rule = |owner: &Combatant<R>| {
            (is_offer || state.custom_actions(owner).next().is_some())
                && !self.invitation(state, depth, &owner.id, effort).is_empty()
        };
        let has_passive = |owner: &Combatant<R>| {
            state.house_passives(owner).any(|rule| !rule.offers.is_empty())
                && self.asked(state, depth, &owner.id, effort).offers_any()
        };
        state.in_order(|owner| !effort.is_spent() && (has_rule(owner) || has_passive(owner)))
    }

    /// Whether an action whose window of an earlier kind is open may yet offer `actor` this ability.
    pub(super) fn house_rule_comes_later(&self, state: &State<R>, actor: &Id, id: &Name) -> bool {
        let Some(owner) = state.get(actor) else { return false };
        let Some(rule) = state.custom_action(owner, id).filter(|rule| !rule.forced) else {
            return false;
        };
        self.pending.stack.iter().any(|item| {
            let Wait::Answers { window, .. } = &item.wait else { return false };
            let Some(cue) = item.cue(window) else { return false };
            let mut later = [Timing::Following, Timing::Counter]
                .into_iter()
                .filter(|timing| cue.timing < *timing);
            later.any(|timing| {
                rule.is_cued(
                    state,
                    owner,
                    &Cue { timing, outcome: CueOutcome::Open, is_repeat: false, ..cue },
                )
            })
        })
    }
}
