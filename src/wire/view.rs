//! A fight as one caller sees it: whole in a [`View`], and step by step in each [`Entry`].

use chrono::{DateTime, Utc};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{options::ActionOption, setup::Configuration, submission::Submission};
use crate::engine::{
    model::{Agent, Amount, Out, StandingOrder, Status},
    primitives::{
        Condition, DiceMode, Die, GameEvent, GameFighter, GamePosition, GameScene, GameSheet,
        GameTerrain, Id, Label, Metadata, Modifier, Name, Side, Until,
    },
};

/// What a seat is for. A `gm` may do anything in its encounter, a `player` acts for its own
/// combatants, and a `spectator` only watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Gm,
    Player,
    Spectator,
}

/// An encounter at one version.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct View {
    /// The encounter's id.
    pub id: String,
    pub ruleset: &'static str,
    /// Also the cursor from which to read `/events` or `/stream`.
    pub version: u64,
    #[serde(flatten)]
    pub configuration: Configuration,
    #[serde(flatten)]
    pub situation: Situation,
    /// In the order of joining.
    pub combatants: Vec<CombatantView>,
    pub you: You,
}

/// The caller's seat.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct You {
    pub role: Role,
    /// Those that a player controls, with what they have summoned. A GM acts for everyone, whatever is listed.
    pub combatants: Vec<Id>,
    /// Whether the seat only looks on, whatever its role.
    pub read_only: bool,
}

/// One accepted write. Applying entries to a view keeps it current, with no knowledge of the rules.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Entry {
    /// One more than that of the entry before it.
    pub version: u64,
    /// When it was made.
    pub at: DateTime<Utc>,
    pub by: Author,
    /// The version of the action that set this off.
    pub chain: u64,
    pub events: Vec<GameEvent>,
    /// Lines for a chat, often none. An exchange is one line, in the entry in which it resolves.
    pub story: Vec<String>,
    /// Each combatant that is new to the caller or looks different, whole.
    pub changed: Vec<CombatantView>,
    /// Those that have left the caller's view.
    pub removed: Vec<Id>,
    /// The ids of the view's `combatants`, in order. Given when that list has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster: Option<Vec<Id>>,
    /// Given with `roster`, since a combatant of the caller's may have come or gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub you: Option<You>,
    /// Given when any of it has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configuration: Option<Configuration>,
    /// Takes the place of `configuration`, for a caller that asks with `?configuration=changes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configuration_changes: Option<ConfigurationChanges>,
    #[serde(flatten)]
    pub situation: Situation,
}

/// The parts of the configuration that an entry changed. A part that is left out is as it was.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ConfigurationChanges {
    /// The name, dice, settings and metadata, whole. Its `map` counts only with `replaces_map`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configuration: Option<Configuration>,
    /// Whether the map as a whole is now that of `configuration`.
    pub replaces_map: bool,
    /// The places to replace on the map that stays.
    pub terrain: Vec<GameTerrain>,
}

/// Who made an entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Author {
    pub role: Agent,
    /// The id of the seat's token. There is none for the server key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token_id: Option<String>,
}

/// Where the fight stands. Views and entries both carry all of it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Situation {
    pub status: Status,
    #[schema(required)]
    pub winner: Option<Side>,
    /// 0 until the first round starts.
    pub round: u32,
    /// The game's name for this round, if its rounds differ, such as `heroes` or `foes`.
    #[schema(required)]
    pub phase: Option<Name>,
    /// Who may take a turn now.
    pub turn: Vec<Id>,
    /// When the turn is ended for them, while that clock runs.
    #[schema(required)]
    pub turn_deadline: Option<DateTime<Utc>>,
    /// Everyone, in the order of turns.
    pub order: Vec<Id>,
    /// Who has a turn still to finish in this round.
    pub to_act: Vec<Id>,
    /// The actions in progress, outermost first.
    pub resolving: Vec<TriggerView>,
    /// The open prompts, innermost first.
    pub prompts: Vec<Prompt>,
    /// Whether the table waits for a ruling, or for someone that the caller cannot see.
    pub waiting_for_gm: bool,
    /// Ground that does something to whoever is on it, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    pub zones: Vec<ZoneView>,
    pub game: GameScene,
}

/// A zone that a rule has laid.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ZoneView {
    pub id: Name,
    pub places: Vec<GamePosition>,
    /// Who laid it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Until>,
    /// Whether it is kept from the players.
    pub hidden: bool,
}

/// A combatant. What the caller may not know is left out.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct CombatantView {
    pub id: Id,
    pub name: Label,
    pub side: Side,
    /// Empty where a foe's numbers are secret.
    pub pools: IndexMap<Name, PoolView>,
    /// Null where the table shows players nothing of a foe's state.
    #[schema(required)]
    pub health: Option<Health>,
    pub conditions: Vec<Condition>,
    pub modifiers: Vec<Modifier>,
    #[schema(required)]
    pub position: Option<GamePosition>,
    pub game: GameFighter,
    /// Whether the GM keeps it from the players.
    pub hidden: bool,
    /// Who rolls for it.
    pub dice: DiceMode,
    /// Whether the game's policy plays it.
    pub automatic: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<Out>,
    /// For a summoned creature: who called it. Whoever controls that one controls it too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summoner: Option<Id>,
    /// For heroes, and for whoever controls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<GameSheet>,
    /// For whoever controls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing_orders: Option<Vec<StandingOrder>>,
    /// For the GM: the stored character that it was copied from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character: Option<String>,
    /// For the GM.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
    /// The integrator's own JSON, as it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Value>)]
    pub metadata: Option<Metadata>,
}

/// Something that is spent or lost. `value` lies between 0 and `max`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct PoolView {
    pub value: i32,
    pub max: i32,
}

/// A rough state. `badly_hurt` is half or less.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Unhurt,
    Hurt,
    BadlyHurt,
    Down,
}

/// An action in progress.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct TriggerView {
    /// Null if the caller cannot see who, or if it is the rules' own doing.
    #[schema(required)]
    pub actor: Option<Id>,
    pub action: Name,
    pub targets: Vec<Id>,
}

/// A decision that the fight is waiting for.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Prompt {
    /// What an answer names in `prompt`. It is never reused.
    pub id: String,
    /// Null for a `ruling`, which is the GM's.
    #[schema(required)]
    pub actor: Option<Id>,
    /// `roll`, `ruling`, or one of the catalog's `prompts`.
    pub kind: Name,
    /// The question in one sentence, for this viewer.
    pub text: String,
    pub trigger: TriggerView,
    /// Empty for anyone who may not answer, and while the fight is paused.
    pub options: Vec<ActionOption>,
    /// The open prompts have too many options to list whole, so choices or options are missing here.
    /// `/options` for its `actor` lists more.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub abridged: bool,
    /// What is submitted when the deadline passes.
    pub default: Submission,
    /// When `default` is submitted, if the table has a deadline for prompts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<DateTime<Utc>>,
    /// For a `roll`: what it is for, from the catalog's `rolls`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<Name>,
    /// For a `roll`: the dice, in the order that `faces` must follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dice: Option<Vec<Die>>,
    /// For a `ruling`: what it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<Name>,
    /// For a `ruling` that asks for a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<Amount>,
}
