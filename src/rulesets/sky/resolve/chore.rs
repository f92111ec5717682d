//! What takes no roll and cannot be answered: things done before acting, foregoing, letting go.

use serde::{Deserialize, Serialize};

use super::{TurnUse, steps::Step};
use crate::{
    engine::{
        model::Next,
        primitives::{Id, Name},
        resolve::Cx,
    },
    rulesets::sky::{
        Sky, catalog::Verb, combatant, edition::Edition, event::Event, sheet::Carried,
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chore {
    pub actor: Id,
    pub turn: TurnUse,
    pub task: Task,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Paying for it is all that the rules track.
    Narrate,
    Regain(Name),
    Carry(Name, Carried),
    Maintain(Name),
    Release(Id),
}

impl Chore {
    pub fn step<E: Edition>(&self, cx: &mut Cx<Sky<E>>) -> Step<E> {
        self.turn.apply(cx, &self.actor)?;
        let combatant = self.actor.clone();
        match self.task.clone() {
            Task::Narrate => {}
            Task::Regain(pool) => drop(cx.adjust(&combatant, &pool, 1, Verb::Forego.name())),
            Task::Carry(item, carried) => {
                cx.get(&combatant)?.sheet.armament(&item)?;
                cx.emit(Event::ArmsChanged { combatant, item, carried, span: None });
            }
            Task::Maintain(effect) => cx.emit(Event::EffectMaintained { combatant, effect }),
            Task::Release(held) => {
                combatant::release(cx, &combatant, Some(&held), Verb::Release.name())
            }
        }
        Some(Next::Done)
    }
}
