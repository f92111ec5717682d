//! The game's part in house rules and improvised actions: their slots and their rolls.

use super::{
    parts::{living_target, named_test},
    plan_builder::PlanBuilder,
    slots,
};
use crate::{
    engine::{
        judge::Occasion,
        model::HouseAction,
        primitives::{Code, Name, Refusal, refusal},
        rules::HouseCheck,
    },
    rulesets::scarterra::{
        Check, Plan,
        action::ActionSlot,
        dice::{Test, add},
        names::{A, B, WILLPOWER},
        resolve::{Act, Effect, Threat},
        sheet::ATTRIBUTES,
    },
};

/// A pool starts with an attribute or Willpower, and so does what resists it. Abilities are an open list.
pub fn validate_check(check: &HouseCheck) -> Result<(), Refusal> {
    let known = || ATTRIBUTES.into_iter().chain([WILLPOWER]);
    let validate = |name: Option<&Name>, path: &str| match name {
        Some(name) if known().all(|known| name != known) => {
            Err(Refusal::unknown("attribute", name, known()).at(path))
        }
        _ => Ok(()),
    };
    validate(check.roll.first(), "/roll/0")?;
    validate(check.against.as_ref(), "/against")?;
    if check.difficulty.is_some_and(|difficulty| !(2..=10).contains(&difficulty)) {
        return Err(refusal!(Code::INVALID, "A difficulty runs from 2 to 10.").at("/difficulty"));
    }
    Ok(())
}

pub fn check_house_action(check: &Check, deed: HouseAction) -> Result<Plan, Refusal> {
    slots::able(check)?;
    let threat = [Threat::Missile, Threat::Weapon, Threat::Unarmed]
        .into_iter()
        .find(|threat| deed.has_trait(threat.mark()));
    let (a, b) = (deed.cost.get(A), deed.cost.get(B));
    let needs_a = threat.is_some() || deed.has_trait("spell");
    if a > 0 || b == 0 {
        check.own_turn()?;
    }
    // A triggered ability may break this rule on purpose, as a riposte for a B action does.
    let triggered = matches!(check.occasion, Occasion::Granted);
    check
        .require(triggered || !needs_a || a > 0 || b == 0, || slots::not_a_b_action(&deed.name))?;
    slots::unspent(check, ActionSlot::A, a)?;
    slots::unspent(check, ActionSlot::B, b)?;
    let mut act = Act::new(check, &deed.name);
    if let Some(target) = &deed.target {
        living_target(check, target, threat.is_none() || deed.is_area())?;
    }
    if deed.target.is_some() || deed.is_area() {
        (act.target, act.threat) = (deed.target.clone(), threat);
    }
    act.test = deed.check.as_ref().map(|roll| own_roll(check, &deed, roll, threat.is_some()));
    let mut builder = PlanBuilder::new(check);
    builder.cost = deed.cost.clone();
    act.effect = Effect::House(Box::new(deed));
    act.prepare_resistance(check.state);
    builder.push(act, None);
    builder.plan()
}

fn own_roll(check: &Check, deed: &HouseAction, roll: &HouseCheck, attacks: bool) -> Test {
    let otherwise = if deed.has_trait("spell") { "spell" } else { "attempt" };
    let names: Vec<_> = roll.roll.iter().map(|name| &**name).collect();
    let mut test = named_test(
        &check.actor.sheet,
        if attacks { "attack" } else { otherwise },
        &names,
        roll.difficulty,
    );
    add(&mut test.pool, &deed.name, roll.bonus.unwrap_or(0));
    test
}
