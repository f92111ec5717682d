//! Resting between fights, which changes a stored character.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    combatant::{
        AP, DEAD, EXHAUSTION, FATAL_EXHAUSTION, HEROISM, INCAPACITATED, POISONED, VITALS, VP,
    },
    sheet::Sheet,
};
use crate::{
    engine::{
        primitives::{Code, Condition, Refusal, Slot, refusal},
        rules::Refill,
    },
    game,
    wire::{NewCharacter, PoolLevel},
};

/// A rest, or a night without one.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[schema(as = WildsRest)]
pub struct Rest {
    pub kind: Length,
    /// In a long rest, the ranks of Poisoned that a healer removes: 1 for passing Intuition
    /// against 20, and 1 more for each shift.
    #[serde(default)]
    #[schema(minimum = 0, maximum = 1000)]
    pub poison_cured: u16,
}

/// A `short` rest adds 1 Exhaustion. A `long` one takes 3 away and gives back 1 Heroism. Both
/// refill VP, FP and SP and clear conditions. A `skipped` long rest only adds 1 Exhaustion.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WildsRestKind)]
pub enum Length {
    Short,
    Long,
    Skipped,
}

impl game::Rest for Rest {
    const EXAMPLE: &str = r#"{"kind": "long"}"#;

    fn length(&self) -> Option<Refill> {
        match self.kind {
            Length::Short => Some(Refill::ShortRest),
            Length::Long => Some(Refill::LongRest),
            Length::Skipped => None,
        }
    }

    fn take(self, mut character: NewCharacter) -> Result<NewCharacter, Refusal> {
        self.allow(&character)?;
        let mut sheet = character.sheet.parse::<Sheet>()?;
        if self.kind == Length::Long {
            sheet.equipment.iter_mut().for_each(|item| item.honed = false);
            character.sheet = Slot::of(&sheet);
        }
        // Rising from Incapacitated is tiring, however it comes about.
        let was_down = VITALS.iter().any(|pool| character.left(pool) == Some(0))
            || character.rank(INCAPACITATED) > 0;
        let tiring = match self.kind {
            Length::Short => 1 + i32::from(was_down),
            Length::Long => -3 + i32::from(was_down),
            Length::Skipped => 1,
        };
        let exhaustion = character.rank(EXHAUSTION) + tiring;
        let poison = character.rank(POISONED) - i32::from(self.poison_cured);
        if self.kind != Length::Skipped {
            character.conditions.clear();
            character.pools.retain(|pool, _| !VITALS.contains(&&**pool) && pool != AP);
        }
        if let Some(heroism) = character.left(HEROISM).filter(|_| self.kind == Length::Long) {
            let most = sheet.stated(HEROISM).unwrap_or(sheet.level.into());
            character.pools.insert(HEROISM.into(), PoolLevel::Value((heroism + 1).min(most)));
        }
        character.conditions.retain(|held| held.name != EXHAUSTION && held.name != POISONED);
        for (name, rank) in [(EXHAUSTION, exhaustion), (POISONED, poison)] {
            character.conditions.extend((rank > 0).then(|| Condition::new(name).rank(rank)));
        }
        character.conditions.extend((exhaustion >= FATAL_EXHAUSTION).then(|| Condition::new(DEAD)));
        Ok(character)
    }
}

impl Rest {
    fn allow(self, character: &NewCharacter) -> Result<(), Refusal> {
        if self.poison_cured > 0 && self.kind != Length::Long {
            let refusal = refusal!(Code::INVALID, "Poison is treated only in a long rest.");
            return Err(refusal.at("/poison_cured"));
        }
        let pools = character.sheet.parse::<Sheet>()?.pools(&character.conditions);
        let is_dead = character.conditions.iter().any(|held| held.name == DEAD)
            || character.rank(EXHAUSTION) >= FATAL_EXHAUSTION
            || pools.iter().any(|pool| pool.name == VP && pool.max == 0);
        if is_dead {
            return Err(game::beyond_rest(character));
        }
        Ok(())
    }
}
