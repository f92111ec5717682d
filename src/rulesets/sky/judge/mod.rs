//! The one judge of what is legal: whether the moment allows an action, and then whether all else does.

mod answers;
mod attempt;
mod chores;
pub mod house;
mod needs;

use self::attempt::Attempt;
use super::{
    Sky,
    action::Action,
    catalog::{Access, Basic, Verb},
    edition::Edition,
    resolve::{Act, TurnUse},
};
use crate::engine::{
    judge::{Check, Occasion, Plan},
    primitives::{Code, Name, Refusal, refusal},
    rules::Timing,
};

pub type Judge<'a, E> = Check<'a, Sky<E>>;
type Judged<E> = Result<Plan<Sky<E>>, Refusal>;

pub fn check<E: Edition>(check: &Judge<E>, action: &Action) -> Judged<E> {
    let verb = action.verb;
    if !verb.is_in::<E>() {
        let known = Verb::all::<E>().map(Verb::name);
        return Err(Refusal::unknown("action", verb.name(), known).at("/action/type"));
    }
    match verb.basic() {
        Basic::Answer => answers::plan(check, action),
        Basic::Chore => chores::plan(check, action),
        _ => plan_act(check, action),
    }
}

fn plan_act<E: Edition>(check: &Judge<E>, action: &Action) -> Judged<E> {
    let not_triggered = || check.not_triggered(action.verb.name());
    let attempt = Attempt { check, action, turn: TurnUse::Outside };
    match check.occasion {
        Occasion::Granted => attempt.plan(),
        Occasion::Unprompted => {
            let is_open = match action.verb.access() {
                Access::InHold => {
                    check.state.combatants().any(|other| other.shares_hold_with(check.actor))
                }
                access => access != Access::Triggered,
            };
            // While its own action goes on, whatever the actor sends is meant to follow it.
            let mut acts = check.frames.iter().filter_map(|frame| frame.act());
            let is_following = acts.any(|act| act.offers(&check.actor.id, Timing::Following));
            check.require(is_open && !is_following, not_triggered)?;
            Attempt { turn: spend_turn(check)?, ..attempt }.plan()
        }
        Occasion::Answer { .. } => {
            check.require(false, not_triggered).and_then(|()| attempt.plan())
        }
    }
}

/// The action that is being answered.
pub fn trigger<'a, E: Edition>(check: &Judge<'a, E>) -> Option<&'a Act> {
    check.asked.frame?.act()
}

/// Whether the actor's turn is open or could open, with its action still to come.
pub fn is_up_next<E: Edition>(check: &Judge<E>) -> bool {
    let unprompted = matches!(check.occasion, Occasion::Unprompted);
    unprompted && check.state.has_turn(check.actor) && !check.actor.has_acted(check.state)
}

/// A forced or granted action that is out of turn uses none up.
fn spend_turn<E: Edition>(check: &Judge<E>) -> Result<TurnUse, Refusal> {
    check.own_turn()?;
    Ok(if is_up_next(check) { TurnUse::Spends } else { TurnUse::Outside })
}

fn before_acting<E: Edition>(check: &Judge<E>, action: &Name) -> Result<TurnUse, Refusal> {
    let (actor, state) = (check.actor, check.state);
    let is_late =
        actor.has_acted(state) || (actor.game.acted_in.is_some() && !state.is_waiting(actor));
    check.require(!is_late || matches!(check.occasion, Occasion::Granted), || {
        refusal!(
            Code::TOO_LATE,
            "{actor} has acted, and {action} comes only before that.",
            actor = &actor.id,
            action = action
        )
    })?;
    check.require(!matches!(check.occasion, Occasion::Answer { .. }), || {
        check.not_triggered(action)
    })?;
    check.own_turn()?;
    Ok(if is_up_next(check) { TurnUse::Prepares } else { TurnUse::Outside })
}

/// A field that the schema requires.
fn given<'a, T>(field: &str, value: &'a Option<T>) -> Result<&'a T, Refusal> {
    let missing = || {
        refusal!(Code::INVALID, "The action needs `{field}`.", field = field)
            .at(format_args!("/action/{field}"))
    };
    value.as_ref().ok_or_else(missing)
}
