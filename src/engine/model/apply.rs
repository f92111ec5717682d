//! Folding one event into the state. It can fail, since an imported log is not trusted.

use std::sync::Arc;

use super::{
    combatant::{Combatant, Pool},
    event::{CoreEvent, Event, RecordEvent},
    state::{Progress, State, Status},
};
use crate::engine::{
    primitives::{Boundary, Code, Condition, Id, Refusal, Until, refusal, unknown_combatant},
    ruleset::Ruleset,
};

impl<R: Ruleset> State<R> {
    pub fn apply(&mut self, event: &Event<R>) -> Result<(), Refusal> {
        match event {
            Event::Core(event) => self.apply_core(event),
            Event::Record(event) => self.apply_record(event),
            Event::Game(event) => R::apply(self, event),
        }
    }

    fn apply_record(&mut self, event: &RecordEvent<R>) -> Result<(), Refusal> {
        match event {
            RecordEvent::Configured(change) => self.reconfigure(change)?,
            RecordEvent::MeaningSet { combatant, index, definition } => {
                if let Some(definition) = definition {
                    Arc::make_mut(&mut self.definitions).push(definition.clone());
                }
                let missing =
                    || refusal!(Code::INVALID, "There is no definition {index}.", index = *index);
                let name = self.definitions.get(*index).ok_or_else(missing)?.id.clone();
                self.get_mut(combatant)?.meanings.insert(name, *index);
            }
            RecordEvent::DurationsRetimed { owner, count, rounds } => self.edit_durations(
                |until, bearer| until.count == *count && until.follows(bearer, Some(owner)),
                |until| *until = Until { at: Boundary::RoundEnd, of: None, count: *rounds },
            ),
            RecordEvent::ZoneLaid { zone } => self.zones.push(zone.clone()),
            RecordEvent::ZoneEnded { index, .. } if *index < self.zones.len() => {
                drop(self.zones.remove(*index))
            }
            RecordEvent::ZoneEnded { index, .. } => {
                return Err(refusal!(Code::INVALID, "There is no zone {index}.", index = *index));
            }
            RecordEvent::Numbered { combatant, name } => {
                let combatant = self.get_mut(combatant)?;
                combatant.name = name.clone();
                Arc::make_mut(&mut combatant.profile).awaits_number = false;
            }
            RecordEvent::Joined { combatant } => {
                if !Arc::make_mut(&mut self.used_ids).insert(combatant.id.clone()) {
                    return Err(refusal!(
                        Code::INVALID,
                        "`{id}` joins twice.",
                        id = &*combatant.id
                    ));
                }
                self.roster_mut().push(combatant.clone());
                self.progress_mut().order.push(combatant.id.clone());
                self.note_sides();
            }
            RecordEvent::Edited { combatant } => {
                *self.get_mut(&combatant.id)? = (**combatant).clone();
                self.note_sides();
            }
            RecordEvent::Undone { config, roster, changed, progress, zones, game, .. } => {
                let find = |id: &Id| {
                    let found = changed.iter().chain(&*self.roster).find(|c| c.id == *id);
                    found.cloned().ok_or_else(|| unknown_combatant(id))
                };
                self.roster = Arc::new(roster.iter().map(find).collect::<Result<_, _>>()?);
                self.reconfigure(config)?;
                self.progress = Arc::new(progress.clone());
                self.zones = zones.clone();
                self.game = game.clone();
            }
        }
        if matches!(
            event,
            RecordEvent::Configured(_)
                | RecordEvent::Joined { .. }
                | RecordEvent::Edited { .. }
                | RecordEvent::Undone { .. }
        ) {
            self.refresh_rules();
        }
        Ok(())
    }

    fn apply_core(&mut self, event: &CoreEvent) -> Result<(), Refusal> {
        use CoreEvent::*;
        match event {
            Started {} | Resumed {} => {
                let progress = self.progress_mut();
                (progress.status, progress.winner) = (Status::Active, None);
                self.note_sides();
            }
            Paused {} => self.progress_mut().status = Status::Paused,
            Ended { winner } => {
                let progress = self.progress_mut();
                (progress.status, progress.winner) = (Status::Ended, *winner);
            }
            Left { combatant } => self.remove(combatant)?,
            Hidden { combatant } | Revealed { combatant } => {
                let profile = Arc::make_mut(&mut self.get_mut(combatant)?.profile);
                profile.hidden = matches!(event, Hidden { .. });
            }
            OutSet { combatant, out } => self.get_mut(combatant)?.out = *out,
            OrderSet { order } => self.progress_mut().order = order.clone(),
            RoundStarted { round, phase, to_act } => {
                let progress = self.progress_mut();
                progress.round = *round;
                progress.phase = phase.clone();
                progress.to_act = to_act.iter().cloned().collect();
                progress.deferred.clear();
                self.count_down(None);
            }
            TurnGranted { combatant } => drop(self.progress_mut().to_act.insert(combatant.clone())),
            TurnStarted { combatant } => {
                self.progress_mut().current = Some(combatant.clone());
                self.count_down(Some(combatant));
            }
            TurnDeferred { combatant } => {
                let progress = self.progress_mut();
                progress.current = None;
                progress.deferred.insert(combatant.clone());
                self.edit_durations(
                    |until, bearer| until.follows(bearer, Some(combatant)),
                    |until| {
                        until.count = until.count.saturating_add(1);
                    },
                );
            }
            TurnEnded { combatant } => {
                let progress = self.progress_mut();
                progress.to_act.remove(combatant);
                progress.deferred.remove(combatant);
                progress.current.take_if(|current| current == combatant);
            }
            PoolChanged { combatant, pool, value, max, .. } => {
                let pool = Pool { name: pool.clone(), value: *value, max: *max, unclamped: None };
                put(&mut self.get_mut(combatant)?.pools, pool, |a, b| a.name == b.name);
            }
            ConditionSet { combatant, condition } => {
                let same = |a: &Condition, b: &Condition| a.name == b.name && a.source == b.source;
                put(&mut self.get_mut(combatant)?.conditions, condition.clone(), same);
            }
            ConditionEnded { combatant, condition, source, .. } => {
                let bearer = self.get_mut(combatant)?;
                bearer.conditions.retain(|held| held.name != *condition || held.source != *source);
                if !bearer.has(condition) {
                    bearer.meanings.remove(condition);
                }
            }
            ModifierSet { combatant, modifier } => {
                let modifiers = &mut self.get_mut(combatant)?.modifiers;
                put(modifiers, modifier.clone(), |a, b| a.source == b.source);
            }
            ModifierEnded { combatant, source } => {
                self.get_mut(combatant)?.modifiers.retain(|held| held.source != *source);
            }
            Declared { .. }
            | Rolled { .. }
            | DamageChanged { .. }
            | ConditionResisted { .. }
            | Resolved { .. }
            | ActionLost { .. }
            | Passed { .. }
            | AnswerHeld { .. }
            | OfferLapsed { .. }
            | FacesDropped { .. }
            | Said { .. }
            | ChainLimitReached { .. }
            | EffortLimitReached {}
            | AutomaticLimitReached { .. }
            | TimedOut { .. }
            | Ruling { .. } => {}
        }
        Ok(())
    }

    fn progress_mut(&mut self) -> &mut Progress {
        Arc::make_mut(&mut self.progress)
    }

    fn note_sides(&mut self) {
        if self.progress.status != Status::Setup {
            let sides = self.roster.iter().map(|combatant| combatant.side);
            Arc::make_mut(&mut self.progress).sides.extend(sides);
        }
    }

    /// Conditions that `id` caused lose their source, and its durations pass to their bearers.
    fn remove(&mut self, id: &Id) -> Result<(), Refusal> {
        self.get(id).ok_or_else(|| unknown_combatant(id))?;
        self.roster_mut().retain(|combatant| combatant.id != *id);
        self.refresh_rules();
        let progress = self.progress_mut();
        progress.order.retain(|other| other != id);
        progress.to_act.remove(id);
        progress.deferred.remove(id);
        progress.current.take_if(|current| current == id);
        self.edit_durations(|until, _| until.of.as_ref() == Some(id), |until| until.of = None);
        for zone in self.zones.iter_mut().filter(|zone| {
            zone.source.as_ref() == Some(id)
                || zone.until.as_ref().is_some_and(|until| until.of.is_none())
        }) {
            let zone = Arc::make_mut(zone);
            zone.source.take_if(|source| source == id);
            zone.until
                .iter_mut()
                .filter(|until| until.of.is_none())
                .for_each(|until| until.at = Boundary::RoundEnd);
        }
        let caused = |condition: &Condition| condition.source.as_ref() == Some(id);
        for bearer in
            self.roster_mut().iter_mut().filter(|bearer| bearer.conditions.iter().any(caused))
        {
            let conditions = &mut Arc::make_mut(bearer).conditions;
            for condition in conditions.extract_if(.., |c| caused(c)).collect::<Vec<_>>() {
                let orphan = Condition { source: None, ..condition };
                put(conditions, orphan, |a, b| a.name == b.name && a.source == b.source);
            }
        }
        Ok(())
    }

    fn count_down(&mut self, whose: Option<&Id>) {
        let counting = |until: &Until, bearer: &Id| until.count > 0 && until.follows(bearer, whose);
        self.edit_durations(counting, |until| until.count -= 1);
    }

    /// Touches only the combatants that change, so that the rest stay shared.
    fn edit_durations(&mut self, test: impl Fn(&Until, &Id) -> bool, edit: impl Fn(&mut Until)) {
        for shared in self.roster_mut() {
            if shared.durations().any(|until| test(until, &shared.id)) {
                let Combatant { id, conditions, modifiers, summons, .. } = Arc::make_mut(shared);
                let conditions = conditions.iter_mut().map(|condition| &mut condition.until);
                let modifiers = modifiers.iter_mut().map(|modifier| &mut modifier.until);
                let summons = summons.iter_mut().map(|summons| &mut summons.until);
                conditions
                    .chain(modifiers)
                    .chain(summons)
                    .flatten()
                    .filter(|until| test(until, id))
                    .for_each(&edit);
            }
        }
        for zone in self
            .zones
            .iter_mut()
            .filter(|zone| zone.until.as_ref().is_some_and(|until| test(until, &NOBODY.into())))
        {
            Arc::make_mut(zone).until.iter_mut().for_each(&edit);
        }
    }
}

impl<R: Ruleset> Combatant<R> {
    pub(in crate::engine) fn durations(&self) -> impl Iterator<Item = &Until> {
        let conditions = self.conditions.iter().map(|condition| &condition.until);
        let summons = self.summons.iter().map(|summons| &summons.until);
        conditions
            .chain(self.modifiers.iter().map(|modifier| &modifier.until))
            .chain(summons)
            .flatten()
    }
}

/// The bearer of a zone's duration, which is the id of no combatant.
pub(in crate::engine) const NOBODY: &str = "";

/// Replaces the item that is the `same` as `new`, or else appends it.
fn put<T>(items: &mut Vec<T>, new: T, same: impl Fn(&T, &T) -> bool) {
    match items.iter_mut().find(|item| same(item, &new)) {
        Some(item) => *item = new,
        None => items.push(new),
    }
}
