//! The GM's `set` order, and changes to the settings and the map.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{
    Code, Combatant, Condition, Config, CoreEvent, Cx, Event, Id, Label, Name, Order, RecordEvent,
    Refusal, Ruleset, Status,
    house::Vocabulary,
    refusal,
    slots::{GameTerrain, Slot},
    unknown_combatant,
};

const CAUSE: &str = "ruling";

impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn set(&mut self, order: Order, actor: Option<Id>) -> Result<(), Refusal> {
        self.set_fields(order, actor).map_err(|refusal| refusal.at("/action"))?;
        R::reconcile(self);
        Ok(())
    }

    fn set_fields(&mut self, order: Order, actor: Option<Id>) -> Result<(), Refusal> {
        let Order::Set { target, pools, add, clear, modifier, position, hidden, terrain } = order
        else {
            return Ok(());
        };
        let lists = !(pools.is_empty() && add.is_empty() && clear.is_empty());
        if lists || modifier.is_some() || position.is_some() || hidden.is_some() {
            let id = target.or(actor).ok_or_else(|| {
                refusal!(Code::INVALID, "Say whom to change, in `target`.").at("/target")
            })?;
            self.get(&id).ok_or_else(|| unknown_combatant(&id).at("/target"))?;
            self.set_conditions(&id, &clear, add)?;
            self.set_pools(&id, &pools)?;
            if let Some(modifier) = modifier {
                self.state()
                    .admit_modifier(&modifier)
                    .map_err(|refusal| refusal.at("/modifier"))?;
                self.core(CoreEvent::ModifierSet { combatant: id.clone(), modifier: *modifier });
            }
            if let Some(position) = position {
                let placed =
                    position.parse().and_then(|wanted| R::place(self.state(), &id, Some(wanted)));
                let position = placed.map_err(|refusal| refusal.at("/position"))?;
                self.revise(&id, |combatant| combatant.position = position);
            }
            hidden.into_iter().for_each(|hidden| self.set_hidden(&id, hidden));
        } else if terrain.is_empty() {
            return Err(refusal!(
                Code::INVALID,
                "Say what to set: pools, add, clear, modifier, position, hidden or terrain."
            ));
        }
        self.set_terrain(&terrain)
            .map_err(|refusal| Refusal { pointer: None, ..refusal }.at("/terrain"))
    }

    fn set_conditions(
        &mut self,
        id: &Id,
        clear: &[Label],
        add: Vec<Condition>,
    ) -> Result<(), Refusal> {
        let vocabulary = Vocabulary::of(self.state());
        for (index, label) in clear.iter().enumerate() {
            let (name, emitted) = (Name::from(&**label), self.events.len());
            self.end_condition(id, &name, CAUSE);
            self.end_modifiers(id, |modifier| modifier.source == *label);
            if self.events.len() == emitted {
                vocabulary
                    .condition(&name)
                    .map_err(|refusal| refusal.at(format_args!("/clear/{index}")))?;
            }
        }
        for (index, condition) in add.into_iter().enumerate() {
            let admitted =
                vocabulary.condition(&condition.name).map_err(|refusal| refusal.at("/name"));
            let admitted = admitted.and_then(|()| self.state().admit_references(&condition));
            admitted.map_err(|refusal| refusal.at(format_args!("/add/{index}")))?;
            self.add_condition(id, condition);
        }
        Ok(())
    }

    fn set_pools(&mut self, id: &Id, pools: &IndexMap<Name, i32>) -> Result<(), Refusal> {
        for (name, &value) in pools {
            let mut own = self.get(id).map(|combatant| combatant.pools.clone()).unwrap_or_default();
            super::set_level(&mut own, name, value, None)?;
            self.set_pool(id, name, value, CAUSE);
        }
        Ok(())
    }

    fn set_terrain(&mut self, terrain: &[GameTerrain]) -> Result<(), Refusal> {
        if terrain.is_empty() {
            return Ok(());
        }
        let terrain = terrain.iter().map(Slot::parse).collect::<Result<_, _>>()?;
        let map = Some(Arc::new(R::reshape(self.state().map(), terrain)?));
        self.configure(Config { map, ..(*self.state().config).clone() })
    }

    pub(super) fn set_hidden(&mut self, id: &Id, hidden: bool) {
        if self.get(id).is_some_and(|combatant| combatant.profile.hidden != hidden) {
            let combatant = id.clone();
            self.core(if hidden {
                CoreEvent::Hidden { combatant }
            } else {
                CoreEvent::Revealed { combatant }
            });
        }
    }

    /// Logs a combatant anew, if `change` changes it.
    pub(super) fn revise(&mut self, id: &Id, change: impl FnOnce(&mut Combatant<R>)) {
        let Some(old) = self.get(id) else { return };
        let mut combatant = old.clone();
        change(&mut combatant);
        if combatant != *old {
            self.record(Event::Record(RecordEvent::Edited { combatant: Arc::new(combatant) }));
        }
    }

    pub(super) fn configure(&mut self, config: Config<R>) -> Result<(), Refusal> {
        let before = self.state().config.clone();
        let started = self.state().progress.status != Status::Setup;
        config.admit(started.then_some(&before.settings.game), self.limits)?;
        let remapped = config.map != before.map;
        let unmapped = remapped && config.map.is_none();
        self.record(Event::Record(RecordEvent::Configured { config: Arc::new(config) }));
        let ids: Vec<_> = self.state().combatants().map(|combatant| combatant.id.clone()).collect();

        for id in &ids {
            let Some(combatant) = self.get(id) else { continue };
            let pools = self.state().refitted_pools(combatant);
            let mut position = combatant.position.clone();
            if remapped {
                position = match R::place(self.state(), id, position) {
                    // In some games a position means nothing without a map.
                    Err(_) if unmapped => None,
                    placed => placed.map_err(|refusal| refusal.at("/map"))?,
                };
            }
            self.revise(id, |combatant| (combatant.pools, combatant.position) = (pools, position));
        }
        if !ids.is_empty() {
            Vocabulary::of(self.state()).admit_table(self.state())?;
        }
        R::reconcile(self);
        Ok(())
    }
}
