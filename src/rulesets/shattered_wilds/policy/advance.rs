//! Closing in on the nearest enemy, by whichever kind of move the ground asks for.

use super::turn::enemies;
use crate::rulesets::shattered_wilds::{
    Check,
    action::Action,
    catalog::Kind,
    combatant::{AP, FP},
    judge::budget,
    map::{Cover, Hex, Search, Walker},
    sheet::Mode,
};

/// How much longer than the straight way a route is looked for.
const DETOUR: i32 = 12;
/// How many hexes one search looks at, after which it settles for the nearest so far.
const PATIENCE: usize = 600;

pub fn advance(check: &Check) -> Option<Action> {
    let actor = check.actor;
    let walker = Walker::new(check.state, actor, None)?;
    let enemy = enemies(check).min_by_key(|enemy| actor.hexes_to(enemy))?;
    let (goal, distance) = (enemy.position?, actor.reach_to(enemy, check.state)?);
    // Within reach and yet with no attack, a polearm has a wall in its way.
    let mut reach = Some(actor.sheet.reach()).filter(|reach| distance > *reach).unwrap_or(1);
    match standoff(check).filter(|_| !Cover::is_walled_off(check, enemy)) {
        Some(range) if distance > range => reach = range,
        // With its whole turn left and yet nothing to do from here, it goes in after all.
        Some(_) if actor.pool(AP).is_some_and(|ap| ap.value < ap.max) => return None,
        _ => {}
    }
    // A Charge covers one hex more than a Stride, for one AP more.
    if distance - reach == budget(actor, Kind::Charge)
        && let Some(charge) = check.if_allowed(Action::charge(&enemy.id, Kind::Strike))
    {
        return Some(charge);
    }
    let mut search = Search::new(&walker, distance.min(40) + DETOUR, check.effort).toward(goal);
    let mut best = (distance, walker.start);
    for (hex, _) in search.by_ref().take(PATIENCE) {
        let gap = walker.map.reach_between(hex, goal);
        best = if gap < best.0 { (gap, hex) } else { best };
        if best.0 <= reach {
            break;
        }
    }
    let path = search.path_to(best.1);
    [Kind::Stride, Kind::Swim, Kind::Climb].into_iter().find_map(|kind| follow(check, kind, &path))
}

/// How far off it would rather fight from, if it is an archer or a caster.
fn standoff(check: &Check) -> Option<i32> {
    let (actor, sheet) = (check.actor, &check.actor.sheet);
    let shots = sheet.arms().filter(|arms| arms.mode == Mode::Ranged).map(|arms| arms.range.into());
    let spells = (sheet.is_caster() && actor.value(FP) > 1).then(|| sheet.influence_range());
    shots.chain(spells).chain([check.farthest_harm()]).max().filter(|range| *range > sheet.reach())
}

/// An archer or a caster spends a spare point on stepping out of its enemies' reach.
pub fn keep_back(check: &Check) -> Option<Action> {
    let (actor, map) = (check.actor, check.state.map()?);
    let is_threatened = |hex: Hex| {
        enemies(check).any(|enemy| {
            enemy.position.is_some_and(|at| map.reach_between(at, hex) <= enemy.sheet.reach())
        })
    };
    let start = actor.position.filter(|hex| actor.value(AP) == 1 && is_threatened(*hex))?;
    standoff(check)?;
    let mut clear = start.neighbors().into_iter().filter(|hex| !is_threatened(*hex));
    clear.find_map(|hex| check.if_allowed(Action::moving(Kind::SideStep, Some(hex), None, None)))
}

/// As much of `path` as one move of this kind manages.
fn follow(check: &Check, kind: Kind, path: &[Hex]) -> Option<Action> {
    let (actor, walker) = (check.actor, Walker::new(check.state, check.actor, Some(kind))?);
    let paid = actor.value(AP) > 0;
    let mut left = if paid { budget(actor, kind) } else { actor.game.banked.into() };
    let steps = walker.legs(path).enumerate().map_while(|(index, (from, to))| {
        left -= walker.step(from, to).ok()?;
        (left >= 0 || paid && index == 0).then_some(to)
    });
    let mut steps: Vec<_> = steps.collect();
    while steps.pop_if(|end| !walker.may_stop_at(*end)).is_some() {}
    steps.first()?;
    check.if_allowed(Action::moving(kind, None, Some(steps), None))
}
