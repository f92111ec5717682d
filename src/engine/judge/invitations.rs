//! Who is offered a custom ability, and when.

use crate::engine::{
    model::{
        Action, Combatant, CommonAction, Fight, HouseFrame, IMPROVISE, Invitation, Moment,
        StackItem, State, Task, Trigger, Wait,
    },
    primitives::{Effort, Id, Name},
    rules::{CustomAction, CustomTrigger, Relation, Timing},
    ruleset::Ruleset,
};

impl Invitation {
    pub(in crate::engine) fn to<'a>(
        rules: impl Iterator<Item = &'a CustomAction>,
        provoker: Option<&Id>,
    ) -> Self {
        let custom: Vec<_> = rules.map(|rule| rule.id.clone()).collect();
        Self {
            provoker: provoker.filter(|_| !custom.is_empty()).cloned(),
            custom,
            built_in: Vec::new(),
        }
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

impl CustomAction {
    /// Whether this is a `timing` ability of `owner`'s that answers `action`, its outcome aside.
    fn answers<R: Ruleset>(
        &self,
        state: &State<R>,
        owner: &Combatant<R>,
        action: &Trigger,
        timing: Timing,
    ) -> bool {
        let Some(CustomTrigger::Action { kind, actions, by, against, .. }) = &self.trigger else {
            return false;
        };
        let by = by.unwrap_or(if timing == Timing::Following {
            Relation::Owner
        } else {
            Relation::Enemy
        });
        let against = against.or((timing == Timing::Counter).then_some(Relation::Owner));
        let is = |relation: Relation, id: &Id| {
            state.get(id).is_some_and(|other| relation.holds(owner, other))
        };
        // What a hidden enemy does to one's own side can be answered, but not by aiming at it.
        let suits_unseen = || {
            let is_hostile = |relation| matches!(relation, Relation::Enemy | Relation::Anyone);
            is_hostile(by)
                && !self.target.is_some_and(is_hostile)
                && action.targets.iter().any(|target| is(Relation::Friend, target))
        };
        *kind == timing
            && (actions.is_empty() || actions.contains(&action.action))
            && state.get(&action.actor).map_or_else(suits_unseen, |actor| by.holds(owner, actor))
            && against
                .is_none_or(|relation| action.targets.iter().any(|target| is(relation, target)))
    }

    /// The effort of asking whether it [`answers`](Self::answers) an action.
    fn trigger_effort<R: Ruleset>(&self, state: &State<R>, action: &Trigger) -> usize {
        let Some(CustomTrigger::Action { actions, outcomes, .. }) = &self.trigger else { return 1 };
        (actions.len() + outcomes.len()) / 4 + (1 + action.targets.len()) * state.lookup_effort()
    }

    fn suits(&self, outcome: Option<&Name>) -> bool {
        let Some(CustomTrigger::Action { outcomes, .. }) = &self.trigger else { return false };
        outcomes.is_empty() || outcome.is_some_and(|outcome| outcomes.contains(outcome))
    }

    pub(in crate::engine) fn awaits<R: Ruleset>(
        &self,
        owner: &Combatant<R>,
        subject: &Combatant<R>,
        moment: &Moment,
    ) -> bool {
        let Some(CustomTrigger::Event { event, name, to }) = &self.trigger else { return false };
        let noticed = !subject.profile.hidden || owner.profile.hidden || owner.side == subject.side;
        *event == moment.event
            && (name.is_none() || *name == moment.name)
            && to.unwrap_or(Relation::Owner).holds(owner, subject)
            && noticed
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
        let (Some(item), Some(owner)) = (self.pending.stack.get(depth), state.get(actor)) else {
            return Invitation::default();
        };
        effort.spend(2 * state.lookup_effort());
        match item {
            StackItem { task: Task::House(HouseFrame::Offer(invitations)), .. } => invitations
                .iter()
                .find(|(id, _)| id == actor)
                .map(|(_, invitation)| invitation.clone())
                .unwrap_or_default(),
            StackItem { trigger: Some(action), wait: Wait::Answers { window, .. }, .. }
                if let Some(timing) = window.timing =>
            {
                let any_action = window.any_action && window.who.contains(actor);
                effort.spend(state.rules_effort(owner));
                let offered = |rule: &&CustomAction| {
                    effort.spend(rule.trigger_effort(state, action));
                    (any_action && rule.trigger.is_none())
                        || (rule.answers(state, owner, action, timing)
                            && rule.suits(window.outcome.as_ref()))
                };
                let provoker = if action.actor == *actor {
                    action.targets.first()
                } else {
                    Some(&action.actor)
                };
                let provoker = provoker.filter(|id| state.get(id).is_some());
                Invitation {
                    built_in: any_action.then(|| IMPROVISE.into()).into_iter().collect(),
                    ..Invitation::to(state.custom_actions(owner).filter(offered), provoker)
                }
            }
            _ => Invitation::default(),
        }
    }

    /// Everyone whom house rules may bring into the window at `depth`, in the order of turns.
    pub(in crate::engine) fn invited(&self, depth: usize, effort: Effort) -> Vec<Id> {
        let is_offer =
            matches!(self.pending.stack.get(depth), Some(StackItem { task: Task::House(_), .. }));
        let has_rules =
            |owner: &Combatant<R>| is_offer || self.state.custom_actions(owner).next().is_some();
        self.state.in_order(|owner| {
            !effort.is_spent()
                && has_rules(owner)
                && !self.invitation(&self.state, depth, &owner.id, effort).is_empty()
        })
    }

    /// Whether an action whose window of an earlier kind is open may yet offer `actor` this ability.
    pub(super) fn house_rule_comes_later(&self, state: &State<R>, actor: &Id, id: &Name) -> bool {
        let Some(owner) = state.get(actor) else { return false };
        let Some(rule) = state.custom_actions(owner).find(|rule| rule.id == *id) else {
            return false;
        };
        self.pending.stack.iter().any(|item| {
            let (Some(action), Wait::Answers { window, .. }) = (&item.trigger, &item.wait) else {
                return false;
            };
            let mut later = [Timing::Following, Timing::Counter]
                .into_iter()
                .filter(|timing| window.timing.is_some_and(|open| open < *timing));
            later.any(|timing| rule.answers(state, owner, action, timing))
        })
    }
}
