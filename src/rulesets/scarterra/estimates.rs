//! Rough figures, by which automatic play weighs house rules.

use super::{Combatant, State, dice::USUAL_DIFFICULTY, judge::attack_test};
use crate::engine::{primitives::Term, rules::HouseCheck};
/// The successes that one die gives at the usual difficulty, with ones taken off.
const PER_DIE: f64 = 0.4;

pub fn usual_damage(state: &State, attacker: &Combatant) -> f64 {
    let sheet = &attacker.sheet;
    let arms = sheet.arms(sheet.wielded(), state.settings());
    let hits = (0.1 * f64::from(attack_test(sheet, &arms, false).dice())).min(0.9);
    hits * PER_DIE * f64::from(sheet.attributes.strength + i32::from(arms.soft) - 1)
}

pub fn chance(roller: &Combatant, check: &HouseCheck, target: Option<&Combatant>) -> f64 {
    let dice = check.roll.iter().map(|name| roller.sheet.term(name).amount).sum::<i32>()
        + check.bonus.unwrap_or(0);
    let successes =
        f64::from(dice * (10 - check.difficulty.unwrap_or(USUAL_DIFFICULTY).clamp(3, 9))) / 10.0;
    let against = target
        .zip(check.against.as_ref())
        .map_or(0, |(target, name)| target.sheet.term(name).amount);
    (0.35 + 0.2 * (successes - PER_DIE * f64::from(against))).clamp(0.05, 0.9)
}

pub fn after_soak(state: &State, target: &Combatant, form: &str, levels: f64) -> f64 {
    let soak = form.parse().map_or(0, |damage| {
        Term::sum(&target.sheet.soak_dice(damage, state.settings().lethal_soak))
    });
    (levels - PER_DIE * f64::from(soak)).max(0.1 * levels)
}
