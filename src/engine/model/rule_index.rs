//! What sorts of rule a fight has at all, so that most steps need not look through any.

use std::sync::Arc;

use super::state::State;
use crate::engine::{
    primitives::Cached,
    rules::{CustomTrigger, Happening, Passive},
    ruleset::Ruleset,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct RuleIndex {
    /// Whether any set of `HouseRules` holds a passive. A game's `stock_passives` are not counted.
    pub has_passives: bool,
    pub has_conditions: bool,
    pub has_actions: bool,
    /// Whether any passive, on a condition or not, changes what an action costs.
    pub changes_costs: bool,
    pub has_auras: bool,
    pub has_forced_rules: bool,
    /// Whether a rule may answer an action.
    pub has_action_triggers: bool,
    /// A bit for each happening that a rule waits for.
    awaited: u16,
    /// The effort of finding the passives that apply to any one combatant: its own, and everyone's auras.
    pub passives_effort: usize,
}

impl RuleIndex {
    pub fn awaits(&self, event: Happening) -> bool {
        self.awaited & 1 << event as u16 != 0
    }

    fn of<R: Ruleset>(state: &State<R>) -> Self {
        let mut index = Self { passives_effort: passives_effort(state), ..Self::default() };
        let changes_costs = |rule: &Passive| rule.cost_changes().next().is_some();
        index.changes_costs =
            state.combatants().flat_map(|one| R::stock_passives(&one.sheet)).any(changes_costs);
        for rules in state.all_house_rules() {
            index.has_passives |= !rules.passives.is_empty();
            index.has_actions |= !rules.actions.is_empty();
            index.changes_costs |= rules
                .passives
                .iter()
                .chain(rules.conditions.iter().flat_map(|rule| &rule.passives))
                .any(changes_costs);
            index.has_conditions |= !rules.conditions.is_empty();
            for rule in &rules.passives {
                index.has_auras |= rule.aura.is_some();
                index.has_action_triggers |= !rule.triggers.is_empty();
            }
            for rule in &rules.actions {
                index.has_forced_rules |= rule.forced;
                match rule.trigger {
                    Some(CustomTrigger::Event { event, .. }) => index.awaited |= 1 << event as u16,
                    Some(CustomTrigger::Action { .. }) => index.has_action_triggers = true,
                    _ => {}
                }
            }
        }
        index
    }
}

fn passives_effort<R: Ruleset>(state: &State<R>) -> usize {
    let table = &state.table_settings().house_rules.passives;
    let sum = |rules: &[Passive], only_auras: bool| -> usize {
        rules
            .iter()
            .map(|rule| if only_auras && rule.aura.is_none() { 1 } else { rule.effort() })
            .sum()
    };
    let (mut auras, mut most) = (sum(table, true) * state.roster.len(), 0);
    for one in state.combatants() {
        let (written, mut own) = (R::house_rules(&one.sheet).passives.len() + table.len(), 0);
        for rules in State::<R>::sheet_rules(&one.sheet) {
            auras += sum(&rules.passives, true) + rules.passives.len() * written / 4;
            own += sum(&rules.passives, false);
        }
        most = most.max(own);
    }
    2 * (auras + most + sum(table, false))
}

impl<R: Ruleset> State<R> {
    #[inline]
    pub fn rule_index(&self) -> &RuleIndex {
        self.rule_index.get_or_init(|| RuleIndex::of(self))
    }

    /// Call this whenever the roster, the settings or the rules on a sheet have changed.
    pub fn refresh_rules(&mut self) {
        self.rule_index = Cached::default();
        for combatant in Arc::make_mut(&mut self.roster) {
            if let Some(sheet) = R::sheet_under(&combatant.sheet, &self.config.settings.game) {
                Arc::make_mut(combatant).sheet = sheet.into();
            }
        }
    }
}
