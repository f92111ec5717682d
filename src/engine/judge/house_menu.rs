//! Proposing custom and improvised actions.

use indexmap::{IndexMap, IndexSet};

use super::{
    check::{Check, Occasion},
    menu::Listing,
};
use crate::engine::{
    model::{Action, Combatant, CommonAction, IMPROVISE, Invitation, Scope, State},
    primitives::{AnyPosition, Area, AreaShape, Code, Cost, Id, Name, Place, Region, Slot},
    rules::{CustomAction, Relation},
    ruleset::Ruleset,
};

/// How far off the listed places of an area are, where it catches nobody. Farther ones can still be submitted.
const LISTED_RANGE: i32 = 6;
/// Around how many combatants places to aim an area at are looked for, nearest first.
const LISTED_MARKS: usize = 30;
/// How many amounts of `paid` are listed.
const LISTED_TIMES: i32 = 5;
const FEW_TARGETS: usize = 6;

/// Uses of one rule that differ in `field`. They are made as they are asked for, since the first often does.
pub struct Ways<'a, R: Ruleset> {
    field: Option<&'static str>,
    pub actions: Box<dyn Iterator<Item = Action<R>> + 'a>,
}

impl<'a, R: Ruleset> Ways<'a, R> {
    fn only(action: Action<R>) -> Self {
        Self { field: None, actions: Box::new(std::iter::once(action)) }
    }

    fn varying(field: &'static str, actions: impl Iterator<Item = Action<R>> + 'a) -> Self {
        Self { field: Some(field), actions: Box::new(actions) }
    }
}

impl CommonAction {
    pub(in crate::engine) fn custom(
        id: &Name,
        target: Option<Id>,
        targets: Vec<Id>,
        at: Option<AnyPosition>,
        paid: Option<i32>,
    ) -> Self {
        Self::Custom { id: id.clone(), target, targets, at, paid, using: Vec::new() }
    }
}

impl<'a, R: Ruleset> Check<'a, R> {
    /// The custom actions that the occasion offers.
    pub(in crate::engine) fn offered_rules<'i>(
        &self,
        invited: &'i Invitation,
    ) -> impl Iterator<Item = &'a CustomAction> + use<'a, 'i, R> {
        let unprompted = matches!(self.occasion, Occasion::Unprompted);
        self.state.custom_actions(self.actor).filter(move |rule| {
            unprompted && rule.trigger.is_none() || invited.custom.contains(&rule.id)
        })
    }

    pub(super) fn list_house_actions(
        &self,
        invited: &Invitation,
        brief: bool,
        listing: &mut Listing<R>,
    ) {
        for rule in self.offered_rules(invited) {
            for Ways { field, mut actions } in self.ways_to_use(rule, invited) {
                self.sift_with_options(field, &mut actions, &[], brief, listing);
            }
        }
        if matches!(self.occasion, Occasion::Unprompted)
            || invited.built_in.iter().any(|name| name == IMPROVISE)
        {
            self.list_improvising(listing);
        }
    }

    /// One group for each number of times that it can be paid for.
    pub(in crate::engine) fn ways_to_use<'w>(
        &'w self,
        rule: &'w CustomAction,
        invited: &'w Invitation,
    ) -> Vec<Ways<'w, R>> {
        let times = rule
            .times
            .as_ref()
            .map(|times| Scope::of(self.state, self.actor).value(times).clamp(1, LISTED_TIMES));
        (1..=times.unwrap_or(1))
            .map(|paid| self.ways_to_aim(rule, invited, times.map(|_| paid)))
            .collect()
    }

    fn ways_to_aim<'w>(
        &'w self,
        rule: &'w CustomAction,
        invited: &'w Invitation,
        paid: Option<i32>,
    ) -> Ways<'w, R> {
        let custom = move |target, targets, at| {
            Action::Common(CommonAction::custom(&rule.id, target, targets, at, paid))
        };
        if let Some((area, from)) = rule.area.zip(self.state.place_of(self.actor)) {
            let at = move |place| {
                custom(
                    None,
                    Vec::new(),
                    R::position_at(place).map(|position| AnyPosition::of(&position)),
                )
            };
            if area.shape == AreaShape::Burst && self.range_of(rule) == Some(0) {
                return Ways::only(custom(None, Vec::new(), None));
            }
            // Looking for places is slow, and of no use if the trouble is not the place.
            let is_possible = self
                .plan(&at(from))
                .err()
                .is_none_or(|refusal| refusal.code == Code::INVALID_TARGET);
            let places =
                if is_possible { self.places_to_aim_at(rule, area, from) } else { vec![from] };
            return Ways::varying("at", places.into_iter().map(at));
        }
        let Some(relation) = rule.target else {
            return Ways::only(custom(None, Vec::new(), None));
        };
        let others =
            self.likeliest_first(invited).filter(move |other| relation.holds(self.actor, other));
        let most =
            self.most_targets(rule).unwrap_or(if rule.area.is_some() { usize::MAX } else { 1 });
        if most == 1 && rule.area.is_none() {
            let aim = move |other: &Combatant<R>| custom(Some(other.id.clone()), Vec::new(), None);
            return Ways::varying("target", others.map(aim));
        }
        let alone = move |other: &Combatant<R>| custom(None, vec![other.id.clone()], None);
        let able = others.clone().filter(|other| {
            State::can_catch(self.actor, relation, other) && self.plan(&alone(other)).is_ok()
        });
        let together = self.most_that_go_together(
            able.take(most).map(|other| other.id.clone()).collect(),
            |targets| custom(None, targets, None),
        );
        let together = (together.len() > 1).then(|| custom(None, together, None));
        Ways::varying("targets", together.into_iter().chain(others.map(alone)))
    }

    /// Everyone, starting with those whom an offer is about.
    fn likeliest_first<'w>(
        &'w self,
        invited: &'w Invitation,
    ) -> impl Iterator<Item = &'w Combatant<R>> + Clone {
        let provoker = invited.provoker.as_ref();
        let first = [provoker, invited.culprit.as_ref().filter(|id| Some(*id) != provoker)];
        let rest = self.state.combatants().filter(move |other| !first.contains(&Some(&other.id)));
        first.into_iter().filter_map(|id| self.state.get(id?)).chain(rest)
    }

    /// A rule may ask more of its targets together than of each alone. This gives up the last few, until the rest will do.
    pub(in crate::engine) fn most_that_go_together(
        &self,
        mut targets: Vec<Id>,
        aim: impl Fn(Vec<Id>) -> Action<R>,
    ) -> Vec<Id> {
        while (2..=FEW_TARGETS).contains(&targets.len())
            && self.plan(&aim(targets.clone())).is_err()
        {
            targets.pop();
        }
        targets
    }

    /// One place for each set of combatants that the area can catch, the most telling first.
    fn places_to_aim_at(&self, rule: &CustomAction, area: Area, from: Place) -> Vec<Place> {
        let (state, range) = (self.state, self.range_of(rule).unwrap_or(i32::MAX));
        let Some(relation) = rule.target else {
            return R::places_within(state, from, range.min(LISTED_RANGE));
        };
        let is_burst = area.shape == AreaShape::Burst;
        let in_sight = state
            .combatants()
            .filter(|other| !other.profile.hidden && State::can_catch(self.actor, relation, other));
        let mut marks: Vec<_> = in_sight
            .filter(|other| is_burst || other.id != self.actor.id)
            .filter_map(|other| Some((state.place_of(other)?, other)))
            .collect();
        marks.sort_by_key(|(place, _)| R::distance(from, *place));
        marks.truncate(LISTED_MARKS);

        let around = |radius| {
            marks.iter().flat_map(move |(place, _)| R::places_within(state, *place, radius))
        };
        let near = around(0)
            .chain(around(if is_burst { area.size.min(3) } else { 1 }))
            .chain(R::places_within(state, from, 1));
        let mut distinct: IndexMap<Vec<usize>, Place> = IndexMap::new();
        for at in
            near.collect::<IndexSet<_>>().into_iter().filter(|at| R::distance(from, *at) <= range)
        {
            let region = Region { area, from, at };
            let caught: Vec<_> = (0..marks.len())
                .filter(|index| state.covers(region, marks[*index].0, self.effort))
                .collect();
            if !distinct.contains_key(&caught)
                && self.require_region(&rule.id, None, region).is_ok()
            {
                distinct.insert(caught, at);
            }
        }
        let is_meant =
            |index: &usize| relation != Relation::Anyone || marks[*index].1.is_enemy_of(self.actor);
        distinct.sort_by_cached_key(|caught, _| {
            caught.iter().map(|index| if is_meant(index) { -1 } else { 1 }).sum::<i32>()
        });
        distinct.into_values().collect()
    }

    /// One form is enough, but it must be a legal one if any is: so also from each part of the
    /// turn's budget, free, and with each trait.
    fn list_improvising(&self, listing: &mut Listing<R>) {
        let improvise = |cost: Option<Cost>, traits: Vec<Name>| {
            let description = "Something else".into();
            Action::Common(CommonAction::Improvise {
                description,
                target: None,
                cost,
                traits,
                check: None,
            })
        };
        let traits = R::CATALOG.traits.iter().map(|topic| vec![topic.name.into()]);
        let traits = std::iter::once(Vec::new()).chain(traits);
        let from_budget = R::CATALOG.turn_pools.iter().map(|pool| Some(Cost::of(pool, 1)));
        let costs = std::iter::once(None).chain(from_budget).chain([Some(Cost::default())]);
        let mut forms = traits
            .flat_map(|traits| costs.clone().map(move |cost| improvise(cost, traits.clone())));
        self.sift(None, &mut forms, &[], true, listing);
    }
}
