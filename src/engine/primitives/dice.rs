//! Dice: what a frame asks for, what the log records, and the server's seeded source.

use chacha20::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    names::{Id, Label, Name},
    refusal::{Code, Refusal, refusal},
};

/// Who rolls: the `server` (the default), or the people at the `table`, who enter their faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DiceMode {
    #[default]
    Server,
    Table,
}

/// One die to roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Die {
    pub sides: u8,
    /// Its part in the roll, where the dice differ: `luck`, `advantage`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Name>,
}

impl Die {
    pub fn plain(sides: u8) -> Self {
        Self { sides, role: None }
    }

    pub fn with_role(sides: u8, role: &str) -> Self {
        Self { sides, role: Some(role.into()) }
    }

    /// This die as the log shows it. `value` is what it adds to the total, if it is kept.
    pub fn showing(&self, face: u8, value: Option<i32>) -> RolledDie {
        let (sides, role) = (self.sides, self.role.clone());
        RolledDie { sides, role, face, kept: value.is_some(), value: value.unwrap_or(0) }
    }
}

/// A frame's request for dice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RollRequest {
    pub by: Id,
    /// One of the game's `rolls`.
    pub purpose: Name,
    pub dice: Vec<Die>,
}

impl RollRequest {
    pub fn new(by: &Id, purpose: &str, dice: Vec<Die>) -> Self {
        Self { by: by.clone(), purpose: purpose.into(), dice }
    }

    /// Accepts faces from the table if there is one for each die, and that die has it.
    pub(in crate::engine) fn accept(&self, faces: &[i32]) -> Result<Vec<u8>, Refusal> {
        if faces.len() != self.dice.len() {
            let refusal = refusal!(
                Code::BAD_DICE,
                "{actor}'s {roll} roll takes one face a die: {needed}, not {given}.",
                actor = &self.by,
                roll = &self.purpose,
                needed = self.dice.len(),
                given = faces.len(),
            );
            return Err(refusal.at("/faces"));
        }
        let accept = |(index, (die, &face)): (usize, (&Die, &i32))| {
            u8::try_from(face).ok().filter(|face| (1..=die.sides).contains(face)).ok_or_else(|| {
                refusal!(
                    Code::BAD_DICE,
                    "A d{sides} cannot show {face}.",
                    sides = die.sides,
                    face = face
                )
                .at(format_args!("/faces/{index}"))
            })
        };
        self.dice.iter().zip(faces).enumerate().map(accept).collect()
    }
}

/// The faces that came up for a [`RollRequest`], one for each of its dice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    pub request: RollRequest,
    pub faces: Vec<u8>,
    pub entered: bool,
}

impl Thrown {
    /// The record of this throw, to which the game adds its modifiers. `value` says what the
    /// die at an index, showing a face, adds to the total; `None` means that it is dropped.
    pub fn record(&self, value: impl Fn(usize, u8) -> Option<i32>) -> Roll {
        let dice = self.request.dice.iter().zip(&self.faces).enumerate();
        let dice: Vec<_> =
            dice.map(|(i, (die, &face))| die.showing(face, value(i, face))).collect();
        Roll {
            purpose: self.request.purpose.clone(),
            total: dice.iter().map(|die| die.value).sum(),
            dice,
            modifiers: Vec::new(),
            pool: Vec::new(),
            difficulty: Vec::new(),
            entered: self.entered,
        }
    }
}

/// A roll as it fell. The dice's values and the modifiers add up to `total`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Roll {
    /// What it was for: one of the catalog's `rolls`, or `formula` for the dice of a rule's formula.
    pub purpose: Name,
    pub dice: Vec<RolledDie>,
    pub modifiers: Vec<Term>,
    /// The result or, in a game of dice pools, the successes.
    pub total: i32,
    /// In a game of dice pools, what the number of dice is made of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pool: Vec<Term>,
    /// In a game of dice pools, what the difficulty is made of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub difficulty: Vec<Term>,
    /// Whether someone entered the faces.
    pub entered: bool,
}

impl Roll {
    /// Adds modifiers to the list and to the total, leaving out those of 0.
    pub fn plus(mut self, modifiers: impl IntoIterator<Item = Term>) -> Self {
        for modifier in modifiers.into_iter().filter(|modifier| modifier.amount != 0) {
            self.total = self.total.saturating_add(modifier.amount);
            self.modifiers.push(modifier);
        }
        self
    }
}

/// One die of a roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RolledDie {
    pub sides: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Name>,
    /// The number that came up.
    pub face: u8,
    /// False for a die that was dropped.
    pub kept: bool,
    /// What it adds to the total: its face, or in a pool 1 for a hit and -1 for a one.
    pub value: i32,
}

/// A number, and where it comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Term {
    pub source: Label,
    pub amount: i32,
}

impl Term {
    pub fn new(source: &str, amount: i32) -> Self {
        Self { source: source.into(), amount }
    }

    pub fn sum(settings: &[Self]) -> i32 {
        settings.iter().fold(0, |sum, term| sum.saturating_add(term.amount))
    }
}

/// The secret from which all of an encounter's server dice follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seed(pub [u8; 32]);

impl From<i64> for Seed {
    fn from(number: i64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(number.cast_unsigned()).get_seed())
    }
}

impl std::fmt::Debug for Seed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Seed(secret)")
    }
}

impl Seed {
    /// A seed of its own for the `index`th of many fights.
    pub fn branch(self, index: u64) -> Self {
        let mut source = ChaCha8Rng::from_seed(self.0);
        source.set_stream(index);
        let mut bytes = [0; 32];
        source.fill_bytes(&mut bytes);
        Self(bytes)
    }
}

/// How far the server's dice have run. Undo rewinds `count`; fresh dice raise `epoch`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiceCursor {
    pub epoch: u64,
    pub count: u64,
}

impl DiceCursor {
    pub(in crate::engine) fn draw(&mut self, seed: Seed, dice: &[Die]) -> Vec<u8> {
        let mut source = ChaCha8Rng::from_seed(seed.0);
        source.set_stream(self.epoch);
        source.set_word_pos(u128::from(self.count) * 2);
        self.count = self.count.wrapping_add(dice.len() as u64);
        // Scaling 64 bits leaves a bias below 2^-56, and keeps to one draw a die.
        let face =
            |die: &Die| ((u128::from(source.next_u64()) * u128::from(die.sides)) >> 64) as u8 + 1;
        dice.iter().map(face).collect()
    }
}
