//! What an action costs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    names::{Name, pointer_token},
    refusal::{Code, Refusal, refusal},
};

/// What an action takes from each pool, such as `{"ap": 2}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(value_type = BTreeMap<String, i32>, examples(json!({"ap": 2})))]
pub struct Cost(BTreeMap<Name, i32>);

impl Cost {
    pub fn of(pool: &str, amount: i32) -> Self {
        Self::default().and(pool, amount)
    }

    pub fn and(mut self, pool: &str, amount: i32) -> Self {
        self.add(pool, amount);
        self
    }

    pub fn add(&mut self, pool: &str, amount: i32) {
        if amount != 0 {
            let total = self.0.entry(pool.into()).or_default();
            *total = total.saturating_add(amount);
        }
    }

    /// Moves what it takes from a pool, but not below nothing.
    pub fn change(&mut self, pool: &str, by: i32) {
        let changed = self.0.remove(pool).unwrap_or(0).saturating_add(by);
        self.add(pool, changed.max(0));
    }

    pub fn add_times(&mut self, other: &Self, times: i32) {
        other.iter().for_each(|(pool, amount)| self.add(pool, amount.saturating_mul(times)));
    }

    #[inline]
    pub fn get(&self, pool: &str) -> i32 {
        self.0.get(pool).copied().unwrap_or(0)
    }

    #[inline]
    pub fn is_free(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&Name, i32)> {
        self.0.iter().map(|(pool, amount)| (pool, *amount))
    }

    /// Refuses a price that would pay the payer.
    pub fn validate(&self) -> Result<(), Refusal> {
        let Some((pool, _)) = self.iter().find(|(_, amount)| *amount < 0) else { return Ok(()) };
        Err(refusal!(Code::INVALID, "A cost cannot be negative.")
            .at(format_args!("/{}", pointer_token(pool))))
    }
}
