//! What of the common events, conditions and modifiers a viewer may have.

use super::sight::Sight;
use crate::engine::{
    model::CoreEvent,
    primitives::{Condition, Cost, Id, Modifier, Until},
    ruleset::Ruleset,
};

impl<R: Ruleset> Sight<'_, R> {
    pub fn condition(&self, bearer: &Id, condition: &Condition) -> Option<Condition> {
        let Condition { name, rank, source, until } = condition;
        self.knows_condition(bearer, name, source.as_ref(), rank.is_some()).then(|| Condition {
            name: name.clone(),
            rank: *rank,
            source: self.mask(source.as_ref()),
            until: self.until(until.as_ref()),
        })
    }

    /// A private condition is one of a foe's numbers if it has a rank, and otherwise its secret.
    fn knows_condition(&self, bearer: &Id, name: &str, source: Option<&Id>, ranked: bool) -> bool {
        let info = R::CATALOG.conditions.iter().find(|info| info.name == name);
        if info.is_some_and(|info| info.toward_source) && source.is_some_and(|id| !self.sees(id)) {
            return false;
        }
        let private = info.is_some_and(|info| info.private);
        self.find(bearer).is_some_and(|found| {
            !private || self.is_privy_to(found) || ranked && self.knows_numbers(bearer)
        })
    }

    pub fn modifier(&self, bearer: &Id, modifier: &Modifier) -> Option<Modifier> {
        self.knows_numbers(bearer)
            .then(|| Modifier { until: self.until(modifier.until.as_ref()), ..modifier.clone() })
    }

    pub fn until(&self, until: Option<&Until>) -> Option<Until> {
        until.filter(|until| until.of.as_ref().is_none_or(|id| self.sees(id))).cloned()
    }

    /// Nothing, for an event that is wholly secret.
    pub fn core_event(&self, event: &CoreEvent) -> Option<CoreEvent> {
        use CoreEvent::*;
        let mut event = event.clone();
        if self.seat.is_gm() {
            return Some(event);
        }
        let shown = match &mut event {
            Started {}
            | Paused {}
            | Resumed {}
            | Ended { .. }
            | ChainLimitReached { .. }
            | EffortLimitReached {}
            | AutomaticLimitReached { .. } => true,
            Left { combatant }
            | Hidden { combatant }
            | Revealed { combatant }
            | TurnGranted { combatant }
            | TurnStarted { combatant }
            | TurnDeferred { combatant }
            | TurnEnded { combatant }
            | Passed { combatant, .. }
            | AnswerHeld { combatant, .. }
            | FacesDropped { combatant }
            | OutSet { combatant, .. }
            | ConditionResisted { combatant, .. } => self.sees(combatant),
            Rolled { combatant, .. }
            | DamageChanged { combatant, .. }
            | PoolChanged { combatant, .. }
            | ModifierEnded { combatant, .. } => self.knows_numbers(combatant),
            OrderSet { order } => {
                let (all, before) = (order.len(), &self.before.progress);
                order.retain(|id| self.sees(id));
                // Giving a place to someone hidden changes nothing that the viewer can see.
                order.len() == all
                    || before.round == 0
                    || !before.order.iter().filter(|id| self.sees(id)).eq(&*order)
                    || self.state.progress.round != before.round
            }
            RoundStarted { to_act: ids, .. } => {
                ids.retain(|id| self.sees(id));
                true
            }
            Declared { actor, targets, cost, description, using, .. } => {
                if !actor.as_ref().is_some_and(|actor| self.knows_numbers(actor)) {
                    *cost = Cost::default();
                }
                (*actor, *targets) = (self.mask(actor.as_ref()), self.filter(&*targets));
                description.take_if(|_| actor.is_none());
                using.retain(|_| actor.is_some());
                actor.is_some() || !targets.is_empty()
            }
            Resolved { target: Some(target), .. } if !self.sees(target) => false,
            Resolved { actor, action, target, total, against, degree, .. } => {
                let knows = |id: Option<&Id>| id.is_some_and(|id| self.knows_numbers(id));
                let (result, resistance) =
                    (knows(actor.as_ref()), knows(target.as_ref().or(actor.as_ref())));
                total.take_if(|_| !result);
                against.retain(|_| resistance);
                target.take_if(|_| !resistance && R::CATALOG.secret_targets.contains(&&**action));
                degree.take_if(|_| !(result && resistance));
                (*actor, *target) = (self.mask(actor.as_ref()), self.mask(target.as_ref()));
                actor.is_some() || target.is_some()
            }
            ActionLost { actor, .. } => self.mask(actor.as_ref()).is_some(),
            ConditionSet { combatant, condition } => {
                *condition = self.condition(combatant, condition)?;
                true
            }
            ConditionEnded { combatant, condition, source, .. } => {
                let ranked = self
                    .before
                    .get(combatant)
                    .and_then(|bearer| bearer.condition(condition))
                    .is_some_and(|held| held.rank.is_some());
                let known = self.knows_condition(combatant, condition, source.as_ref(), ranked);
                *source = self.mask(source.as_ref());
                known
            }
            ModifierSet { combatant, modifier } => {
                *modifier = self.modifier(combatant, modifier)?;
                true
            }
            OfferLapsed { combatant, actions, .. } => {
                let privy = self.is_privy_to(self.find(combatant)?);
                actions.retain(|_| privy);
                true
            }
            TimedOut { combatant, .. } | Said { combatant, .. } => {
                *combatant = self.mask(combatant.as_ref());
                true
            }
            Ruling { amount, note, .. } => {
                (*amount, *note) = (None, None);
                true
            }
        };
        shown.then_some(event)
    }
}
