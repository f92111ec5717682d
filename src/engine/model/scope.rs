//! What the names in a formula stand for.

use serde::{Deserialize, Serialize};

use super::{combatant::Combatant, state::State};
use crate::engine::{
    primitives::{Die, Formula, Handful, Id, RollRequest, Variable, Whose},
    ruleset::Ruleset,
};
/// The numbers that belong to one use of a rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Numbers {
    /// How well the check or the save went.
    pub degree: i32,
    /// That of the condition which the rule belongs to, or requires.
    #[serde(skip_serializing_if = "is_zero")]
    pub rank: i32,
    /// How many times its cost was paid.
    #[serde(skip_serializing_if = "is_zero")]
    pub paid: i32,
    /// The size of what set it off.
    #[serde(skip_serializing_if = "is_zero")]
    pub amount: i32,
}

pub(super) fn is_zero(number: &i32) -> bool {
    *number == 0
}

/// Whose numbers a formula reads.
pub struct Scope<'a, R: Ruleset> {
    pub state: &'a State<R>,
    pub owner: Option<&'a Combatant<R>>,
    pub target: Option<&'a Combatant<R>>,
    pub numbers: Numbers,
}

impl<'a, R: Ruleset> Scope<'a, R> {
    pub fn of(state: &'a State<R>, owner: &'a Combatant<R>) -> Self {
        Self { state, owner: Some(owner), target: None, numbers: Numbers::default() }
    }

    fn read(&self, variable: &Variable) -> i32 {
        let Numbers { degree, rank, paid, amount } = self.numbers;
        let whose = match (variable.of, &*variable.name) {
            (None, "degree") => return degree,
            (None, "rank") => return rank,
            (None, "paid") => return paid,
            (None, "amount") => return amount,
            (None, "round") => return self.state.progress.round.try_into().unwrap_or(i32::MAX),
            (Some(Whose::Target), _) => self.target,
            _ => self.owner,
        };
        whose.map_or(0, |combatant| combatant.number(&variable.name))
    }

    /// `roll` gives the sum of each handful of dice, from left to right.
    pub fn roll(&self, formula: &Formula, roll: &mut dyn FnMut(Handful) -> i32) -> i32 {
        formula.value(&|variable| self.read(variable), roll)
    }

    /// What a formula with no dice comes to.
    pub fn value(&self, formula: &Formula) -> i32 {
        self.roll(formula, &mut |_| 0)
    }

    pub fn dice(&self, formula: &Formula) -> Vec<Handful> {
        let mut handfuls = Vec::new();
        self.roll(formula, &mut |handful| {
            handfuls.push(handful);
            0
        });
        handfuls
    }

    /// Halfway between what it comes to with the lowest faces and with the highest.
    pub fn average(&self, formula: &Formula) -> f64 {
        let low = self.roll(formula, &mut |dice| dice.count.into());
        let high = self.roll(formula, &mut |dice| i32::from(dice.count) * i32::from(dice.sides));
        f64::from(low).midpoint(high.into())
    }
}

impl<R: Ruleset> Combatant<R> {
    /// What is left in a pool, a pool's maximum, a stat, or the rank of a condition.
    fn number(&self, name: &str) -> i32 {
        let maximum = || Some(self.pool(name.strip_prefix("max_")?)?.max);
        let left = self.pool(name).map(|pool| pool.value);
        left.or_else(maximum)
            .or_else(|| R::stat(&self.sheet, name))
            .unwrap_or_else(|| self.rank(name))
    }
}

impl RollRequest {
    /// The dice of a formula, unless it has none to roll.
    pub(in crate::engine) fn for_formula(by: &Id, handfuls: &[Handful]) -> Option<Self> {
        let dice: Vec<_> = handfuls
            .iter()
            .flat_map(|handful| vec![Die::plain(handful.sides); handful.count.into()])
            .collect();
        (!dice.is_empty()).then(|| Self::new(by, "formula", dice))
    }
}
