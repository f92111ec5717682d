//! Requests that move a fight forward or back.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::primitives::{GameAction, Id};

/// An action, an answer to a prompt, or a GM's order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Submission {
    /// Who acts. It may be left out where only one combatant can be meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<Id>,
    pub action: GameAction,
    /// The id of the prompt that this answers. Naming it keeps a late answer from landing on a newer one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// Refuses the submission unless the encounter is at this version.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(maximum = 9007199254740991_u64)]
    pub version: Option<u64>,
    /// What the table's dice show, for the actor's own next roll.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_items = 1000)]
    pub faces: Option<Vec<i32>>,
    /// The GM lets the action through, whatever rule or cost is in its way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force: Option<bool>,
    /// The GM's reason, for the log. Players do not see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// How far back to go.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Undo {
    /// The version to go back to. The default is just before the latest action or order still standing.
    #[schema(maximum = 9007199254740991_u64)]
    pub to: Option<u64>,
    /// Refuses the undo unless the encounter is at this version.
    #[schema(maximum = 9007199254740991_u64)]
    pub version: Option<u64>,
    /// Gives the server new dice. Otherwise the same action gets the same roll again.
    pub fresh_dice: Option<bool>,
}
