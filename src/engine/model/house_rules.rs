//! Which house rules hold for whom.

use super::{combatant::Combatant, state::State};
use crate::engine::{
    rules::{CustomAction, CustomCondition, CustomPool, HouseRules, Relation},
    ruleset::Ruleset,
};

impl Relation {
    pub fn holds<R: Ruleset>(self, owner: &Combatant<R>, other: &Combatant<R>) -> bool {
        match self {
            Self::Owner => owner.id == other.id,
            Self::Ally => owner.id != other.id && owner.side == other.side,
            Self::Friend => owner.side == other.side,
            Self::Enemy => owner.side != other.side,
            Self::Anyone => true,
        }
    }
}

impl<R: Ruleset> State<R> {
    /// The rules that hold for `owner`: its sheet's, which win, and then the table's.
    pub(super) fn rules_for<'a>(&'a self, sheet: &'a R::Sheet) -> [&'a HouseRules; 2] {
        [R::house_rules(sheet), &self.table_settings().house_rules]
    }

    pub fn custom_actions<'a>(
        &'a self,
        owner: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a CustomAction> {
        let [own, table] = self.rules_for(&owner.sheet);
        let shared =
            table.actions.iter().filter(|rule| own.actions.iter().all(|o| o.id != rule.id));
        own.actions
            .iter()
            .chain(shared)
            .filter(|rule| rule.side.is_none_or(|side| side == owner.side))
    }

    /// Every custom condition in the fight: one sheet's action may put its condition on anyone.
    fn custom_conditions(&self) -> impl Iterator<Item = &CustomCondition> {
        self.all_house_rules().flat_map(|rules| &rules.conditions)
    }

    pub(in crate::engine) fn all_house_rules(&self) -> impl Iterator<Item = &HouseRules> {
        let sheets = self.combatants().map(|combatant| R::house_rules(&combatant.sheet));
        std::iter::once(&self.table_settings().house_rules).chain(sheets)
    }

    pub(in crate::engine) fn custom_pools<'a>(
        &'a self,
        owner: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a CustomPool> {
        let [own, table] = self.rules_for(&owner.sheet);
        own.pools
            .iter()
            .chain(table.pools.iter().filter(|rule| own.pools.iter().all(|o| o.id != rule.id)))
    }

    /// The definitions of the custom conditions that `bearer` has.
    pub(in crate::engine) fn house_conditions<'a>(
        &'a self,
        bearer: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a CustomCondition> {
        let custom = bearer
            .conditions
            .iter()
            .filter(|held| R::CATALOG.conditions.iter().all(|c| held.name != c.name));
        custom.filter_map(|held| self.custom_conditions().find(|rule| rule.id == held.name))
    }
}
