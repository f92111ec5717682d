//! What an action needs of its actor, its target and its weapon.

use super::Judge;
use crate::{
    engine::primitives::{Code, Id, Name, Refusal, refusal},
    rulesets::sky::{
        Combatant,
        catalog::Basic,
        combatant::{DYING, HIDDEN, STABLE},
        edition::Edition,
        map::Feature,
        resolve::{Act, offers},
        sheet::{Armament, ArmamentKind, Carried, FIST, LONG},
    },
};

pub fn up<E: Edition>(check: &Judge<E>, action: &Name) -> Result<(), Refusal> {
    check.require(check.actor.is_up() || check.though_down, || {
        refusal!(
            Code::INCAPACITATED,
            "{actor} is down, and cannot use {action}.",
            actor = &check.actor.id,
            action = action
        )
    })
}

pub fn unlocked<E: Edition>(check: &Judge<E>, action: &Name) -> Result<(), Refusal> {
    check.require(!check.actor.is_locked(check.state), || {
        let (code, actor) = (Code::CONDITION_FORBIDS, &check.actor.id);
        refusal!(
            code,
            "{actor} is locked in a hold, and cannot use {action}.",
            actor = actor,
            action = action
        )
    })
}

pub fn hands<E: Edition>(check: &Judge<E>, action: &Name, needed: i32) -> Result<(), Refusal> {
    let (actor, has) = (&check.actor.id, check.actor.sheet.free_hands());
    check.require(has >= needed, || {
        let code = Code::HANDS_FULL;
        refusal!(
            code,
            "{actor} has {has} of 2 hands free; {action} needs {needed}.",
            actor = actor,
            has = has,
            action = action,
            needed = needed
        )
    })
}

pub fn free_to_counter<E: Edition>(check: &Judge<E>, trigger: &Act) -> Result<(), Refusal> {
    let Some(condition) = offers::counter_bar(trigger, check.actor) else { return Ok(()) };
    check.require(false, || {
        let (code, actor) = (Code::CONDITION_FORBIDS, &check.actor.id);
        refusal!(
            code,
            "{actor} cannot counter while {condition}.",
            actor = actor,
            condition = condition
        )
    })
}

/// Requires the actor to be `what` ("in cover") for an action.
pub fn being<E: Edition>(
    check: &Judge<E>,
    action: &Name,
    holds: bool,
    what: &str,
) -> Result<(), Refusal> {
    check.require(holds, || {
        let (code, actor) = (Code::REQUIREMENT_UNMET, &check.actor.id);
        refusal!(
            code,
            "{action} needs {actor} to be {what}.",
            action = action,
            actor = actor,
            what = what
        )
    })
}

/// All that depends on the actor alone.
pub fn fitness<E: Edition>(check: &Judge<E>, action: &Name, basic: Basic) -> Result<(), Refusal> {
    let actor = check.actor;
    match basic {
        Basic::Survive => return being(check, action, actor.has(DYING), DYING),
        Basic::Return => return being(check, action, actor.has(STABLE), STABLE),
        _ => up(check, action)?,
    }
    if basic.needs_freedom() {
        unlocked(check, action)?;
    }
    match basic {
        Basic::Seize => hands(check, action, 1),
        Basic::Climb => hands(check, action, 2),
        Basic::Evade | Basic::Dodge => being(
            check,
            action,
            !actor.position_or_default().is_in(Feature::Threshold),
            "clear of a threshold",
        ),
        Basic::Hide => {
            being(check, action, actor.position_or_default().is_in(Feature::Cover), "in cover")?;
            being(
                check,
                action,
                !actor.shares_cover_with_enemy(check.state),
                "in cover that no enemy shares",
            )
        }
        _ => Ok(()),
    }
}

/// Requires the target to be `what` ("an enemy") for an action.
pub fn target_being<E: Edition>(
    check: &Judge<E>,
    action: &Name,
    target: &Id,
    holds: bool,
    what: &str,
) -> Result<(), Refusal> {
    check.require(holds, || {
        refusal!(
            Code::INVALID_TARGET,
            "{action} needs {target} to be {what}.",
            action = action,
            target = target,
            what = what
        )
    })
}

pub fn in_sight<E: Edition>(
    check: &Judge<E>,
    action: &Name,
    target: &Combatant<E>,
) -> Result<(), Refusal> {
    let unseen = target.has(HIDDEN) && target.is_enemy_of(check.actor);
    target_being(check, action, &target.id, !unseen, "in sight")
}

pub fn within<E: Edition>(
    check: &Judge<E>,
    action: &Name,
    target: &Id,
    holds: bool,
) -> Result<(), Refusal> {
    check.require(holds, || {
        let (code, actor) = (Code::OUT_OF_RANGE, &check.actor.id);
        refusal!(
            code,
            "{target} is too far from {actor} for {action}.",
            target = target,
            actor = actor,
            action = action
        )
    })
}

/// All that depends on whom an action is aimed at.
pub fn aim<E: Edition>(
    check: &Judge<E>,
    action: &Name,
    basic: Basic,
    target: &Combatant<E>,
) -> Result<(), Refusal> {
    let (actor, id) = (check.actor, &target.id);
    if actor.id == *id {
        return Err(refusal!(
            Code::INVALID_TARGET,
            "{action} must be aimed at someone else.",
            action = action
        ));
    }
    let is = |holds, what| target_being(check, action, id, holds, what);
    if basic == Basic::Bolster {
        is(!target.is_enemy_of(actor) && !target.is_out(), "a living ally")?;
    } else {
        is(target.is_enemy_of(actor) || !basic.is_hostile(), "an enemy")?;
        is(target.is_up(), "still in the fight")?;
    }
    in_sight(check, action, target)?;
    let in_range = match basic {
        Basic::Ranged => true,
        _ if basic.is_close() => {
            actor.position_or_default().is_close_to(target.position_or_default())
        }
        _ => actor.position_or_default().span == target.position_or_default().span,
    };
    within(check, action, id, in_range)?;
    match basic {
        Basic::Pin => is(target.sheet.size <= actor.sheet.size, "no larger"),
        Basic::Outflank => {
            is(!target.position_or_default().is_in(Feature::Threshold), "clear of a threshold")
        }
        _ => Ok(()),
    }
}

/// The weapon that is `named`, or else the first that has all of `tags` and can be used.
pub fn weapon<'a, E: Edition>(
    check: &Judge<'a, E>,
    action: &Name,
    kind: ArmamentKind,
    named: Option<&Name>,
    tags: &[&Name],
) -> Result<&'a Armament, Refusal> {
    let (actor, code) = (check.actor, Code::REQUIREMENT_UNMET);
    let fist = actor.sheet.armament(&FIST.id).unwrap_or(&FIST);
    let lacking = |item: &Armament| tags.iter().copied().find(|tag| !item.has_tag(tag));
    let is_unwieldy = |item: &Armament| item.has_tag(LONG) && actor.is_locked(check.state);
    let wielded = || actor.sheet.wielded(kind);
    let item = match named {
        Some(id) if *id == fist.id => fist,
        Some(id) => armament(check, id)?,
        None => (wielded().find(|item| lacking(item).is_none() && !is_unwieldy(item)))
            .or_else(|| wielded().find(|item| !tags.is_empty() && lacking(item).is_none()))
            .unwrap_or(fist),
    };
    check.require(item.kind == Some(kind) && item.carried == Carried::Wielded, || {
        let kind: &str = kind.into();
        refusal!(
            code,
            "{action} needs a {kind} weapon that {actor} wields.",
            action = action,
            kind = kind,
            actor = &actor.id
        )
    })?;
    if let Some(tag) = lacking(item) {
        check.require(false, || {
            refusal!(code, "{action} needs a {tag}.", action = action, tag = tag)
        })?;
    }
    check.require(!is_unwieldy(item), || {
        let code = Code::CONDITION_FORBIDS;
        refusal!(
            code,
            "{actor} is locked in a hold, where a {item} is too long to use.",
            actor = &actor.id,
            item = &item.id
        )
    })?;
    Ok(item)
}

pub fn armament<'a, E: Edition>(check: &Judge<'a, E>, id: &Name) -> Result<&'a Armament, Refusal> {
    let missing = || {
        refusal!(
            Code::REQUIREMENT_UNMET,
            "{actor} has no {item}.",
            actor = &check.actor.id,
            item = id
        )
    };
    check.actor.sheet.armament(id).ok_or_else(missing)
}
