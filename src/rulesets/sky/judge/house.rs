//! When a house rule can be used, and on whom.

use super::{Judge, Judged, before_acting, needs, spend_turn};
use crate::{
    engine::{
        judge::Occasion,
        model::HouseAction,
        primitives::{Code, Refusal, refusal},
        rules::{CustomTrigger, Timing},
    },
    rulesets::sky::{
        catalog::{Basic, FREE, MELEE, MOVEMENT, RANGED},
        edition::Edition,
        resolve::{Act, Test},
        sheet::Kind,
    },
};

pub fn plan<E: Edition>(check: &Judge<E>, deed: HouseAction) -> Judged<E> {
    let name = &deed.name;
    let turn = if deed.has_trait(FREE) { before_acting(check, name)? } else { spend_turn(check)? };
    let attacks = [(MELEE, Basic::Melee), (RANGED, Basic::Ranged)];
    let basic = attacks
        .into_iter()
        .find(|(name, _)| deed.has_trait(name))
        .map_or(Basic::Custom, |(_, basic)| basic);
    needs::fitness(check, name, basic)?;
    if deed.has_trait(MOVEMENT) {
        needs::unlocked(check, name)?;
    }
    let mut act =
        Act::new(name.clone(), basic, &check.actor.id, turn, check.forced || check.though_down);
    act.test = deed.check.as_ref().map(Test::of::<E>).transpose()?;
    aim(check, &deed, &act)?;
    if is_counter(check, &deed) {
        let trigger = check.frames.last().and_then(|frame| frame.act());
        trigger.map_or(Ok(()), |trigger| needs::free_to_counter(check, trigger))?;
        act.marks.push(Kind::Counter.name().into());
    }
    let cost = deed.cost.clone();
    (act.target, act.deed) = (deed.target.clone(), Some(Box::new(deed)));
    Ok(act.into_plan(check, cost))
}

fn aim<E: Edition>(check: &Judge<E>, deed: &HouseAction, act: &Act) -> Result<(), Refusal> {
    let name = &deed.name;
    if deed.is_area() {
        return Ok(());
    }
    let Some(target) = &deed.target else {
        if act.basic.is_aimed() {
            return Err(refusal!(Code::INVALID_TARGET, "{action} needs a target.", action = name));
        }
        return Ok(());
    };
    let target = check.combatant(target)?;
    if act.basic.is_aimed() {
        needs::aim(check, name, act.basic, target)?;
    }
    needs::in_sight(check, name, target)?;
    let spans = check.actor.position_or_default().spans_to(target.position_or_default());
    needs::within(check, name, &target.id, deed.range.is_none_or(|range| spans <= range))
}

fn is_counter<E: Edition>(check: &Judge<E>, deed: &HouseAction) -> bool {
    let mut rules = check.state.custom_actions(check.actor).filter(|rule| rule.id == deed.name);
    matches!(check.occasion, Occasion::Granted)
        && rules.any(|rule| {
            matches!(rule.trigger, Some(CustomTrigger::Action { kind: Timing::Counter, .. }))
        })
}
