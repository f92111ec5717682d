//! Laying zones, what they do to those who are in them, and their end.

use std::sync::Arc;

use super::context::Cx;
use crate::engine::{
    effects::Effect,
    model::{Event, Moment, PendingEffects, RecordEvent, Zone},
    primitives::{Effort, json_length},
    rules::Happening,
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    /// The oldest zones make way, if there are too many.
    pub(in crate::engine) fn lay_zone(&mut self, zone: Zone) {
        if zone.places.is_empty() {
            return;
        }
        self.effort.spend(json_length(&zone) * Effort::PENDING_BYTE);
        self.record(Event::Record(RecordEvent::ZoneLaid { zone: Arc::new(zone) }));
        while self.state().has_too_many_zones() {
            self.end_zone(0);
        }
    }

    fn end_zone(&mut self, index: usize) {
        if let Some((id, hidden)) =
            self.state().zones.get(index).map(|zone| (zone.id.clone(), zone.hidden))
        {
            self.record(Event::Record(RecordEvent::ZoneEnded { index, id, hidden }));
        }
    }

    pub(in crate::engine) fn end_zones(&mut self, test: impl Fn(&Zone) -> bool) {
        let ended: Vec<_> = self
            .state()
            .zones
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, zone)| test(zone))
            .map(|(index, _)| index)
            .collect();
        ended.iter().for_each(|index| self.end_zone(*index));
    }

    /// The zones that a moment sets off, by their places in the state. Of several with one id, only the latest counts.
    pub(super) fn zones_set_off(&self, moment: &Moment) -> Vec<usize> {
        let state = self.state();
        let Some(subject) =
            moment.subject.as_ref().and_then(|id| self.get(id)).filter(|one| one.is_standing())
        else {
            return Vec::new();
        };
        let mut found: Vec<usize> = Vec::new();
        for (index, zone) in state.zones.iter().enumerate().rev() {
            self.effort.spend(4 + zone.places.len() / 2);
            let source = zone.source.as_ref().and_then(|id| state.get(id));
            let touches = zone.to.zip(source).is_none_or(|(to, source)| to.holds(source, subject));
            let is_new = found.iter().all(|other| state.zones[*other].id != zone.id);
            if touches
                && is_new
                && !zone.effects_of(moment).is_empty()
                && moment.is_in(state, subject, |place| state.is_in_zone(&zone.id, place))
                && moment.place(state, subject).is_some_and(|place| zone.places.contains(&place))
            {
                found.push(index);
            }
        }
        found
    }

    /// The stack then runs the oldest first.
    pub(super) fn set_off_zones(&mut self, moment: &Moment) {
        for index in self.zones_set_off(moment) {
            let Some(zone) = self.state().zones.get(index).cloned() else { continue };
            let effects = PendingEffects::new(
                &zone.id,
                zone.source.as_ref(),
                moment.subject.as_ref(),
                zone.effects_of(moment).to_vec(),
            );
            self.effort.spend(Effect::effort(&effects.effects));
            self.take_effect(PendingEffects { numbers: zone.numbers, ..effects });
            if zone.once {
                self.end_zone(index);
            }
        }
    }
}

impl Zone {
    fn effects_of(&self, moment: &Moment) -> &[Effect] {
        match moment.event {
            Happening::Entered => &self.on_enter,
            Happening::TurnEnded => &self.on_turn_end,
            _ => &[],
        }
    }
}
