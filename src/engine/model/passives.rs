//! Which passives apply to a roll or an action, and what they add.

use serde::{Deserialize, Serialize};

use super::{
    combatant::Combatant,
    scope::{Numbers, Scope},
    state::State,
};
use crate::engine::{
    primitives::{Name, Term},
    rules::{Filter, Passive},
    ruleset::Ruleset,
};
/// An action, as filters and triggers see it. A game's frame for an action is one.
pub trait Deed {
    /// Whether it is the action of this name, or one of the sort that this mark stands for.
    fn is(&self, name: &str) -> bool;

    /// Whether it bears a mark for some other reason, such as its weapon.
    fn is_marked(&self, _mark: &str) -> bool {
        false
    }

    fn engaged(&self) -> &[Engaged] {
        &[]
    }

    /// How well it went.
    fn degree(&self) -> i32 {
        0
    }

    fn bears(&self, mark: &str) -> bool {
        self.is(mark)
            || self.is_marked(mark)
            || self.engaged().iter().any(|engaged| engaged.id == mark)
    }
}

/// An action of which nothing is known but its name.
impl Deed for Name {
    fn is(&self, name: &str) -> bool {
        self == name
    }
}

/// A passive that was bought with an action, or that offered it or was set off with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Engaged {
    pub id: Name,
    pub paid: i32,
    /// The degree of the action that set it off.
    pub amount: i32,
}

/// What a passive's filter is held to.
pub struct Circumstances<'a, R: Ruleset> {
    pub deed: Option<&'a dyn Deed>,
    /// The deed is the other party's.
    pub defending: bool,
    pub other: Option<&'a Combatant<R>>,
    pub roll: Option<&'a str>,
    pub stats: &'a [&'a str],
}

impl<R: Ruleset> Clone for Circumstances<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Ruleset> Copy for Circumstances<'_, R> {}

impl<'a, R: Ruleset> Circumstances<'a, R> {
    /// For a roll that belongs to no action.
    pub const NONE: Self =
        Self { deed: None, defending: false, other: None, roll: None, stats: &[] };

    pub fn acting(deed: &'a dyn Deed, target: Option<&'a Combatant<R>>) -> Self {
        Self { deed: Some(deed), other: target, ..Self::NONE }
    }

    pub fn defending(deed: &'a dyn Deed, actor: Option<&'a Combatant<R>>) -> Self {
        Self { defending: true, ..Self::acting(deed, actor) }
    }

    pub fn rolling(self, purpose: &'a str, stats: &'a [&'a str]) -> Self {
        Self { roll: Some(purpose), stats, ..self }
    }
}

/// A passive that applies, with the numbers that its formulas read.
pub struct Applying<'a, R: Ruleset> {
    pub rule: &'a Passive,
    pub scope: Scope<'a, R>,
}

impl Filter {
    /// Whether the action is of a sort that it takes, whoever it is aimed at.
    pub(in crate::engine) fn suits(&self, deed: &dyn Deed) -> bool {
        (self.actions.is_empty() || self.actions.iter().any(|name| deed.is(name)))
            && self.with.iter().all(|mark| deed.bears(mark))
            && !self.unless.iter().any(|mark| deed.bears(mark))
    }

    /// Whether all but what it asks of the roll holds.
    pub(in crate::engine) fn holds<R: Ruleset>(
        &self,
        bearer: &Combatant<R>,
        now: &Circumstances<R>,
        scope: &Scope<R>,
    ) -> bool {
        let is_the_action =
            || self.defending == now.defending && now.deed.is_some_and(|deed| self.suits(deed));
        (!self.is_about_an_action() || is_the_action())
            && self
                .against
                .is_none_or(|relation| now.other.is_some_and(|other| relation.holds(bearer, other)))
            && self.within.is_none_or(|range| {
                now.other.is_some_and(|other| scope.state.is_within(bearer, other, range))
            })
            && self.formula.as_ref().is_none_or(|formula| scope.value(formula) > 0)
    }

    fn suits_roll<R: Ruleset>(&self, now: &Circumstances<R>) -> bool {
        (self.rolls.is_empty() || self.rolls.iter().any(|roll| Some(&**roll) == now.roll))
            && (self.stats.is_empty() || self.stats.iter().any(|stat| now.stats.contains(&&**stat)))
    }
}

impl Passive {
    /// Whether `owner` has the condition and the gear that it asks for.
    pub fn is_ready<R: Ruleset>(&self, owner: &Combatant<R>) -> bool {
        self.requires.as_ref().is_none_or(|condition| owner.has(condition))
            && self.needs.iter().all(|need| R::has_in_hand(&owner.sheet, need))
    }

    pub(in crate::engine) fn scope<'a, R: Ruleset>(
        &self,
        state: &'a State<R>,
        owner: &'a Combatant<R>,
        other: Option<&'a Combatant<R>>,
        engaged: Option<&Engaged>,
    ) -> Scope<'a, R> {
        let (paid, amount) = engaged.map_or((1, 0), |engaged| (engaged.paid, engaged.amount));
        let rank = self.requires.as_ref().map_or(0, |condition| owner.rank(condition));
        Scope {
            state,
            owner: Some(owner),
            target: other,
            numbers: Numbers { degree: 0, rank, paid, amount },
        }
    }
}

impl<R: Ruleset> State<R> {
    /// Those of the sheet, the table and the game's stock rules. Each takes the place of a later one with its id.
    pub fn house_passives<'a>(
        &'a self,
        owner: &'a Combatant<R>,
    ) -> impl Iterator<Item = &'a Passive> + Clone {
        let [own, table] = self.rules_for(&owner.sheet);
        let shared = table.passives.iter().filter(|rule| own.passive(&rule.id).is_none());
        let stock = R::stock_rules(&owner.sheet)
            .flat_map(|rules| &rules.passives)
            .filter(|rule| own.passive(&rule.id).or(table.passive(&rule.id)).is_none());
        own.passives
            .iter()
            .chain(shared)
            .chain(stock)
            .filter(|rule| rule.side.is_none_or(|side| side == owner.side))
    }

    /// The game's own for `owner`, and then the house's, which take the place of any with the same id.
    #[inline]
    pub fn passives<'a>(&'a self, owner: &'a Combatant<R>) -> impl Iterator<Item = &'a Passive> {
        let has_house = self.rule_index().has_passives;
        let is_replaced = move |rule: &Passive| {
            let [own, table] = self.rules_for(&owner.sheet);
            own.passives.iter().chain(&table.passives).any(|other| {
                other.id == rule.id && other.side.is_none_or(|side| side == owner.side)
            })
        };
        // Boxed, since this is called all the time and that iterator is slow to move.
        let mut house = has_house.then(|| Box::new(self.house_passives(owner)));
        R::stock_passives(&owner.sheet)
            .filter(move |rule| !has_house || !is_replaced(rule))
            .chain(std::iter::from_fn(move || house.as_mut()?.next()))
    }

    /// Those of the passives that are `wanted` which apply to `bearer` now: its own, its conditions', and auras.
    pub fn applying<'a>(
        &'a self,
        bearer: &'a Combatant<R>,
        now: &Circumstances<'a, R>,
        wanted: &dyn Fn(&Passive) -> bool,
    ) -> Vec<Applying<'a, R>> {
        let mut found: Vec<Applying<R>> = Vec::new();
        if !self.rule_index().has_passives
            && self.house_conditions(bearer).next().is_none()
            && R::stock_passives(&bearer.sheet).next().is_none()
        {
            return found;
        }
        let mut consider = |rule: &'a Passive, scope: Scope<'a, R>| {
            if rule.when.suits_roll(now)
                && rule.when.holds(bearer, now, &scope)
                && found.iter().all(|other| other.rule.id != rule.id)
            {
                found.push(Applying { rule, scope });
            }
        };
        let engaged = now.deed.filter(|_| !now.defending).map_or(&[][..], Deed::engaged);
        self.passives(bearer).for_each(|rule| {
            if rule.aura.is_some() || engaged.is_empty() && rule.is_latent() || !wanted(rule) {
                return;
            }
            let engaged = engaged.iter().find(|engaged| engaged.id == rule.id);
            if if rule.is_latent() { engaged.is_some() } else { rule.is_ready(bearer) } {
                consider(rule, rule.scope(self, bearer, now.other, engaged));
            }
        });
        for condition in self.house_conditions(bearer) {
            for rule in
                condition.passives.iter().filter(|rule| wanted(rule) && rule.is_ready(bearer))
            {
                let mut scope = rule.scope(self, bearer, now.other, None);
                scope.numbers.rank = bearer.rank(&condition.id);
                consider(rule, scope);
            }
        }
        for (rule, owner) in self.auras_on(bearer).filter(|(rule, _)| wanted(rule)) {
            consider(rule, rule.scope(self, owner, now.other, None));
        }
        found
    }

    /// One who is hidden has no aura on those in sight, since it would give that one away.
    fn auras_on<'a>(
        &'a self,
        bearer: &'a Combatant<R>,
    ) -> impl Iterator<Item = (&'a Passive, &'a Combatant<R>)> {
        let owners = if self.rule_index().has_auras { &self.roster[..] } else { &[] };
        let all = owners
            .iter()
            .map(|owner| &**owner)
            .flat_map(|owner| self.house_passives(owner).map(move |rule| (rule, owner)));
        all.filter(move |(rule, owner)| {
            rule.aura.is_some_and(|aura| {
                aura.to.holds(owner, bearer)
                    && aura.range.is_none_or(|range| self.is_within(owner, bearer, range))
            }) && owner.is_standing()
                && (!owner.profile.hidden || bearer.profile.hidden)
                && rule.is_ready(owner)
        })
    }

    /// What passives add to `value`: one of the game's `modifier_targets` or `values`.
    pub fn adjustments(
        &self,
        bearer: &Combatant<R>,
        now: &Circumstances<R>,
        value: &str,
    ) -> Vec<Term> {
        let applying = self.applying(bearer, now, &|rule| rule.adds.keys().any(|own| own == value));
        if applying.is_empty() {
            return Vec::new();
        }
        let term = |one: Applying<R>| {
            Some(Term::new(&one.rule.id, one.scope.value(one.rule.adds.get(value)?)))
        };
        applying.into_iter().filter_map(term).filter(|term| term.amount != 0).collect()
    }

    pub fn adjustment(&self, bearer: &Combatant<R>, now: &Circumstances<R>, value: &str) -> i32 {
        Term::sum(&self.adjustments(bearer, now, value))
    }

    /// What passives and modifiers together add to one of the game's `modifier_targets`.
    pub fn roll_terms(
        &self,
        roller: &Combatant<R>,
        now: &Circumstances<R>,
        target: &str,
    ) -> Vec<Term> {
        let mut terms = self.adjustments(roller, now, target);
        terms.extend(self.modifiers(roller, now.roll.unwrap_or_default(), target));
        terms
    }

    /// The highest stat that a passive lets `roller` use in place of `stat`, if any is higher.
    pub fn stand_in<'a>(
        &'a self,
        roller: &'a Combatant<R>,
        now: &Circumstances<'a, R>,
        stat: &str,
    ) -> Option<&'a Name> {
        let applying = self.applying(roller, now, &|rule| {
            rule.stand_in.is_some() && rule.when.stats.iter().any(|own| own == stat)
        });
        let best = applying
            .into_iter()
            .filter_map(|one| one.rule.stand_in.as_ref())
            .max_by_key(|other| R::stat(&roller.sheet, other))?;
        (R::stat(&roller.sheet, best) > R::stat(&roller.sheet, stat)).then_some(best)
    }

    /// Whether any rule in the fight changes a cost. A condition can outlast the sheet that defined it.
    pub(in crate::engine) fn may_change_costs(&self) -> bool {
        self.rule_index().changes_costs || !self.definitions.is_empty()
    }

    /// Whether anything may change what `actor` pays, beyond the options that it buys.
    pub fn has_changed_costs(&self, actor: &Combatant<R>) -> bool {
        if !self.may_change_costs() {
            return false;
        }
        let conditions = self.house_conditions(actor).flat_map(|condition| &condition.passives);
        let mut all = self
            .passives(actor)
            .chain(conditions)
            .chain(self.auras_on(actor).map(|(rule, _)| rule));
        all.any(|rule| rule.cost_changes().next().is_some())
    }
}
