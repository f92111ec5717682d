//! The check: two twelve-sided dice, crits, shifts, and the modifiers that every roll shares.

use serde::{Deserialize, Serialize};

use super::{
    Combatant, Cx, State,
    action::Spend,
    catalog::Kind,
    combatant::{BLINDED, EXHAUSTION, FATAL_EXHAUSTION},
    sheet::{Sheet, Stat},
};
use crate::engine::primitives::{Die, Id, RollRequest, Term, Thrown};

pub const INITIATIVE: &str = "initiative";
pub const ATTACK: &str = "attack";
pub const DEFENSE: &str = "defense";
/// Any other Active check.
pub const CHECK: &str = "check";
/// Any other Resisted check.
pub const RESISTANCE: &str = "resistance";

/// The Active check of Effortless Attuning.
pub const ATTUNEMENT: &str = "attunement";
pub const MODIFIER_TARGET: &str = "total";

const SIDES: u8 = 12;
const CRIT: i32 = 6;

/// Two dice, and whichever of the Extra Die and the Luck Die are `added`.
pub fn request(by: &Id, purpose: &str, added: Spend) -> RollRequest {
    let mut dice = vec![Die::plain(SIDES); 2];
    dice.extend(added.extra_die.map(|_| Die::with_role(SIDES, "extra")));
    dice.extend(added.luck_die.then(|| Die::with_role(SIDES, "luck")));
    RollRequest::new(by, purpose, dice)
}

/// What the faces alone come to.
struct Reading {
    /// The indexes of the two dice that count.
    kept: [usize; 2],
    sum: i32,
    crit: i32,
    fumbled: bool,
}

impl Reading {
    /// An added die can be kept only up to a stat, but every die counts for crits and fumbles.
    fn of(faces: &[u8], roller: &Combatant, added: Spend) -> Self {
        let extra = added.extra_die.map(|stat| roller.sheet.modifier(stat));
        let caps =
            [i32::MAX; 2].into_iter().chain(extra).chain(added.luck_die.then(|| roller.luck()));
        let mut best = [(0, 0); 2];
        for (index, (face, cap)) in faces.iter().map(|face| i32::from(*face)).zip(caps).enumerate()
        {
            if face <= cap && face > best[1].1 {
                best = if face > best[0].1 {
                    [(index, face), best[0]]
                } else {
                    [best[0], (index, face)]
                };
            }
        }
        let count = |wanted: u8| faces.iter().filter(|face| **face == wanted).count();
        let paired = faces.iter().any(|face| count(*face) > 1);
        Self {
            kept: best.map(|(index, _)| index),
            sum: best[0].1 + best[1].1,
            crit: CRIT * (i32::from(count(SIDES) > 0) + i32::from(paired)),
            fumbled: count(1) > 1,
        }
    }
}

/// All that the rules can tell apart in the first `faces` of a roll. The two base dice are alike,
/// and of a whole roll only an Active check minds how its sum was made.
pub fn class(
    state: &State,
    roll: &RollRequest,
    faces: &[u8],
    added: Spend,
    active: bool,
) -> Vec<i32> {
    let Some(roller) = state.get(&roll.by).filter(|_| faces.len() == roll.dice.len()) else {
        let mut class: Vec<i32> = faces.iter().map(|face| (*face).into()).collect();
        class.get_mut(..2).into_iter().for_each(<[i32]>::sort_unstable);
        return class;
    };
    let Reading { sum, crit, fumbled, .. } = Reading::of(faces, roller, added);
    vec![sum + crit, i32::from(active && crit > 0), i32::from(active && fumbled)]
}

/// A finished roll.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub total: i32,
    crit: bool,
    fumbled: bool,
}

impl Score {
    /// Whether it fails against `target` by `margin` or less, and not by a fumble.
    pub fn misses_within(self, target: i32, margin: i32) -> bool {
        !self.fumbled
            && self.beats(target, true).is_none()
            && target.saturating_sub(self.total) <= margin
    }

    /// The shifts of a success against `target`, or `None` for a failure.
    pub fn beats(self, target: i32, active: bool) -> Option<i32> {
        let margin = i64::from(self.total) - i64::from(target);
        let won = if active {
            !self.fumbled && (margin > 0 || margin == 0 && self.crit)
        } else {
            margin >= 0
        };
        won.then(|| (1..).take_while(|n: &i64| 3 * n * (n + 1) <= margin).count() as i32)
    }
}

/// Logs a throw with `terms` and whatever touches all of the roller's checks.
pub fn score(cx: &mut Cx, thrown: &Thrown, added: Spend, terms: Vec<Term>) -> Option<Score> {
    let roller = cx.get(&thrown.request.by)?;
    let reading = Reading::of(&thrown.faces, roller, added);
    let roll = thrown.record(|index, face| reading.kept.contains(&index).then_some(face.into()));
    let roll = roll.plus([Term::new("crit", reading.crit)]).plus(terms).plus(standing_terms(
        cx.state(),
        roller,
        &thrown.request.purpose,
    ));
    let score = Score { total: roll.total, crit: reading.crit > 0, fumbled: reading.fumbled };
    cx.rolled(&thrown.request.by, roll);
    Some(score)
}

fn standing_terms(
    state: &State,
    roller: &Combatant,
    purpose: &str,
) -> impl Iterator<Item = Term> + use<> {
    let rank = roller.rank(EXHAUSTION).min(FATAL_EXHAUSTION - 1);
    let exhaustion = (rank >= 3).then(|| Term::new(EXHAUSTION, -(1 << (rank - 3))));
    exhaustion.into_iter().chain(state.modifiers(roller, purpose, MODIFIER_TARGET))
}

pub fn stat_term(roller: &Combatant, stat: Stat) -> Term {
    Term::new(stat.id(), roller.sheet.modifier(stat))
}

/// `amount`, if the roller has the condition.
pub fn penalty(roller: &Combatant, condition: &str, amount: i32) -> Option<Term> {
    roller.has(condition).then(|| Term::new(condition, amount))
}

/// What a sheet brings to one defense against an attack on `realm`. `choose` may put another stat in place of its own.
pub fn defense_terms(
    sheet: &Sheet,
    defense: Kind,
    realm: Stat,
    choose: impl FnOnce(Stat) -> Stat,
) -> [(&'static str, i32); 3] {
    let (stat, bonus) = match defense {
        Kind::Dodge => (Stat::Evasiveness, 3),
        Kind::TakeCover => (Stat::Agility, 6),
        Kind::SteelConviction => (Stat::Resolve, 3),
        Kind::ShieldBlock => (realm, sheet.shield().unwrap_or(0)),
        _ => (realm, 0),
    };
    let stat = choose(stat);
    let armor = sheet.armor().filter(|_| realm == Stat::Body).map_or(0, |armor| armor.bonus.into());
    let usual = sheet.modifier(stat) + armor;
    let bonus = sheet
        .stated(defense.id())
        .filter(|_| realm == Stat::Body)
        .map_or(bonus, |stated| stated - usual);
    [(stat.id(), sheet.modifier(stat)), (defense.id(), bonus), ("armor", armor)]
}

/// `amount`, if the roller is Blinded and does not sense the other party.
pub fn blindness(roller: &Combatant, other: Option<&Combatant>, amount: i32) -> Option<Term> {
    penalty(roller, BLINDED, amount).filter(|_| !roller.senses(other))
}
