//! Building a roll with its advantage and disadvantage dice, and picking the face that counts.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::{
    engine::{
        model::State,
        primitives::{Die, Id, Roll, RollRequest, Term, Thrown},
    },
    rulesets::sky::{Combatant, Sky, dice::ActionDie, edition::Edition, sheet::ArmamentKind},
};

/// The modifier target for a flat change to a roll.
pub const RESULT: &str = "result";
const ADVANTAGE: &str = "advantage";
const DISADVANTAGE: &str = "disadvantage";
pub const IDEAL_DIE: &str = "ideal";
/// The most dice of one kind that modifiers add each way, so that a roll is always possible.
const MOST_ADDED: i32 = 8;

/// A roll that is being put together.
pub struct RollBuilder<'a, E: Edition> {
    state: &'a State<Sky<E>>,
    roller: &'a Combatant<E>,
    purpose: &'a str,
    die: ActionDie,
    pub advantages: Vec<ActionDie>,
    pub disadvantages: Vec<ActionDie>,
}

impl<'a, E: Edition> RollBuilder<'a, E> {
    pub fn new(
        state: &'a State<Sky<E>>,
        roller: &'a Combatant<E>,
        purpose: &'a str,
        die: ActionDie,
    ) -> Self {
        Self { state, roller, purpose, die, advantages: Vec::new(), disadvantages: Vec::new() }
    }

    /// The action die, then advantage, then disadvantage, with what the GM and house rules add.
    pub fn request(mut self) -> RollRequest {
        for &die in ActionDie::ALL {
            let terms = self.state.modifiers(self.roller, self.purpose, die.advantage());
            for (dice, sign) in [(&mut self.advantages, 1), (&mut self.disadvantages, -1)] {
                let each = terms.iter().map(|term| term.amount.saturating_mul(sign).max(0));
                dice.extend((0..each.fold(0, i32::saturating_add).min(MOST_ADDED)).map(|_| die));
            }
        }
        let sheet = &self.roller.sheet;
        let mut dice = vec![Die::plain(sheet.sides(self.die))];
        for (added, role) in [(&self.advantages, ADVANTAGE), (&self.disadvantages, DISADVANTAGE)] {
            dice.extend(added.iter().map(|&die| Die::with_role(sheet.sides(die), role)));
        }
        RollRequest::new(&self.roller.id, self.purpose, dice)
    }
}

/// Dice that have fallen. An ideal can still add one to them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RolledDice {
    pub thrown: Thrown,
    terms: Vec<Term>,
    /// An ally's Bolster, which stands in for a lower result.
    pub floor: Option<i32>,
}

impl RolledDice {
    /// `terms` are the action's own; those of the roller's shield and modifiers are added here.
    pub fn new<E: Edition>(
        state: &State<Sky<E>>,
        thrown: &Thrown,
        die: ActionDie,
        mut terms: Vec<Term>,
    ) -> Self {
        if let Some(roller) = state.get(&thrown.request.by) {
            if die == ActionDie::Maneuver && roller.sheet.wields(ArmamentKind::Shield) {
                terms.push(Term::new("shield", -1));
            }
            terms.extend(state.modifiers(roller, &thrown.request.purpose, RESULT));
        }
        Self { thrown: thrown.clone(), terms, floor: None }
    }

    pub fn by(&self) -> &Id {
        &self.thrown.request.by
    }

    pub fn has_ideal(&self) -> bool {
        count(&self.thrown.request, IDEAL_DIE) > 0
    }

    pub fn total(&self) -> i32 {
        self.own_total().max(self.floor.unwrap_or(i32::MIN))
    }

    fn own_total(&self) -> i32 {
        Term::sum(&self.terms).saturating_add(self.kept().map_or(0, |(_, face)| face.into()))
    }

    pub fn record(&self) -> Roll {
        let kept = self.kept().map(|(index, _)| index);
        let value = |index, face: u8| (Some(index) == kept).then_some(face.into());
        let help = Term::new("bolster", self.total().saturating_sub(self.own_total()));
        self.thrown.record(value).plus(self.terms.iter().cloned().chain([help]))
    }

    /// From the highest face down, each disadvantage die skips one.
    fn kept(&self) -> Option<(usize, u8)> {
        let mut faces: Vec<_> = self.thrown.faces.iter().copied().enumerate().collect();
        faces.sort_by_key(|&(_, face)| Reverse(face));
        faces.get(count(&self.thrown.request, DISADVANTAGE)).copied()
    }
}

fn count(roll: &RollRequest, role: &str) -> usize {
    roll.dice.iter().filter(|die| die.role.as_deref() == Some(role)).count()
}

/// The faces that could still be the one kept, highest first.
pub fn contenders(roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
    let mut faces: Vec<_> = faces.iter().map(|&face| i32::from(face)).collect();
    faces.sort_by_key(|&face| Reverse(face));
    faces.truncate(count(roll, DISADVANTAGE) + 1);
    faces
}
