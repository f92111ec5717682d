//! Which house rules hold for whom.

use super::{combatant::Combatant, house_frame::Hit, state::State};
use crate::engine::{
    primitives::Name,
    rules::{
        ANY_DAMAGE, Creature, CustomAction, CustomCondition, CustomPool, HouseRules, Relation,
        Resistance,
    },
    ruleset::Ruleset,
};

impl Relation {
    pub fn takes_enemies(self) -> bool {
        matches!(self, Self::Enemy | Self::Anyone)
    }

    #[inline]
    pub fn holds<R: Ruleset>(self, owner: &Combatant<R>, other: &Combatant<R>) -> bool {
        match self {
            Self::Owner => owner.id == other.id,
            Self::Ally => owner.id != other.id && !owner.is_enemy_of(other),
            Self::Friend => !owner.is_enemy_of(other),
            Self::Enemy => owner.is_enemy_of(other),
            Self::Anyone => true,
        }
    }
}

impl<R: Ruleset> State<R> {
    /// The rules that hold for `owner`: its sheet's, which win, and then the table's.
    #[inline]
    pub(in crate::engine) fn rules_for<'a>(&'a self, sheet: &'a R::Sheet) -> [&'a HouseRules; 2] {
        [R::house_rules(sheet), &self.table_settings().house_rules]
    }

    /// A sheet's own rules, and then those that the game gives it.
    pub fn sheet_rules(sheet: &R::Sheet) -> impl Iterator<Item = &HouseRules> {
        std::iter::once(R::house_rules(sheet)).chain(R::stock_rules(sheet))
    }

    /// Its sheet's, the table's and then the game's. Each takes the place of a later one with its id.
    pub fn custom_actions<'a>(
        &'a self,
        owner: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a CustomAction> {
        let [own, table] = self.rules_for(&owner.sheet);
        let shared = table.actions.iter().filter(|rule| own.action(&rule.id).is_none());
        let stock = R::stock_rules(&owner.sheet)
            .flat_map(|rules| &rules.actions)
            .filter(|rule| own.action(&rule.id).or(table.action(&rule.id)).is_none());
        own.actions
            .iter()
            .chain(shared)
            .chain(stock)
            .filter(|rule| rule.side.is_none_or(|side| side == owner.side))
    }

    pub fn custom_action<'a>(
        &'a self,
        owner: &'a Combatant<R>,
        id: &str,
    ) -> Option<&'a CustomAction> {
        self.custom_actions(owner).find(|rule| rule.id == id)
    }

    /// What `summoner` means by an id: its own creature, the table's or anyone's, or the bestiary's.
    pub(in crate::engine) fn creature<'a>(
        &'a self,
        summoner: &'a Combatant<R>,
        id: &Name,
    ) -> Option<&'a Creature> {
        let rules = std::iter::once(R::house_rules(&summoner.sheet)).chain(self.all_house_rules());
        rules
            .flat_map(|rules| &rules.creatures)
            .chain((R::CATALOG.bestiary)())
            .find(|creature| creature.id == *id)
    }

    fn resistances<'a>(
        &'a self,
        bearer: &'a Combatant<R>,
        to: &'a str,
    ) -> impl Iterator<Item = Resistance> {
        let own = Self::sheet_rules(&bearer.sheet)
            .chain([&self.table_settings().house_rules])
            .map(|rules| &rules.resistances);
        let all = own.chain(self.house_conditions(bearer).map(|rule| &rule.resistances));
        all.filter_map(move |resistances| resistances.get(to).copied())
    }

    pub(in crate::engine) fn is_immune(&self, bearer: &Combatant<R>, condition: &str) -> bool {
        self.resistances(bearer, condition).any(|resistance| resistance == Resistance::IMMUNE)
    }

    /// The condition that keeps one of `bearer`'s pools from going down, if one does.
    pub fn lock_on<'a>(&'a self, bearer: &'a Combatant<R>, pool: &str) -> Option<&'a Name> {
        self.house_conditions(bearer)
            .find(|rule| rule.locks.iter().any(|own| own == pool))
            .map(|rule| &rule.id)
    }

    /// What its target's resistances leave of a hit. They may name its kind, its form, or any damage.
    pub(in crate::engine) fn after_resistances(&self, hit: &Hit) -> i32 {
        let Some(target) = self.get(&hit.target).filter(|_| hit.amount > 0) else { return 0 };
        let names = hit.kind.as_deref().into_iter().chain([&*hit.form, ANY_DAMAGE]);
        Resistance::lessen(
            &names.flat_map(|name| self.resistances(target, name)).collect::<Vec<_>>(),
            hit.amount,
        )
    }

    pub fn all_house_rules(&self) -> impl Iterator<Item = &HouseRules> {
        let sheets = self.combatants().flat_map(|combatant| Self::sheet_rules(&combatant.sheet));
        std::iter::once(&self.table_settings().house_rules).chain(sheets)
    }

    pub fn custom_pools<'a>(
        &'a self,
        owner: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a CustomPool> {
        let [own, table] = self.rules_for(&owner.sheet);
        own.pools
            .iter()
            .chain(table.pools.iter().filter(|rule| own.pools.iter().all(|o| o.id != rule.id)))
    }

    /// The definitions of the custom conditions that `bearer` has.
    #[inline]
    pub(in crate::engine) fn house_conditions<'a>(
        &'a self,
        bearer: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a CustomCondition> {
        let are_any = self.rule_index().has_conditions || !self.definitions.is_empty();
        let held = if are_any { &bearer.conditions[..] } else { &[] };
        let custom =
            held.iter().filter(|held| R::CATALOG.conditions.iter().all(|c| held.name != c.name));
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
