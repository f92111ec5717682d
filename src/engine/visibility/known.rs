//! A fight without what is kept from someone.

use std::{borrow::Cow, sync::Arc};

use super::sight::Sight;
use crate::engine::{
    model::{Action, Combatant, Fight, Profile, Reply, State, Trigger, Wait},
    primitives::Id,
    ruleset::Ruleset,
};

impl<R: Ruleset> State<R> {
    /// The fight without the hidden combatants that `knows` rejects. Checking against it is what
    /// keeps them out of a player's options, paths and refusals.
    pub fn without_hidden(&self, knows: impl Fn(&Combatant<R>) -> bool) -> Cow<'_, Self> {
        let shown = |combatant: &Combatant<R>| !combatant.profile.hidden || knows(combatant);
        if self.combatants().all(shown) {
            return Cow::Borrowed(self);
        }
        let mut state = self.clone();
        state.roster_mut().retain(|combatant| shown(combatant));
        Cow::Owned(state)
    }

    /// The fight without the hidden enemies of `id`, who is never offered an answer to them
    /// that would give them away. One who is hidden is the GM's, and knows everyone.
    pub(in crate::engine) fn known_to(&self, id: &Id) -> Cow<'_, Self> {
        match self.get(id) {
            Some(viewer) if !viewer.profile.hidden => {
                self.without_hidden(|other| !other.is_enemy_of(viewer))
            }
            _ => Cow::Borrowed(self),
        }
    }
}

impl<R: Ruleset> Fight<R> {
    /// The fight without what is kept from a viewer: hidden combatants, and the standing orders
    /// and held answers of others. There is none while a hidden one's action is resolving.
    pub fn as_known_to(&self, sight: &Sight<R>) -> Option<Self> {
        let is_in_sight = |trigger: &Trigger| {
            let hidden = |id| self.state.get(id).is_some() && !sight.sees(id);
            !hidden(&trigger.actor) && !trigger.targets.iter().any(hidden)
        };
        if !self.pending.stack.iter().filter_map(|item| item.trigger.as_ref()).all(is_in_sight) {
            return None;
        }
        let mut known = self.clone();
        let Self { state, pending, .. } = &mut known;
        let progress = Arc::make_mut(&mut state.progress);
        for hidden in
            Arc::make_mut(&mut state.roster).extract_if(.., |combatant| !sight.shows(combatant))
        {
            pending.forget(&hidden.id);
            progress.order.retain(|id| *id != hidden.id);
            progress.to_act.remove(&hidden.id);
            progress.current.take_if(|id| *id == hidden.id);
        }
        for other in state.roster_mut().iter_mut().filter(|other| !sight.seat.controls(&other.id)) {
            let profile = Profile {
                hidden: other.profile.hidden,
                has_secret_rules: !sight.is_privy_to(other),
                ..Profile::default()
            };
            Arc::make_mut(other).profile = Arc::new(profile);
        }
        state.zones.retain(|zone| !zone.hidden || sight.seat.is_gm());
        for item in &mut pending.stack {
            let Wait::Answers { offers, .. } = &mut item.wait else { continue };
            for offer in offers.iter_mut().filter(|offer| !sight.seat.controls(&offer.actor)) {
                if let Reply::Held(answer) = &mut offer.reply {
                    (answer.action, answer.faces, answer.forced) = (Action::PASS, None, false);
                }
            }
        }
        Some(known)
    }
}
