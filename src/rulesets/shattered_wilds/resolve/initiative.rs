//! Rolling for initiative, and lowering it.

use std::cmp::Reverse;

use super::roller::Roller;
use crate::{
    engine::{
        model::Input,
        primitives::{Id, Side, Term},
    },
    rulesets::shattered_wilds::{
        Combatant, Cx, Next,
        action::Spend,
        dice::{self, INITIATIVE},
        event::Event,
        sheet::Stat,
    },
};

/// Higher goes first.
fn standing(creature: &Combatant) -> (Option<i32>, bool, i32) {
    (creature.game.initiative, creature.side == Side::Heroes, creature.sheet.initiative())
}

/// Settles the initiative of one newcomer or, before a round, of everyone who has none.
pub fn roll_initiative(newcomer: Option<&Id>, input: &Input, cx: &mut Cx) -> Next {
    for thrown in if let Input::Rolled(throws) = input { throws.as_slice() } else { &[] } {
        let Some(roller) =
            cx.get(&thrown.request.by).filter(|roller| roller.game.initiative.is_none())
        else {
            continue;
        };
        let passives = Roller::alone(cx.state(), roller, INITIATIVE)
            .passives(&[Stat::Awareness.id(), Stat::Agility.id()]);
        let terms = roller
            .sheet
            .initiative_terms()
            .map(|(source, amount)| Term::new(source, amount))
            .chain(passives)
            .collect();
        if let Some(score) = dice::score(cx, thrown, Spend::default(), terms) {
            set_initiative(cx, &thrown.request.by, score.total);
        }
    }
    let lacking = cx
        .state()
        .combatants()
        .filter(|c| c.game.initiative.is_none() && newcomer.is_none_or(|id| *id == c.id));
    let mut requests = Vec::new();
    for (id, stated) in lacking
        .map(|creature| (creature.id.clone(), creature.profile.initiative))
        .collect::<Vec<_>>()
    {
        match stated {
            Some(value) => set_initiative(cx, &id, value),
            None => requests.push(dice::request(&id, INITIATIVE, Spend::default())),
        }
    }
    if !requests.is_empty() {
        return Next::Roll(requests);
    }
    match newcomer {
        Some(id) => cx.grant_turn_if_later(id),
        None => open_round(cx),
    }
    Next::Done
}

fn set_initiative(cx: &mut Cx, id: &Id, value: i32) {
    cx.emit(Event::InitiativeSet { combatant: id.clone(), value });
    if let Some(own) = cx.get(id).map(standing).filter(|_| cx.state().progress.round > 0) {
        cx.insert_in_order(id, |other| own > standing(other));
    }
}

fn open_round(cx: &mut Cx) {
    if cx.state().progress.round == 0 {
        let mut creatures: Vec<_> = cx.state().combatants().collect();
        creatures.sort_by_key(|creature| Reverse(standing(creature)));
        cx.reorder(&creatures.into_iter().map(|creature| creature.id.clone()).collect::<Vec<_>>());
    }
    cx.start_round(None, cx.state().progress.order.clone());
}

/// The turn is put off, and comes after everyone who has at least the new value.
pub fn lower_initiative(cx: &mut Cx, id: &Id, value: i32) {
    let later: Vec<_> =
        cx.state().progress.order.iter().skip_while(|other| *other != id).cloned().collect();
    cx.emit(Event::InitiativeSet { combatant: id.clone(), value });
    cx.defer_turn(id);
    cx.insert_in_order(id, |other| {
        other.game.initiative < Some(value) && later.contains(&other.id)
    });
}
