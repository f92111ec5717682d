//! What viewers are shown of a game's own state, events and actions.

use serde::Serialize;
use utoipa::ToSchema;

use super::Ruleset;
use crate::engine::{
    model::{Combatant, State},
    visibility::Sight,
};
pub trait Views<R: Ruleset = Self> {
    /// The catalog's list of gear.
    type Equipment: Serialize + ToSchema;
    /// What follows from a sheet, shown beside a stored character.
    type Derived: Serialize + ToSchema;
    type FighterView: Serialize + ToSchema;
    type SceneView: Serialize + ToSchema;

    fn equipment() -> Self::Equipment;

    fn derive(sheet: &R::Sheet) -> Self::Derived;

    /// It may depend on nothing but its arguments, since it is sent only when they change.
    fn fighter_view(combatant: &Combatant<R>, sight: &Sight<R>) -> Self::FighterView;

    fn scene_view(state: &State<R>, sight: &Sight<R>) -> Self::SceneView;

    /// An event as a viewer may have it, and its one sentence; `None` if it is secret.
    fn tell(event: &R::Event, sight: &Sight<R>) -> Option<(R::Event, String)>;

    /// Whether an event, as a viewer has it, belongs in a story.
    fn is_story(_event: &R::Event) -> bool {
        false
    }

    /// What an option's button says, less its target, where the action's name is not enough.
    fn label(_action: &R::Action) -> Option<String> {
        None
    }

    /// What tells one of an option's choices from the rest, where its value is an object or a list.
    fn choice_label(_action: &R::Action, _sight: &Sight<R>) -> Option<String> {
        None
    }
}
