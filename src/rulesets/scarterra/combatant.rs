//! What a combatant's pools and conditions say: its wounds, its defense, and whether it can act.
//!
//! The `health` pool counts the empty boxes. Of the marked ones, the ranks of `bashed` and
//! `aggravated` say how many are of those kinds, and the rest are lethal.

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use utoipa::ToSchema;

use super::{
    Combatant,
    action::Defense,
    names::{AGGRAVATED, BASHED, BLOCKING, DEAD, DODGING, HEALTH, INCAPACITATED, PARRYING},
};
use crate::engine::primitives::{Boundary, Condition, Until};

/// What is tracked for a combatant beyond its sheet, pools and conditions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fighter {
    pub initiative: Option<i32>,
    /// The Dexterity + Wits that breaks ties in initiative.
    pub reflexes: i32,
    /// Its health track is full.
    pub fallen: bool,
}

/// How many boxes are marked with each kind of damage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = ScarterraWounds)]
pub struct Wounds {
    pub aggravated: i32,
    pub lethal: i32,
    pub bashing: i32,
}

impl Wounds {
    pub fn of(combatant: &Combatant) -> Self {
        let marked = marked(combatant);
        let aggravated = combatant.rank(AGGRAVATED).clamp(0, marked);
        let bashing = combatant.rank(BASHED).clamp(0, marked - aggravated);
        Self { aggravated, lethal: marked - aggravated - bashing, bashing }
    }
}

fn marked(combatant: &Combatant) -> i32 {
    combatant.sheet.box_count().saturating_sub(combatant.value(HEALTH)).max(0)
}

/// The number in the last marked box: 0 or less.
pub fn wound_penalty(combatant: &Combatant) -> i32 {
    let last = usize::try_from(marked(combatant) - 1).ok();
    last.and_then(|index| combatant.sheet.penalties().get(index)).copied().unwrap_or(0)
}

pub fn is_standing(combatant: &Combatant) -> bool {
    combatant.value(HEALTH) > 0 && !combatant.has(INCAPACITATED) && !combatant.has(DEAD)
}

pub fn can_act(combatant: &Combatant) -> bool {
    combatant.is_standing()
}

/// A condition that ends with the present round.
pub fn this_round(name: &str) -> Condition {
    Condition::new(name).until(Until::this(Boundary::RoundEnd))
}

impl Defense {
    pub fn condition(self) -> &'static str {
        match self {
            Self::Dodge => DODGING,
            Self::Parry => PARRYING,
            Self::Block => BLOCKING,
        }
    }

    pub fn named(condition: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|defense| defense.condition() == condition)
    }

    /// The defense that `combatant` is locked into, and its bank.
    pub fn held_by(combatant: &Combatant) -> Option<(Self, i32)> {
        let defense = combatant.conditions.iter().find_map(|held| Self::named(&held.name))?;
        Some((defense, combatant.rank(defense.condition()).max(0)))
    }
}
