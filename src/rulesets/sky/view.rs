//! What the game adds to a view, and to a stored character.

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Combatant, Sky,
    dice::{ActionDie, Thresholds},
    edition::Edition,
    sheet::{Ability, Carried, Sheet, Size},
};
use crate::engine::{primitives::Name, visibility::Sight};

/// What can be seen of a combatant beyond its pools, conditions and position.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = SkyFighter)]
pub struct FighterView {
    pub size: Size,
    /// The ids of the arms that it wields.
    pub holding: Vec<Name>,
    pub free_hands: i32,
    /// Missing for a foe, unless the viewer runs it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stowed: Option<Vec<Name>>,
    pub dropped: Vec<Name>,
    pub maintained: Vec<Name>,
    /// What each die must beat against it now. Missing if its numbers are secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thresholds: Option<Opposition>,
}

/// What each of an enemy's dice must beat.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = SkyOpposition)]
pub struct Opposition {
    pub attack: Thresholds,
    pub brace: Thresholds,
    pub compel: Thresholds,
    pub maneuver: Thresholds,
}

/// The game tracks nothing for the fight as a whole, beyond the view's `phase`.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = SkyScene)]
pub struct SceneView {}

/// What follows from a sheet.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = SkyDerived)]
pub struct Derived {
    pub free_hands: i32,
    /// What each die must beat while the character is fresh.
    pub thresholds: Opposition,
    /// Its abilities, written out.
    pub abilities: Vec<Ability>,
}

impl Opposition {
    fn new<E: Edition>(sheet: &Sheet, value: impl Fn(&str) -> i32) -> Self {
        let against = |die: ActionDie| Thresholds {
            failure: sheet.attribute_against(die),
            struggle: value(die.defense::<E>()),
        };
        Self {
            attack: against(ActionDie::Attack),
            brace: against(ActionDie::Brace),
            compel: against(ActionDie::Compel),
            maneuver: against(ActionDie::Maneuver),
        }
    }
}

impl FighterView {
    pub fn new<E: Edition>(one: &Combatant<E>, sight: &Sight<Sky<E>>) -> Self {
        let sheet = &one.sheet;
        let carried = |how| sheet.carried(how).map(|armament| armament.id.clone()).collect();
        let thresholds = || Opposition::new::<E>(sheet, |pool| one.value(pool));
        Self {
            size: sheet.size,
            holding: carried(Carried::Wielded),
            free_hands: sheet.free_hands(),
            stowed: sight.is_privy_to(one).then(|| carried(Carried::Stowed)),
            dropped: carried(Carried::Dropped),
            maintained: sheet.maintained.iter().map(|effect| effect.id.clone()).collect(),
            thresholds: sight.knows_numbers(&one.id).then(thresholds),
        }
    }
}

impl Derived {
    pub fn new<E: Edition>(sheet: &Sheet) -> Self {
        let maximums = sheet.maximums::<E>();
        let maximum =
            |pool: &str| maximums.iter().find(|(name, _)| *name == pool).map_or(0, |(_, max)| *max);
        Self {
            free_hands: sheet.free_hands(),
            thresholds: Opposition::new::<E>(sheet, maximum),
            abilities: sheet
                .rules::<E>()
                .filter(|rule| !E::book().is_basic(&rule.id))
                .cloned()
                .collect(),
        }
    }
}
