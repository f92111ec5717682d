//! Bringing a summoned creature into the fight.

use std::sync::Arc;

use super::context::Cx;
use crate::engine::{
    model::{Combatant, Event, Profile, RecordEvent, Summons},
    primitives::{Effort, Id, Place, Slot, json_length},
    rules::Creature,
    ruleset::Ruleset,
    validate::StatedCombatant,
};

/// How far from the place that is asked for a creature may be put.
const LEEWAY: i32 = 3;

impl<R: Ruleset> Cx<'_, R> {
    /// Gives `None` if the fight is full, or there is no room `near` that place.
    pub(in crate::engine) fn summon(
        &mut self,
        creature: &Creature,
        summons: Summons,
        near: Option<Place>,
    ) -> Option<()> {
        let (state, summoner) = (self.state(), self.get(&summons.by)?);
        (state.roster.len() < self.limits.combatants && !self.effort.is_low()).then_some(())?;
        self.effort
            .spend(state.step_effort() + json_length(&creature.sheet) * Effort::PENDING_BYTE);

        let Profile { hidden, automatic, dice, .. } = *summoner.profile;
        let (id, name) = match hidden {
            true => (state.unrevealing_id(self.seed, &[]), creature.name()),
            false => state.id_from_name(&creature.name(), &[], true),
        };
        let profile = Profile {
            creature: Some(creature.id.clone()),
            awaits_number: hidden,
            hidden,
            automatic,
            dice,
            ..Profile::default()
        };
        let position = match near {
            Some(near) => Some(self.room_near(&id, near)?),
            None => None,
        };
        let stated =
            StatedCombatant::new(name, summoner.side, creature.sheet.parse().ok()?, profile);
        let built = state.build_combatant(id.clone(), stated, None, self.limits).ok()?;
        let mut combatant = Arc::new(Combatant { position, summons: Some(summons), ..built });
        state.share_sheet(&mut combatant);
        self.record(Event::Record(RecordEvent::Joined { combatant }));
        R::joined(self, &id);
        Some(())
    }

    /// The nearest position to a place at which `id` can be.
    pub(in crate::engine) fn room_near(&self, id: &Id, place: Place) -> Option<R::Position> {
        let state = self.state();
        let mut places = R::places_within(state, place, LEEWAY)
            .into_iter()
            .filter(|near| R::has_line(state, place, *near, self.effort));
        places.find_map(|near| R::place(state, id, Some(R::position_at(near)?)).ok()?)
    }
}
