//! What the size of a fight adds to the work of judging and resolving.

use super::{combatant::Combatant, state::State};
use crate::engine::{
    primitives::{Effort, Formula},
    rules::Passive,
    ruleset::Ruleset,
};
impl<R: Ruleset> State<R> {
    /// The effort of finding one combatant.
    pub fn lookup_effort(&self) -> usize {
        1 + self.roster.len() / 4
    }

    /// The effort of going once through all that one combatant has.
    pub fn combatant_effort(&self, combatant: &Combatant<R>) -> usize {
        let table = &self.table_settings().house_rules;
        let meanings = self.house_conditions(combatant).map(|rule| {
            2 * rule.modifiers.len()
                + rule.forbids.len() / 4
                + rule.passives.iter().map(Passive::effort).sum::<usize>()
                + rule
                    .modifiers
                    .iter()
                    .filter_map(|modifier| modifier.formula.as_ref())
                    .map(Formula::effort)
                    .sum::<usize>()
        });
        let conditions = combatant.conditions.len() * (4 + table.conditions.len() / 2);
        let modifiers = combatant.modifiers.iter().map(|modifier| 3 + modifier.rolls.len() / 4);
        conditions
            + meanings.sum::<usize>()
            + modifiers.sum::<usize>()
            + R::sheet_effort(&combatant.sheet)
    }

    /// The effort of going once through the custom actions of `owner`.
    pub fn rules_effort(&self, owner: &Combatant<R>) -> usize {
        let own: usize = Self::sheet_rules(&owner.sheet).map(|rules| rules.actions.len()).sum();
        let table = self.table_settings().house_rules.actions.len();
        own + table + own * table / 4
    }

    pub fn passives_effort(&self) -> usize {
        self.rule_index().passives_effort
    }

    /// The effort of one step of the stack, which may look at everyone and sort them.
    pub fn step_effort(&self) -> usize {
        let held = |one: &Combatant<R>| {
            2 + 3 * one.conditions.len() + one.modifiers.len() + R::sheet_effort(&one.sheet) / 8
        };
        Effort::STEP
            + self.passives_effort()
            + self.zones.len()
            + self.roster.len().pow(2) / 16
            + self.combatants().map(held).sum::<usize>()
    }
}
