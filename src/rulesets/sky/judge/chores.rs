//! Judging what takes no roll: things done before acting, foregoing, and letting go.

use super::{Judge, Judged, before_acting, given, needs, spend_turn};
use crate::{
    engine::{
        judge::{Occasion, Plan},
        primitives::{Code, Cost, Name, Refusal, refusal},
    },
    rulesets::sky::{
        action::Action,
        catalog::{Access, Verb},
        combatant::STABLE,
        dice::AWARENESS,
        edition::Edition,
        resolve::{Chore, Frame, Task, TurnUse},
        sheet::Carried,
    },
};

pub fn plan<E: Edition>(check: &Judge<E>, action: &Action) -> Judged<E> {
    let (verb, name) = (action.verb, &Name::from(action.verb));
    let turn = if verb.access() == Access::BeforeActing {
        before_acting(check, name)?
    } else {
        check.require(!matches!(check.occasion, Occasion::Answer { .. }), || {
            check.not_triggered(name)
        })?;
        if verb == Verb::Forego { spend_turn(check)? } else { TurnUse::Outside }
    };
    if !(verb == Verb::Forego && check.actor.has(STABLE)) {
        needs::up(check, name)?;
    }
    let task = match verb {
        Verb::Forego => regain(check, action)?,
        Verb::Wield | Verb::Stow | Verb::PickUp => carry(check, action)?,
        Verb::Maintain => Task::Maintain(given("effect", &action.effect)?.clone()),
        Verb::Release => {
            let held = check.combatant(given("target", &action.target)?)?;
            needs::target_being(
                check,
                name,
                &held.id,
                held.is_held_by(&check.actor.id),
                "in its hold",
            )?;
            Task::Release(held.id.clone())
        }
        _ => Task::Narrate,
    };
    Ok(Plan {
        targets: action.target.iter().cloned().collect(),
        description: action.description.clone(),
        opens_turn: turn != TurnUse::Outside,
        frame: Some(Frame::Chore(Chore { actor: check.actor.id.clone(), turn, task })),
        ..Plan::new(cost(check, action, name)?)
    })
}

fn cost<E: Edition>(check: &Judge<E>, action: &Action, name: &Name) -> Result<Cost, Refusal> {
    let usual = usual_cost(check, action, name)?;
    let Some(stated) = &action.cost else { return Ok(usual) };
    check.gm_only("cost", true)?;
    stated.validate().map_err(|refusal| refusal.at("/action/cost"))?;
    // What the options do not list takes `force`, whatever its price.
    check.afford(name, &usual).map(|()| stated.clone())
}

fn usual_cost<E: Edition>(check: &Judge<E>, action: &Action, name: &Name) -> Result<Cost, Refusal> {
    match action.verb {
        Verb::PickUp | Verb::InvolvedTask => {
            let options: Vec<_> = E::INVOLVED_PRICE.iter().map(|pool| Cost::of(pool, 1)).collect();
            check.price(name, options.iter(), action.pay.as_ref())
        }
        Verb::AskQuestion => Ok(Cost::of(AWARENESS, 1)),
        Verb::Maintain => upkeep(check, given("effect", &action.effect)?),
        _ => Ok(Cost::default()),
    }
}

fn upkeep<E: Edition>(check: &Judge<E>, id: &Name) -> Result<Cost, Refusal> {
    let (actor, code) = (check.actor, Code::REQUIREMENT_UNMET);
    let Some(effect) = actor.sheet.maintained.iter().find(|effect| effect.id == *id) else {
        return Err(refusal!(
            code,
            "{actor} is keeping up no {effect}.",
            actor = &actor.id,
            effect = id
        ));
    };
    check.require(!actor.game.kept_up.contains(id), || {
        refusal!(
            code,
            "{actor} has paid for {effect} in this turn.",
            actor = &actor.id,
            effect = id
        )
    })?;
    Ok(effect.cost.clone())
}

fn regain<E: Edition>(check: &Judge<E>, action: &Action) -> Result<Task, Refusal> {
    let pool = action.regain.clone().unwrap_or_else(|| check.actor.needier_defense().into());
    check.require(pool == E::GUARD || pool == AWARENESS, || {
        let code = Code::REQUIREMENT_UNMET;
        refusal!(
            code,
            "Foregoing regains {guard} or awareness, not {pool}.",
            guard = E::GUARD,
            pool = &pool
        )
    })?;
    Ok(Task::Regain(pool))
}

fn carry<E: Edition>(check: &Judge<E>, action: &Action) -> Result<Task, Refusal> {
    let (item, code) =
        (needs::armament(check, given("item", &action.item)?)?, Code::REQUIREMENT_UNMET);
    let (from, to) = match action.verb {
        Verb::Stow => (Carried::Wielded, Carried::Stowed),
        Verb::Wield => (Carried::Stowed, Carried::Wielded),
        _ => (Carried::Dropped, Carried::Wielded),
    };
    check.require(item.carried == from, || {
        let (is, wanted): (&str, &str) = (item.carried.into(), from.into());
        refusal!(
            code,
            "The {item} is {is}, not {wanted}.",
            item = &item.id,
            is = is,
            wanted = wanted
        )
    })?;
    if let Some(span) = item
        .span
        .filter(|span| from == Carried::Dropped && *span != check.actor.position_or_default().span)
    {
        check.require(false, || {
            refusal!(
                Code::OUT_OF_RANGE,
                "The {item} lies in span {span}.",
                item = &item.id,
                span = span
            )
        })?;
    }
    if to == Carried::Stowed {
        check
            .require(item.hands() > 0, || refusal!(code, "A natural weapon cannot be put away."))?;
    } else if item.carried != to && item.hands() > check.actor.sheet.free_hands() {
        // Not even the GM can waive this, since the sheet would then be one that is refused.
        return Err(refusal!(
            Code::HANDS_FULL,
            "{actor} has {has} of 2 hands free, and the {item} takes {needed}; stow something first.",
            actor = &check.actor.id,
            has = check.actor.sheet.free_hands(),
            item = &item.id,
            needed = item.hands()
        ));
    }
    Ok(Task::Carry(item.id.clone(), to))
}
