//! Turns a submitted action into an [`Act`] and its price.

use super::{Judge, Judged, answers, given, needs};
use crate::{
    engine::{
        judge::Plan,
        primitives::{Code, Cost, Name, Refusal, Term, refusal},
        rules::Timing,
    },
    rulesets::sky::{
        Combatant, Sky,
        action::Action,
        catalog::{Access, Basic, UNCOUNTERABLE, Verb, hands_needed},
        combatant::{EVADING, HIDDEN, RECEPTIVE},
        dice::{AWARENESS, ActionDie, SPIRIT, Thresholds},
        edition::Edition,
        map::{Destination, Map, Position},
        resolve::{Act, Bar, Blow, Frame, Test, TurnUse},
        sheet::{ArmamentKind, Kind},
    },
};

/// One way to come by an action.
pub struct Attempt<'a, 'c, E: Edition> {
    pub check: &'a Judge<'c, E>,
    pub action: &'a Action,

    pub turn: TurnUse,
}

impl<'c, E: Edition> Attempt<'_, 'c, E> {
    pub fn plan(&self) -> Judged<E> {
        let Self { check, action, .. } = *self;
        let (name, basic) = (Name::from(action.verb), action.verb.basic());
        needs::fitness(check, &name, basic)?;
        self.require_ability(&name)?;
        let cost = Cost::of(AWARENESS, (action.verb == Verb::Outflank).into())
            .and(SPIRIT, action.ideal.is_some().into());
        if matches!(basic, Basic::Intercept | Basic::Dodge) {
            return self.meddle(&name).map(|()| Plan::new(cost));
        }
        let target = basic.is_aimed().then(|| self.target(&name)).transpose()?;
        let mut act = Act::new(name, basic, &check.actor.id, self.turn, check.forced);
        act.target = target.map(|target| target.id.clone());
        self.arm(&mut act)?;
        self.route(&mut act)?;

        act.test = self.test(target)?;

        act.ideal = action.ideal.as_ref().map(|ideal| answers::appeal(check, ideal)).transpose()?;
        Ok(Plan { description: action.description.clone(), ..act.into_plan(check, cost) })
    }

    /// The action that set off the passive which offers this one.
    fn trigger(&self) -> Option<&'c Act> {
        self.check.offer.and(super::trigger(self.check))
    }

    fn require_ability(&self, name: &Name) -> Result<(), Refusal> {
        let check = self.check;
        if let Some(trigger) =
            self.trigger().filter(|trigger| trigger.timing() == Some(Timing::Counter))
        {
            needs::free_to_counter(check, trigger)?;
        }
        let is_taught = || {
            check
                .chosen_passives()
                .any(|(rule, _)| rule.triggers.is_empty() && !rule.offers.is_empty())
        };
        check.require(self.action.verb.access() != Access::Learned || is_taught(), || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "{actor} does not have the ability {action}.",
                actor = &check.actor.id,
                action = name
            )
        })?;
        check.chosen_passives().try_for_each(|(rule, _)| {
            rule.needs
                .iter()
                .filter_map(|need| hands_needed(need))
                .try_for_each(|hands| needs::hands(check, &rule.id, hands))
        })
    }

    /// Judges a reaction that changes its trigger, and so makes no sense without one.
    fn meddle(&self, name: &Name) -> Result<(), Refusal> {
        let (check, actor) = (self.check, self.check.actor);
        let trigger = self.trigger().ok_or_else(|| check.not_triggered(name))?;
        if self.action.verb.basic() == Basic::Dodge {
            return needs::being(check, name, !actor.has(EVADING), "not yet evading");
        }
        needs::being(check, name, !trigger.falls_on(&actor.id), "no target of the attack already")?;
        let attacker = check.combatant(&trigger.actor)?;
        let reaches = !trigger.basic.is_close()
            || attacker.position_or_default().is_close_to(actor.position_or_default());
        needs::within(check, name, &attacker.id, reaches)
    }

    fn target(&self, name: &Name) -> Result<&'c Combatant<E>, Refusal> {
        let Self { check, action, .. } = *self;
        let (actor, basic) = (check.actor, action.verb.basic());
        let bound = self.trigger().and_then(Act::aim).filter(|_| basic.is_hostile());
        let in_hold = action.verb.access() == Access::InHold && self.turn == TurnUse::Spends;
        let partner =
            || check.state.combatants().find(|other| other.shares_hold_with(actor)).map(|c| &c.id);
        let named = action.target.as_ref().or(bound).or_else(|| partner().filter(|_| in_hold));
        let target = check.combatant(given("target", &named)?)?;
        let is = |holds, what| needs::target_being(check, name, &target.id, holds, what);
        is(bound.is_none_or(|bound| *bound == target.id), "the other party to its trigger")?;
        needs::aim(check, name, basic, target)?;
        match basic {
            Basic::Pin if in_hold => is(actor.is_held_by(&target.id), "the one who holds on")?,
            Basic::Shove if in_hold => is(actor.shares_hold_with(target), "in the same hold")?,
            _ if action.verb == Verb::Persuade => {
                is(!target.is_enemy_of(actor) || target.has(RECEPTIVE), "an ally, or receptive")?;
            }
            _ => {}
        }
        Ok(target)
    }

    fn arm(&self, act: &mut Act) -> Result<(), Refusal> {
        let kind = match act.basic {
            Basic::Melee => ArmamentKind::Melee,
            Basic::Ranged => ArmamentKind::Ranged,
            _ => return Ok(()),
        };
        let tags: Vec<_> = self
            .check
            .chosen_passives()
            .flat_map(|(rule, _)| &rule.needs)
            .filter(|need| hands_needed(need).is_none() && **need != "shield")
            .collect();
        let weapon =
            needs::weapon(self.check, &act.name, kind, self.action.weapon.as_ref(), &tags)?;
        act.blow = Some(Blow {
            defense_damage: weapon.defense_damage.unwrap_or(1),
            lethal_cap: weapon.lethal_cap,
        });
        act.marks.extend_from_slice(weapon.tags());
        Ok(())
    }

    fn route(&self, act: &mut Act) -> Result<(), Refusal> {
        if !matches!(act.basic, Basic::Run | Basic::Move) {
            return Ok(());
        }
        let (to, actor, map) =
            (*given("to", &self.action.to)?, self.check.actor, self.check.state.map());
        if !Map::holds(map, to.span) {
            return Err(refusal!(
                Code::OUT_OF_RANGE,
                "The map has no span {span}.",
                span = to.span
            ));
        }
        act.to = Some(to);
        self.check.require(actor.position_or_default().exits(map).any(|exit| exit == to), || {
            no_way(actor, to)
        })
    }

    fn test(&self, target: Option<&Combatant<E>>) -> Result<Option<Test>, Refusal> {
        let Self { check, action, .. } = *self;
        check.gm_only("thresholds", action.thresholds.is_some())?;
        let (basic, place) = (action.verb.basic(), check.actor.position_or_default());
        let largest =
            || ActionDie::ALL.iter().copied().rev().max_by_key(|&die| check.actor.sheet.sides(die));
        let chosen =
            || action.die.or_else(largest).filter(|_| matches!(basic, Basic::Run | Basic::Climb));
        let Some(die) = basic.die().or_else(chosen) else { return Ok(None) };
        let ground = Map::span(check.state.map(), action.to.map_or(place.span, |to| to.span));
        let challenge = |usual: Option<_>| {
            Bar::Challenge(action.thresholds.or(usual).unwrap_or(Thresholds::EASY))
        };
        let bar = match basic {
            Basic::Run => challenge(ground.and_then(|ground| ground.run)),
            Basic::Climb => challenge(ground.and_then(|ground| ground.climb)),
            Basic::Survive | Basic::Return => challenge(None),
            Basic::StandFast | Basic::Bolster => Bar::Effort,
            _ => Bar::Opposed(die),
        };
        let range = target
            .filter(|_| basic == Basic::Ranged)
            .map(|target| place.spans_to(target.position_or_default()));
        let terms = range.map(|spans| Term::new("range", -spans.max(2))).into_iter().collect();
        Ok(Some(Test { die, bar, terms }))
    }
}

/// Why one move does not take `actor` to a place that is on the map.
fn no_way<E: Edition>(actor: &Combatant<E>, to: Destination) -> Refusal {
    let (code, here, actor) = (Code::OUT_OF_RANGE, actor.position_or_default(), &actor.id);
    match (here.spans_to(to.into()), to.feature) {
        _ if here == Position::from(to) => {
            refusal!(code, "{actor} is there already.", actor = actor)
        }
        (0, Some(feature)) => refusal!(
            code,
            "The map gives span {span} no {feature}.",
            span = to.span,
            feature = feature.words()
        ),
        (1, Some(feature)) => refusal!(
            code,
            "A new span is entered on open ground; its {feature} takes a second move.",
            feature = feature.words()
        ),
        _ => refusal!(
            code,
            "{actor} is in span {span}, and one move goes only to the next.",
            actor = actor,
            span = here.span
        ),
    }
}

impl Act {
    pub fn into_plan<E: Edition>(mut self, check: &Judge<E>, cost: Cost) -> Plan<Sky<E>> {
        self.marks.extend(check.actor.has(HIDDEN).then(|| HIDDEN.into()));
        self.engaged = check.engaged.to_vec();
        let mut marks = Vec::new();
        for one in check.state.applying(check.actor, &self.circumstances(check.state), &|_| true) {
            let is_uncounterable =
                one.rule.adds.get(UNCOUNTERABLE).is_some_and(|amount| one.scope.value(amount) > 0);
            marks.extend(
                [one.rule.id.clone(), Kind::of(one.rule).name().into()]
                    .into_iter()
                    .chain(is_uncounterable.then(|| UNCOUNTERABLE.into())),
            );
        }
        self.marks.append(&mut marks);
        Plan {
            targets: self.target.iter().cloned().collect(),
            roll: self.request(check.state),
            attack: self.basic.is_hostile(),
            opens_turn: self.turn != TurnUse::Outside,
            frame: Some(Frame::Act(Box::new(self))),
            ..Plan::new(cost)
        }
    }
}
