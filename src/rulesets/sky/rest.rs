//! Resting between fights, which changes a stored character.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    combatant::{DEAD, DYING, STABLE},
    dice::{AWARENESS, LIFE, SPIRIT, STAMINA},
    sheet::Sheet,
};
use crate::{
    engine::{
        primitives::{Refusal, Slot},
        rules::Refill,
    },
    game,
    wire::{NewCharacter, PoolLevel},
};

/// A rest.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[schema(as = SkyRest)]
pub struct Rest {
    /// How long it is.
    pub kind: Length,
    /// The life that the GM gives back. No rest restores any by itself.
    #[serde(default)]
    #[schema(minimum = 0, maximum = 1000)]
    pub healed: u16,
}

/// A `breather` after a fight refills awareness, and guard or grace. A `short` rest, of about an hour, also
/// refills stamina and spirit. A `long` one does the same, and counts as long for house rules.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkyRestKind)]
pub enum Length {
    Breather,
    Short,
    Long,
}

impl game::Rest for Rest {
    const EXAMPLE: &str = r#"{"kind": "long", "healed": 2}"#;

    fn length(&self) -> Option<Refill> {
        match self.kind {
            Length::Breather => None,
            Length::Short => Some(Refill::ShortRest),
            Length::Long => Some(Refill::LongRest),
        }
    }

    fn take(self, mut character: NewCharacter) -> Result<NewCharacter, Refusal> {
        if character.rank(DEAD) > 0 {
            return Err(game::beyond_rest(&character));
        }
        let slow = if self.kind == Length::Breather { &[][..] } else { &[STAMINA, SPIRIT] };
        for pool in Sheet::GUARDS.iter().chain(&[AWARENESS]).chain(slow) {
            character.pools.shift_remove(*pool);
        }
        let most = character.sheet.parse::<Sheet>()?.life;
        let life = (character.left(LIFE).unwrap_or(most) + i32::from(self.healed)).min(most);
        character.pools.insert(LIFE.into(), PoolLevel::Value(life));
        character.conditions.retain(|held| match &*held.name {
            DYING | STABLE => life == 0,
            _ => self.kind == Length::Breather,
        });
        Ok(character)
    }
}
