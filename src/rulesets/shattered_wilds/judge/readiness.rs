//! Whether this is the moment for a kind of action, and whether the actor is in a state for it.

use crate::{
    engine::{
        judge::Occasion,
        model::{Circumstances, Deed, Engaged},
        primitives::{Code, Cost, Name, Refusal, refusal},
    },
    rulesets::shattered_wilds::{
        Check,
        catalog::{CONCENTRATING, Kind, Trait, terms::CONCENTRATE},
        combatant::{
            AP, BLINDED, DEAD, DISTRACTED, DISTRAUGHT, ENRAGED, IMMOBILIZED, PRONE, SILENCED,
        },
        resolve::{Frame, Opening, What},
    },
};

/// The frame whose window is being answered.
pub fn asking<'a>(check: &Check<'a>) -> Option<&'a Frame> {
    if let Occasion::Answer { frame, .. } = check.occasion { Some(frame) } else { None }
}

/// Whether the occasion is the trigger of a prepared action.
fn is_fired(check: &Check) -> bool {
    asking(check).and_then(Frame::opening) == Some(Opening::Prepared)
}

/// The AP that the occasion has paid for already, if it is one that owes the actor an action.
pub fn prepaid(check: &Check) -> Option<i32> {
    asking(check)?.owed_action(check.actor).map(|(_, ap)| ap)
}

/// All that can be said of a kind of action without looking at its fields.
pub fn ready(check: &Check, kind: Kind) -> Result<(), Refusal> {
    if !is_offered(check, kind) {
        return Err(check.not_triggered(kind.id()));
    }
    check.require(
        check.actor.knows(check.state, kind) || check.asked.offering(kind.id()).next().is_some(),
        || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "{actor} has no feat that teaches {action}.",
                actor = &check.actor.id,
                action = &kind.name()
            )
        },
    )?;
    if !matches!(kind, Kind::Release | Kind::AbandonPreparation | Kind::LetGo) {
        check.own_turn()?;
    }
    if matches!(kind, Kind::EndTurn | Kind::BasicDefense) {
        return Ok(());
    }
    fit(check, &What::Rule(kind))?;
    // Saying this early spares the search for a path or a weapon. A Stride or a spell may turn out to cost less.
    let free = prepaid(check).is_some()
        || kind == Kind::Cast
        || kind == Kind::Stride && check.actor.game.banked > 0;
    if !free
        && kind.price(AP) > check.actor.value(AP)
        && !check.state.has_changed_costs(check.actor)
    {
        check.afford(&kind.name(), &kind.cost())?;
    }
    Ok(())
}

fn is_offered(check: &Check, kind: Kind) -> bool {
    match (&check.occasion, asking(check).and_then(Frame::opening)) {
        (
            Occasion::Answer { frame, .. },
            Some(Opening::Prepared | Opening::Command | Opening::SecondShot),
        ) => frame.owed_action(check.actor).is_some_and(|(owed, _)| owed == kind),
        (_, Some(opening)) => opening.answers().contains(&kind),
        (Occasion::Answer { .. }, None) => false,
        (Occasion::Unprompted, None) => {
            !kind.is_answer() || check.forced && kind == Kind::OpportunityAttack
        }
        (Occasion::Granted, None) if kind == Kind::OpportunityAttack => {
            check.asked.offering(kind.id()).next().is_some()
        }
        (Occasion::Granted, None) => {
            !kind.is_answer() && !matches!(kind, Kind::EndTurn | Kind::DecreaseInitiative)
        }
    }
}

/// Requires that no condition, and no other claim on the actor's mind, rules the action out.
pub fn fit(check: &Check, what: &What) -> Result<(), Refusal> {
    let actor = check.actor;
    let is = |kind: Kind| *what == What::Rule(kind);
    check.require(
        actor.is_conscious()
            || check.though_down
            || is(Kind::HeroicRelentlessness) && !actor.has(DEAD),
        || {
            refusal!(
                Code::INCAPACITATED,
                "{actor} is down, and cannot use {action}.",
                actor = &actor.id,
                action = &what.name()
            )
        },
    )?;
    let needs_legs =
        what.is_move() && !is(Kind::DragGrappler) || is(Kind::Dodge) || is(Kind::TakeCover);
    let needs_voice =
        is(Kind::Demoralize) || is(Kind::ExertAuthority) || is(Kind::InspiringPerformance);
    bar(
        check,
        what,
        &[
            (PRONE, what.is_move()),
            (IMMOBILIZED, needs_legs),
            (SILENCED, needs_voice),
            (BLINDED, is(Kind::Aim) && !actor.senses(None)),
        ],
    )?;
    let concentrates = what.has(Trait::Concentrate)
        && check.state.adjustment(
            actor,
            &Circumstances::acting(&Intent(what, check.engaged), None),
            CONCENTRATE,
        ) >= 0;
    fit_mind(check, what, concentrates, what.has(Trait::Channel))
}

/// An action of which only the name and the options are known yet.
struct Intent<'a>(&'a What, &'a [Engaged]);

impl Deed for Intent<'_> {
    fn is(&self, name: &str) -> bool {
        self.0.name() == name
    }

    fn engaged(&self) -> &[Engaged] {
        self.1
    }
}

/// Refuses for the first condition that both `forbids` the action and is on the actor.
pub fn bar(check: &Check, what: &What, rules: &[(&str, bool)]) -> Result<(), Refusal> {
    let Some((condition, _)) =
        rules.iter().find(|(condition, forbids)| *forbids && check.actor.has(condition))
    else {
        return Ok(());
    };
    check.require(false, || {
        refusal!(
            Code::CONDITION_FORBIDS,
            "{actor} cannot use {action} while {condition}.",
            actor = &check.actor.id,
            action = &what.name(),
            condition = &Name::from(*condition)
        )
    })
}

/// Requires that the actor can concentrate and channel, as far as the action needs.
pub fn fit_mind(
    check: &Check,
    what: &What,
    concentrates: bool,
    channels: bool,
) -> Result<(), Refusal> {
    let actor = check.actor;
    // A prepared action that Cognitive Resilience has kept can still go off.
    let is_kept = is_fired(check) && !actor.has_lost_focus();
    bar(
        check,
        what,
        &[
            (DISTRACTED, concentrates && !is_kept),
            (DISTRAUGHT, channels),
            (ENRAGED, concentrates && actor.is_enraged(check.state)),
        ],
    )?;
    let is_busy = || {
        actor.game.notes.held_spell.is_some()
            || check
                .frames
                .iter()
                .filter_map(|frame| frame.act())
                .any(|act| act.actor == actor.id && act.holds_attention())
    };
    check.require(!concentrates || !(is_holding(check) || is_busy()), || {
        refusal!(
            CONCENTRATING,
            "{actor} is concentrating already, and cannot use {action}.",
            actor = &actor.id,
            action = &what.name()
        )
    })
}

fn is_holding(check: &Check) -> bool {
    check.actor.game.prepared.is_some() && !is_fired(check)
}

/// Someone who holds a prepared action spends no AP on anything else.
pub fn may_pay(check: &Check, action: &str, cost: &Cost) -> Result<(), Refusal> {
    check.require(!is_holding(check) || cost.get(AP) == 0, || {
        refusal!(
            CONCENTRATING,
            "{actor} is holding a prepared action, and cannot spend AP on {action}.",
            actor = &check.actor.id,
            action = &Name::from(action)
        )
    })
}
