//! The GM's `set` order.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::engine::{
    model::{Combatant, Config, CoreEvent, Event, Order, Out, RecordEvent},
    primitives::{
        Code, Condition, GameTerrain, Id, Label, Name, Refusal, Slot, refusal, unknown_combatant,
    },
    resolve::Cx,
    ruleset::Ruleset,
    validate::{Vocabulary, set_level},
};

const CAUSE: &str = "ruling";

impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn set(&mut self, order: Order, actor: Option<Id>) -> Result<(), Refusal> {
        self.set_fields(order, actor).map_err(|refusal| refusal.at("/action"))?;
        R::reconcile(self);
        Ok(())
    }

    fn set_fields(&mut self, order: Order, actor: Option<Id>) -> Result<(), Refusal> {
        let Order::Set { target, pools, add, clear, modifier, position, hidden, out, terrain } =
            order
        else {
            return Ok(());
        };
        // A name that is no condition or modifier of the target's may be a zone's, and then needs no target.
        let is_held = |label: &Label| {
            target
                .as_ref()
                .or(actor.as_ref())
                .and_then(|id| self.get(id))
                .is_some_and(|one| one.has(&Name::from(&**label)))
        };
        let (zones, clear): (Vec<_>, Vec<_>) = clear.into_iter().partition(|label| {
            !is_held(label) && self.state().zones.iter().any(|zone| zone.id == **label)
        });
        self.end_zones(|zone| zones.iter().any(|label| zone.id == **label));

        let lists = !(pools.is_empty() && add.is_empty() && clear.is_empty());
        if lists || modifier.is_some() || position.is_some() || hidden.is_some() || out.is_some() {
            let id = target.or(actor).ok_or_else(|| {
                refusal!(Code::INVALID, "Say whom to change, in `target`.").at("/target")
            })?;
            self.get(&id).ok_or_else(|| unknown_combatant(&id).at("/target"))?;
            self.set_conditions(&id, &clear, add)?;
            self.set_pools(&id, &pools)?;
            if let Some(modifier) = modifier {
                self.state()
                    .validate_modifier(&modifier)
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
            out.into_iter().for_each(|out| self.set_out(&id, out.into()));
        } else if terrain.is_empty() && zones.is_empty() {
            return Err(refusal!(
                Code::INVALID,
                "Say what to set: pools, add, clear, modifier, position, hidden, out or terrain."
            ));
        }
        self.set_terrain(&terrain)
            .map_err(|refusal| Refusal { pointer: None, ..refusal }.at("/terrain"))
    }

    fn set_out(&mut self, id: &Id, out: Option<Out>) {
        if self.get(id).is_some_and(|combatant| combatant.out != out) {
            if out.is_some() {
                self.call_off_actions_of(id);
            }
            self.core(CoreEvent::OutSet { combatant: id.clone(), out });
        }
    }

    fn set_conditions(
        &mut self,
        id: &Id,
        clear: &[Label],
        add: Vec<Condition>,
    ) -> Result<(), Refusal> {
        if clear.is_empty() && add.is_empty() {
            return Ok(());
        }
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
            let checked =
                vocabulary.condition(&condition.name).map_err(|refusal| refusal.at("/name"));
            let checked = checked.and_then(|()| self.state().validate_references(&condition));
            checked.map_err(|refusal| refusal.at(format_args!("/add/{index}")))?;
            self.set_condition(id, condition);
        }
        Ok(())
    }

    fn set_pools(&mut self, id: &Id, pools: &IndexMap<Name, i32>) -> Result<(), Refusal> {
        for (name, &value) in pools {
            let mut own = self.get(id).map(|combatant| combatant.pools.clone()).unwrap_or_default();
            set_level(&mut own, name, value, None)?;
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

    /// Logs a combatant anew, if `change` changes its pools or its position.
    pub(super) fn revise(&mut self, id: &Id, change: impl FnOnce(&mut Combatant<R>)) {
        let Some(old) = self.get(id) else { return };
        let mut combatant = old.clone();
        change(&mut combatant);
        if combatant.pools != old.pools || combatant.position != old.position {
            self.record(Event::Record(RecordEvent::Edited { combatant: Arc::new(combatant) }));
        }
    }
}
