//! Changing an encounter's settings and map.

use crate::engine::{
    model::{Config, ConfigChange, Event, RecordEvent, Status},
    primitives::Refusal,
    resolve::Cx,
    ruleset::Ruleset,
    validate::Vocabulary,
};

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn configure(&mut self, config: Config<R>) -> Result<(), Refusal> {
        let before = self.state().config.clone();
        let started = self.state().progress.status != Status::Setup;
        config.validate(started.then_some(&before.settings.game), self.limits)?;
        let change = ConfigChange::between(&before, &config);
        let remapped =
            !change.terrain.is_empty() || change.replaces_map() && config.map != before.map;
        let new_rules = config.settings.table.house_rules != before.settings.table.house_rules;
        let unmapped = remapped && config.map.is_none();
        self.record(Event::Record(RecordEvent::Configured(change)));
        let ids: Vec<_> = self.state().combatants().map(|combatant| combatant.id.clone()).collect();

        for id in &ids {
            let Some(combatant) = self.get(id) else { continue };
            let pools = self.state().refitted_pools(combatant, &combatant.conditions);
            let mut position = combatant.position.clone();
            if remapped {
                position = match R::place(self.state(), id, position) {
                    // In some games a position means nothing without a map.
                    Err(_) if unmapped => None,
                    placed => placed.map_err(|refusal| refusal.at("/map"))?,
                };
            }
            self.revise(id, |combatant| (combatant.pools, combatant.position) = (pools, position));
            self.keep_meanings(id);
        }
        if new_rules && !ids.is_empty() {
            Vocabulary::of(self.state()).validate_table(self.state())?;
        }
        if !self.state().table_settings().standing_orders.is_empty() {
            Vocabulary::of(self.state()).validate_table_orders(self.state())?;
        }
        R::reconcile(self);
        Ok(())
    }
}
