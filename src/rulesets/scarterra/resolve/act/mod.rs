//! One deed from start to finish: reactions, the defense, the roll, the effect, and what follows.

mod effects;

use serde::{Deserialize, Serialize};

use super::defense::{self, Threat};
use crate::{
    engine::{
        model::{HouseAction, Input, Verdict, Window},
        primitives::{Id, Label, Name, Term},
        rules::Timing,
    },
    rulesets::scarterra::{
        Check, Combatant, Cx, Next, State,
        action::Defense,
        combatant::can_act,
        dice::{Score, Test, add},
        gear::Damage,
        names::{AIMING, BLINDED, DEAD, DEFENSE, INCAPACITATED},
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
        self.threat.filter(|_| self.target.as_ref() == Some(id))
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
        if let Some(threat) = self.threat {
            let target = self.target.as_ref().and_then(|id| state.get(id));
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
        test.finish(state, actor);
        Some(test)
    }

    fn aim_taken(&self, actor: &Combatant) -> i32 {
        let aim =
            actor.condition(AIMING).filter(|aim| aim.source.is_none() || aim.source == self.target);
        aim.map_or(0, |aim| aim.rank.unwrap_or(1))
    }

    pub fn step(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        if self.stage == Stage::Reactions {
            let present = self.target.iter().filter(|id| cx.get(id).is_some()).cloned().collect();
            cx.set_trigger(&self.actor, &self.name, present);
        }
        if self.stage <= Stage::Rolled
            && let Some(reason) = self.obstacle(cx)
        {
            cx.lose(reason);
            return Some(Next::Done);
        }
        let (stage, next) = match self.stage {
            Stage::Reactions => (Stage::Defense, self.invite(Timing::Reaction)),
            Stage::Defense => (Stage::Roll, self.offer_defense()),
            Stage::Roll => (Stage::Rolled, self.roll(cx)?),
            Stage::Rolled => (Stage::Resisted, self.read_roll(input, cx)),
            Stage::Resisted => (Stage::Ruled, self.settle(input, cx)?),
            Stage::Ruled => (Stage::Following, self.spell_damage(input).unwrap_or(Next::Go)),
            Stage::Following => (Stage::Counters, self.invite(Timing::Following)),
            Stage::Counters => (Stage::Over, self.invite(Timing::Counter)),
            Stage::Over => (Stage::Over, Next::Done),
        };
        self.stage = stage;
        Some(next)
    }

    /// Why it can go no further, if something has changed since it was declared.
    fn obstacle(&self, cx: &Cx) -> Option<&'static str> {
        match (cx.get(&self.actor), self.target.as_ref().map(|id| cx.get(id))) {
            (None, _) => Some("gone"),
            (Some(actor), _) if !self.while_down && !can_act(actor) => Some(INCAPACITATED),
            (_, Some(target)) if target.is_none_or(|target| target.has(DEAD)) => {
                Some("without_a_target")
            }
            _ => None,
        }
    }

    /// The game has no triggered actions of its own, so these windows are for house rules alone.
    fn invite(&self, timing: Timing) -> Next {
        let outcome = (timing != Timing::Reaction).then(|| self.outcome().into());
        Next::Ask(Window::new(timing.into(), Vec::new()).timing(timing, outcome))
    }

    fn offer_defense(&self) -> Next {
        let defender = self.target.clone().filter(|_| self.threat.is_some() && self.test.is_some());
        defender.map_or(Next::Go, |id| Next::Ask(Window::new(DEFENSE, vec![id])))
    }

    fn roll(&mut self, cx: &Cx) -> Option<Next> {
        self.test = self.test_now(cx.state(), cx.get(&self.actor)?);
        let request = self.test.as_ref().and_then(|test| test.request(&self.actor));
        Some(request.map_or(Next::Go, |request| Next::Roll(vec![request])))
    }

    fn read_roll(&mut self, input: &Input, cx: &mut Cx) -> Next {
        self.score =
            self.test.as_ref().map(|test| test.score(&self.actor, input, cx)).unwrap_or_default();
        let target =
            self.target.as_ref().and_then(|id| cx.get(id)).filter(|_| self.score.successes > 0);
        let Some((resistance, target)) = self.resistance.as_mut().zip(target) else {
            return Next::Go;
        };
        resistance.finish(cx.state(), target);
        resistance.request(&target.id).map_or(Next::Go, |request| Next::Roll(vec![request]))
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
        self.take_effect(cx)
    }

    /// The successes that the target sets against it: a bank, and a roll of its own.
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
        bank.map(|(defense, bank)| Term::new(defense.name(), bank))
            .into_iter()
            .chain(resisted)
            .collect()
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
