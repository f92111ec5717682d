//! Rounds, turns and the end of the fight: what happens when nothing is left to resolve.

use super::context::Cx;
use crate::engine::{
    model::{Combatant, CoreEvent, HouseFrame, NOBODY, State, Status, Task},
    primitives::{Boundary, Id, Side, Until},
    ruleset::{Ruleset, TurnStyle},
};

impl<R: Ruleset> Cx<'_, R> {
    /// Ends the present round and starts the next, in which `to_act` each have a turn.
    pub fn start_round(&mut self, phase: Option<&str>, to_act: Vec<Id>) {
        self.expire(Boundary::RoundEnd, None);
        let round = self.state().progress.round.saturating_add(1);
        self.core(CoreEvent::RoundStarted { round, phase: phase.map(Into::into), to_act });
    }

    /// Opens `id`'s turn, if no turn is open.
    pub fn start_turn(&mut self, id: &Id) {
        if self.state().progress.current.is_none() && self.get(id).is_some() {
            self.core(CoreEvent::TurnStarted { combatant: id.clone() });
            self.expire(Boundary::TurnStart, Some(id));
            R::turn_started(self, id);
            if !self.state().progress.deferred.contains(id) {
                self.house_upkeep(id);
            }
        }
    }

    /// Ends `id`'s turn, if it is the open one.
    pub fn end_turn(&mut self, id: &Id) {
        if self.state().progress.current.as_ref() == Some(id) {
            self.expire(Boundary::TurnEnd, Some(id));
            R::turn_ending(self, id);
            self.pending().free_rules_used.clear();
            self.core(CoreEvent::TurnEnded { combatant: id.clone() });
        }
    }

    /// Ends `id`'s turn once all that is begun after this call has resolved.
    pub(in crate::engine) fn end_turn_afterwards(&mut self, id: &Id) {
        self.begin(Task::House(HouseFrame::EndTurn(id.clone())), None);
    }

    /// Closes `id`'s open turn as if it had not begun. It comes up again at its place in the order.
    pub fn defer_turn(&mut self, id: &Id) {
        if self.state().progress.current.as_ref() == Some(id) {
            self.core(CoreEvent::TurnDeferred { combatant: id.clone() });
        }
    }

    /// Gives a newcomer a turn in the present round.
    pub fn grant_turn(&mut self, id: &Id) {
        if self.get(id).is_some() && !self.state().progress.to_act.contains(id) {
            self.core(CoreEvent::TurnGranted { combatant: id.clone() });
        }
    }

    /// Gives `ids`, in this order, the places in the order of turns that they hold between them.
    pub fn reorder(&mut self, ids: &[Id]) {
        let old = &self.state().progress.order;
        let mut moved = ids.iter().filter(|id| old.contains(id));
        let mut place = |id| if ids.contains(id) { moved.next().unwrap_or(id) } else { id };
        let order = old.iter().map(|id| place(id).clone()).collect();
        self.core(CoreEvent::OrderSet { order });
    }

    /// Moves `id` to just ahead of the first other combatant that it `outranks`, or else last.
    /// The rest keep their order, which the GM may have rearranged.
    pub fn insert_in_order(&mut self, id: &Id, outranks: impl Fn(&Combatant<R>) -> bool) {
        if self.get(id).is_none() {
            return;
        }
        let mut order = self.state().progress.order.clone();
        order.retain(|other| other != id);
        let place = order.iter().position(|other| self.get(other).is_some_and(&outranks));
        order.insert(place.unwrap_or(order.len()), id.clone());
        self.core(CoreEvent::OrderSet { order });
    }

    /// Gives a newcomer a turn in this round if its place is below whoever is acting.
    pub fn grant_turn_if_later(&mut self, id: &Id) {
        let progress = &self.state().progress;
        let is_up = |other: &&Id| match &progress.current {
            Some(current) => current == *other,
            None => progress.to_act.contains(*other),
        };
        if progress.order.iter().take_while(|other| *other != id).any(|other| is_up(&other)) {
            self.grant_turn(id);
        }
    }

    fn expire(&mut self, at: Boundary, whose: Option<&Id>) {
        let is_due = |until: &Until, bearer: &Id| {
            until.at == at && until.count == 0 && until.follows(bearer, whose)
        };
        let bearers = self.state().combatants().filter(|c| c.durations().any(|u| is_due(u, &c.id)));
        for bearer in bearers.map(|bearer| bearer.id.clone()).collect::<Vec<_>>() {
            let over = |until: &Option<Until>| until.as_ref().is_some_and(|u| is_due(u, &bearer));
            self.end_conditions(&bearer, "expired", |condition| over(&condition.until));
            self.end_modifiers(&bearer, |modifier| over(&modifier.until));
            if self
                .get(&bearer)
                .and_then(|one| one.summons.as_ref())
                .is_some_and(|summons| over(&summons.until))
            {
                self.begin(Task::House(HouseFrame::Dismiss(bearer)), None);
            }
        }
        self.end_zones(|zone| {
            zone.until.as_ref().is_some_and(|until| is_due(until, &NOBODY.into()))
        });
    }

    /// Moves the fight on by one stage, and says whether there was one to take.
    pub(super) fn advance(&mut self) -> bool {
        let emitted = self.events.len();
        R::reconcile(self);
        if self.events.len() > emitted {
            return true;
        }
        if !matches!(self.state().progress.status, Status::Active | Status::Paused) {
            return false;
        }
        let fallen = self.state().has_fallen_side();
        self.pending().past_verdict &= fallen;
        let decided = fallen
            && self.state().table_settings().end_when_side_falls
            && !self.fight.pending.past_verdict;
        if decided || !self.state().combatants().any(Combatant::takes_turns) {
            self.end_fight(None);
            return false;
        }
        self.retime_durations();
        self.advance_turn()
    }

    fn advance_turn(&mut self) -> bool {
        let state = self.state();
        if let Some(current) = state.progress.current.as_ref().and_then(|id| state.get(id)) {
            let over = !current.takes_turns() || R::turn_is_over(state, current);
            if over {
                self.end_turn(&current.id.clone());
            }
            return over;
        }
        let waiting = state.progress.order.iter().filter(|id| state.progress.to_act.contains(*id));
        let Some(next) = waiting.filter_map(|id| state.get(id)).find(|c| c.takes_turns()) else {
            R::next_round(self);
            return true;
        };
        if R::TURNS == TurnStyle::AnyOrder {
            return false;
        }
        // Whoever could not act when its place came does not get that turn back by recovering.
        let (next, progress) = (next.id.clone(), &state.progress);
        let ahead = progress.order.iter().take_while(|id| **id != next);
        for combatant in
            ahead.filter(|id| progress.to_act.contains(*id)).cloned().collect::<Vec<_>>()
        {
            self.core(CoreEvent::TurnEnded { combatant });
        }
        self.start_turn(&next);
        true
    }

    pub(in crate::engine) fn end_fight(&mut self, verdict: Option<Side>) {
        let state = self.state();
        let won = |side: &Side| {
            state.has_standing(*side)
                && state.progress.sides.contains(&side.other())
                && !state.has_standing(side.other())
        };
        let winner = verdict.or_else(|| Side::RIVALS.into_iter().find(won));
        R::fight_ending(self);
        self.core(CoreEvent::Ended { winner });
    }
}

impl<R: Ruleset> State<R> {
    fn has_standing(&self, side: Side) -> bool {
        self.combatants().any(|combatant| combatant.side == side && combatant.is_standing())
    }

    pub(in crate::engine) fn has_fallen_side(&self) -> bool {
        Side::RIVALS
            .into_iter()
            .any(|side| self.progress.sides.contains(&side) && !self.has_standing(side))
    }
}
