//! Carrying out what has been judged legal and paid for.

mod act;
mod chore;
mod damage;
mod effects;
mod ideal;
mod initiative;
pub mod offers;
mod roll;
pub mod saves;
mod spread;
mod steps;

pub use act::{Act, Bar, Blow, Test};
pub use chore::{Chore, Task};
pub use effects::go;
pub use ideal::{AcceptedInvocation, LateInvocation};
pub use initiative::{Opening, change_sides, is_round_of};
pub use roll::{RESULT, contenders};

use serde::{Deserialize, Serialize};

use self::{act::Progress, roll::RolledDice};
use super::{
    Sky,
    catalog::{Basic, Verb},
    combatant,
    edition::Edition,
    event::Event,
};
use crate::engine::{
    model::{Hit, Input, Next},
    primitives::Id,
    resolve::Cx,
};

/// The kinds of prompt besides those for triggered actions.
pub const IDEAL: &str = "ideal";
pub const STRUGGLE: &str = "struggle";

/// Something half done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Frame {
    Act(Box<Act>),
    Chore(Chore),
    Ideal(ideal::LateInvocation),
    Opening(initiative::Opening),
    /// Life that a house rule takes.
    Wound {
        target: Id,
        amount: i32,
    },
    /// A rule's damage.
    Hit(Hit),
}

impl Frame {
    pub fn step<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Option<Next<Sky<E>>> {
        match self {
            Self::Act(act) => act.step(input, cx),
            Self::Chore(chore) => chore.step(cx),
            Self::Ideal(invocation) => invocation.step(input, cx),
            Self::Opening(opening) => Some(opening.step(input, cx)),
            Self::Hit(hit) => damage::deal(hit, input, cx),
            Self::Wound { target, amount } => {
                let cause = cx.trigger().map_or("harm".into(), |trigger| trigger.action.clone());
                combatant::wound(cx, target, *amount, &cause);
                Some(Next::Done)
            }
        }
    }

    /// Takes in an answer that only changes the action that it answers.
    pub fn answered<E: Edition>(&mut self, actor: &Id, verb: Verb, cx: &mut Cx<Sky<E>>) {
        let Self::Act(act) = self else { return };
        match verb.basic() {
            Basic::Intercept => act.retarget(cx, actor, verb.name()),
            Basic::Dodge => act.course.dodging = Some(actor.clone()),
            _ => {}
        }
    }

    pub fn act(&self) -> Option<&Act> {
        if let Self::Act(act) = self { Some(act) } else { None }
    }

    /// The roll that `id` has made in it.
    pub fn cast_by(&self, id: &Id) -> Option<&RolledDice> {
        match self {
            Self::Act(act) => act.course.casts().find(|cast| cast.by() == id),
            Self::Opening(opening) => opening.casts.iter().find(|cast| cast.by() == id),
            _ => None,
        }
    }

    fn cast_by_mut(&mut self, id: &Id) -> Option<&mut RolledDice> {
        match self {
            Self::Act(act) => {
                let Progress { cast, evasion, .. } = &mut act.course;
                cast.iter_mut().chain(evasion).find(|cast| cast.by() == id)
            }
            Self::Opening(opening) => opening.casts.iter_mut().find(|cast| cast.by() == id),
            _ => None,
        }
    }
}

/// What an action does to its actor's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TurnUse {
    Outside,
    /// It opens the turn, and leaves the action to come.
    Prepares,
    Spends,
}

impl TurnUse {
    fn apply<E: Edition>(self, cx: &mut Cx<Sky<E>>, id: &Id) -> Option<()> {
        let actor = cx.get(id)?;
        if self == Self::Spends {
            let effects = actor.sheet.maintained.iter().map(|effect| effect.id.clone());
            for effect in effects.filter(|id| !actor.game.kept_up.contains(id)).collect::<Vec<_>>()
            {
                cx.emit(Event::EffectEnded { combatant: id.clone(), effect });
            }
            cx.emit(Event::Acted { combatant: id.clone(), round: cx.state().progress.round });
        }
        Some(())
    }
}
