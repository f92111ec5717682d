//! Taking a combatant out of the fight, with all that rests on it.

use super::context::Cx;
use crate::engine::{
    model::{CoreEvent, Trigger},
    primitives::{Condition, Id},
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    /// What it has summoned goes with it.
    pub(in crate::engine) fn remove(&mut self, id: &Id) {
        // A summoned creature always comes after its summoner in the roster.
        let mut leaving = vec![id.clone()];
        for one in self.state().combatants() {
            leaving
                .extend(one.summoner().filter(|by| leaving.contains(by)).map(|_| one.id.clone()));
        }
        for id in leaving.iter().rev() {
            if self.get(id).is_some() {
                self.remove_one(id);
            }
        }
    }

    fn remove_one(&mut self, id: &Id) {
        self.effort.spend(self.state().step_effort());
        self.call_off_actions_of(id);
        self.end_turn(id);
        let is_bound = |held: &Condition| {
            R::CATALOG.conditions.iter().any(|info| info.bound && held.is_from(info.name, id))
        };
        for bearer in self.state().in_order(|bearer| bearer.conditions.iter().any(is_bound)) {
            self.end_conditions(&bearer, "left", is_bound);
        }
        R::leaving(self, id);
        self.core(CoreEvent::Left { combatant: id.clone() });
        self.pending().forget(id);
        R::reconcile(self);
    }

    /// Drops what `id` is doing, and what is being done to it alone.
    pub(in crate::engine) fn call_off_actions_of(&mut self, id: &Id) {
        let rests_on = |trigger: &Trigger| trigger.actor == *id || trigger.targets == [id.clone()];
        self.void("called_off", |item| item.trigger.as_ref().is_some_and(rests_on));
    }
}
