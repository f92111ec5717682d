//! Judging the answers to `struggle` and `ideal` prompts.

use super::{Judge, Judged, needs};
use crate::{
    engine::{
        judge::{Occasion, Plan},
        primitives::{Code, Cost, Name, Refusal, refusal},
    },
    rulesets::sky::{
        action::{Action, Invocation},
        catalog::{Basic, Verb},
        dice::SPIRIT,
        edition::Edition,
        resolve::{AcceptedInvocation, Frame, IDEAL, LateInvocation, STRUGGLE},
    },
};

pub fn plan<E: Edition>(check: &Judge<E>, action: &Action) -> Judged<E> {
    let window = |wanted: &str| match check.occasion {
        Occasion::Answer { frame, kind } if kind == wanted => Some(frame),
        _ => None,
    };
    if action.verb == Verb::InvokeIdeal {
        return invoke(check, window(IDEAL), &action.ideal.clone().unwrap_or_default());
    }
    match window(STRUGGLE).and_then(Frame::act).and_then(|act| act.payer::<E>()) {
        Some((payer, pool)) if *payer == check.actor.id => Ok(Plan::new(Cost::of(pool, 1))),
        _ => Err(check.not_triggered(action.verb.name())),
    }
}

fn invoke<E: Edition>(
    check: &Judge<E>,
    window: Option<&Frame>,
    invocation: &Invocation,
) -> Judged<E> {
    let (hero, name, cost) = (&check.actor.id, Name::from(Verb::InvokeIdeal), Cost::of(SPIRIT, 1));
    let appeal = appeal(check, invocation)?;
    // Without the spirit there is no prompt, so that is the reason whenever the hero asks.
    check.afford(&name, &cost)?;
    let Some((frame, cast)) = window.and_then(|frame| Some((frame, frame.cast_by(hero)?))) else {
        let is_early = |frame: &&Frame| frame.act().is_some_and(|act| act.awaits_ideal_of(hero));
        return Err(if check.frames.iter().any(is_early) {
            check.not_triggered(&name)
        } else {
            refusal!(
                Code::TOO_LATE,
                "{actor} has no roll that an ideal could still change.",
                actor = hero
            )
        });
    };
    check.require(!cast.has_ideal(), || {
        refusal!(
            Code::REQUIREMENT_UNMET,
            "{actor} has invoked an ideal for this action already.",
            actor = hero
        )
    })?;
    if !frame.act().is_some_and(|act| matches!(act.basic, Basic::Survive | Basic::Return)) {
        needs::up(check, &name)?;
    }
    let plan = Plan::new(cost).roll(appeal.request(hero));
    Ok(plan.frame(Frame::Ideal(LateInvocation { hero: hero.clone(), appeal })))
}

pub fn appeal<E: Edition>(
    check: &Judge<E>,
    invocation: &Invocation,
) -> Result<AcceptedInvocation, Refusal> {
    let (actor, code) = (check.actor, Code::REQUIREMENT_UNMET);
    check.gm_only("ideal.die", invocation.die.is_some())?;
    check.require(actor.has_ideals(), || {
        refusal!(code, "{actor} is not a hero with an ideal.", actor = &actor.id)
    })?;
    let ideal = invocation
        .name
        .as_ref()
        .or(actor.sheet.ideals.first())
        .cloned()
        .unwrap_or_else(|| IDEAL.into());
    check.require(actor.sheet.ideals.contains(&ideal), || {
        refusal!(
            code,
            "{actor} does not hold the ideal of {ideal}.",
            actor = &actor.id,
            ideal = &ideal
        )
    })?;
    Ok(AcceptedInvocation {
        ideal,
        description: invocation.description.clone(),
        die: invocation.die,
    })
}
