//! Noxious gas, which harms whoever has breathed it as the turn ends.

use serde::{Deserialize, Serialize};

use super::{feats::note, saves::resist};
use crate::{
    engine::{
        model::Input,
        primitives::{Condition, Id},
    },
    rulesets::shattered_wilds::{
        Combatant, Cx, Next, State,
        action::Spend,
        catalog::NOXIOUS_GAS,
        combatant::{POISONED, VP},
        dice::{self, RESISTANCE},
        fighter::Reflex,
        map::Hex,
        sheet::Stat,
    },
};

const DC_INSIDE: i32 = 20;
const DC_AFTER_LEAVING: i32 = 15;

/// Notes a move of `id`'s through these hexes, if it is in its own turn and meets the gas.
pub fn breathe(cx: &mut Cx, id: &Id, mut hexes: impl Iterator<Item = Hex>) {
    let state = cx.state();
    if !state.zones.is_empty()
        && state.progress.current.as_ref() == Some(id)
        && hexes.any(|hex| state.is_in_zone(NOXIOUS_GAS, hex.into()))
    {
        note(cx, id, |notes| notes.breathed_gas = true);
    }
}

/// A Resilience check against the gas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gas {
    who: Id,
    dc: i32,
}

impl Gas {
    /// The check that is due as a creature's turn ends, if one is.
    pub fn due(state: &State, one: &Combatant) -> Option<Self> {
        let is_inside = one.position.is_some_and(|hex| state.is_in_zone(NOXIOUS_GAS, hex.into()));
        let dc = if is_inside {
            DC_INSIDE
        } else {
            one.game.notes.breathed_gas.then_some(DC_AFTER_LEAVING)?
        };
        one.takes_turns().then(|| Self { who: one.id.clone(), dc })
    }

    pub fn step(&self, input: &Input, cx: &mut Cx) -> Option<Next> {
        let Some(victim) = cx.get(&self.who) else { return Some(Next::Done) };
        if !matches!(input, Input::Rolled(_)) {
            return Some(Next::Roll(vec![dice::request(&self.who, RESISTANCE, Spend::default())]));
        }
        let poison = victim.is_down().then(|| victim.rank(POISONED).saturating_add(1).min(1000));
        match (
            resist(
                cx,
                input,
                &self.who,
                NOXIOUS_GAS,
                Reflex { stat: Stat::Resilience, dc: self.dc },
            )?,
            poison,
        ) {
            (true, _) => {}
            (false, Some(rank)) => cx.inflict(&self.who, Condition::new(POISONED).rank(rank)),
            (false, None) => drop(cx.adjust(&self.who, VP, -1, NOXIOUS_GAS)),
        }
        Some(Next::Done)
    }
}
