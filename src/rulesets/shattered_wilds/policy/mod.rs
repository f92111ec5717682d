//! Automatic play: sensible choices that need no search beyond the way to the nearest enemy.

mod advance;
pub mod estimates;
mod feats;
mod magic;
mod turn;

pub use feats::appraise;

use super::{
    Check,
    action::Action,
    catalog::Kind,
    combatant::{AP, HEROISM, INSPIRED, SP, VP, pool_of},
    map::Cover,
    resolve::{Act, Frame, Opening},
    sheet::Stat,
};
use crate::engine::judge::Occasion;

pub fn policy(check: &Check) -> Option<Action> {
    let frame = match check.occasion {
        Occasion::Answer { frame, .. } => frame,
        Occasion::Granted => return turn::choose(check),
        Occasion::Unprompted => return turn::choose(check).or_else(|| plain(check, Kind::EndTurn)),
    };
    let (actor, ap) = (check.actor, check.actor.value(AP));
    let provoker = frame.act().map(|act| act.actor.clone());
    let is_spared = || {
        provoker
            .as_ref()
            .and_then(|id| check.state.get(id))
            .is_some_and(|other| !actor.is_hostile_to(other))
    };
    match frame.opening()? {
        Opening::Prepared => {
            let target = check
                .state
                .get(&provoker?)
                .filter(|target| !Cover::is_walled_off(check, target))?;
            check.if_allowed(Action::plain(actor.game.prepared.as_ref()?.action, &target.id))
        }
        Opening::Concentration | Opening::Leaving if is_spared() => None,
        // A Feint breaks concentration and a Trip ends a move, each for 1 AP.
        Opening::Concentration => {
            check.if_allowed(Action::opportunity_attack(provoker, Kind::Feint))
        }
        Opening::Leaving => check.if_allowed(Action::opportunity_attack(provoker, Kind::Trip)),
        Opening::Flank if has_odd_point(ap) => plain(check, Kind::Flank),
        Opening::Taunt => {
            let victim = check.state.get(frame.act()?.target()?)?;
            plain(check, Kind::Taunt)
                .filter(|_| victim.value(VP) <= 2 && actor.value(VP) >= 5 && actor.value(SP) > 2)
        }
        Opening::Defense => defend(check, frame.act()?),
        Opening::Resistance => plain(check, Kind::ResistInspiration).filter(|_| {
            provoker
                .and_then(|id| check.state.get(&id))
                .is_some_and(|other| other.is_enemy_of(actor))
        }),
        Opening::AddedDice => plain(check, Kind::UseInspiration)
            .or_else(|| plain(check, Kind::LuckDie).filter(|_| actor.value(HEROISM) > 2))
            .or_else(|| feats::from_a_spare_purse(check, Kind::LuckDie)),
        Opening::Karma => plain(check, Kind::KarmicResistance)
            .or_else(|| feats::from_a_spare_purse(check, Kind::KarmicResistance))
            .filter(|_| frame.act().is_some_and(|act| karma_pays(check, act))),
        Opening::Harm => {
            let Frame::Harm(harm) = frame else { return None };
            plain(check, Kind::ShrugOff)
                .filter(|_| has_odd_point(ap) || harm.amount >= actor.value(VP))
        }
        Opening::Flank => None,
        opening @ (Opening::CoverUp
        | Opening::Performance
        | Opening::Shifts
        | Opening::Lapse
        | Opening::Command
        | Opening::SecondShot) => feats::answer(check, frame, opening),
    }
}

fn plain(check: &Check, kind: Kind) -> Option<Action> {
    check.if_allowed(Action::plain(kind, &check.actor.id))
}

/// Whether a point can be spent without costing the next turn a Strike.
fn has_odd_point(ap: i32) -> bool {
    ap % 2 == 1
}

/// The best defense, if what it gains is worth a point of the next turn.
fn defend(check: &Check, attack: &Act) -> Option<Action> {
    let (actor, realm) = (check.actor, attack.realm()?);
    let gain = |kind: Kind| {
        actor.sheet.defense(kind, realm) - actor.sheet.defense(Kind::BasicDefense, realm)
    };
    let worth =
        if has_odd_point(actor.value(AP)) || actor.value(pool_of(realm)) <= 2 { 2 } else { 6 };
    let paying = Opening::Defense.answers().iter().filter(|kind| gain(**kind) >= worth);
    let best =
        paying.filter_map(|kind| plain(check, *kind)).max_by_key(|defense| gain(defense.kind()))?;
    Some(if actor.has(INSPIRED) && actor.value(VP) <= 2 { best.inspired() } else { best })
}

/// Whether a fresh roll of Karma is likely to do better than the one that lost.
fn karma_pays(check: &Check, attack: &Act) -> bool {
    const AVERAGE_DICE: i32 = 14;
    let own = attack
        .contest
        .iter()
        .flat_map(|contest| &contest.rivals)
        .find(|rival| rival.id == check.actor.id);
    let hoped = AVERAGE_DICE + check.actor.sheet.modifier(Stat::Karma);
    attack.is_attack() && own.and_then(|rival| rival.total).is_some_and(|total| total < hoped - 2)
}
