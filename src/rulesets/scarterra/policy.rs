//! Automatic play: gang up on whoever is nearest to falling, and keep the B action for a defense.

use super::{
    Check, Combatant,
    action::{Action, Part},
    combatant::{can_act, wound_penalty},
    gear::{Arms, Trait},
    judge::{attack_test, threat},
    menu::ranked_defenses,
    names::{A, HEALTH, WAIVER},
    resolve::{Threat, defense},
};
use crate::engine::{
    judge::Occasion,
    primitives::{Id, Term},
};

/// The least pool at which splitting it is worth the dice that are lost.
const WORTH_SPLITTING: i32 = 7;

pub fn choose(check: &Check) -> Option<Action> {
    match check.occasion {
        Occasion::Answer { kind, .. } if kind == WAIVER => Some(Action::Waive {}),
        Occasion::Answer { .. } => defend(check),
        Occasion::Granted => attack(check),
        Occasion::Unprompted => {
            attack(check).or_else(|| first_allowed(check, [Action::EndTurn {}]))
        }
    }
}

fn first_allowed(check: &Check, actions: impl IntoIterator<Item = Action>) -> Option<Action> {
    actions.into_iter().find(|action| check.allows(action))
}

/// The best defense that a B action pays for. The A action is kept for attacking.
fn defend(check: &Check) -> Option<Action> {
    threat(check)?;
    first_allowed(check, ranked_defenses(check).map(|defense| defense.part(None, None).alone(None)))
}

fn attack(check: &Check) -> Option<Action> {
    let (sheet, settings) = (&*check.actor.sheet, check.state.settings());
    if matches!(check.occasion, Occasion::Unprompted) && check.actor.value(A) == 0 {
        return None;
    }
    let usable = sheet.carried().map(|id| sheet.arms(id, settings)).filter(|arms| {
        sheet.attributes.strength >= arms.min_strength.into() && !sheet.lacks_a_hand_for(arms)
    });
    let dice = |arms: &Arms| {
        attack_test(sheet, arms, false).dice().saturating_add(wound_penalty(check.actor))
    };
    let worth =
        |arms: &Arms| (dice(arms).saturating_add(arms.soft.into()), arms.id == sheet.wielded());
    let arms = usable.filter(|arms| dice(arms) > 0).max_by_key(worth)?;
    let threat = if arms.is(Trait::Bow) { Threat::Missile } else { Threat::Weapon };
    let enemies =
        check.state.combatants().filter(|other| check.actor.is_hostile_to(other) && can_act(other));
    let target = &enemies.min_by_key(|enemy| toughness(check, enemy, &arms, threat))?.id;
    if arms.id != sheet.wielded() && !arms.is(Trait::Unarmed) {
        return first_allowed(check, [Part::Ready { weapon: arms.id.into() }.alone(None)]);
    }
    [Some(true), None]
        .into_iter()
        .find_map(|willpower| with_arms(check, &arms, target, dice(&arms), willpower))
}

/// Roughly, the damage dice that it would take to drop `enemy` now.
fn toughness(check: &Check, enemy: &Combatant, arms: &Arms, threat: Threat) -> i32 {
    let bank = defense::facing(enemy, threat).map_or(0, |(_, bank)| bank);
    let soak = Term::sum(&enemy.sheet.soak_dice(arms.damage, check.state.settings().lethal_soak));
    enemy.value(HEALTH).saturating_add(bank).saturating_mul(2).saturating_add(soak)
}

fn with_arms(
    check: &Check,
    arms: &Arms,
    target: &Id,
    dice: i32,
    willpower: Option<bool>,
) -> Option<Action> {
    let splits = dice >= WORTH_SPLITTING;
    if arms.is(Trait::Bow) {
        let shot = Part::shoot(target, willpower);
        let at_once = splits.then(|| Action::split(Part::Load {}, shot.clone()));
        let load = willpower.is_none().then(|| Part::Load {}.alone(None));
        return first_allowed(check, [Some(shot.alone(None)), at_once, load].into_iter().flatten());
    }
    let blow = Part::attack(target, arms.id, willpower);
    let double = splits.then(|| Action::split(blow.clone(), Part::attack(target, arms.id, None)));
    first_allowed(check, double.into_iter().chain([blow.alone(None)]))
}
