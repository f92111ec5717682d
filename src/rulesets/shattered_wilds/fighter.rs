//! What the game tracks beyond pools, conditions and positions.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Combatant, Sight, State,
    catalog::Kind,
    combatant::AP,
    map::{Hex, place},
    sheet::{Item, MAX_ITEMS, Sheet, Stat},
};
use crate::engine::primitives::{Code, Id, Label, Name, Refusal, refusal, unknown_combatant};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fighter {
    pub initiative: Option<i32>,
    /// Movement left over from a Stride.
    pub banked: u16,
    /// The latest round in which it took an action on its turn.
    pub acted_in: u32,
    /// Whether an empty pool is what keeps it Incapacitated, and not the GM's word.
    pub drained: bool,
    pub prepared: Option<Preparation>,
    #[serde(skip_serializing_if = "Notes::is_blank")]
    pub notes: Notes,
}

/// What feats and spells keep track of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    pub held_spell: Option<HeldSpell>,
    pub composure: Composure,
    /// Those whom Fancy Footwork keeps from Opportunity Attacks on it in this turn.
    pub outstepped: Vec<Id>,
    /// Whether it has made a weapon attack in this turn, while Enraged.
    pub fed_rage: bool,
    /// Whether it has been in noxious gas in this turn.
    pub breathed_gas: bool,
    /// Whether its banked movement ignores difficult ground.
    pub favored_bank: bool,
    /// What its Luck Die may be held to while it is Blessed.
    pub blessed_skill: Option<Stat>,
    /// The DC of its fear, where a roll has set one.
    pub fear_dc: Option<i32>,
}

impl Notes {
    pub fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldSpell {
    pub spell: Name,
    pub total: i32,
    /// The conditions that end with it.
    pub gives: Vec<Name>,
}

/// What being Distracted has done to the concentration of someone with Cognitive Resilience.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Composure {
    #[default]
    Untested,
    Wavering,
    Kept,
    Lost,
}

/// An action that is paid for and held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsPreparation)]
pub struct Preparation {
    pub action: Kind,
    pub trigger: PreparedTrigger,
    /// The check that the GM wants passed when the trigger comes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Reflex>,
}

/// A Resisted check to react in time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsReflex)]
pub struct Reflex {
    pub stat: Stat,
    pub dc: i32,
}

/// What a prepared action waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = WildsCue)]
pub enum PreparedTrigger {
    /// A creature enters a hex near the holder.
    Approach {
        /// The default is any enemy.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        who: Option<Id>,
        /// How near, in hexes.
        #[schema(minimum = 1, maximum = 1000)]
        within: u16,
    },
    /// A creature declares an attack.
    Attack {
        /// The default is any enemy.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        who: Option<Id>,
    },
    /// Anything else. The GM rules on it at once, and later sets it off with the `fire` order.
    Described {
        #[schema(max_length = 2000)]
        description: Label,
    },
}

impl PreparedTrigger {
    pub fn who(&self) -> Option<&Id> {
        match self {
            Self::Approach { who, .. } | Self::Attack { who } => who.as_ref(),
            Self::Described { .. } => None,
        }
    }
}

impl Preparation {
    /// The AP that it holds: a Charge comes with the cheapest of attacks.
    pub fn prepaid(action: Kind) -> i32 {
        action.price(AP) + i32::from(action == Kind::Charge)
    }

    pub fn is_known_to(&self, holder: &Combatant, sight: &Sight) -> bool {
        sight.is_privy_to(holder) && self.trigger.who().is_none_or(|who| sight.sees(who))
    }
}

/// What lies on the battlefield.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsScene)]
pub struct Scene {
    /// Items that were thrown or knocked from a hand.
    pub ground: Vec<GroundItem>,
    /// Conjured debris, which can be cleared.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub debris: Vec<Debris>,
}

impl Scene {
    /// Gives a sheet back what it `came_with` and now lies on the ground. It is carried, and not in hand.
    pub fn retrieve(&self, sheet: &mut Sheet, came_with: &Sheet) {
        let is_like = |a: &Item, b: &Item| {
            *a == Item { id: a.id.clone(), equipped: a.equipped, empty: a.empty, ..b.clone() }
        };
        for own in &came_with.equipment {
            let count =
                |sheet: &Sheet| sheet.equipment.iter().filter(|item| is_like(own, item)).count();
            if count(sheet) < count(came_with)
                && sheet.item(&own.id).is_none()
                && sheet.equipment.len() < MAX_ITEMS
                && self.ground.iter().any(|lying| is_like(own, &lying.item))
            {
                sheet.equipment.push(Item { equipped: Some(false), ..own.clone() });
            }
        }
    }
}

/// A hex of conjured debris.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsDebris)]
pub struct Debris {
    pub at: Hex,
    /// The AP of work that it still takes to clear.
    pub work: u8,
}

/// An item on the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsGroundItem)]
pub struct GroundItem {
    pub item: Item,
    /// Missing without a map, where anyone can pick it up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Hex>,
}

impl GroundItem {
    pub fn is_near(&self, creature: &Combatant) -> bool {
        self.at.zip(creature.position).is_none_or(|(at, position)| at.distance(position) <= 1)
    }
}

pub fn validate(state: &State) -> Result<(), Refusal> {
    let mut hexes: Vec<_> = state
        .combatants()
        .filter(|creature| creature.is_conscious())
        .filter_map(|creature| creature.position)
        .collect();
    hexes.sort_unstable();
    if let Some((hex, _)) = hexes.iter().zip(hexes.iter().skip(1)).find(|(a, b)| a == b) {
        return Err(refusal!(Code::INVALID, "Two creatures share {hex}.", hex = *hex));
    }
    for creature in state.combatants() {
        if place(state, &creature.id, creature.position)? != creature.position {
            return Err(refusal!(
                Code::INVALID,
                "`{id}` must have a position exactly when there is a map.",
                id = &*creature.id
            ));
        }
        let awaited = creature.game.prepared.as_ref().and_then(|held| held.trigger.who());
        if let Some(id) = awaited.filter(|id| state.get(id).is_none()) {
            return Err(unknown_combatant(id));
        }
    }
    Ok(())
}
