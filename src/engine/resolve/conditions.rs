//! Giving conditions: a second dose of one, and the meaning that each is given with.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::context::Cx;
use crate::engine::{
    model::{Combatant, CoreEvent, Event, RecordEvent, State},
    primitives::{Boundary, Condition, Effort, Id, Name, Until, json_length},
    rules::CustomCondition,
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    /// Gives a dose of a condition as an attack or an effect does, which is not to someone immune.
    pub fn inflict(&mut self, id: &Id, dose: Condition) {
        if self.get(id).is_some_and(|bearer| self.state().is_immune(bearer, &dose.name)) {
            self.core(CoreEvent::ConditionResisted { combatant: id.clone(), condition: dose.name });
        } else {
            self.add_condition(id, dose);
        }
    }

    /// Gives a dose of a condition. Of this dose and one that the bearer has already, the stronger
    /// stands, for as long as the longer would have lasted.
    pub fn add_condition(&mut self, id: &Id, dose: Condition) {
        let Some(bearer) = self.get(id) else { return };
        let is_same = |held: &&Condition| {
            held.name == dose.name
                && (held.source == dose.source || !is_per_source::<R>(&dose.name))
        };
        let Some(held) = bearer.conditions.iter().find(is_same).cloned() else {
            return self.set_condition(id, dose);
        };
        let until = if self.end_of(id, held.until.as_ref()) > self.end_of(id, dose.until.as_ref()) {
            held.until.clone()
        } else {
            dose.until.clone()
        };
        let strength = |condition: &Condition, meaning: Option<&CustomCondition>| {
            let rank = condition.rank.unwrap_or(1);
            (meaning.map(|meaning| meaning.potency(rank)), rank)
        };
        let old =
            is_custom::<R>(&held.name).then(|| self.state().meaning(bearer, &held.name)).flatten();
        let new = old.and_then(|old| self.definition_for(bearer, &dose).or(Some(old)));
        if strength(&dose, new) >= strength(&held, old) {
            self.set_condition(id, Condition { until, ..dose });
        } else if until != held.until {
            self.core(CoreEvent::ConditionSet {
                combatant: id.clone(),
                condition: Condition { until, ..held },
            });
        }
    }

    /// Sets a condition outright, in place of one of that name (and source, if it is `per_source`).
    pub fn set_condition(&mut self, id: &Id, condition: Condition) {
        if self.get(id).is_none_or(|combatant| combatant.conditions.contains(&condition)) {
            return;
        }
        let name = condition.name.clone();
        if !is_per_source::<R>(&name) {
            self.end_conditions(id, "replaced", |held| {
                held.name == name && held.source != condition.source
            });
        }
        self.core(CoreEvent::ConditionSet { combatant: id.clone(), condition: condition.clone() });
        self.keep_meaning(id, &condition);
        self.refit(id, &name);
    }

    /// Fixes the meaning of each of `id`'s conditions that has none yet.
    pub(in crate::engine) fn keep_meanings(&mut self, id: &Id) {
        let Some(bearer) = self.get(id) else { return };
        let loose =
            bearer.conditions.iter().filter(|held| !bearer.meanings.contains_key(&held.name));
        for condition in loose.cloned().collect::<Vec<_>>() {
            self.keep_meaning(id, &condition);
        }
    }

    /// Logs what a sheet's condition means, so that it goes on meaning that whoever leaves or is hidden.
    fn keep_meaning(&mut self, id: &Id, condition: &Condition) {
        let (state, name) = (self.state(), &condition.name);
        if !is_custom::<R>(name)
            || state.table_settings().house_rules.condition(name).is_some()
            || self.effort.is_spent()
        {
            return;
        }
        let Some(bearer) = self.get(id) else { return };
        let marker = CustomCondition::marker(name);
        let meaning = self.definition_for(bearer, condition).unwrap_or(&marker);
        let known = state.definitions.iter().position(|known| **known == *meaning);
        self.effort.spend(state.definitions.len());
        if known.is_none() || bearer.meanings.get(name) != known.as_ref() {
            let (index, definition) = (
                known.unwrap_or(state.definitions.len()),
                known.is_none().then(|| Arc::new(meaning.clone())),
            );
            self.effort.spend(json_length(&definition) * Effort::PENDING_BYTE);
            self.record(Event::Record(RecordEvent::MeaningSet {
                combatant: id.clone(),
                index,
                definition,
            }));
        }
    }

    /// The definition that a dose comes with: the table's, its source's, its bearer's, anyone's, or the one
    /// that the bearer has it with already.
    fn definition_for<'s>(
        &'s self,
        bearer: &'s Combatant<R>,
        dose: &Condition,
    ) -> Option<&'s CustomCondition> {
        let (state, source) = (self.state(), dose.source.as_ref().and_then(|id| self.get(id)));
        let sheets = source.into_iter().chain([bearer]).chain(state.combatants());
        let mut rules = [&state.table_settings().house_rules]
            .into_iter()
            .chain(sheets.flat_map(|one| State::<R>::sheet_rules(&one.sheet)));
        let defined = rules.find_map(|rules| {
            self.effort.spend(1 + rules.conditions.len() / 2);
            rules.condition(&dose.name)
        });
        defined.or_else(|| Some(&**state.definitions.get(*bearer.meanings.get(&dose.name)?)?))
    }

    /// When a duration ends, in an order that sorts the later last: the round, the place in it, and the moment.
    fn end_of(&self, bearer: &Id, until: Option<&Until>) -> (u32, usize, bool) {
        let Some(until) = until else { return (u32::MAX, usize::MAX, true) };
        let owner = self
            .get(until.of.as_ref().unwrap_or(bearer))
            .filter(|_| until.at != Boundary::RoundEnd);
        let Some(owner) = owner else { return (until.count, usize::MAX, true) };
        let place = self.state().progress.order.iter().position(|id| *id == owner.id);
        (
            R::rounds_until_turn(self.state(), owner, until.count),
            place.unwrap_or(0),
            until.at == Boundary::TurnEnd,
        )
    }

    /// Has whatever waits for the turn of someone who takes no more end with the round in which that turn would have come.
    pub(super) fn retime_durations(&mut self) {
        let state = self.state();
        let is_out = |one: &&Combatant<R>| {
            !one.takes_turns() && state.progress.current.as_ref() != Some(&one.id)
        };
        let out: BTreeMap<_, _> =
            state.combatants().filter(is_out).map(|one| (&one.id, one)).collect();
        if out.is_empty() {
            return;
        }
        let mut stranded = BTreeSet::new();
        let borne = state
            .combatants()
            .flat_map(|bearer| bearer.durations().map(|until| (until, Some(&bearer.id))));
        let laid = state.zones.iter().filter_map(|zone| Some((zone.until.as_ref()?, None)));
        for (until, bearer) in borne.chain(laid).filter(|(until, _)| until.at != Boundary::RoundEnd)
        {
            if let Some(owner) = until.of.as_ref().or(bearer).and_then(|id| out.get(id)) {
                stranded.insert((
                    owner.id.clone(),
                    until.count,
                    R::rounds_until_turn(state, owner, until.count),
                ));
            }
        }
        for (owner, count, rounds) in stranded {
            self.effort.spend(self.state().step_effort());
            self.record(Event::Record(RecordEvent::DurationsRetimed { owner, count, rounds }));
        }
    }
}

fn is_custom<R: Ruleset>(name: &Name) -> bool {
    R::CATALOG.conditions.iter().all(|info| *name != info.name)
}

fn is_per_source<R: Ruleset>(name: &Name) -> bool {
    R::CATALOG.conditions.iter().any(|info| *name == info.name && info.per_source)
}
