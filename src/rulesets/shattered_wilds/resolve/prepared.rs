//! Prepared actions: whose trigger has come, and setting one off at the GM's word.

use serde::{Deserialize, Serialize};

use super::{saves::resist, windows::Opening};
use crate::{
    engine::{model::Input, primitives::Id},
    rulesets::shattered_wilds::{
        Combatant, Cx, Next, State,
        action::Spend,
        catalog::Kind,
        dice::{self, RESISTANCE},
        event::Event,
        fighter::PreparedTrigger,
    },
};

/// Those who hold an action for `subject`, with a trigger that is `met`, highest initiative first.
pub fn watchers(
    state: &State,
    subject: &Combatant,
    met: impl Fn(&PreparedTrigger, &Combatant) -> bool,
) -> Vec<Id> {
    state.in_order(|holder| {
        holder.game.prepared.as_ref().is_some_and(|held| {
            let watched =
                held.trigger.who().map_or(holder.is_enemy_of(subject), |who| *who == subject.id);
            watched && !subject.is_concealed_from(holder) && met(&held.trigger, holder)
        })
    })
}

pub fn lose_preparation(cx: &mut Cx, id: &Id, cause: &str) {
    if cx.get(id).is_some_and(|holder| holder.game.prepared.is_some()) {
        cx.emit(Event::PreparationEnded { combatant: id.clone(), cause: cause.into() });
    }
}

/// The GM has said that a prepared action's trigger has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signal {
    pub holder: Id,
}

impl Signal {
    pub fn step(&self, input: &Input, cx: &mut Cx) -> Option<Next> {
        let held = cx.get(&self.holder).and_then(|holder| holder.game.prepared.as_ref());
        let reacts = match (input, held.map(|held| held.check)) {
            (Input::Closed(_), _) | (_, None) => false,
            (Input::Rolled(_), Some(Some(reflex))) => {
                resist(cx, input, &self.holder, Kind::PrepareAction.id(), reflex)?
            }
            (_, Some(Some(_))) => {
                return Some(Next::Roll(vec![dice::request(
                    &self.holder,
                    RESISTANCE,
                    Spend::default(),
                )]));
            }
            (_, Some(None)) => true,
        };
        if !reacts {
            return Some(Next::Done);
        }
        cx.set_trigger(&self.holder, Kind::PrepareAction.id(), Vec::new());
        Some(Next::Ask(Opening::Prepared.window(vec![self.holder.clone()])))
    }
}
