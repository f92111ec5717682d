//! The one interpreter of effects, and the engine's own frames.

use serde::{Deserialize, Serialize};

use super::{Effect, Invitation, Lasting, Party};
use crate::engine::{
    Condition, CoreEvent, Cx, Id, Input, Modifier, Name, Next, Question, Ruleset, Task, Trigger,
    Until, Window,
};

/// The topic of the question that an `ask_gm` effect puts.
pub const EFFECT_TOPIC: &str = "effect";

/// Effects that have yet to happen, and to whom.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aftermath {
    pub cause: Name,
    pub actor: Id,
    pub target: Option<Id>,
    pub degree: i32,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HouseFrame {
    Effects(Aftermath),
    /// A window for abilities that an event, the GM or a `grant` has set off.
    Offer(Vec<(Id, Invitation)>),
    /// Ends a turn, once whatever was done in it has resolved.
    EndTurn(Id),
}

impl Aftermath {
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
    pub(in crate::engine) fn take_effect(&mut self, aftermath: Aftermath) {
        let trigger = aftermath.trigger();
        self.begin(Task::House(HouseFrame::Effects(aftermath)), Some(trigger));
    }

    pub(in crate::engine) fn step_house(
        &mut self,
        frame: &mut HouseFrame,
        input: Input,
    ) -> Next<R> {
        match frame {
            HouseFrame::Effects(aftermath) if aftermath.effects.is_empty() => {
                R::reconcile(self);
                Next::Done
            }
            HouseFrame::Effects(aftermath) => {
                let effect = aftermath.effects.remove(0);
                self.effect(aftermath, effect).unwrap_or(Next::Go)
            }
            HouseFrame::Offer(_) if matches!(input, Input::Go) => {
                Next::Ask(Window::new("reaction", Vec::new()))
            }
            HouseFrame::Offer(_) => Next::Done,
            HouseFrame::EndTurn(id) => {
                self.end_turn(id);
                Next::Done
            }
        }
    }

    /// Does nothing to someone who is not there.
    fn effect(&mut self, aftermath: &Aftermath, effect: Effect) -> Option<Next<R>> {
        let present = |cx: &Self, party| aftermath.party(party).filter(|id| cx.get(id).is_some());
        let until = |cx: &Self, lasting: Lasting| Until {
            at: lasting.at,
            of: lasting.of.and_then(|party| present(cx, Some(party)).cloned()),
            count: lasting.count.unwrap_or(1),
        };
        match effect {
            Effect::ChangePool { on, pool, amount, per_degree } => {
                let id = present(self, on)?;
                let change =
                    amount.saturating_add(per_degree.unwrap_or(0).saturating_mul(aftermath.degree));
                if let Some(frame) =
                    (change < 0).then(|| R::harm(id, &pool, change.saturating_neg())).flatten()
                {
                    return Some(Next::Call(frame));
                }
                self.adjust(id, &pool, change, &aftermath.cause);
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
                self.end_condition(present(self, on)?, &condition, &aftermath.cause)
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
                let (custom, built_in) =
                    actions.into_iter().partition(|name| is_custom(name).is_some());
                let provoker = aftermath
                    .target
                    .iter()
                    .chain([&aftermath.actor])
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
    pub(in crate::engine) fn house_upkeep(&mut self, id: &Id) {
        let Some(owner) = self.get(id) else { return };
        let pools = self.state().custom_pools(owner);
        let refills: Vec<_> =
            pools.filter_map(|pool| Some((pool.id.clone(), pool.each_turn?))).collect();
        let conditions =
            self.state().house_conditions(owner).filter(|rule| !rule.each_turn.is_empty());
        let upkeep: Vec<_> = conditions
            .map(|rule| Aftermath {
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
        upkeep.into_iter().rev().for_each(|aftermath| self.take_effect(aftermath));
    }
}
