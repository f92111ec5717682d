//! Rolling for places in the order, and opening a round.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::{
    engine::{
        model::{Circumstances, Input},
        primitives::{Die, Id, RollRequest, Term, Thrown},
    },
    rulesets::scarterra::{
        Combatant, Cx, Next, State,
        combatant::can_act,
        event::Event,
        names::{A, B},
    },
};

/// The rolls for places in the order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Initiative {
    /// Those who have no total yet.
    pub waiting: Vec<Id>,
    /// The whole order is being made anew; otherwise each is put into the one that stands.
    pub afresh: bool,
    pub opens_round: bool,
}

/// What sorts the order, highest first: the total, and then Dexterity + Wits.
fn standing(combatant: &Combatant) -> Option<(i32, i32)> {
    combatant.game.initiative.map(|total| (total, combatant.game.reflexes))
}

fn roll_together(one: &Combatant, other: &Combatant) -> bool {
    one.id == other.id
        || one.sheet.band.is_some() && one.sheet.band == other.sheet.band && one.side == other.side
}

impl Initiative {
    pub fn step(&mut self, input: &Input, cx: &mut Cx) -> Next {
        if let Input::Rolled(throws) = input {
            throws.iter().for_each(|thrown| self.read(thrown, cx));
        }
        self.waiting.retain(|id| cx.get(id).is_some());
        for id in self.waiting.clone() {
            if let Some((total, reflexes)) =
                cx.get(&id).and_then(|combatant| self.given(cx.state(), combatant))
            {
                self.place(cx, id, total, reflexes);
            }
        }
        let requests = self.requests(cx.state());
        if !requests.is_empty() {
            return Next::Roll(requests);
        }
        if self.afresh {
            let mut order: Vec<_> =
                cx.state().combatants().map(|c| (standing(c), c.id.clone())).collect();
            order.sort_by_key(|(standing, _)| Reverse(*standing));
            cx.reorder(&order.into_iter().map(|(_, id)| id).collect::<Vec<_>>());
        }
        if self.opens_round {
            open_round(cx);
        }
        Next::Done
    }

    /// A place that needs no roll: a stated first total, or that of the band being joined.
    fn given(&self, state: &State, combatant: &Combatant) -> Option<(i32, i32)> {
        let stated = combatant
            .profile
            .initiative
            .filter(|_| combatant.game.initiative.is_none() || state.progress.round == 0);
        let mut band =
            state.combatants().filter(|other| !self.afresh && roll_together(combatant, other));
        stated.map(|total| (total, combatant.sheet.reflexes())).or_else(|| band.find_map(standing))
    }

    /// One die for each band, thrown by its first member.
    fn requests(&self, state: &State) -> Vec<RollRequest> {
        let mut rollers: Vec<&Combatant> = Vec::new();
        for combatant in self.waiting.iter().filter_map(|id| state.get(id)) {
            if !rollers.iter().any(|roller| roll_together(roller, combatant)) {
                rollers.push(combatant);
            }
        }
        rollers
            .iter()
            .map(|roller| RollRequest::new(&roller.id, "initiative", vec![Die::plain(10)]))
            .collect()
    }

    fn read(&mut self, thrown: &Thrown, cx: &mut Cx) {
        let state = cx.state();
        let Some(roller) = state.get(&thrown.request.by) else { return };
        let band = self
            .waiting
            .iter()
            .filter_map(|id| state.get(id))
            .filter(|other| roll_together(roller, other));
        let Some(slowest) = band.clone().min_by_key(|member| member.sheet.reflexes()) else {
            return;
        };
        let bonus: [Term; 2] = ["dexterity", "wits"].map(|name| slowest.sheet.term(name));
        let now = Circumstances::NONE.rolling("initiative", &["dexterity", "wits"]);
        let modifiers =
            ["dice", "successes"].into_iter().flat_map(|to| state.roll_terms(roller, &now, to));
        let roll = thrown.record(|_, face| Some(face.into())).plus(bonus).plus(modifiers);
        let (total, reflexes) = (roll.total, slowest.sheet.reflexes());
        let band: Vec<_> = band.map(|member| member.id.clone()).collect();
        cx.rolled(&thrown.request.by, roll);
        band.into_iter().for_each(|id| self.place(cx, id, total, reflexes));
    }

    fn place(&mut self, cx: &mut Cx, id: Id, total: i32, reflexes: i32) {
        self.waiting.retain(|other| *other != id);
        cx.emit(Event::InitiativeSet { combatant: id.clone(), value: total, reflexes });
        if !self.afresh {
            cx.insert_in_order(&id, |other| standing(other) < Some((total, reflexes)));
        }
    }
}

pub fn open_round(cx: &mut Cx) {
    let able = cx.state().in_order(can_act);
    cx.start_round(None, able.clone());
    for id in &able {
        cx.set_pool(id, A, 1, "new_round");
        cx.set_pool(id, B, 1, "new_round");
    }
}
