//! Which house rules hold for whom.

use super::{combatant::Combatant, state::State};
use crate::engine::{
    primitives::Name,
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
        custom.filter_map(|held| self.meaning(bearer, &held.name))
    }

    /// What a custom condition means for its bearer: what the table's settings say, or else what it was given with.
    pub fn meaning(&self, bearer: &Combatant<R>, name: &Name) -> Option<&CustomCondition> {
        self.table_settings().house_rules.condition(name).or_else(|| {
            match bearer.meanings.get(name) {
                Some(index) => self.definitions.get(*index).map(|rule| &**rule),
                // Format 1 kept no meanings, and took the first sheet's.
                None => self.all_house_rules().find_map(|rules| rules.condition(name)),
            }
        })
    }
}
