//! Judging a house rule's or an improvised action by this game's traits and checks.

use super::{PlanBuilder, readiness::fit};
use crate::{
    engine::{
        model::HouseAction,
        primitives::{Code, Refusal, refusal},
        rules::HouseCheck,
    },
    rulesets::shattered_wilds::{
        Check, Plan,
        action::Wield,
        catalog::{Against, Test, Trait},
        resolve::{Contest, USUAL_DC, What},
        sheet::Stat,
    },
};

/// The `roll` that stands for the attack roll of the best weapon in hand.
const WEAPON: &str = "weapon";
const DEFENSES: [(&str, Stat); 3] =
    [("body_defense", Stat::Body), ("mind_defense", Stat::Mind), ("soul_defense", Stat::Soul)];

/// A house rule's check in the game's own terms.
pub fn house_test(check: &HouseCheck) -> Result<Test, Refusal> {
    let against = match &check.against {
        None => Against::Dc(check.difficulty.unwrap_or(USUAL_DC)),
        Some(name) => match DEFENSES.into_iter().find(|(defense, _)| name == defense) {
            Some((_, realm)) => Against::Realm(realm),
            None => Against::Skill(
                Stat::named(name, &DEFENSES.map(|(name, _)| name))
                    .map_err(|refusal| refusal.at("/against"))?,
            ),
        },
    };
    match check.roll.as_slice() {
        [name] if name == WEAPON => Ok(Test::Weapon(against)),
        [name] => Ok(Test::Active(
            Stat::named(name, &[WEAPON]).map_err(|refusal| refusal.at("/roll/0"))?,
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
    check.own_turn()?;
    let test = deed.check.as_ref().map(house_test).transpose()?.unwrap_or(Test::NoRoll);
    let target = deed.target.as_ref().map(|id| check.combatant(id)).transpose()?;
    let (name, cost, rolled) = (deed.name.clone(), deed.cost.clone(), deed.check.clone());
    let (is_spread, is_area) = (deed.is_spread(), deed.is_area());
    let mut builder = PlanBuilder::new(check, What::House(Box::new(deed)), cost);
    fit(check, &builder.act.what)?;
    builder.act.targets.extend(target.map(|target| target.id.clone()));
    builder.act.contest = Contest::of(test);
    if let Some((contest, rolled)) = builder.act.contest.as_mut().zip(rolled) {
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
    target.filter(|_| !is_area).map(|target| builder.reach(target)).transpose()?;
    builder.finish(&name, None)
}
