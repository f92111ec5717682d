//! When an automatic combatant uses its feats. Options on an attack are weighed by the engine.

use super::{
    plain,
    turn::{enemies, strike},
};
use crate::{
    engine::primitives::Name,
    rulesets::shattered_wilds::{
        Check, Combatant,
        action::{Action, Purse},
        catalog::Kind,
        combatant::{AIMING, AP, FP, OFF_GUARD, SP, VP},
        menu::nearest,
        resolve::{Act, Frame, Opening},
        sheet::{Arms, ItemTrait},
    },
};

/// What is kept in FP and SP.
const RESERVE: i32 = 3;

/// What a feat's own action gains now. `None` leaves that to a weighing of its effects.
pub fn appraise(check: &Check, rule: &Name) -> Option<f64> {
    let (actor, state) = (check.actor, check.state);
    let within = |hexes: i32| {
        enemies(check).filter(|enemy| actor.hexes_to(enemy).is_none_or(|own| own <= hexes)).count()
    };
    let has_a_strike_to_follow = actor.value(AP) > Kind::Strike.price(AP);
    let is_worth_it = match &**rule {
        "sweep_attack" if actor.value(FP) > 2 && within(actor.sheet.reach()) > 1 => return None,
        "rage" => has_a_strike_to_follow && actor.value(SP) > 2 && strike(check).is_some(),
        "focused_reach" => {
            let range = actor.influence_range(state);
            has_a_strike_to_follow
                && actor.value(FP) > 2
                && actor.value(SP) > 1
                && within(range) == 0
                && within(2 * range) > 0
                && actor.is_divine(state)
        }
        _ => return actor.sheet.training().rules.action(rule).map(|_| 0.0),
    };
    Some(f64::from(is_worth_it))
}

/// An odd point goes on a Stun that pins, or on an Aim that brings a far target into range.
pub fn ready_a_shot(check: &Check, enemy: &Combatant, arms: &Arms) -> Option<Action> {
    let actor = check.actor;
    actor.sheet.training().is_on.then_some(())?;
    let is_far = arms.increments(actor.hexes_to(enemy).unwrap_or(1)) > 0;
    let aim = (is_far && actor.value(AP) >= 3 && actor.value(FP) > 2 && !actor.has(AIMING))
        .then(|| check.if_allowed(Action::plain(Kind::Aim, &enemy.id)));
    // A Stun would leave such a weapon empty for the Strike.
    let needs_reload =
        actor.sheet.item(&arms.weapon).is_some_and(|item| item.has(ItemTrait::Reloadable));
    aim.flatten().or_else(|| {
        check
            .if_allowed(Action::plain(Kind::Stun, &enemy.id).with(arms))
            .filter(|_| !needs_reload && !enemy.has(OFF_GUARD) && !actor.has(AIMING))
    })
}

/// A Strike with the shield, if the odd point pays for it.
pub fn quick_bash(check: &Check, enemy: &Combatant) -> Option<Action> {
    let (actor, state) = (check.actor, check.state);
    let shield = (actor.value(AP) == 1 && state.has_changed_costs(actor))
        .then(|| actor.sheet.arms().find(|arms| arms.is_bash))??;
    check.if_allowed(Action::plain(Kind::Strike, &enemy.id).with(&shield))
}

/// A point that is left over has an ally stun the enemy beside it.
pub fn command(check: &Check) -> Option<Action> {
    let actor = check.actor;
    (actor.value(AP) == 1
        && actor.value(SP) > RESERVE
        && actor.knows(check.state, Kind::ExertAuthority))
    .then_some(())?;
    let is_engaged = |ally: &&Combatant| {
        enemies(check).any(|enemy| {
            !enemy.has(OFF_GUARD)
                && ally.hexes_to(enemy).is_some_and(|hexes| hexes <= ally.sheet.reach())
        })
    };
    nearest(check, false).into_iter().filter(is_engaged).find_map(|ally| {
        check.if_allowed(Action::ExertAuthority { target: ally.id.clone(), action: Kind::Stun })
    })
}

pub fn from_a_spare_purse(check: &Check, kind: Kind) -> Option<Action> {
    let spare = [Purse::Sp, Purse::Fp].into_iter().filter(|purse| {
        check.actor.sheet.training().is_on && check.actor.value(purse.pool()) > RESERVE
    });
    spare.into_iter().find_map(|purse| {
        check.if_allowed(Action::plain(kind, &check.actor.id).paid_from(Some(purse)))
    })
}

pub fn answer(check: &Check, frame: &Frame, opening: Opening) -> Option<Action> {
    let (actor, state) = (check.actor, check.state);
    if opening == Opening::Lapse {
        return plain(check, Kind::CognitiveResilience).filter(|_| actor.value(FP) > 1);
    }
    let act = frame.act()?;
    let target = act.target().and_then(|id| state.get(id));
    match opening {
        Opening::CoverUp => plain(check, Kind::GreaterCoverUp).filter(|_| {
            target.is_some_and(|ward| !ward.is_enemy_of(actor) && ward.value(VP) < actor.value(VP))
        }),
        Opening::Performance => plain(check, Kind::InspiringPerformance)
            .filter(|_| act.is_strike() && actor.value(SP) > RESERVE),
        Opening::Shifts => spend_shifts(check, act, target?),
        Opening::SecondShot => strike(check),
        _ => {
            let (kind, _) = frame.owed_action(actor).filter(|_| {
                state.get(&act.actor).is_some_and(|leader| !leader.is_enemy_of(actor))
            })?;
            enemies(check).find_map(|enemy| check.if_allowed(Action::plain(kind, &enemy.id)))
        }
    }
}

/// Damage beyond what fells the target goes to another, and SP make up for what falls short.
fn spend_shifts(check: &Check, act: &Act, target: &Combatant) -> Option<Action> {
    let (actor, shifts) = (check.actor, act.shifts()?);
    let surplus = 1 + shifts + act.added_damage.unwrap_or(0) - target.value(VP);
    if let Ok(points @ 1..) = usize::try_from(surplus.min(shifts)) {
        return enemies(check).find_map(|enemy| {
            check.if_allowed(Action::DistributedShifts { targets: vec![enemy.id.clone(); points] })
        });
    }
    let amount = (-surplus).min(actor.value(SP) - RESERVE).min(actor.sheet.level.into());
    check.if_allowed(Action::Leverage {
        amount: Some(u8::try_from(amount).ok().filter(|amount| *amount > 0)?),
    })
}
