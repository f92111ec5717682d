//! Damage on its way to a pool, with the chance to shrug it off.

use serde::{Deserialize, Serialize};

use super::windows::Opening;
use crate::{
    engine::{
        model::{Hit, Input},
        primitives::{Id, Name},
    },
    rulesets::shattered_wilds::{Cx, Next, combatant::VP, event::Event},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Harm {
    pub target: Id,
    pool: Name,
    pub amount: i32,
    cause: Name,
    offered: bool,
    /// What has yet to meet resistances and triggers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hit: Option<Box<Hit>>,
}

impl Harm {
    pub fn new(target: &Id, pool: &str, amount: i32, cause: &str) -> Self {
        Self {
            target: target.clone(),
            pool: pool.into(),
            amount,
            cause: cause.into(),
            offered: false,
            hit: None,
        }
    }

    pub fn of(hit: Hit) -> Self {
        Self {
            hit: Some(Box::new(hit.clone())),
            ..Self::new(&hit.target, &hit.form, hit.amount, &hit.cause)
        }
    }

    pub fn lessen(&mut self, by: i32) {
        self.amount = self.amount.saturating_sub(by).max(0);
    }

    pub fn step(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        if let Some(hit) = self.hit.take() {
            return Some(Next::Hit(*hit));
        }
        if let Input::Landing(amount) = input {
            self.amount = *amount;
        }
        if !self.offered && self.pool == VP && self.amount >= 2 && cx.get(&self.target).is_some() {
            self.offered = true;
            cx.emit(Event::DamagePending {
                combatant: self.target.clone(),
                pool: self.pool.clone(),
                amount: self.amount,
            });
            return Some(Next::Ask(Opening::Harm.window(vec![self.target.clone()])));
        }
        cx.adjust(&self.target, &self.pool, -self.amount.max(0), &self.cause);
        Some(Next::Done)
    }
}
