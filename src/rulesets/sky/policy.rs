//! Automatic play: close in, strike whoever is easiest to drop, and spend defenses only when it pays.

use super::{
    Combatant,
    action::Action,
    catalog::{Basic, Verb},
    combatant::HIDDEN,
    dice::{AWARENESS, LIFE, Outcome, SPIRIT, STAMINA},
    edition::Edition,
    judge::Judge,
    map::{Destination, Feature},
    resolve::{Act, IDEAL, STRUGGLE},
    sheet::{ArmamentKind, Carried, Maintained},
};
use crate::engine::{judge::Occasion, rules::Timing};

/// What is kept in a defense, since an empty one is beaten by any roll.
const RESERVE: i32 = 2;

pub fn choose<E: Edition>(check: &Judge<E>) -> Option<Action> {
    let Occasion::Answer { frame, kind } = check.occasion else { return take_turn(check) };
    let act = frame.act()?;
    match &**kind {
        IDEAL => invoke(check, act),
        STRUGGLE => {
            let (_, pool) = act.payer::<E>()?;
            let is_worth_it = act.basic == Basic::Return
                || (act.basic != Basic::Sway && check.actor.value(pool) > RESERVE);
            check.if_allowed(Action::new(Verb::Pay)).filter(|_| is_worth_it)
        }
        _ => match act.timing()? {
            Timing::Reaction => react(check, act),
            Timing::Following if act.basic == Basic::Run => {
                attack(check).or_else(|| approach(check, Verb::MoveOn))
            }
            _ => strike_back(check, act),
        },
    }
}

/// What a character does with a turn that it does not use.
pub fn idle<E: Edition>(check: &Judge<E>) -> Option<Action> {
    first_legal(check, [Verb::Survive, Verb::Forego])
}

fn first_legal<E: Edition>(
    check: &Judge<E>,
    verbs: impl IntoIterator<Item = Verb>,
) -> Option<Action> {
    verbs.into_iter().find_map(|verb| check.if_allowed(Action::new(verb)))
}

fn take_turn<E: Edition>(check: &Judge<E>) -> Option<Action> {
    let actor = check.actor;
    if !actor.is_up() {
        return first_legal(check, [Verb::Survive, Verb::Return, Verb::Forego]);
    }
    let upkeep = |effect: &Maintained| Action {
        effect: Some(effect.id.clone()),
        ..Action::new(Verb::Maintain)
    };
    (actor.sheet.maintained.iter().find_map(|effect| check.if_allowed(upkeep(effect))))
        .or_else(|| arm(check))
        .or_else(|| break_free(check))
        .or_else(|| attack(check))
        .or_else(|| approach(check, Verb::Run))
        .or_else(|| idle(check))
}

fn arm<E: Edition>(check: &Judge<E>) -> Option<Action> {
    let sheet = &check.actor.sheet;
    if sheet.wields(ArmamentKind::Melee) || sheet.wields(ArmamentKind::Ranged) {
        return None;
    }
    let mut weapons = sheet.arms.iter().filter(|item| item.kind != Some(ArmamentKind::Shield));
    weapons.find_map(|item| {
        let verb = if item.carried == Carried::Dropped { Verb::PickUp } else { Verb::Wield };
        check.if_allowed(Action { item: Some(item.id.clone()), ..Action::new(verb) })
    })
}

/// A held character fights at a disadvantage, so it tries a Shove if that is the likelier to work.
fn break_free<E: Edition>(check: &Judge<E>) -> Option<Action> {
    let holder = check.state.get(check.actor.condition(E::HELD)?.source.as_ref()?)?;
    let is_weaker = holder.value(STAMINA) < holder.value(E::GUARD);
    is_weaker.then(|| check.if_allowed(Action::new(Verb::Shove).at(&holder.id)))?
}

fn attack<E: Edition>(check: &Judge<E>) -> Option<Action> {
    let actor = check.actor;
    let in_sight = opponents(check).filter(|enemy| !enemy.has(HIDDEN));
    let toughness = |enemy: &&Combatant<E>| {
        let range = actor.position_or_default().spans_to(enemy.position_or_default());
        [enemy.value(LIFE), enemy.sheet.armor, range]
            .into_iter()
            .fold(enemy.value(E::GUARD), i32::saturating_add)
    };
    let close = in_sight
        .clone()
        .filter(|enemy| actor.position_or_default().is_close_to(enemy.position_or_default()))
        .min_by_key(toughness);
    let shoots = actor.sheet.wields(ArmamentKind::Ranged)
        && !(close.is_some() && actor.sheet.wields(ArmamentKind::Melee));
    let mark = in_sight
        .filter(|enemy| {
            shoots && actor.position_or_default().spans_to(enemy.position_or_default()) <= 3
        })
        .min_by_key(toughness);
    let shot =
        mark.and_then(|enemy| check.if_allowed(Action::new(Verb::RangedAttack).at(&enemy.id)));
    shot.or_else(|| check.if_allowed(Action::new(Verb::MeleeAttack).at(&close?.id)))
}

/// A move toward the nearest enemy, who may be in cover or out of reach above or below.
fn approach<E: Edition>(check: &Judge<E>, verb: Verb) -> Option<Action> {
    let here = check.actor.position_or_default();
    let enemy = opponents(check).min_by_key(|enemy| here.spans_to(enemy.position_or_default()))?;
    let there = enemy.position_or_default();
    // One who can do harm from here has no reason to come nearer on a second move.
    if verb == Verb::MoveOn && (1..=check.farthest_harm()).contains(&here.spans_to(there)) {
        return None;
    }
    let to = if there.span != here.span {
        Destination {
            span: here.span.saturating_add(if there.span > here.span { 1 } else { -1 }),
            feature: None,
        }
    } else if enemy.has(HIDDEN) {
        Destination { span: here.span, feature: Some(Feature::Cover) }
    } else if there.height > here.height {
        return first_legal(check, [Verb::Climb]);
    } else {
        Destination { span: here.span, feature: None }
    };
    check.if_allowed(Action { to: Some(to), ..Action::new(verb) })
}

fn invoke<E: Edition>(check: &Judge<E>, act: &Act) -> Option<Action> {
    let (outcome, _) = act.reading(check.state)?;
    let is_needed = (act.actor == check.actor.id) != (outcome == Outcome::Success);
    let is_worth_it =
        act.basic == Basic::Survive || (act.basic.is_attack() && check.actor.value(SPIRIT) > 1);
    (is_needed && is_worth_it).then(|| first_legal(check, [Verb::InvokeIdeal]))?
}

fn react<E: Edition>(check: &Judge<E>, act: &Act) -> Option<Action> {
    let actor = check.actor;
    let would_hit =
        act.reading(check.state).is_some_and(|(outcome, _)| outcome == Outcome::Success);
    let is_sturdier =
        act.victim(check.state).is_some_and(|ally| actor.value(E::GUARD) > ally.value(E::GUARD));
    let defenses = [(Verb::Protect, would_hit && is_sturdier), (Verb::LeafOnTheWind, would_hit)];
    first_legal(check, defenses.into_iter().filter_map(|(verb, pays)| pays.then_some(verb)))
        .or_else(|| (actor.value(AWARENESS) > 0).then(|| strike_back(check, act))?)
}

/// The best of what is on offer against the other party to `act`: an attack before a brace.
fn strike_back<E: Edition>(check: &Judge<E>, act: &Act) -> Option<Action> {
    let target = check.state.get(act.aim()?).filter(|target| check.actor.is_hostile_to(target))?;
    let offered = check
        .asked
        .set_off
        .iter()
        .flat_map(|rule| &rule.offers)
        .filter_map(|name| name.parse::<Verb>().ok());
    let mut verbs: Vec<_> = offered.filter(|verb| verb.basic().is_hostile()).collect();
    verbs.sort_by_key(|verb| !verb.basic().is_attack());
    verbs.into_iter().find_map(|verb| check.if_allowed(Action::new(verb).at(&target.id)))
}

fn opponents<'a, E: Edition>(
    check: &Judge<'a, E>,
) -> impl Iterator<Item = &'a Combatant<E>> + Clone {
    let actor = check.actor;
    actor.enemies(check.state).filter(|enemy| actor.is_hostile_to(enemy))
}
