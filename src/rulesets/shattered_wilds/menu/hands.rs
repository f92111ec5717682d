//! Proposing what to take in hand.

use crate::{
    engine::primitives::Name,
    rulesets::shattered_wilds::{Check, Combatant, Menu, action::Action, sheet::Item},
};

pub fn propose(check: &Check, menu: &mut Menu) {
    let actor = check.actor;
    let stowed =
        actor.sheet.equipment.iter().filter(|item| item.hands() > 0 && !item.is_equipped());
    let drawn = stowed.flat_map(|item| {
        let beside = actor.sheet.in_hand().map(|kept| vec![item.id.clone(), kept.id.clone()]);
        beside.chain([vec![item.id.clone()]])
    });
    let halved = actor.sheet.in_hand().map(|kept| vec![kept.id.clone()]);
    let holds = drawn.chain(halved).chain([Vec::new()]);
    menu.vary(
        "hold",
        holds.map(|hold| Action::SheatheUnsheathe { hold: Some(hold), pick_up: None }),
    );
    for lying in check.state.game.ground.iter().filter(|lying| lying.is_near(actor)) {
        menu.add(Action::pick_up(actor, &lying.item));
    }
}

impl Action {
    /// Picks `item` up, and puts away whatever does not fit beside it.
    pub fn pick_up(actor: &Combatant, item: &Item) -> Self {
        Self::SheatheUnsheathe {
            hold: Some(kept_beside(actor, item)),
            pick_up: Some(vec![item.id.clone()]),
        }
    }

    /// Draws `item`, and puts away whatever does not fit beside it.
    pub fn draw(actor: &Combatant, item: &Item) -> Self {
        let mut hold = kept_beside(actor, item);
        hold.push(item.id.clone());
        Self::SheatheUnsheathe { hold: Some(hold), pick_up: None }
    }
}

fn kept_beside(actor: &Combatant, item: &Item) -> Vec<Name> {
    let fitting = actor.sheet.in_hand().filter(|held| held.hands() + item.hands() <= 2);
    fitting
        .min_by_key(|held| held.shield.is_none())
        .map(|held| held.id.clone())
        .into_iter()
        .collect()
}
