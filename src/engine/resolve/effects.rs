//! The one interpreter of effects, and the steps of the engine's own frames.

use super::context::Cx;
use crate::engine::{
    model::{
        CoreEvent, HouseFrame, Input, Invitation, Next, PendingEffects, Question, Task, Trigger,
        Window,
    },
    primitives::{Condition, Id, Modifier, Name, Until},
    rules::{Effect, Lasting, Party, Timing},
    ruleset::Ruleset,
};

/// The topic of the question that an `ask_gm` effect puts.
pub const EFFECT_TOPIC: &str = "effect";

impl PendingEffects {
    fn party(&self, party: Option<Party>) -> Option<&Id> {
        match party {
            Some(Party::Actor) => Some(&self.actor),
            Some(Party::Target) => self.target.as_ref(),
            None => self.target.as_ref().or(Some(&self.actor)),
        }
    }

    fn trigger(&self) -> Trigger {
        Trigger {
            actor: self.actor.clone(),
            action: self.cause.clone(),
            targets: self.target.iter().cloned().collect(),
        }
    }
}

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn take_effect(&mut self, pending_effects: PendingEffects) {
        let trigger = pending_effects.trigger();
        self.begin(Task::House(HouseFrame::Effects(pending_effects)), Some(trigger));
    }

    pub(super) fn step_house(&mut self, frame: &mut HouseFrame, input: Input) -> Next<R> {
        match frame {
            HouseFrame::Effects(pending_effects)
                if pending_effects.effects.is_empty() || self.must_cut_short() =>
            {
                R::reconcile(self);
                Next::Done
            }
            HouseFrame::Effects(pending_effects) => {
                let effect = pending_effects.effects.remove(0);
                self.effect(pending_effects, effect).unwrap_or(Next::Go)
            }
            HouseFrame::Offer(_) if matches!(input, Input::Go) => {
                Next::Ask(Window::new(Timing::Reaction.into(), Vec::new()))
            }
            HouseFrame::Offer(_) => Next::Done,
            HouseFrame::EndTurn(id) => {
                self.end_turn(id);
                Next::Done
            }
        }
    }

    /// Does nothing to someone who is not there.
    fn effect(&mut self, pending_effects: &PendingEffects, effect: Effect) -> Option<Next<R>> {
        let present =
            |cx: &Self, party| pending_effects.party(party).filter(|id| cx.get(id).is_some());
        let until = |cx: &Self, lasting: Lasting| Until {
            at: lasting.at,
            of: lasting.of.and_then(|party| present(cx, Some(party)).cloned()),
            count: lasting.count.unwrap_or(1),
        };
        match effect {
            Effect::ChangePool { on, pool, amount, per_degree } => {
                let id = present(self, on)?;
                let change = amount
                    .saturating_add(per_degree.unwrap_or(0).saturating_mul(pending_effects.degree));
                if let Some(frame) =
                    (change < 0).then(|| R::harm(id, &pool, change.saturating_neg())).flatten()
                {
                    return Some(Next::Call(frame));
                }
                self.adjust(id, &pool, change, &pending_effects.cause);
            }
            Effect::AddCondition { on, condition, rank, until: lasting } => {
                let (source, until) =
                    (present(self, Some(Party::Actor)).cloned(), lasting.map(|l| until(self, l)));
                self.add_condition(
                    present(self, on)?,
                    Condition { name: condition, rank, source, until },
                );
            }
            Effect::ClearCondition { on, condition } => {
                self.end_condition(present(self, on)?, &condition, &pending_effects.cause)
            }
            Effect::AddModifier { on, modifier, until: lasting } => {
                let own = modifier
                    .until
                    .clone()
                    .map(|own| Until { of: own.of.filter(|id| self.get(id).is_some()), ..own });
                let modifier = Modifier {
                    until: lasting.map(|lasting| until(self, lasting)).or(own),
                    ..modifier
                };
                self.core(CoreEvent::ModifierSet {
                    combatant: present(self, on)?.clone(),
                    modifier,
                });
            }
            Effect::Grant { on, actions } => {
                let id = present(self, on)?;
                let is_custom = |name: &Name| {
                    self.state().custom_actions(self.get(id)?).find(|rule| rule.id == *name)
                };
                self.effort.spend(actions.len() * (1 + self.state().rules_effort(self.get(id)?)));
                let (custom, built_in) =
                    actions.into_iter().partition(|name| is_custom(name).is_some());
                let provoker = pending_effects
                    .target
                    .iter()
                    .chain([&pending_effects.actor])
                    .find(|other| *other != id)
                    .cloned();
                self.offer(
                    vec![(id.clone(), Invitation { custom, built_in, provoker })],
                    self.trigger().cloned(),
                );
            }
            Effect::AskGm { question } => {
                return Some(Next::Rule(Question::new(EFFECT_TOPIC, &["done"]).about(&question)));
            }
        }
        None
    }

    /// What custom pools and conditions do as `id`'s turn starts.
    pub(super) fn house_upkeep(&mut self, id: &Id) {
        let Some(owner) = self.get(id) else { return };
        self.effort.spend(self.state().combatant_effort(owner));
        let pools = self.state().custom_pools(owner);
        let refills: Vec<_> =
            pools.filter_map(|pool| Some((pool.id.clone(), pool.each_turn?))).collect();
        let conditions =
            self.state().house_conditions(owner).filter(|rule| !rule.each_turn.is_empty());
        let upkeep: Vec<_> = conditions
            .map(|rule| PendingEffects {
                cause: rule.id.clone(),
                actor: id.clone(),
                target: None,
                degree: owner.rank(&rule.id),
                effects: rule.each_turn.clone(),
            })
            .collect();
        for (pool, amount) in refills {
            self.adjust(id, &pool, amount, "upkeep");
        }
        for effects in upkeep.into_iter().rev() {
            if !self.must_cut_short() {
                self.take_effect(effects);
            }
        }
    }
}
