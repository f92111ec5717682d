//! What can be half done, and the running of one submission's acts in their order.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{
    Cx, Next,
    act::Act,
    damage::Harm,
    event::Event,
    health,
    names::{DEAD, WAIVER, WILLPOWER_SPENT},
    rounds::{self, Initiative, this_round},
};
use crate::engine::{Id, Input, Label, Window};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Frame {
    Sequence(Sequence),
    Act(Box<Act>),
    Harm(Harm),
    Initiative(Initiative),
}

impl Frame {
    pub fn step(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        match self {
            Self::Sequence(sequence) => sequence.step(cx),
            Self::Act(act) => act.step(input, cx),
            Self::Harm(harm) => harm.step(input, cx),
            Self::Initiative(initiative) => Some(initiative.step(input, cx)),
        }
    }

    pub fn roll_class(&self, faces: &[u8], is_whole: bool) -> Vec<i32> {
        let tally = match self {
            Self::Act(act) => act.awaited().map(|test| test.tally(faces)),
            // Damage and soak cannot botch, so whether any die hit makes no difference.
            Self::Harm(harm) => Some((harm.test.tally(faces).0, true)),
            _ => None,
        };
        match tally {
            Some((net, any_hit)) if is_whole => vec![net.max(0), (net < 0 && !any_hit).into()],
            Some((net, any_hit)) => vec![net, any_hit.into()],
            None => faces.iter().map(|&face| face.into()).collect(),
        }
    }
}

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

    fn step(&mut self, cx: &mut Cx) -> Option<Next> {
        cx.get(&self.actor)?;
        if std::mem::take(&mut self.forgoes_a) {
            rounds::forgo(cx, &self.actor, self.acts.is_empty());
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
        Some(Next::Call(Frame::Act(Box::new(act))))
    }

    /// Before a second attack. The attacker is asked only if it would land on someone who is down.
    fn offer_to_waive(&mut self, cx: &mut Cx) -> Option<Window> {
        let (next, _) =
            self.acts.front().filter(|(next, _)| self.has_attacked && next.threat.is_some())?;
        self.has_attacked = false;
        let target = cx.get(next.target.as_ref()?).filter(|target| !target.has(DEAD))?;
        cx.get(&self.actor).filter(|actor| health::can_act(actor))?;
        let window = Window {
            quiet: health::can_act(target),
            ..Window::new(WAIVER, vec![self.actor.clone()])
        };
        cx.set_trigger(&self.actor, &next.name, next.target.iter().cloned().collect());
        Some(window)
    }
}
