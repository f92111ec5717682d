//! Judging the answers that only change the action that they answer.

use super::{
    feats,
    readiness::{asking, may_pay},
    stated,
};
use crate::{
    engine::primitives::{Code, Cost, Refusal, RollRequest, refusal},
    rulesets::shattered_wilds::{
        Check, Plan,
        action::{Action, Purse, Spend},
        catalog::{Group, Kind, NOT_IN_HAND},
        combatant::INSPIRED,
        dice::{self, DEFENSE, RESISTANCE},
        map::Cover,
        resolve::{Act, Frame, not_inspired, refuses_purse},
        sheet::Stat,
    },
};

/// The plan of such an answer; `None` for any other action.
pub fn without_frame(check: &Check, action: &Action) -> Result<Option<Plan>, Refusal> {
    let (kind, actor) = (action.kind(), check.actor);
    if kind == Kind::CognitiveResilience {
        return Ok(Some(Plan::new(kind.cost())));
    }
    let Some(act) = asking(check).and_then(Frame::act).filter(|_| kind.is_answer()) else {
        return Ok(None);
    };
    let own_roll = |purpose| Some(dice::request(&actor.id, purpose, Spend::default()));
    let (cost, roll) = match kind {
        _ if kind.row().group == Group::Defense => {
            defense(check, act, action)?;
            (kind.cost(), own_roll(DEFENSE))
        }
        Kind::Flank => {
            flank(check, act)?;
            (kind.cost(), None)
        }
        Kind::ResistInspiration => (kind.cost(), own_roll(RESISTANCE)),
        Kind::KarmicResistance => {
            let pay = if let Action::KarmicResistance { pay } = action { *pay } else { None };
            (luck_cost(check, pay, 1)?, own_roll(RESISTANCE))
        }
        _ if kind.came_with_feats() => (feats::answer(check, act, action)?, None),
        Kind::ExtraDie | Kind::LuckDie | Kind::UseInspiration => added(check, act, action)?,
        _ => return Ok(None),
    };
    may_pay(check, kind.id(), &cost)?;
    Ok(Some(Plan { roll, ..Plan::new(cost) }))
}

fn defense(check: &Check, attack: &Act, action: &Action) -> Result<(), Refusal> {
    let (kind, defender) = (action.kind(), check.actor);
    let bodily = attack.realm() == Some(Stat::Body);
    let meets = match kind {
        Kind::Dodge | Kind::ShieldBlock => bodily,
        Kind::TakeCover => bodily && attack.is_ranged(),
        Kind::SteelConviction => !bodily,
        _ => true,
    };
    check.require(meets, || {
        refusal!(
            Code::DEFENSE_NOT_APPLICABLE,
            "{defense} cannot meet this {attack}.",
            defense = &kind.name(),
            attack = &attack.what.name()
        )
    })?;
    check.require(kind != Kind::TakeCover || has_cover(check, attack), || {
        refusal!(
            Code::DEFENSE_NOT_APPLICABLE,
            "{actor} has no cover to take.",
            actor = &defender.id
        )
    })?;
    check.require(kind != Kind::ShieldBlock || defender.sheet.shield().is_some(), || {
        refusal!(NOT_IN_HAND, "{actor} has no shield in hand.", actor = &defender.id)
    })?;
    check.require(!action.is_inspired_defense() || defender.has(INSPIRED), || {
        not_inspired(&defender.id)
    })?;
    stated(check, action.situation()).map(drop)
}

/// Against a hidden attacker only stated cover counts, since the map's would tell where it stands.
fn has_cover(check: &Check, attack: &Act) -> bool {
    let attacker = check
        .state
        .get(&attack.actor)
        .filter(|attacker| !attacker.profile.hidden || check.actor.profile.hidden);
    attack.cover(check.state, attacker.unwrap_or(check.actor), check.actor) > Cover::None
}

fn flank(check: &Check, attack: &Act) -> Result<(), Refusal> {
    check.require(!attack.flanked, || {
        refusal!(Code::PREEMPTED, "An ally has flanked for this attack already.")
    })?;
    let (attacker, target) =
        (check.state.get(&attack.actor), attack.target().and_then(|id| check.state.get(id)));
    let placed = attacker.zip(target).is_some_and(|(attacker, target)| {
        attack.is_flanked_by(check.state, attacker, target, check.actor)
    });
    check.require(placed, || {
        refusal!(
            Code::REQUIREMENT_UNMET,
            "{actor} is not in a flanking position.",
            actor = &check.actor.id
        )
    })
}

fn added(
    check: &Check,
    act: &Act,
    action: &Action,
) -> Result<(Cost, Option<RollRequest>), Refusal> {
    let offered = act
        .contest
        .as_ref()
        .and_then(|contest| Some((contest.added, action.added(contest.stat, check.actor)?)));
    let (before, spend) = offered.ok_or_else(|| check.not_triggered(action.kind().id()))?;
    act.refuses(check.actor, spend).map_or(Ok(()), |refusal| check.require(false, || refusal))?;
    Ok((spend.cost(check.actor), act.request(before.and(spend))))
}

/// The price of Karmic Resistance or Write History, from the purse that is asked for.
pub fn luck_cost(check: &Check, pay: Option<Purse>, amount: u8) -> Result<Cost, Refusal> {
    refuses_purse(check.actor, pay, None)
        .map_or(Ok(()), |refusal| check.require(false, || refusal.at("/action/pay")))?;
    Ok(Cost::of(pay.unwrap_or_default().pool(), amount.into()))
}
