//! Building a roll with its advantage and disadvantage dice, and picking the face that counts.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::{
    engine::{
        model::{Circumstances, State},
        primitives::{Die, Id, Roll, RollRequest, Term, Thrown},
        rules::Passive,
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

    /// The action die, then advantage, then disadvantage, with what passives and modifiers add.
    pub fn request(mut self, now: Circumstances<Sky<E>>) -> RollRequest {
        let (state, roller, stats) = (self.state, self.roller, [self.die.name()]);
        let now = now.rolling(self.purpose, &stats);
        let adds_dice = |rule: &Passive| {
            rule.stand_in.is_some() || rule.adds.keys().any(|value| value.ends_with("_advantage"))
        };
        let passives = state.applying(roller, &now, &adds_dice);
        let (mut advantages, mut disadvantages) = (Vec::new(), Vec::new());
        for &die in ActionDie::ALL {
            let bought = passives
                .iter()
                .filter_map(|one| Some(one.scope.value(one.rule.adds.get(die.advantage())?)));
            add_dice(die, bought, &mut advantages, &mut disadvantages);
            let given = state.modifiers(roller, self.purpose, die.advantage());
            add_dice(
                die,
                given.iter().map(|term| term.amount),
                &mut self.advantages,
                &mut self.disadvantages,
            );
        }
        advantages.append(&mut self.advantages);
        disadvantages.append(&mut self.disadvantages);
        let stand_ins = passives.iter().filter_map(|one| one.rule.stand_in.as_ref()?.parse().ok());
        let sides = stand_ins
            .map(|die| roller.sheet.sides(die))
            .fold(roller.sheet.sides(self.die), u8::max);
        let mut dice = vec![Die::plain(sides)];
        for (added, role) in [(advantages, ADVANTAGE), (disadvantages, DISADVANTAGE)] {
            dice.extend(added.into_iter().map(|die| Die::with_role(roller.sheet.sides(die), role)));
        }
        RollRequest::new(&roller.id, self.purpose, dice)
    }
}

/// A positive amount is so many dice of advantage, and a negative one of disadvantage.
fn add_dice(
    die: ActionDie,
    amounts: impl Iterator<Item = i32> + Clone,
    advantages: &mut Vec<ActionDie>,
    disadvantages: &mut Vec<ActionDie>,
) {
    if amounts.clone().next().is_none() {
        return;
    }
    for (dice, sign) in [(advantages, 1), (disadvantages, -1)] {
        let count = amounts
            .clone()
            .map(|amount| amount.saturating_mul(sign).max(0))
            .fold(0, i32::saturating_add);
        dice.extend((0..count.min(MOST_ADDED)).map(|_| die));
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
    /// `terms` are the action's own; those of the roller's passives, shield and modifiers are added here.
    pub fn new<E: Edition>(
        state: &State<Sky<E>>,
        thrown: &Thrown,
        die: ActionDie,
        mut terms: Vec<Term>,
        now: Circumstances<Sky<E>>,
    ) -> Self {
        if let Some(roller) = state.get(&thrown.request.by) {
            terms.extend(state.adjustments(
                roller,
                &now.rolling(&thrown.request.purpose, &[die.name()]),
                RESULT,
            ));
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
