//! The names that a rule may use.

use std::{collections::HashSet, sync::Arc};

use indexmap::IndexSet;

use crate::engine::{
    effects::{Effect, SAVE},
    model::{Config, IMPROVISE, State},
    primitives::{Code, Name, Refusal, refusal},
    rules::{CustomAction, HouseRules},
    ruleset::{LEARNED, Ruleset},
};

/// The game's own names, and all that the table and the sheets define.
#[derive(Clone)]
pub struct Vocabulary<R: Ruleset> {
    pub(super) pools: IndexSet<Name>,
    conditions: IndexSet<Name>,
    pub(super) built_in: IndexSet<Name>,
    /// Those of them that only a passive can teach.
    pub(super) learned: IndexSet<Name>,
    custom: IndexSet<Name>,
    stats: IndexSet<Name>,
    marks: IndexSet<Name>,
    creatures: IndexSet<Name>,
    zones: IndexSet<Name>,
    /// What a creature's sheet is filled in from.
    pub(super) config: Arc<Config<R>>,
}

/// Refuses a `name` that is not among the `known`.
pub(in crate::engine) fn one_of<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Refusal> {
    if known.clone().any(|known| known == name) {
        Ok(())
    } else {
        Err(Refusal::unknown(what, name, known))
    }
}

/// Validates each of `items`, which stand in a list at `path`.
pub(in crate::engine) fn each<T>(
    path: &str,
    items: &[T],
    validate: impl Fn(&T) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let validate = |(index, item)| {
        validate(item).map_err(|refusal: Refusal| refusal.at(format_args!("{path}/{index}")))
    };
    items.iter().enumerate().try_for_each(validate)
}

pub(in crate::engine) fn field(path: &str, verdict: Result<(), Refusal>) -> Result<(), Refusal> {
    verdict.map_err(|refusal| refusal.at(path))
}

/// Refuses what could never work, and says `why`.
pub(in crate::engine) fn never_unless(works: bool, why: &str) -> Result<(), Refusal> {
    if works {
        Ok(())
    } else {
        Err(refusal!(Code::INVALID, "This could never work: {why}.", why = why))
    }
}

pub(in crate::engine) fn needs_positions<R: Ruleset>() -> Result<(), Refusal> {
    never_unless(R::HAS_PLACES, "this game has no map or positions")
}

pub(super) fn texts(names: &IndexSet<Name>) -> impl Iterator<Item = &str> + Clone {
    names.iter().map(|name| &**name)
}

fn among(what: &str, name: &str, sets: &[&IndexSet<Name>]) -> Result<(), Refusal> {
    if sets.iter().any(|set| set.contains(name)) {
        return Ok(());
    }
    Err(Refusal::unknown(what, name, sets.iter().flat_map(|set| texts(set))))
}

impl<R: Ruleset> Vocabulary<R> {
    pub fn of(state: &State<R>) -> Self {
        let (catalog, actions) = (R::CATALOG, (R::CATALOG.actions)());
        let learned =
            actions.iter().filter(|action| action.traits.iter().any(|own| own == LEARNED));
        let marks =
            catalog.traits.iter().chain(catalog.marks).map(|topic| topic.name).chain([SAVE]);
        let mut vocabulary = Self {
            pools: catalog.pools.iter().map(|pool| pool.name.into()).collect(),
            conditions: catalog.conditions.iter().map(|condition| condition.name.into()).collect(),
            learned: learned.map(|action| action.kind.clone()).collect(),
            built_in: actions.into_iter().map(|action| action.kind).collect(),
            custom: [IMPROVISE.into()].into(),
            stats: (catalog.stats)().into_iter().collect(),
            marks: marks.map(Name::from).collect(),
            creatures: (catalog.bestiary)().iter().map(|creature| creature.id.clone()).collect(),
            zones: state.zones.iter().map(|zone| zone.id.clone()).collect(),
            config: state.config.clone(),
        };
        vocabulary.learn_rules(&state.table_settings().house_rules);
        let mut sheets = HashSet::new();
        state
            .combatants()
            .filter(|one| sheets.insert(Arc::as_ptr(&one.sheet)))
            .for_each(|one| vocabulary.learn_sheet(&one.sheet));
        vocabulary
    }

    pub(super) fn learn_sheet(&mut self, sheet: &R::Sheet) {
        self.stats.extend(R::own_stats(sheet));
        self.marks.extend(R::own_marks(sheet));
        self.marks.extend(R::stock_passives(sheet).map(|passive| passive.id.clone()));
        State::<R>::sheet_rules(sheet).for_each(|rules| self.learn_rules(rules));
        R::gear_rules(sheet).into_iter().for_each(|(_, rules)| self.learn_rules(rules));
    }

    fn learn_rules(&mut self, rules: &HouseRules) {
        self.pools.extend(rules.pools.iter().map(|pool| pool.id.clone()));
        self.conditions.extend(rules.conditions.iter().map(|condition| condition.id.clone()));
        self.custom.extend(rules.actions.iter().map(|action| action.id.clone()));
        self.marks.extend(rules.passives.iter().map(|passive| passive.id.clone()));
        self.creatures.extend(rules.creatures.iter().map(|creature| creature.id.clone()));
        let upkeep =
            rules.conditions.iter().flat_map(|condition| Effect::flatten(&condition.each_turn));
        let effects = rules.actions.iter().flat_map(CustomAction::all_effects).chain(upkeep);
        self.zones.extend(effects.filter_map(|effect| {
            if let Effect::Zone(zone) = effect { Some(zone.id.clone()) } else { None }
        }));
    }

    pub(in crate::engine) fn condition(&self, name: &Name) -> Result<(), Refusal> {
        among("condition", name, &[&self.conditions])
    }

    pub(in crate::engine) fn pool(&self, name: &str) -> Result<(), Refusal> {
        among("pool", name, &[&self.pools])
    }

    pub(in crate::engine) fn action(&self, name: &Name) -> Result<(), Refusal> {
        among("action", name, &[&self.built_in, &self.custom])
    }

    pub(in crate::engine) fn creature(&self, name: &Name) -> Result<(), Refusal> {
        among("creature", name, &[&self.creatures])
    }

    pub(super) fn zone(&self, name: &Name) -> Result<(), Refusal> {
        among("zone", name, &[&self.zones])
    }

    pub(super) fn stat(&self, name: &Name) -> Result<(), Refusal> {
        among("stat", name, &[&self.stats])
    }

    pub(super) fn action_or_mark(&self, name: &Name) -> Result<(), Refusal> {
        among("action or mark", name, &[&self.built_in, &self.custom, &self.marks])
    }

    /// A number that a combatant has.
    pub(super) fn number(&self, name: &Name, others: &[&'static str]) -> Result<(), Refusal> {
        if name.strip_prefix("max_").is_some_and(|pool| self.pools.contains(pool)) {
            return Ok(());
        }
        let others = others.iter().map(|name| Name::from(*name)).collect();
        among(
            "stat, pool or condition",
            name,
            &[&self.stats, &self.pools, &self.conditions, &others],
        )
    }
}
