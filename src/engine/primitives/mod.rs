//! Plain values that need no game and no fight: names, refusals, costs, dice and conditions.

mod cached;
mod condition;
mod cost;
mod dice;
mod effort;
mod formula;
mod ids;
mod json;
mod limits;
mod metadata;
mod names;
mod place;
mod refusal;
mod side;
mod slots;
mod suggestions;

pub use cached::Cached;
pub use condition::{Boundary, Condition, Modifier, Until};
pub use cost::Cost;
pub use dice::{DiceCursor, DiceMode, Die, Roll, RollRequest, Seed, Term, Thrown};
pub use effort::{Effort, Meter};
pub use formula::{Formula, Handful, Variable, Whose};
pub(in crate::engine) use ids::LONGEST_ID;
pub use ids::{check_id, slug};
pub use json::{Part, json_length, raw_json, to_json};
pub use limits::Limits;
pub use metadata::Metadata;
pub use names::{Id, Label, Name, pointer_token};
pub use place::{Area, AreaShape, Place, Region};
pub(crate) use refusal::refusal;
pub use refusal::{Code, Fact, Refusal, no_such_combatant, unknown_combatant};
pub use side::Side;
pub use slots::{
    AnyPosition, AnySheet, GameAction, GameDerived, GameEquipment, GameEvent, GameFighter, GameMap,
    GameMapPatch, GamePosition, GameRest, GameScene, GameSettings, GameSettingsPatch, GameShare,
    GameSheet, GameSheetPatch, GameTerrain, Slot, is_slot, slot_behind,
};
pub use suggestions::nearest;
