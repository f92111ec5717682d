//! Whether this is the moment for a kind of action, and whether the actor is in a state for it.

use crate::{
    engine::{
        judge::Occasion,
        primitives::{Code, Cost, Name, Refusal, refusal},
    },
    rulesets::shattered_wilds::{
        Check,
        catalog::{CONCENTRATING, Kind, Trait},
        combatant::{AP, BLINDED, DEAD, DISTRACTED, DISTRAUGHT, IMMOBILIZED, PRONE, SILENCED},
        resolve::{Frame, Opening, What},
    },
};

/// The frame whose window is being answered.
pub fn asking<'a>(check: &Check<'a>) -> Option<&'a Frame> {
    if let Occasion::Answer { frame, .. } = check.occasion { Some(frame) } else { None }
}

/// Whether the occasion is the trigger of a prepared action.
pub fn is_fired(check: &Check) -> bool {
    asking(check).and_then(Frame::opening) == Some(Opening::Prepared)
}

/// All that can be said of a kind of action without looking at its fields.
pub fn ready(check: &Check, kind: Kind) -> Result<(), Refusal> {
    if !is_offered(check, kind) {
        return Err(check.not_triggered(kind.id()));
    }
    if !matches!(kind, Kind::Release | Kind::AbandonPreparation) {
        check.own_turn()?;
    }
    if matches!(kind, Kind::EndTurn | Kind::BasicDefense) {
        return Ok(());
    }
    fit(check, &What::Rule(kind))?;
    // Saying this early spares the search for a path or a weapon. A Stride may turn out to be free.
    let free = is_fired(check) || kind == Kind::Stride && check.actor.game.banked > 0;
    if !free
        && kind.price(AP) > check.actor.value(AP)
        && !check.state.has_changed_costs(check.actor)
    {
        check.afford(&kind.name(), &kind.cost())?;
    }
    Ok(())
}

fn is_offered(check: &Check, kind: Kind) -> bool {
    match (&check.occasion, asking(check).and_then(Frame::opening)) {
        (_, Some(Opening::Prepared)) => {
            check.actor.game.prepared.as_ref().is_some_and(|held| held.action == kind)
        }
        (_, Some(opening)) => opening.answers().contains(&kind),
        (Occasion::Answer { .. }, None) => false,
        (Occasion::Unprompted, None) => {
            !kind.is_answer() || check.forced && kind == Kind::OpportunityAttack
        }
        (Occasion::Granted, None) => {
            !kind.is_answer() && !matches!(kind, Kind::EndTurn | Kind::DecreaseInitiative)
        }
    }
}

/// Requires that no condition, and no other claim on the actor's mind, rules the action out.
pub fn fit(check: &Check, what: &What) -> Result<(), Refusal> {
    let actor = check.actor;
    let is = |kind: Kind| *what == What::Rule(kind);
    check.require(
        actor.is_conscious()
            || check.though_down
            || is(Kind::HeroicRelentlessness) && !actor.has(DEAD),
        || {
            refusal!(
                Code::INCAPACITATED,
                "{actor} is down, and cannot use {action}.",
                actor = &actor.id,
                action = &what.name()
            )
        },
    )?;
    let needs_legs =
        what.is_move() && !is(Kind::DragGrappler) || is(Kind::Dodge) || is(Kind::TakeCover);
    let rules = [
        (PRONE, what.is_move()),
        (IMMOBILIZED, needs_legs),
        (DISTRACTED, what.has(Trait::Concentrate)),
        (DISTRAUGHT, what.has(Trait::Channel)),
        (SILENCED, is(Kind::Demoralize)),
        (BLINDED, is(Kind::Aim)),
    ];
    if let Some((condition, _)) =
        rules.into_iter().find(|(condition, forbids)| *forbids && actor.has(condition))
    {
        let (code, condition) = (Code::CONDITION_FORBIDS, &Name::from(condition));
        check.require(false, || {
            refusal!(
                code,
                "{actor} cannot use {action} while {condition}.",
                actor = &actor.id,
                action = &what.name(),
                condition = condition
            )
        })?;
    }
    let busy = || {
        check
            .frames
            .iter()
            .filter_map(|frame| frame.act())
            .any(|act| act.actor == actor.id && act.holds_attention())
    };
    check.require(!what.has(Trait::Concentrate) || !(is_holding(check) || busy()), || {
        refusal!(
            CONCENTRATING,
            "{actor} is concentrating already, and cannot use {action}.",
            actor = &actor.id,
            action = &what.name()
        )
    })
}

fn is_holding(check: &Check) -> bool {
    check.actor.game.prepared.is_some() && !is_fired(check)
}

/// Someone who holds a prepared action spends no AP on anything else.
pub fn may_pay(check: &Check, action: &str, cost: &Cost) -> Result<(), Refusal> {
    check.require(!is_holding(check) || cost.get(AP) == 0, || {
        refusal!(
            CONCENTRATING,
            "{actor} is holding a prepared action, and cannot spend AP on {action}.",
            actor = &check.actor.id,
            action = &Name::from(action)
        )
    })
}
