//! Damage that is about to land, and what resistances and triggers make of it.

use super::context::Cx;
use crate::engine::{
    model::{CoreEvent, Hit, Moment, Wait},
    primitives::Name,
    rules::Happening,
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    /// Has the frame at `depth` wait with its hit, for as long as triggers may change it.
    pub(super) fn meet_hit(&mut self, depth: usize, mut hit: Hit) {
        self.effort
            .spend(self.get(&hit.target).map_or(0, |target| self.state().combatant_effort(target)));
        let left = self.state().after_resistances(&hit);
        self.change_hit(&mut hit, left, &"resistance".into());
        if left > 0 {
            let moment =
                Moment::new(Happening::DamagePending, Some(&hit.target), hit.kind.as_ref());
            self.note(Moment { culprit: hit.source.clone(), amount: left, ..moment });
        }
        self.set_wait(depth, Wait::Landing(hit));
    }

    pub(in crate::engine) fn reduce_damage(&mut self, by: i32, cause: &Name) {
        let stack = &self.fight.pending.stack;
        let depth = stack.iter().rposition(|item| matches!(item.wait, Wait::Landing(_)));
        if let Some((depth, mut hit)) = depth.zip(self.fight.pending.landing().cloned()) {
            let left = hit.amount.saturating_sub(by).max(0);
            self.change_hit(&mut hit, left, cause);
            self.set_wait(depth, Wait::Landing(hit));
        }
    }

    fn change_hit(&mut self, hit: &mut Hit, to: i32, cause: &Name) {
        let from = std::mem::replace(&mut hit.amount, to);
        if from != to && self.get(&hit.target).is_some() {
            self.core(CoreEvent::DamageChanged {
                combatant: hit.target.clone(),
                from,
                to,
                cause: cause.clone(),
            });
        }
    }
}
