//! The one judge of an action: whether the moment offers it, and what it costs.

mod house;
pub mod parts;
mod plan_builder;
mod slots;

pub use house::{check_house_action, validate_check};
pub use parts::attack_test;
pub use parts::{Judge, threat};

use self::{plan_builder::PlanBuilder, slots::able};
use super::{
    Check, Plan,
    action::Action,
    gear::Damage,
    names::WAIVER,
    resolve::{Frame, Harm},
};
use crate::engine::{
    judge::Occasion,
    primitives::{Code, Cost, Refusal, Term, refusal},
};

pub fn check(check: &Check, action: &Action) -> Result<Plan, Refusal> {
    if !is_offered(check, action) {
        return Err(check.not_triggered(action.into()));
    }
    let mut builder = PlanBuilder::new(check);
    match action {
        Action::Waive {} => return Ok(Plan::new(Cost::default())),
        Action::Speak { words } => return builder.speak(words),
        Action::Suffer { damage, dice, levels } => return suffer(check, *damage, *dice, *levels),
        _ => able(check)?,
    }
    match action {
        Action::EndTurn {} => {
            check.own_turn()?;
            return Ok(Plan::end_of_turn());
        }
        Action::Split { parts, slot, between } => builder.split(parts, *slot, between)?,
        Action::Forego { parts } => builder.forgo(parts)?,
        Action::FullDefense { defense, with, willpower } => {
            builder.full_defense(*defense, *with, *willpower)?
        }
        Action::Aim { target } => builder.aim(target)?,
        _ => action.single().map_or(Ok(()), |(part, slot)| builder.single(&part, slot))?,
    }
    builder.plan()
}

fn suffer(
    check: &Check,
    damage: Damage,
    dice: Option<i32>,
    levels: Option<i32>,
) -> Result<Plan, Refusal> {
    check.require(false, || {
        refusal!(Code::NOT_TRIGGERED, "Only the GM deals damage outright, with `\"force\": true`.")
    })?;
    if dice.or(levels).is_none() {
        return Err(refusal!(Code::INVALID, "Say how much damage, in `dice` or `levels`.")
            .at("/action/dice"));
    }
    let (actor, pool) = (&check.actor.id, dice.iter().map(|dice| Term::new("damage", *dice)));
    let harm =
        Harm::levels(actor, damage, levels.unwrap_or(0), "suffer").rolled(actor, pool.collect());
    Ok(Plan::new(Cost::default()).frame(Frame::Harm(harm)))
}

fn is_offered(check: &Check, action: &Action) -> bool {
    match (&check.occasion, action) {
        (Occasion::Answer { kind, .. }, Action::Waive {}) => *kind == WAIVER,
        (Occasion::Answer { .. }, _) => action.defends() && threat(check).is_some(),
        (_, Action::Waive {}) => false,
        (
            Occasion::Granted,
            Action::Forego { .. } | Action::FullDefense { .. } | Action::EndTurn {},
        ) => false,
        _ => true,
    }
}
