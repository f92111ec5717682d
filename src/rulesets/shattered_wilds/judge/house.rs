//! Judging a house rule's or an improvised action by this game's traits and checks.

use super::{PlanBuilder, readiness::fit, stated};
use crate::{
    engine::{
        model::HouseAction,
        primitives::{Code, Refusal, refusal},
        rules::HouseCheck,
    },
    rulesets::shattered_wilds::{
        Check, Plan,
        action::{Action, Wield},
        catalog::{Against, Kind, School, Test, Trait},
        resolve::{Contest, USUAL_DC, What},
        sheet::{PRIMARY, Stat},
    },
};

/// The `roll` that stands for the attack roll of the best weapon in hand.
const WEAPON: &str = "weapon";

/// A house rule's check in the game's own terms.
pub fn house_test(check: &HouseCheck) -> Result<Test, Refusal> {
    let against = match &check.against {
        None => Against::Dc(check.difficulty.unwrap_or(USUAL_DC)),
        Some(name) => Against::named(name).map_err(|refusal| refusal.at("/against"))?,
    };
    match check.roll.as_slice() {
        [name] if name == WEAPON => Ok(Test::Weapon(against)),
        // The roller's own takes this stat's place.
        [name] if name == PRIMARY => Ok(Test::Active(Stat::Str, against)),
        [name] => Ok(Test::Active(
            Stat::named(name, &[WEAPON, PRIMARY]).map_err(|refusal| refusal.at("/roll/0"))?,
            against,
        )),
        _ => Err(refusal!(Code::INVALID, "A check rolls one stat, or `weapon`.").at("/roll")),
    }
}

pub fn validate_save(check: &HouseCheck) -> Result<(), Refusal> {
    match &check.roll[..] {
        [name] => Stat::named(name, &[]).map(drop).map_err(|refusal| refusal.at("/roll/0")),
        _ => Err(refusal!(Code::INVALID, "A save rolls one stat.").at("/roll")),
    }
}

pub fn check_house_action(check: &Check, deed: HouseAction) -> Result<Plan, Refusal> {
    plan_deed(check, deed, None)
}

/// `carrier` is the Cast or the Channel that carries the rule out, if one does.
pub fn plan_deed(
    check: &Check,
    deed: HouseAction,
    carrier: Option<&Action>,
) -> Result<Plan, Refusal> {
    check.own_turn()?;
    let is_spell = School::among(&deed.traits).is_some()
        || carrier.is_some_and(|action| action.kind() == Kind::Cast);
    let test = deed.check.as_ref().map(house_test).transpose()?.unwrap_or(Test::NoRoll);
    let target = deed.target.as_ref().map(|id| check.combatant(id)).transpose()?;
    let (name, cost, rolled) = (deed.name.clone(), deed.cost.clone(), deed.check.clone());
    let (is_spread, is_area) = (deed.is_spread(), deed.is_area());
    let mut builder = PlanBuilder::new(check, What::House(Box::new(deed)), cost);
    fit(check, &builder.act.what)?;
    builder.act.targets.extend(target.map(|target| target.id.clone()));
    builder.act.contest = Contest::of(test);
    builder.act.situation = stated(check, carrier.and_then(Action::situation))?;
    if let Some((contest, rolled)) = builder.act.contest.as_mut().zip(rolled) {
        if rolled.roll.iter().any(|name| name == PRIMARY) {
            contest.stat = if is_spell {
                check.actor.sheet.casting_stat()
            } else {
                check.actor.sheet.primary()
            };
        }
        // With nobody else to resist it, the check is made against its DC.
        if !is_spread && target.is_none_or(|target| target.id == check.actor.id) {
            contest.against = Some(Against::Dc(rolled.difficulty.unwrap_or(USUAL_DC)));
        }
        contest.dc =
            if let Some(Against::Dc(dc)) = contest.against { Some(dc) } else { rolled.difficulty };
        builder.act.add_bonus(&name, rolled.bonus.unwrap_or(0));
    }
    if matches!(test, Test::Weapon(_)) {
        let shot = check
            .actor
            .sheet
            .arms()
            .find(|arms| !arms.mode.is_melee())
            .filter(|_| builder.act.what.has(Trait::Ranged));
        let distance = target.map_or(1, |target| builder.act.distance(check.actor, target));
        builder.take_up(
            Wield { weapon: None, mode: shot.map(|arms| arms.mode) },
            builder.act.what.has(Trait::Melee),
            distance,
        )?;
        builder.stretch_range();
    }
    match carrier {
        _ if is_spell => builder.cast(carrier)?,
        Some(action) => builder.channel_form(action, target)?,
        None => {}
    }
    if builder.act.is_sweep() {
        builder.sweep()?;
    }
    target.filter(|_| !is_area).map(|target| builder.reach(target)).transpose()?;
    builder.finish(&name, carrier.and_then(Action::spend))
}
