//! One deed from start to finish: reactions, the defense, the roll, the effect, and what follows.

mod effects;
mod spread;

use serde::{Deserialize, Serialize};

use super::defense::{self, Threat};
use crate::{
    engine::{
        model::{Circumstances, Deed, Engaged, HouseAction, Input, Verdict, Window},
        primitives::{Id, Label, Name, Term},
        rules::Timing,
    },
    rulesets::scarterra::{
        Check, Combatant, Cx, Next, State,
        action::Defense,
        combatant::can_act,
        dice::{Score, Test, add},
        gear::Damage,
        names::{AIMING, BLINDED, DEFENSE, INCAPACITATED},
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    actor: Id,
    pub name: Name,
    pub target: Option<Id>,
    /// Set for an attack, which the target's defense can meet.
    pub threat: Option<Threat>,
    pub test: Option<Test>,
    /// The target's own roll against it.
    pub resistance: Option<Test>,
    pub effect: Effect,
    /// The GM let the actor do this although it was down.
    while_down: bool,
    stage: Stage,
    score: Score,
    /// The successes that are left after the target's defense and resistance.
    net: i32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    engaged: Vec<Engaged>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Reactions,
    Defense,
    Roll,
    Rolled,
    Resisted,
    Ruled,
    Following,
    Counters,
    Over,
}

impl Act {
    pub fn new(check: &Check, name: &str) -> Self {
        Self {
            actor: check.actor.id.clone(),
            name: name.into(),
            target: None,
            threat: None,
            test: None,
            resistance: None,
            effect: Effect::Told,
            while_down: !can_act(check.actor),
            stage: Stage::Reactions,
            score: Score::default(),
            net: 0,
            engaged: check.engaged.to_vec(),
        }
    }

    pub fn aimed(self, target: &Id, threat: Option<Threat>) -> Self {
        Self { target: Some(target.clone()), threat, ..self }
    }

    pub fn rolling(self, test: Test) -> Self {
        Self { test: Some(test), ..self }
    }

    pub fn doing(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub fn threat_to(&self, id: &Id) -> Option<Threat> {
        self.threat.filter(|_| self.unsettled().any(|target| target == id))
    }

    pub fn will_offer_defense(&self, id: &Id) -> bool {
        self.stage <= Stage::Defense && self.threat_to(id).is_some()
    }

    /// The roll whose dice it is waiting for.
    pub fn awaited(&self) -> Option<&Test> {
        if self.stage == Stage::Resisted { self.resistance.as_ref() } else { self.test.as_ref() }
    }

    /// Its roll as it would be made at this moment.
    pub fn test_now(&self, state: &State, actor: &Combatant) -> Option<Test> {
        let mut test = self.test.clone()?;
        let target =
            self.target.as_ref().filter(|_| !self.is_spread()).and_then(|id| state.get(id));
        if let Some(threat) = self.threat {
            add(
                &mut test.difficulty,
                "shield",
                target.map_or(0, |target| defense::cover(target, threat)),
            );
            add(&mut test.difficulty, BLINDED, 2 * i32::from(actor.has(BLINDED)));
            if threat == Threat::Missile {
                add(&mut test.pool, "aim", self.aim_taken(actor));
            }
        }
        test.finish(state, actor, Circumstances::acting(self, target));
        Some(test)
    }

    fn aim_taken(&self, actor: &Combatant) -> i32 {
        let aim =
            actor.condition(AIMING).filter(|aim| aim.source.is_none() || aim.source == self.target);
        aim.map_or(0, |aim| aim.rank.unwrap_or(1))
    }

    pub fn step(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        if self.stage == Stage::Reactions && !self.is_spread() {
            let present = self.target.iter().filter(|id| cx.get(id).is_some()).cloned().collect();
            cx.set_trigger(&self.actor, &self.name, present);
        }
        if self.stage <= Stage::Rolled && self.has_lost_target(cx.state()) {
            self.turn_to_next(cx.state());
        }
        if self.stage <= Stage::Rolled
            && let Some(reason) = self.obstacle(cx)
        {
            cx.lose(reason);
            return Some(Next::Done);
        }
        let (stage, next) = match self.stage {
            Stage::Reactions => (Stage::Defense, self.invite(Timing::Reaction)),
            Stage::Defense => (Stage::Roll, self.offer_defense(cx.state())),
            Stage::Roll => (Stage::Rolled, self.roll(cx)?),
            Stage::Rolled => (Stage::Resisted, self.read_roll(input, cx)),
            Stage::Resisted => (Stage::Ruled, self.settle(input, cx)?),
            Stage::Ruled => match self.turn_to_next(cx.state()) {
                true => (Stage::Resisted, self.resist(cx)),
                false => (Stage::Following, self.spell_damage(input).unwrap_or(Next::Go)),
            },
            Stage::Following => (Stage::Counters, self.invite(Timing::Following)),
            Stage::Counters if self.is_spread() => match self.house_mut()?.next_counter_window() {
                Some(window) => (Stage::Counters, Next::Ask(window)),
                None => (Stage::Over, Next::Done),
            },
            Stage::Counters => (Stage::Over, self.invite(Timing::Counter)),
            Stage::Over => (Stage::Over, Next::Done),
        };
        self.stage = stage;
        Some(next)
    }

    /// Why it can go no further, if something has changed since it was declared.
    fn obstacle(&self, cx: &Cx) -> Option<&'static str> {
        match cx.get(&self.actor) {
            None => Some("gone"),
            Some(actor) if !self.while_down && !can_act(actor) => Some(INCAPACITATED),
            _ => self.has_lost_target(cx.state()).then_some("without_a_target"),
        }
    }

    /// The game has no triggered actions of its own, so these windows are for house rules alone.
    fn invite(&self, timing: Timing) -> Next {
        let best =
            self.house().and_then(HouseAction::best_outcome).map(|settled| settled.outcome.clone());
        let outcome =
            (timing != Timing::Reaction).then(|| best.unwrap_or_else(|| self.outcome().into()));
        Next::Ask(Window::new(timing.into(), Vec::new()).timing(timing, outcome))
    }

    fn offer_defense(&self, state: &State) -> Next {
        let is_attack = self.threat.is_some() && self.test.is_some();
        let who: Vec<_> =
            self.unsettled().filter(|id| is_attack && state.get(id).is_some()).cloned().collect();
        if who.is_empty() { Next::Go } else { Next::Ask(Window::new(DEFENSE, who)) }
    }

    fn roll(&mut self, cx: &Cx) -> Option<Next> {
        self.test = self.test_now(cx.state(), cx.get(&self.actor)?);
        let request = self.test.as_ref().and_then(|test| test.request(&self.actor));
        Some(request.map_or(Next::Go, |request| Next::Roll(vec![request])))
    }

    fn read_roll(&mut self, input: &Input, cx: &mut Cx) -> Next {
        self.score =
            self.test.as_ref().map(|test| test.score(&self.actor, input, cx)).unwrap_or_default();
        self.resist(cx)
    }

    fn resist(&mut self, cx: &Cx) -> Next {
        let target =
            self.target.as_ref().and_then(|id| cx.get(id)).filter(|_| self.score.successes > 0);
        let Some((mut resistance, target)) = self.resistance.clone().zip(target) else {
            return Next::Go;
        };
        resistance.finish(cx.state(), target, Circumstances::defending(self, cx.get(&self.actor)));
        self.resistance
            .insert(resistance)
            .request(&target.id)
            .map_or(Next::Go, |request| Next::Roll(vec![request]))
    }

    fn outcome(&self) -> &'static str {
        match self.score {
            Score { botch: true, .. } => "botch",
            _ if self.net > 0 || self.test.is_none() => "success",
            _ => "failure",
        }
    }

    fn settle(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        if self.test.is_some() || matches!(self.effect, Effect::House(_)) {
            let against = self.opposition(input, cx);
            self.net = self.score.successes.saturating_sub(Term::sum(&against)).max(0);
            let total = self.test.as_ref().map(|_| self.score.successes);
            let is_opposed = self.threat.is_some() || self.resistance.is_some();
            let degree = total.filter(|_| is_opposed).map(|_| Term::new("net", self.net));
            let target = self.target.clone().filter(|id| cx.get(id).is_some());
            cx.resolve(
                &self.actor,
                &self.name,
                Verdict { target, outcome: self.outcome().into(), total, against, degree },
            );
        }
        if let Some((threat, target)) = self.threat.zip(self.target.as_ref()) {
            defense::wear_down(cx, target, threat, self.score.successes);
            cx.end_condition(&self.actor, AIMING, &self.name);
        }
        self.house_effects(cx.state()).or_else(|| self.take_effect(cx))
    }

    /// The successes that the target sets against it: a bank, and a roll of its own. One roll against several has one
    /// difficulty, so there a shield counts here instead.
    fn opposition(&self, input: &Input, cx: &mut Cx) -> Vec<Term> {
        let Some(target) = self.target.as_ref().filter(|_| self.test.is_some()) else {
            return Vec::new();
        };
        let bank = cx
            .get(target)
            .zip(self.threat)
            .and_then(|(target, threat)| defense::facing(target, threat));
        let resisted = self
            .resistance
            .as_ref()
            .map(|test| Term::new("resistance", test.score(target, input, cx).successes));
        let cover = cx
            .get(target)
            .zip(self.threat)
            .filter(|_| self.is_spread())
            .map(|(target, threat)| defense::cover(target, threat));
        let shield = cover.filter(|cover| *cover > 0).map(|cover| Term::new("shield", cover));
        bank.map(|(defense, bank)| Term::new(defense.name(), bank))
            .into_iter()
            .chain(resisted)
            .chain(shield)
            .collect()
    }
}

impl Deed for Act {
    fn is(&self, name: &str) -> bool {
        self.name == name
            || self.threat.is_some_and(|threat| threat.mark() == name)
            || match &self.effect {
                Effect::House(deed) => deed.has_trait(name),
                Effect::Spell(_) => name == "spell",
                _ => false,
            }
    }

    fn is_marked(&self, mark: &str) -> bool {
        matches!(&self.effect, Effect::Strike(blow) if blow.weapon == mark)
    }

    fn engaged(&self) -> &[Engaged] {
        &self.engaged
    }

    fn degree(&self) -> i32 {
        self.net
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// The log says that it was done, and how well.
    Told,
    Strike(Blow),
    Spell(Option<Label>),
    Defend(Defense),
    Load,
    Ready(Name),
    Run,
    Aim,
    House(Box<HouseAction>),
}

/// What a weapon does when it hits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    pub weapon: Name,
    pub soft: u8,
    pub hard: u8,
    pub damage: Damage,
}
