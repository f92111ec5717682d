//! What a table chooses for a Shattered Wilds fight.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::sheet::Item;

/// The settings of Shattered Wilds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = WildsRules)]
pub struct Settings {
    /// Whether cover that nobody states is worked out from the map. The default is false.
    pub cover_from_map: bool,
    /// The greatest change of height that a Climb manages without asking the GM. The default is 2.
    #[schema(minimum = 0, maximum = 2000)]
    pub easy_climb: u16,
    /// Whether a roller who can add the Extra Die or the Luck Die is asked, unless its action
    /// states `spend`. The default is false, which leaves that to standing orders.
    pub ask_added_dice: bool,
    /// Whether an Incapacitated foe's turn ends by itself. The default is false.
    pub skip_downed_foes: bool,
    /// Whether feats apply. The default is true; a fight that was stored in format 1 has them off.
    pub feats: bool,
    /// The table's own equipment, which sheets can name by id. It comes before the catalog's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 200)]
    pub equipment: Vec<Item>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cover_from_map: false,
            easy_climb: 2,
            ask_added_dice: false,
            skip_downed_foes: false,
            feats: true,
            equipment: Vec::new(),
        }
    }
}
