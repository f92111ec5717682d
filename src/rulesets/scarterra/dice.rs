//! A pool of d10s against a difficulty: what it is made of, and how its faces are read.

use serde::{Deserialize, Serialize};

use super::{Combatant, Cx, Scarterra, State, combatant::wound_penalty};
use crate::engine::{
    model::{Circumstances, Input},
    primitives::{Die, Id, Name, RollRequest, Term},
};

pub const USUAL_DIFFICULTY: i32 = 6;
const MOST_DICE: i32 = 100;

/// A roll that is yet to be made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub purpose: Name,
    pub pool: Vec<Term>,
    pub difficulty: Vec<Term>,
    /// Successes that are added once the ones have been taken off. With any, it cannot botch.
    pub bonus: Vec<Term>,
    /// Whether the wound penalty spares it.
    pub reflexive: bool,
}

/// How a roll came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub successes: i32,
    pub botch: bool,
}

/// Adds a term unless it is 0, so that the log lists only what counted.
pub fn add(terms: &mut Vec<Term>, source: &str, amount: i32) {
    if amount != 0 {
        terms.push(Term::new(source, amount));
    }
}

impl Test {
    pub fn new(purpose: &str, pool: Vec<Term>, difficulty: Term) -> Self {
        Self {
            purpose: purpose.into(),
            pool,
            difficulty: vec![difficulty],
            bonus: Vec::new(),
            reflexive: false,
        }
    }

    /// A roll at the usual difficulty that wounds do not hinder: damage, soak, resistance.
    pub fn reflexive(purpose: &str, pool: Vec<Term>) -> Self {
        Self { reflexive: true, ..Self::new(purpose, pool, Term::new("base", USUAL_DIFFICULTY)) }
    }

    /// Adds what counts at the moment of the roll: wounds, modifiers and the limits.
    pub fn finish(&mut self, state: &State, roller: &Combatant, now: Circumstances<Scarterra>) {
        for term in &mut self.pool {
            let stats = [&*term.source];
            let other = state.stand_in(roller, &now.rolling(&self.purpose, &stats), &term.source);
            if let Some(other) = other.map(|other| roller.sheet.term(other)) {
                *term = other;
            }
        }
        let stats: Vec<_> = self.pool.iter().map(|term| &*term.source).collect();
        let now = now.rolling(&self.purpose, &stats);
        let [dice, difficulty, successes] =
            ["dice", "difficulty", "successes"].map(|to| state.roll_terms(roller, &now, to));
        if !self.reflexive {
            add(&mut self.pool, "wounds", wound_penalty(roller));
        }
        self.pool.extend(dice);
        self.difficulty.extend(difficulty);
        self.bonus.extend(successes);
        let (dice, difficulty) = (self.dice(), Term::sum(&self.difficulty));
        add(&mut self.pool, "limit", dice.min(MOST_DICE).saturating_sub(dice));
        add(&mut self.difficulty, "limit", difficulty.clamp(3, 9).saturating_sub(difficulty));
    }

    pub fn dice(&self) -> i32 {
        Term::sum(&self.pool)
    }

    /// Ten times the successes that it gives on average, counting a one as -1.
    pub fn promise(&self) -> i32 {
        self.dice().saturating_mul(10 - Term::sum(&self.difficulty).clamp(3, 9))
    }

    /// The dice to ask for, unless the pool is empty.
    pub fn request(&self, by: &Id) -> Option<RollRequest> {
        let count = usize::try_from(self.dice().min(MOST_DICE)).ok().filter(|count| *count > 0)?;
        Some(RollRequest::new(by, &self.purpose, vec![Die::plain(10); count]))
    }

    fn value(&self, face: u8) -> i32 {
        if face == 1 { -1 } else { i32::from(i32::from(face) >= Term::sum(&self.difficulty)) }
    }

    /// Hits less ones, and whether there was any hit: all that matters about some faces.
    pub fn tally(&self, faces: &[u8]) -> (i32, bool) {
        let values = faces.iter().map(|face| self.value(*face));
        (values.clone().sum(), values.into_iter().any(|value| value > 0))
    }

    /// As [`tally`](Self::tally), for sorting rolls. Of a whole roll, only its successes and whether it botched matter.
    pub fn class(tally: (i32, bool), is_whole: bool) -> Vec<i32> {
        let (net, any_hit) = tally;
        if is_whole {
            vec![net.max(0), (net < 0 && !any_hit).into()]
        } else {
            vec![net, any_hit.into()]
        }
    }

    /// Reads and logs the dice that `by` threw. With none, the score is 0.
    pub fn score(&self, by: &Id, input: &Input, cx: &mut Cx) -> Score {
        let Some(thrown) = input.thrown_by(by) else { return Score::default() };
        let (net, any_hit) = self.tally(&thrown.faces);
        let floor = |total: i32| [Term::new("surplus ones", total.min(0).saturating_neg())];
        let roll = thrown
            .record(|_, face| Some(self.value(face)))
            .plus(floor(net))
            .plus(self.bonus.clone());
        let total = roll.total;
        let mut roll = roll.plus(floor(total));
        (roll.pool, roll.difficulty) = (self.pool.clone(), self.difficulty.clone());
        let score = Score { successes: roll.total, botch: !any_hit && net < 0 && roll.total == 0 };
        cx.rolled(by, roll);
        score
    }
}
