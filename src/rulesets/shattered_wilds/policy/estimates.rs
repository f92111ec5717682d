//! Rough figures, by which automatic play weighs house rules.

use crate::{
    engine::rules::HouseCheck,
    rulesets::shattered_wilds::{
        Combatant,
        catalog::{Against, Kind, Test},
        judge::house_test,
        resolve::USUAL_DC,
        sheet::PRIMARY,
    },
};
/// What two twelve-sided dice come to on average, crits included.
const AVERAGE_ROLL: f64 = 14.5;

pub fn chance(roller: &Combatant, check: &HouseCheck, target: Option<&Combatant>) -> f64 {
    let sheet = &roller.sheet;
    let (own, against) = match house_test(check) {
        Ok(Test::Weapon(against)) => {
            (sheet.arms().map(|arms| sheet.attack(&arms)).max().unwrap_or(0), against)
        }
        Ok(Test::Active(_, against)) if check.roll.iter().any(|name| name == PRIMARY) => {
            (sheet.modifier(sheet.primary()), against)
        }
        Ok(Test::Active(stat, against)) => (sheet.modifier(stat), against),
        _ => return 0.5,
    };
    let own = f64::from(own + check.bonus.unwrap_or(0));
    let lead = match (against, target) {
        (Against::Realm(realm), Some(target)) => {
            (own - f64::from(target.sheet.defense(Kind::BasicDefense, realm))) / 24.0
        }
        (Against::Skill(skill), Some(target)) => {
            (own - f64::from(target.sheet.modifier(skill))) / 24.0
        }
        _ => (own + AVERAGE_ROLL - f64::from(check.difficulty.unwrap_or(USUAL_DC))) / 17.0,
    };
    (0.5 + lead).clamp(0.05, 0.95)
}

/// A Strike against an ordinary defense.
pub fn usual_damage(attacker: &Combatant) -> f64 {
    let best = attacker.sheet.arms().map(|arms| attacker.sheet.attack(&arms)).max().unwrap_or(0);
    (0.5 + 0.08 * f64::from(best)).max(0.4)
}
