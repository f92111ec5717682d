//! Dodges, parries and blocks: rolled once, locked for the round, and worn down by each attack.
//!
//! The bank of successes is the rank of `dodging`, `parrying` or `blocking`.

use serde::{Deserialize, Serialize};

use crate::{
    engine::primitives::{Id, Term},
    rulesets::scarterra::{
        Combatant, Cx,
        action::Defense,
        combatant::{can_act, this_round},
        dice::{Score, Test, USUAL_DIFFICULTY, add},
        gear::{Armor, Arms, Trait},
        names::{BOTCHED_DEFENSE, FULL_DEFENSE},
        sheet::Sheet,
    },
};

const FULLEST_BANK: i32 = 1000;

/// What an attack is made with, which decides the defenses that can meet it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Threat {
    Unarmed,
    Weapon,
    Missile,
}

impl Threat {
    /// The trait of an attack that is made in this way.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Unarmed => "unarmed_attack",
            Self::Weapon => "weapon_attack",
            Self::Missile => "missile_attack",
        }
    }
}

impl Defense {
    pub fn meets(self, threat: Threat, defender: &Sheet) -> bool {
        match (self, threat) {
            (Self::Dodge, _) | (_, Threat::Unarmed) | (Self::Parry, Threat::Weapon) => true,
            (Self::Block, Threat::Weapon) => defender.armor >= Armor::Heavy,
            (_, Threat::Missile) => false,
        }
    }

    /// Its roll, in answer to `threat` or in advance. A parry is with the shield if `weapon` is `None`.
    pub fn test(self, sheet: &Sheet, weapon: Option<&Arms>, threat: Option<Threat>) -> Test {
        let pool = |ability| vec![sheet.term("dexterity"), sheet.term(ability)];
        let usual = Term::new("base", USUAL_DIFFICULTY);
        match (self, weapon) {
            (Self::Dodge, _) => Test::new(self.name(), pool("dodge"), usual),
            (Self::Block, _) => {
                let mut test = Test::new(self.name(), pool("brawl"), usual);
                add(
                    &mut test.difficulty,
                    "against a weapon",
                    (threat == Some(Threat::Weapon)).into(),
                );
                test
            }
            (Self::Parry, None) => {
                let shield =
                    sheet.shield.map(|shield| Term::new("shield", shield.stats().parry_difficulty));
                Test::new(self.name(), pool("melee"), shield.unwrap_or(usual))
            }
            (Self::Parry, Some(arms)) => {
                let mut test = Test::new(
                    self.name(),
                    pool("melee"),
                    Term::new(arms.id, arms.difficulty.into()),
                );
                add(&mut test.difficulty, "top-heavy", arms.is(Trait::TopHeavy).into());
                add(&mut test.difficulty, "parrying weapon", -i32::from(arms.is(Trait::Parrying)));
                add(
                    &mut test.difficulty,
                    "against an unarmed attack",
                    (threat == Some(Threat::Unarmed)).into(),
                );
                test
            }
        }
    }

    /// Banks a roll. A second one makes it a Full Defense, which a botch on either roll empties.
    pub fn bank(self, cx: &mut Cx, id: &Id, score: Score) {
        let Some(defender) = cx.get(id) else { return };
        let held = Self::held_by(defender);
        let spoiled = score.botch || held.is_some() && defender.has(BOTCHED_DEFENSE);
        let bank = held.map_or(0, |(_, bank)| bank).saturating_add(score.successes);
        if held.is_some() {
            cx.add_condition(id, this_round(FULL_DEFENSE));
        }
        if score.botch {
            cx.add_condition(id, this_round(BOTCHED_DEFENSE));
        }
        cx.end_conditions(id, "replaced", |other| {
            Self::named(&other.name).is_some_and(|other| other != self)
        });
        self.set_bank(cx, id, if spoiled { 0 } else { bank });
    }

    fn set_bank(self, cx: &mut Cx, id: &Id, bank: i32) {
        cx.set_condition(id, this_round(self.condition()).rank(bank.clamp(0, FULLEST_BANK)));
    }
}

/// The bank that `defender` has against `threat`, if its defense can meet that.
pub fn facing(defender: &Combatant, threat: Threat) -> Option<(Defense, i32)> {
    Defense::held_by(defender).filter(|(defense, _)| defense.meets(threat, &defender.sheet))
}

/// Takes an attack's successes out of the bank that met it.
pub fn wear_down(cx: &mut Cx, id: &Id, threat: Threat, successes: i32) {
    if let Some((defense, bank)) = cx.get(id).and_then(|defender| facing(defender, threat)) {
        defense.set_bank(cx, id, bank.saturating_sub(successes));
    }
}

/// What `defender`'s shield adds to the difficulty of an attack.
pub fn cover(defender: &Combatant, threat: Threat) -> i32 {
    let shield = defender.sheet.shield.filter(|_| can_act(defender));
    shield.map_or(0, |shield| match threat {
        Threat::Missile => shield.stats().missile,
        _ if defender.sheet.shield_proficiency => shield.stats().close,
        _ => 0,
    })
}
