//! Turns a submitted action, and the abilities that bear on it, into an [`Act`] and its price.

use super::{Judge, Judged, answers, given, needs, price};
use crate::{
    engine::{
        judge::Plan,
        primitives::{Code, Cost, Name, Refusal, Term, refusal},
    },
    rulesets::sky::{
        Combatant, Sky,
        action::Action,
        catalog::{Access, Basic, UNCOUNTERABLE, Verb},
        combatant::{EVADING, HIDDEN, RECEPTIVE},
        dice::{AWARENESS, ActionDie, SPIRIT, Thresholds},
        edition::Edition,
        map::{Destination, Map, Position},
        resolve::{Act, Bar, Blow, Frame, Test, TurnUse},
        sheet::{Ability, Addend, ArmamentKind, Kind},
    },
};

/// One way to come by an action.
pub struct Attempt<'a, 'c, E: Edition> {
    pub check: &'a Judge<'c, E>,
    pub action: &'a Action,
    /// The rule that offers it, and the action that set that off.
    pub granted: Option<(&'c Ability, &'c Act)>,
    pub turn: TurnUse,
}

impl<'c, E: Edition> Attempt<'_, 'c, E> {
    pub fn plan(&self) -> Judged<E> {
        let Self { check, action, .. } = *self;
        let (name, basic) = (Name::from(action.verb), action.verb.basic());
        needs::fitness(check, &name, basic)?;
        let mut rules = self.rules(&name)?;
        let cost = self.cost(&name, &rules)?;
        if matches!(basic, Basic::Intercept | Basic::Dodge) {
            return self.meddle(&name).map(|()| Plan::new(cost));
        }
        let target = basic.is_aimed().then(|| self.target(&name)).transpose()?;
        let mut act = Act::new(name, basic, &check.actor.id, self.turn, check.forced);
        act.target = target.map(|target| target.id.clone());
        self.arm(&mut act, &rules)?;
        self.route(&mut act)?;
        rules.extend(self.passives(&act));
        act.test = self.test(target)?;
        for rule in rules {
            self.boost(&mut act, rule);
        }
        act.ideal = action.ideal.as_ref().map(|ideal| answers::appeal(check, ideal)).transpose()?;
        Ok(Plan { description: action.description.clone(), ..act.into_plan(check, cost) })
    }

    /// The rule that offers the action, the ability that teaches it, and those declared with it.
    fn rules(&self, name: &Name) -> Result<Vec<&'c Ability>, Refusal> {
        let (check, verb) = (self.check, self.action.verb);
        let own = |kind| check.actor.sheet.rules::<E>().filter(move |rule| rule.kind == kind);
        let (code, actor) = (Code::REQUIREMENT_UNMET, &check.actor.id);
        let mut rules = Vec::new();
        if let Some((rule, trigger)) = self.granted {
            rules.push(rule);
            if rule.kind == Kind::Counter {
                needs::free_to_counter(check, trigger)?;
            }
        }
        if verb.access() == Access::Learned {
            let taught = own(Kind::Action).find(|rule| rule.grants(verb));
            check.require(taught.is_some(), || {
                refusal!(
                    code,
                    "{actor} does not have the ability {action}.",
                    actor = actor,
                    action = name
                )
            })?;
            rules.extend(taught);
        }
        for id in &self.action.using {
            let rule = own(Kind::Declared).find(|rule| rule.id == *id && rule.improves(verb));
            let rule = rule.ok_or_else(|| {
                refusal!(
                    code,
                    "{actor} has no ability `{ability}` to declare with {action}.",
                    actor = actor,
                    ability = &**id,
                    action = name
                )
            })?;
            rules.extend(rules.iter().all(|other| other.id != *id).then_some(rule));
        }
        for rule in &rules {
            needs::hands(check, &rule.id, rule.free_hands.unwrap_or(i32::MIN))?;
            if let Some(condition) = &rule.requires {
                needs::being(check, &rule.id, check.actor.has(condition), &condition.words())?;
            }
        }
        Ok(rules)
    }

    fn passives(&self, act: &Act) -> Vec<&'c Ability> {
        let actor = self.check.actor;
        let own_trigger =
            self.granted.map(|(_, trigger)| trigger).filter(|trigger| trigger.actor == actor.id);
        let applies = |rule: &&Ability| {
            (rule.kind == Kind::Passive && rule.improves(self.action.verb) && rule.is_ready(actor))
                && rule.weapon.as_ref().is_none_or(|tag| act.bears(tag))
                && (rule.triggers.is_empty()
                    || own_trigger.is_some_and(|own| rule.is_set_off_by(own, false)))
        };
        actor.sheet.rules::<E>().filter(applies).collect()
    }

    /// `pay` chooses among the prices of the first rule.
    fn cost(&self, name: &Name, rules: &[&Ability]) -> Result<Cost, Refusal> {
        let outflanks = self.action.verb == Verb::Outflank;
        let mut cost =
            Cost::of(AWARENESS, outflanks.into()).and(SPIRIT, self.action.ideal.is_some().into());
        let mut pay = self.action.pay.as_ref();
        for rule in rules {
            let part = price(self.check, name, &rule.costs, pay.take())?;
            cost = part.iter().fold(cost, |cost, (pool, amount)| cost.and(pool, amount));
        }
        Ok(cost)
    }

    /// Judges a reaction that changes its trigger, and so makes no sense without one.
    fn meddle(&self, name: &Name) -> Result<(), Refusal> {
        let (check, actor) = (self.check, self.check.actor);
        let (_, trigger) = self.granted.ok_or_else(|| check.not_triggered(name))?;
        if self.action.verb.basic() == Basic::Dodge {
            return needs::being(check, name, !actor.has(EVADING), "not yet evading");
        }
        let attacker = check.combatant(&trigger.actor)?;
        let reaches = !trigger.basic.is_close()
            || attacker.position_or_default().is_close_to(actor.position_or_default());
        needs::within(check, name, &attacker.id, reaches)
    }

    fn target(&self, name: &Name) -> Result<&'c Combatant<E>, Refusal> {
        let Self { check, action, .. } = *self;
        let (actor, basic) = (check.actor, action.verb.basic());
        let bound = self
            .granted
            .and_then(|(rule, trigger)| trigger.aim(rule.kind))
            .filter(|_| basic.is_hostile());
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

    fn arm(&self, act: &mut Act, rules: &[&Ability]) -> Result<(), Refusal> {
        let kind = match act.basic {
            Basic::Melee => ArmamentKind::Melee,
            Basic::Ranged => ArmamentKind::Ranged,
            _ => return Ok(()),
        };
        let tags: Vec<_> = rules.iter().filter_map(|rule| rule.weapon.as_ref()).collect();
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

    fn boost(&self, act: &mut Act, rule: &Ability) {
        let boost = rule.boost.unwrap_or_default();
        act.marks.extend([rule.id.clone(), rule.kind.name().into()]);
        act.marks.extend(boost.uncounterable.then(|| UNCOUNTERABLE.into()));
        act.boosts.push((rule.id.clone(), boost));
        let added = boost.add.map(|addend| match addend {
            Addend::Agility => self.check.actor.sheet.attributes.agility,
            Addend::Margin => self.granted.map_or(0, |(_, trigger)| trigger.course.margin),
        });
        if let Some(test) = &mut act.test {
            test.terms.extend(
                boost.bonus.into_iter().chain(added).map(|amount| Term::new(&rule.id, amount)),
            );
        }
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
