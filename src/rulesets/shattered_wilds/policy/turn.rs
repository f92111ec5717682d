//! What an automatic combatant does on its turn.

use super::{
    advance::{advance, keep_back},
    feats, has_odd_point, magic, plain,
};
use crate::{
    engine::primitives::Effort,
    rulesets::shattered_wilds::{
        Check, Combatant,
        action::{Action, Wield},
        catalog::Kind,
        combatant::{AP, FP, IMMOBILIZED, OFF_GUARD, PRONE, VP},
        judge::best_arms,
        map::Cover,
        sheet::{Arms, Item, Mode},
    },
};

/// A shot with a worse modifier than this is not worth taking while there are AP to close in with.
const POOR_SHOT: i32 = -2;

/// An enemy, and the best way to get at it from here.
struct Chance<'a> {
    enemy: &'a Combatant,
    arms: Arms,
    modifier: i32,
}

pub fn choose(check: &Check) -> Option<Action> {
    let actor = check.actor;
    if actor.is_down() {
        return plain(check, Kind::HeroicRelentlessness);
    }
    if actor.value(AP) == 0 && actor.game.banked == 0 || enemies(check).next().is_none() {
        return None;
    }
    let chance = best_chance(check);
    magic::heal(check)
        .or_else(|| rearm(check))
        .or_else(|| magic::cast(check, chance.as_ref().map(|chance| chance.modifier)))
        .or_else(|| attack(check, chance.as_ref()?))
        .or_else(|| get_free(check))
        .or_else(|| keep_back(check))
        .or_else(|| feats::command(check))
        .or_else(|| if chance.is_none() { advance(check) } else { None })
}

/// A Strike on whoever is the best target from here.
pub fn strike(check: &Check) -> Option<Action> {
    let Chance { enemy, .. } = best_chance(check)?;
    check.if_allowed(Action::plain(Kind::Strike, &enemy.id))
}

pub fn enemies<'a>(check: &Check<'a>) -> impl Iterator<Item = &'a Combatant> {
    let actor = check.actor;
    check.state.combatants().filter(move |other| {
        actor.is_hostile_to(other) && !other.is_down() && !other.is_concealed_from(actor)
    })
}

fn best_chance<'a>(check: &Check<'a>) -> Option<Chance<'a>> {
    let (actor, sheet) = (check.actor, &check.actor.sheet);
    // A weapon is thrown only by someone who has nothing else to fight with, or another to draw.
    let may_throw = || {
        sheet.reach() == 1
            && sheet.equipment.iter().filter(|item| !item.attacks.is_empty()).count() > 1
            || sheet
                .in_hand()
                .flat_map(|item| &item.attacks)
                .all(|attack| attack.mode == Mode::Thrown)
    };
    let chances = enemies(check).filter_map(|enemy| {
        check.effort.spend(Effort::PLAN + check.state.combatant_effort(actor));
        let distance = actor.hexes_to(enemy).unwrap_or(1);
        let reach = actor.reach_to(enemy, check.state).unwrap_or(1);
        let arms = best_arms(sheet, Wield::default(), false, reach)
            .filter(|arms| arms.reaches(reach) && !arms.empty)?;
        let mut modifier = sheet.attack(&arms);
        let cover = || {
            (!Cover::is_walled_off(check, enemy)).then(|| Cover::between(check.state, actor, enemy))
        };
        if arms.mode.is_melee() && distance > 1 {
            cover()?;
        } else if !arms.mode.is_melee() {
            let penalty = cover()?.penalty() - 3 * arms.increments(distance);
            modifier += penalty;
            if penalty < -3 && modifier < POOR_SHOT
                || arms.mode == Mode::Thrown && (penalty < -3 || !may_throw())
            {
                return None;
            }
        }
        Some(Chance { enemy, arms, modifier })
    });
    chances.max_by_key(|chance| chance.modifier - chance.enemy.value(VP))
}

/// Two Strikes if there are points for them; an odd point goes on a lesser attack first.
fn attack(check: &Check, chance: &Chance) -> Option<Action> {
    let Chance { enemy, arms, .. } = chance;
    let strike = || check.if_allowed(Action::plain(Kind::Strike, &enemy.id).with(arms));
    if !has_odd_point(check.actor.value(AP)) {
        return strike();
    }
    let lesser = match arms.mode {
        Mode::Ranged if let Some(action) = feats::ready_a_shot(check, enemy, arms) => Some(action),
        Mode::Ranged => check
            .if_allowed(Action::plain(Kind::Feint, &enemy.id).with(arms))
            .filter(|_| check.actor.value(AP) == 1),
        _ if let Some(bash) = feats::quick_bash(check, enemy) => Some(bash),
        _ => check.if_allowed(Action::plain(
            if enemy.has(OFF_GUARD) { Kind::Trip } else { Kind::Stun },
            &enemy.id,
        )),
    };
    lesser.or_else(strike)
}

/// Loads, draws or picks up a weapon, if none in hand is ready.
fn rearm(check: &Check) -> Option<Action> {
    let (actor, sheet) = (check.actor, &check.actor.sheet);
    let is_weapon = |item: &&Item| !item.attacks.is_empty();
    if sheet.equipped().filter(is_weapon).any(|weapon| !weapon.empty)
        || sheet.is_caster() && actor.value(FP) > 1
    {
        return None;
    }
    let lying = check
        .state
        .game
        .ground
        .iter()
        .filter(|lying| lying.is_near(actor))
        .map(|lying| &lying.item);
    check
        .actor
        .knows(check.state, Kind::QuickDraw)
        .then(|| plain(check, Kind::QuickDraw))
        .flatten()
        .filter(|_| actor.value(FP) > 2)
        .or_else(|| plain(check, Kind::Reload))
        .or_else(|| {
            check.if_allowed(Action::draw(
                actor,
                sheet.equipment.iter().filter(is_weapon).find(|item| !item.empty)?,
            ))
        })
        .or_else(|| check.if_allowed(Action::pick_up(actor, lying.clone().find(is_weapon)?)))
}

fn get_free(check: &Check) -> Option<Action> {
    let actor = check.actor;
    let remedies = [(PRONE, Kind::GetUp), (IMMOBILIZED, Kind::Escape)];
    remedies
        .into_iter()
        .filter(|(condition, _)| actor.has(condition))
        .find_map(|(_, kind)| plain(check, kind))
}
