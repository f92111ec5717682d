//! What only the GM can submit.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantNames};
use utoipa::ToSchema;

use super::combatant::Out;
use crate::engine::{
    effects::Effect,
    primitives::{
        AnyPosition, Area, Condition, GamePosition, GameTerrain, Id, Label, Modifier, Name, Side,
    },
};

/// The GM's orders. They need no actor.
#[derive(
    Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, IntoStaticStr, VariantNames,
)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    /// Starts a fight that was created with `start: false`.
    Start {},
    /// Stops the clocks, and refuses every action until `resume`.
    Pause {},
    /// Goes on with a paused or ended fight.
    Resume {},
    /// Ends the fight, and closes every prompt.
    End {
        /// The default is the side that alone is left standing, if one is.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        winner: Option<Side>,
    },
    /// Has effects happen now, in the name of the submission's `actor` if it has one.
    Apply {
        /// Whom they fall on, one after another. The default is everyone in the area.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[schema(max_items = 200)]
        targets: Vec<Id>,
        #[schema(min_items = 1)]
        effects: Vec<Effect>,
        /// Where a zone, terrain or summons goes, and the middle of the area.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<AnyPosition>,
        /// The default is that one place. A cone or a line starts from the `actor`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        area: Option<Area>,
    },
    /// Changes a combatant, the terrain, or both.
    Set {
        /// The combatant to change. The default is the submission's `actor`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
        /// New values, by pool.
        #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
        pools: IndexMap<Name, i32>,
        /// Conditions to add.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        add: Vec<Condition>,
        /// Conditions to end, by name, modifiers to end, by source, and zones to end, by id.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        clear: Vec<Label>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        modifier: Option<Box<Modifier>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        position: Option<Box<GamePosition>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hidden: Option<bool>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        out: Option<NewOut>,
        /// Places on the map to replace.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        terrain: Vec<GameTerrain>,
    },
    /// Drops the action in progress with all that it set off. Costs stay paid; undo returns them.
    Cancel {
        /// Drops only the latest triggered action, and lets the rest go on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        innermost: Option<bool>,
    },
    /// Ends a turn, or takes away one that is still to come in this round.
    SkipTurn {
        /// The default is whoever is up.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Rearranges the turns. Nobody gains or loses a turn in the present round.
    Reorder {
        /// These take, in this order, the places that they now hold between them.
        order: Vec<Id>,
    },
    /// Sets off the abilities and prepared actions that wait for the GM's word.
    Fire {
        /// The `signal` of a house rule's trigger. The default is all of them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        signal: Option<Name>,
        /// Whose. The default is everyone's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
}

/// A combatant that has `surrendered` or `fled` stays in the view, takes no turns and cannot be attacked.
/// `no` brings it back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NewOut {
    Surrendered,
    Fled,
    No,
}

impl From<NewOut> for Option<Out> {
    fn from(out: NewOut) -> Self {
        match out {
            NewOut::Surrendered => Some(Out::Surrendered),
            NewOut::Fled => Some(Out::Fled),
            NewOut::No => None,
        }
    }
}
