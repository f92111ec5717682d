//! Whom a custom action falls on: one target, several, or everyone in an area.

use super::check::{Catch, Check};
use crate::engine::{
    primitives::{AnyPosition, AreaShape, Code, Id, Name, Place, Refusal, Region, refusal},
    rules::{CustomAction, Relation},
    ruleset::Ruleset,
};

/// How a submission aims a custom action.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub target: Option<&'a Id>,
    pub targets: &'a [Id],
    pub at: Option<&'a AnyPosition>,
    /// Those whom its area passes over.
    pub spared: &'a [Id],
}

/// Whom that comes to.
#[derive(Default)]
pub(super) struct Aimed {
    /// Those whom anyone at the table may be told of.
    pub targets: Vec<Id>,
    pub catch: Option<Catch>,
}

impl<R: Ruleset> Check<'_, R> {
    pub(super) fn aim(
        &self,
        rule: &CustomAction,
        range: Option<i32>,
        aim: Aim,
    ) -> Result<Aimed, Refusal> {
        let given = [aim.target.is_some(), !aim.targets.is_empty(), aim.at.is_some()];
        if given.into_iter().filter(|given| *given).count() > 1 {
            return Err(refusal!(Code::INVALID, "Give only one of `target`, `targets` and `at`.")
                .at("/action"));
        }
        let named = aim.target.map_or(aim.targets, std::slice::from_ref);
        match (rule.area, self.state.place_of(self.actor)) {
            (Some(area), Some(from)) if aim.targets.is_empty() => {
                let region = Region { area, from, at: self.aimed_place(rule, range, from, aim)? };
                self.require_region(&rule.id, range, region)?;
                Ok(self.catch(rule, region, aim.spared))
            }
            _ if aim.at.is_some() => {
                let why = if rule.area.is_some() { "there is no map" } else { "it has no area" };
                Err(refusal!(
                    Code::INVALID,
                    "{action} is not aimed with `at`, since {why}.",
                    action = &rule.id,
                    why = why
                )
                .at("/action/at"))
            }
            (Some(_), _) => {
                self.require(self.state.map().is_none(), || {
                    refusal!(
                        Code::INVALID,
                        "On a map, the area of {action} is aimed with `at`.",
                        action = &rule.id
                    )
                    .at("/action/targets")
                })?;
                let targets = self.name_targets(rule, named, usize::MAX)?;
                Ok(Aimed { catch: Some(Catch { ids: targets.clone(), region: None }), targets })
            }
            (None, _) => {
                let usual = if self.asked.is_forced_rule { usize::MAX } else { 1 };
                Ok(Aimed { targets: self.name_targets(rule, named, usual)?, catch: None })
            }
        }
    }

    /// `usual` is how many it can have if it does not say.
    fn name_targets(
        &self,
        rule: &CustomAction,
        named: &[Id],
        usual: usize,
    ) -> Result<Vec<Id>, Refusal> {
        let (action, code) = (&rule.id, Code::INVALID_TARGET);
        let relation = match (rule.target, named.is_empty()) {
            (None, true) => return Ok(Vec::new()),
            (Some(Relation::Owner), true) => return Ok(vec![self.actor.id.clone()]),
            (None, false) => {
                return Err(refusal!(code, "{action} takes no target.", action = action));
            }
            (Some(_), true) if rule.area.is_some() => {
                return Err(refusal!(
                    code,
                    "With no map, `targets` must say whom {action} catches.",
                    action = action
                ));
            }
            (Some(_), true) => {
                return Err(refusal!(code, "{action} needs a target.", action = action));
            }
            (Some(relation), false) => relation,
        };
        let most = self.most_targets(rule).unwrap_or(usual);
        self.require(named.len() <= most, || {
            refusal!(
                code,
                "The most targets that {action} can have is {most}, and this names {count}.",
                action = action,
                most = most,
                count = named.len()
            )
        })?;
        self.effort.charge(named.len() * (named.len() / 4 + self.state.lookup_effort()))?;
        for (index, id) in named.iter().enumerate() {
            self.require(relation.holds(self.actor, self.combatant(id)?), || {
                refusal!(
                    code,
                    "{action} cannot be aimed at {target}.",
                    action = action,
                    target = id
                )
            })?;
            if named.iter().take(index).any(|earlier| earlier == id) {
                return Err(refusal!(code, "{target} is named twice.", target = id));
            }
        }
        Ok(named.to_vec())
    }

    fn aimed_place(
        &self,
        rule: &CustomAction,
        range: Option<i32>,
        from: Place,
        aim: Aim,
    ) -> Result<Place, Refusal> {
        let is_burst = rule.area.is_some_and(|area| area.shape == AreaShape::Burst);
        let place = match (aim.at, aim.target) {
            (Some(at), _) => {
                Some(self.state.read_place(at).map_err(|refusal| refusal.at("/action/at"))?)
            }
            (None, Some(id)) => self.state.place_of(self.combatant(id)?),
            (None, None) => {
                (is_burst && (range == Some(0) || self.asked.is_forced_rule)).then_some(from)
            }
        };
        place.ok_or_else(|| {
            refusal!(
                Code::INVALID_TARGET,
                "{action} needs `at`, the place to aim it at.",
                action = &rule.id
            )
            .at("/action/at")
        })
    }

    pub(super) fn require_region(
        &self,
        action: &Name,
        range: Option<i32>,
        region: Region,
    ) -> Result<(), Refusal> {
        let (state, distance) = (self.state, R::distance(region.from, region.at));
        self.require(range.is_none_or(|range| distance <= range), || {
            refusal!(
                Code::OUT_OF_RANGE,
                "That place is {distance} away; {action} reaches {limit}.",
                distance = distance,
                action = action,
                limit = range.unwrap_or(0)
            )
        })?;
        if region.area.shape == AreaShape::Burst {
            return self.require(R::has_line(state, region.from, region.at, self.effort), || {
                refusal!(
                    Code::OUT_OF_RANGE,
                    "A wall keeps {action} from that place.",
                    action = action
                )
            });
        }
        self.require(
            R::places_within(state, region.from, 1)
                .into_iter()
                .any(|place| R::is_ahead(region, place)),
            || {
                refusal!(
                    Code::INVALID_TARGET,
                    "{action} must be aimed in some direction.",
                    action = action
                )
            },
        )
    }

    /// The hidden are caught too, after the rest, whether or not the caller knows of them.
    fn catch(&self, rule: &CustomAction, region: Region, spared: &[Id]) -> Aimed {
        let caught = rule
            .target
            .map(|relation| self.whole.caught(self.actor, relation, region, self.effort));
        let is_in_sight = |id: &Id| {
            *id == self.actor.id || self.whole.get(id).is_some_and(|one| !one.profile.hidden)
        };
        let (mut targets, hidden): (Vec<_>, Vec<_>) =
            caught.into_iter().flatten().filter(|id| !spared.contains(id)).partition(is_in_sight);
        let most = self.most_targets(rule).unwrap_or(usize::MAX);
        targets.truncate(most);
        let ids = targets.iter().cloned().chain(hidden).take(most).collect();
        Aimed { targets, catch: Some(Catch { ids, region: Some(region) }) }
    }
}
