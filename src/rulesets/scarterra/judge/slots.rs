//! Whether the actor can act, and has the A or B action to do it with.

use super::parts::locked_into;
use crate::{
    engine::primitives::{Code, Name, Refusal, refusal},
    rulesets::scarterra::{
        Check,
        action::{ActionSlot, Defense},
        combatant::can_act,
        names::{A_FORGONE, A_WAS_FORGONE, DEAD, INCAPACITATED, NOT_A_B_ACTION, SLOT_SPENT},
    },
};

pub fn able(check: &Check) -> Result<(), Refusal> {
    check.require(can_act(check.actor) || check.though_down, || {
        let state = if check.actor.has(DEAD) { DEAD } else { INCAPACITATED };
        refusal!(Code::INCAPACITATED, "{actor} is {state}.", actor = &check.actor.id, state = state)
    })
}

/// Requires that `count` of `slot` are left, and says why not in the game's words.
pub fn unspent(check: &Check, slot: ActionSlot, count: i32) -> Result<(), Refusal> {
    let actor = check.actor;
    check.require(actor.value(slot.pool()) >= count, || match (slot, Defense::held_by(actor)) {
        (ActionSlot::A, _) if actor.has(A_FORGONE) => {
            refusal!(A_WAS_FORGONE, "{actor} has forgone this round's A action.", actor = &actor.id)
        }
        (ActionSlot::B, Some((defense, _))) => locked_into(&actor.id, defense),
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
