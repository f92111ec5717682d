//! The way in for every action: whether the moment offers it, and the actor has a slot for it.

use super::{
    Check, Plan,
    action::{Action, Slot},
    damage::Harm,
    defense::Defense,
    draft::Draft,
    frame::Frame,
    health::{self, Damage},
    names::*,
    parts,
};
use crate::engine::{Code, Cost, Name, Occasion, Refusal, Term, refusal};

pub fn check(check: &Check, action: &Action) -> Result<Plan, Refusal> {
    if !is_offered(check, action) {
        return Err(check.not_triggered(action.into()));
    }
    let mut draft = Draft::new(check);
    match action {
        Action::Waive {} => return Ok(Plan::new(Cost::default())),
        Action::Speak { words } => return draft.speak(words),
        Action::Suffer { damage, dice, levels } => return suffer(check, *damage, *dice, *levels),
        _ => able(check)?,
    }
    match action {
        Action::EndTurn {} => {
            check.own_turn()?;
            return Ok(Plan::end_of_turn());
        }
        Action::Split { parts, slot, between } => draft.split(parts, *slot, between)?,
        Action::Forego { parts } => draft.forgo(parts)?,
        Action::FullDefense { defense, with, willpower } => {
            draft.full_defense(*defense, *with, *willpower)?
        }
        Action::Aim { target } => draft.aim(target)?,
        _ => action.single().map_or(Ok(()), |(part, slot)| draft.single(&part, slot))?,
    }
    draft.plan()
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
        (Occasion::Answer { .. }, _) => action.defends() && parts::threat(check).is_some(),
        (_, Action::Waive {}) => false,
        (
            Occasion::Granted,
            Action::Forego { .. } | Action::FullDefense { .. } | Action::EndTurn {},
        ) => false,
        _ => true,
    }
}

pub fn able(check: &Check) -> Result<(), Refusal> {
    check.require(health::can_act(check.actor), || {
        let state = if check.actor.has(DEAD) { DEAD } else { INCAPACITATED };
        refusal!(Code::INCAPACITATED, "{actor} is {state}.", actor = &check.actor.id, state = state)
    })
}

/// Requires that `count` of `slot` are left, and says why not in the game's words.
pub fn unspent(check: &Check, slot: Slot, count: i32) -> Result<(), Refusal> {
    let actor = check.actor;
    check.require(actor.value(slot.pool()) >= count, || match (slot, Defense::held_by(actor)) {
        (Slot::A, _) if actor.has(A_FORGONE) => {
            refusal!(A_WAS_FORGONE, "{actor} has forgone this round's A action.", actor = &actor.id)
        }
        (Slot::B, Some((defense, _))) => parts::locked_into(&actor.id, defense),
        _ => {
            let slot = &Name::from(slot.pool());
            refusal!(
                SLOT_SPENT,
                "{actor} has no {slot} action left this round.",
                actor = &actor.id,
                slot = slot
            )
        }
    })
}

pub fn not_a_b_action(action: &Name) -> Refusal {
    refusal!(NOT_A_B_ACTION, "{action} needs the A action.", action = action)
}
