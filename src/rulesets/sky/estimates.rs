//! Rough figures, by which automatic play weighs house rules.

use super::{
    Combatant,
    dice::{ActionDie, LIFE},
    edition::Edition,
    resolve::{Bar, Test},
};
use crate::engine::{primitives::Term, rules::HouseCheck};
/// What an attack must beat, of someone who has been in the fight for a while.
const USUAL_GUARD: i32 = 4;

/// The average margin of an attack, and a little for the defense that it wears down.
pub fn usual_damage<E: Edition>(attacker: &Combatant<E>) -> f64 {
    let sides = i32::from(attacker.sheet.sides(ActionDie::Attack));
    0.5 + f64::from((1..=sides - USUAL_GUARD).sum::<i32>()) / f64::from(sides)
}

pub fn chance<E: Edition>(
    roller: &Combatant<E>,
    check: &HouseCheck,
    target: Option<&Combatant<E>>,
) -> f64 {
    let Ok(Test { die, bar, terms }) = Test::of::<E>(check) else { return 0.5 };
    let bar = match bar {
        Bar::Challenge(thresholds) => thresholds.struggle,
        Bar::Opposed(met) => target.map_or(USUAL_GUARD, |target| target.value(met.defense::<E>())),
        Bar::Effort => 0,
    };
    (1.0 - f64::from(bar - Term::sum(&terms)) / f64::from(roller.sheet.sides(die))).clamp(0.0, 1.0)
}

pub fn likely_loss<E: Edition>(
    target: &Combatant<E>,
    form: &str,
    amount: f64,
) -> (&'static str, f64) {
    let armor = if form == LIFE { target.sheet.armor } else { 0 };
    let pool = ActionDie::met_by::<E>(form).map_or(LIFE, ActionDie::defense::<E>);
    (pool, (amount - f64::from(armor)).max(0.1 * amount))
}
