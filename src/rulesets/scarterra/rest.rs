//! Healing between fights, which changes a stored character.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    names::{AGGRAVATED, BASHED, DEAD, HEALTH},
    sheet::Sheet,
};
use crate::{
    engine::{
        primitives::{Condition, Refusal, Slot},
        rules::Refill,
    },
    game,
    wire::{NewCharacter, PoolLevel},
};

/// A rest. Bashing damage heals with time, and the GM says what else does.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[schema(as = ScarterraRest)]
pub struct Rest {
    /// How long it is.
    pub kind: Length,
    /// Its length, in place of the usual for its kind.
    #[schema(minimum = 0, maximum = 10000)]
    pub hours: Option<u16>,
    /// The levels of lethal damage that heal.
    #[serde(default)]
    #[schema(minimum = 0, maximum = 100)]
    pub lethal_healed: u8,
    /// The levels of aggravated damage that heal.
    #[serde(default)]
    #[schema(minimum = 0, maximum = 100)]
    pub aggravated_healed: u8,
}

/// A `short` rest is 1 hour, and a `long` one 8.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ScarterraRestKind)]
pub enum Length {
    Short,
    Long,
}

/// How long bashing damage takes to leave the last of `marked` boxes.
fn hours_to_heal(penalties: &[i32], marked: i32) -> i32 {
    let marked = usize::try_from(marked).unwrap_or(0);
    match penalties.get(marked.saturating_sub(1)) {
        _ if marked >= penalties.len() => 12,
        Some(..=-5) => 6,
        Some(..=-3) => 3,
        _ => 1,
    }
}

impl game::Rest for Rest {
    const EXAMPLE: &str = r#"{"kind": "long", "lethal_healed": 1}"#;

    fn length(&self) -> Option<Refill> {
        Some(if self.kind == Length::Long { Refill::LongRest } else { Refill::ShortRest })
    }

    fn take(self, mut character: NewCharacter) -> Result<NewCharacter, Refusal> {
        if character.rank(DEAD) > 0 {
            return Err(game::beyond_rest(&character));
        }
        let sheet = character.sheet.parse::<Sheet>()?;
        let marked = character.left(HEALTH).map_or(0, |empty| sheet.box_count() - empty).max(0);
        let aggravated = character.rank(AGGRAVATED).clamp(0, marked);
        let mut bashing = character.rank(BASHED).clamp(0, marked - aggravated);
        let lethal = (marked - aggravated - bashing - i32::from(self.lethal_healed)).max(0);
        let aggravated = (aggravated - i32::from(self.aggravated_healed)).max(0);

        let mut hours = self.hours.map_or(if self.kind == Length::Long { 8 } else { 1 }, i32::from);
        while bashing > 0 {
            hours -= hours_to_heal(sheet.penalties(), aggravated + lethal + bashing);
            if hours < 0 {
                break;
            }
            bashing -= 1;
        }
        character.pools.insert(
            HEALTH.into(),
            PoolLevel::Value(sheet.box_count() - aggravated - lethal - bashing),
        );
        let marks = [(BASHED, bashing), (AGGRAVATED, aggravated)]
            .into_iter()
            .filter(|(_, levels)| *levels > 0);
        character.conditions =
            marks.map(|(name, levels)| Condition::new(name).rank(levels)).collect();
        Ok(character)
    }
}
