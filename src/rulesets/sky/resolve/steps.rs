//! The steps that every action goes through, up to its effects.

use super::{
    IDEAL, STRUGGLE,
    act::{Act, Bar, Stage, Test},
    offers,
    roll::{RollBuilder, RolledDice},
};
use crate::{
    engine::{
        model::{Circumstances, Deed, HouseAction, Input, Next, State, Verdict, Window},
        primitives::{Id, Name, Term},
        resolve::Cx,
        rules::Timing,
        ruleset::HouseRuleHooks,
    },
    rulesets::sky::{
        Sky,
        catalog::{Basic, Verb},
        combatant::{BOLSTERED, EVADING},
        dice::{AWARENESS, ActionDie, Outcome, Thresholds},
        edition::{Edition, ReactionTiming},
        event::{Event, STRAY_SHOT},
    },
};

pub type Step<E> = Option<Next<Sky<E>>>;

impl Act {
    pub fn step<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        cx.get(&self.actor)?;
        if (Stage::Reactions..=Stage::Damage).contains(&self.course.stage)
            && self.must_skip(cx.state())
        {
            return self.turn_to_next(cx);
        }
        match self.course.stage {
            Stage::Declared => self.declare(cx),
            Stage::Award => self.roll(input, cx),
            Stage::Roll => self.read_roll(input, cx),
            Stage::Reactions => self.meet_evasion(input, cx),
            Stage::Evasion => self.invite_ideals(input, cx),
            Stage::Ideals => self.read_outcome(cx),
            Stage::Struggle => self.settle_struggle(input, cx),
            Stage::Damage => self.take_effect(input, cx),
            Stage::Landing => self.land(input, cx),
            Stage::Effects => self.turn_to_next(cx),
            Stage::Following => {
                self.course.answer = offers::last_taken(input);
                self.invite_counters(cx)
            }
            Stage::Counters if self.spread().is_some() => self.invite_counters(cx),
            Stage::Counters => Some(Next::Done),
        }
    }

    pub fn then<E: Edition>(&mut self, stage: Stage, next: Next<Sky<E>>) -> Step<E> {
        self.course.stage = stage;
        Some(next)
    }

    fn declare<E: Edition>(&mut self, cx: &mut Cx<Sky<E>>) -> Step<E> {
        self.turn.apply(cx, &self.actor)?;
        if let Some(reason) = self.spoiled(cx.state()) {
            cx.lose(reason);
            return Some(Next::Done);
        }
        let own = Sky::<E>::stock_passives(&cx.get(&self.actor)?.sheet).map(|rule| &rule.id);
        let is_worth_telling =
            |id: &&Name| self.is_marked(id) && **id != self.name && !E::book().is_basic(id);
        for ability in own.filter(is_worth_telling).cloned().collect::<Vec<_>>() {
            cx.emit(Event::AbilityUsed { combatant: self.actor.clone(), ability });
        }
        if self.basic == Basic::Hide {
            self.find_watcher(cx);
        }
        self.course.barred = offers::barred(cx.state(), self);
        let question = self.ideal.as_ref().and_then(|ideal| ideal.question());
        self.then(Stage::Award, question.map_or(Next::Go, Next::Rule))
    }

    /// The watcher is found here and not when judging, since it may be one that the actor cannot see.
    fn find_watcher<E: Edition>(&mut self, cx: &mut Cx<Sky<E>>) {
        let enemies = cx.get(&self.actor).into_iter().flat_map(|actor| actor.enemies(cx.state()));
        let watcher = enemies.min_by_key(|enemy| std::cmp::Reverse(enemy.value(AWARENESS)));
        self.target = watcher.map(|watcher| watcher.id.clone());
        if let (Some(test), None) = (&mut self.test, &self.target) {
            test.bar = Bar::Challenge(Thresholds::EASY);
        }
    }

    fn roll<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        if let Some(ideal) = &mut self.ideal {
            ideal.award(&self.actor, input, cx);
        }
        let request = self.request(cx.state());
        self.then(Stage::Roll, request.map_or(Next::Go, |request| Next::Roll(vec![request])))
    }

    fn read_roll<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        if let Some(Test { die, terms, .. }) = &self.test {
            let mut cast = RolledDice::new(
                cx.state(),
                input.thrown_by(&self.actor)?,
                *die,
                terms.clone(),
                self.circumstances(cx.state()),
            );
            if matches!(self.basic, Basic::StandFast | Basic::Survive) {
                cast.floor = cx.get(&self.actor)?.condition(BOLSTERED).and_then(|help| help.rank);
            }
            cx.rolled(&self.actor, cast.record());
            self.course.cast = Some(cast);
        }
        self.invite_reactions(cx.state(), false)
    }

    pub fn invite_reactions<E: Edition>(
        &mut self,
        state: &State<Sky<E>>,
        is_repeat: bool,
    ) -> Step<E> {
        if E::REACTIONS == ReactionTiming::Simultaneous {
            self.note_defenses(state);
        }
        let who = state
            .combatants()
            .filter(|one| offers::set_off(state, self, one, Timing::Reaction).next().is_some());
        let window =
            self.window::<E>(Timing::Reaction, who.map(|one| one.id.clone()).collect(), is_repeat);
        self.then(Stage::Reactions, Next::Ask(window))
    }

    /// Anyone in the target's span could end up as the target.
    fn note_defenses<E: Edition>(&mut self, state: &State<Sky<E>>) {
        if let (Some(Test { bar: Bar::Opposed(die), .. }), Some(target)) =
            (&self.test, self.victim(state))
        {
            let near = state
                .combatants()
                .filter(|one| one.position_or_default().span == target.position_or_default().span);
            self.course.noted =
                near.map(|one| (one.id.clone(), one.value(die.defense::<E>()))).collect();
        }
    }

    fn meet_evasion<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        self.course.answer = offers::last_taken(input);
        let state = cx.state();
        if let Some(reason) = self.spoiled(state).filter(|_| E::REACTIONS == ReactionTiming::Before)
        {
            cx.lose(reason);
            return Some(Next::Done);
        }
        let evader = self.victim(state).filter(|target| {
            let evades = target.has(EVADING) || self.course.dodging.as_ref() == Some(&target.id);
            evades && self.basic.is_attack() && self.test.is_some() && !target.is_locked(state)
        });
        let roll = |evader| {
            RollBuilder::new(state, evader, Verb::Evade.name(), ActionDie::Maneuver)
                .request(Circumstances::defending(self, state.get(&self.actor)))
        };
        self.then(Stage::Evasion, evader.map_or(Next::Go, |evader| Next::Roll(vec![roll(evader)])))
    }

    /// What the actor now is, if that has made the action illegal since it was declared.
    pub fn spoiled<E: Edition>(&self, state: &State<Sky<E>>) -> Option<&'static str> {
        let is_under_way = self.spread().is_some_and(|deed| !deed.settled().is_empty());
        let actor = state.get(&self.actor).filter(|_| !self.forced && !is_under_way)?;
        if !actor.is_up() && !matches!(self.basic, Basic::Survive | Basic::Return) {
            return Some("down");
        }
        if self.basic.needs_freedom() && actor.is_locked(state) {
            return Some("locked");
        }
        self.lost_target(state).filter(|_| self.spread().is_none())
    }

    pub fn lost_target<E: Edition>(&self, state: &State<Sky<E>>) -> Option<&'static str> {
        let actor = state.get(&self.actor).filter(|_| !self.forced)?;
        let is_area = self.spread().is_some_and(HouseAction::is_area);
        match self.victim(state).filter(|_| self.basic.is_hostile())? {
            target if !target.is_up() => Some("without_a_target"),
            target => (self.basic.is_close()
                && !is_area
                && !actor.position_or_default().is_close_to(target.position_or_default()))
            .then_some("out_of_reach"),
        }
    }

    /// A hero whose roll already does all that it needs to is asked only by a standing order.
    fn invite_ideals<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        if let Some(thrown) = self.target.as_ref().and_then(|target| input.thrown_by(target)) {
            let evasion = RolledDice::new(
                cx.state(),
                thrown,
                ActionDie::Maneuver,
                Vec::new(),
                Circumstances::defending(self, cx.get(&self.actor)),
            );
            cx.rolled(evasion.by(), evasion.record());
            self.course.evasion = Some(evasion);
        }
        // A roll that has been held against one target cannot be changed for the next.
        let is_spent = |id: &Id| {
            *id == self.actor && self.spread().is_some_and(|deed| !deed.settled().is_empty())
        };
        let has_ideal = |id: &&Id| !is_spent(id) && cx.get(id).is_some_and(|one| one.has_ideals());
        let who: Vec<_> =
            self.course.casts().map(RolledDice::by).filter(has_ideal).cloned().collect();
        let Some(hero) = who.first() else { return self.then(Stage::Ideals, Next::Go) };
        let enough = if *hero == self.actor { Outcome::Success } else { Outcome::Failure };
        let quiet = self.reading(cx.state()).is_some_and(|(outcome, _)| outcome == enough);
        self.then(Stage::Ideals, Next::Ask(Window { quiet, ..Window::new(IDEAL, who) }))
    }

    fn read_outcome<E: Edition>(&mut self, cx: &mut Cx<Sky<E>>) -> Step<E> {
        if let Some(other) = self.stray(cx.state()) {
            self.retarget(cx, &other, STRAY_SHOT);
        }
        let (outcome, margin) = match self.test.as_ref().map(|test| test.bar) {
            None if self.deed.is_some() => (Outcome::Success, 0),
            Some(Bar::Opposed(_)) if self.spread().is_some() && self.target.is_none() => {
                (Outcome::Success, 0)
            }
            None | Some(Bar::Effort) => return self.then(Stage::Damage, Next::Go),
            Some(_) => self.reading(cx.state())?,
        };
        (self.course.outcome, self.course.margin) = (Some(outcome), margin);
        let verdict = Verdict {
            target: self.target.clone(),
            outcome: outcome.name().into(),
            total: self.course.result(),
            against: self.against(cx.state()).unwrap_or_default(),
            degree: (margin > 0).then(|| Term::new("margin", margin)),
        };
        cx.resolve(&self.actor, &self.name, verdict);
        if let Some((payer, _)) = self.payer::<E>().filter(|_| outcome == Outcome::Struggle) {
            let window = Window::new(STRUGGLE, vec![payer.clone()]);
            return self.then(Stage::Struggle, Next::Ask(window));
        }
        let question = self.damage_question(cx.state());
        self.then(Stage::Damage, question.map_or(Next::Go, Next::Rule))
    }

    /// The other party to the target's hold, whom an outsider's shot finds on an odd result.
    fn stray<E: Edition>(&self, state: &State<Sky<E>>) -> Option<Id> {
        let is_odd = self.basic == Basic::Ranged
            && self.spread().is_none()
            && self.course.result()? % 2 != 0;
        let target = self.victim(state).filter(|target| is_odd && target.is_locked(state))?;
        let shooter = state.get(&self.actor)?;
        let other = state.combatants().find(|other| other.shares_hold_with(target));
        other.filter(|_| !shooter.shares_hold_with(target)).map(|other| other.id.clone())
    }

    fn against<E: Edition>(&self, state: &State<Sky<E>>) -> Option<Vec<Term>> {
        let Thresholds { failure, struggle } = self.thresholds(state)?;
        let (lower, upper) = match self.test.as_ref()?.bar {
            Bar::Opposed(die) => (die.attribute(), die.defense::<E>()),
            Bar::Challenge(_) | Bar::Effort => ("failure", "struggle"),
        };
        Some(vec![Term::new(lower, failure), Term::new(upper, struggle)])
    }

    fn settle_struggle<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        let paid = offers::last_taken(input).is_some();
        let actor_pays = *self.payer::<E>()?.0 == self.actor;
        let outcome = if paid == actor_pays { Outcome::Success } else { Outcome::Failure };
        self.course.outcome = Some(outcome);
        cx.emit(Event::StruggleSettled {
            combatant: self.actor.clone(),
            action: self.name.clone(),
            outcome,
        });
        self.then(Stage::Damage, Next::Go)
    }
}
