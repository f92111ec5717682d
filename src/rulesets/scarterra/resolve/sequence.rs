//! Running one submission's acts in their order.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::act::Act;
use crate::{
    engine::{
        model::{Deed, Engaged, Window},
        primitives::{Id, Label},
    },
    rulesets::scarterra::{
        Cx, Next,
        combatant::{can_act, this_round},
        event::Event,
        names::{A_FORGONE, B, DEAD, WAIVER, WILLPOWER_SPENT},
    },
};

/// Everything that one submission declared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sequence {
    actor: Id,
    /// What is left to do, each with the player's words for it.
    pub acts: VecDeque<(Act, Option<Label>)>,
    /// Whether each act is logged as it begins, since the submission's type does not name it.
    pub announces: bool,
    pub forgoes_a: bool,
    pub spends_willpower: bool,
    /// An attack has been made, so the next one may be waived.
    has_attacked: bool,
}

impl Sequence {
    pub fn new(actor: &Id) -> Self {
        let (actor, acts) = (actor.clone(), VecDeque::new());
        Self {
            actor,
            acts,
            announces: false,
            forgoes_a: false,
            spends_willpower: false,
            has_attacked: false,
        }
    }

    pub fn waive(&mut self) {
        self.acts.pop_front();
    }

    pub fn step(&mut self, cx: &mut Cx) -> Option<Next> {
        cx.get(&self.actor)?;
        if std::mem::take(&mut self.forgoes_a) {
            forgo(cx, &self.actor, self.acts.is_empty());
        }
        if std::mem::take(&mut self.spends_willpower) {
            cx.add_condition(&self.actor, this_round(WILLPOWER_SPENT));
        }
        if let Some(window) = self.offer_to_waive(cx) {
            return Some(Next::Ask(window));
        }
        let Some((act, description)) = self.acts.pop_front() else { return Some(Next::Done) };
        self.has_attacked |= act.threat.is_some();
        let target = act.target.clone().filter(|target| cx.get(target).is_some());
        if self.announces {
            cx.emit(Event::PartBegan {
                combatant: self.actor.clone(),
                action: act.name.clone(),
                target,
                description,
            });
        }
        Some(Next::Call(act.into()))
    }

    /// Before a second attack. The attacker is asked only if it would land on someone who is down.
    fn offer_to_waive(&mut self, cx: &mut Cx) -> Option<Window> {
        let (next, _) =
            self.acts.front().filter(|(next, _)| self.has_attacked && next.threat.is_some())?;
        self.has_attacked = false;
        let target = cx.get(next.target.as_ref()?).filter(|target| !target.has(DEAD))?;
        cx.get(&self.actor).filter(|actor| can_act(actor))?;
        let window =
            Window { quiet: can_act(target), ..Window::new(WAIVER, vec![self.actor.clone()]) };
        cx.set_trigger(&self.actor, &next.name, next.target.iter().cloned().collect());
        Some(window)
    }
}

/// Marks the A action as forgone. The second B action is `kept` unless it is being used at once.
pub fn forgo(cx: &mut Cx, id: &Id, kept: bool) {
    cx.add_condition(id, this_round(A_FORGONE));
    cx.adjust(id, B, kept.into(), A_FORGONE);
}

/// A submission is whatever any of its acts is.
impl Deed for Sequence {
    fn is(&self, name: &str) -> bool {
        self.acts.iter().any(|(act, _)| act.is(name))
            || name == "split" && self.announces && self.acts.len() > 1
    }

    fn is_marked(&self, mark: &str) -> bool {
        self.acts.iter().any(|(act, _)| act.is_marked(mark))
    }

    fn engaged(&self) -> &[Engaged] {
        self.acts.front().map_or(&[], |(act, _)| act.engaged())
    }
}
