//! The only things that change a fight. Each records an outcome, so that replay runs no rule.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;
use strum::VariantNames;
use utoipa::ToSchema;

use super::{
    action::has_type,
    combatant::{Combatant, Out},
    config_change::ConfigChange,
    ground::Zone,
    state::Progress,
};
use crate::engine::{
    primitives::{Condition, Cost, Id, Label, Modifier, Name, Roll, Side, Term},
    rules::CustomCondition,
    ruleset::Ruleset,
};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged, bound = "")]
pub enum Event<R: Ruleset> {
    Core(CoreEvent),
    Record(RecordEvent<R>),
    Game(R::Event),
}

impl<'de, R: Ruleset> Deserialize<'de> for Event<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let event = if has_type(&value, CoreEvent::VARIANTS) {
            Deserialize::deserialize(&value).map(Self::Core)
        } else if has_type(&value, RecordEvent::<R>::VARIANTS) {
            Deserialize::deserialize(&value).map(Self::Record)
        } else {
            Deserialize::deserialize(&value).map(Self::Game)
        };
        event.map_err(D::Error::custom)
    }
}

/// Events that carry whole sheets and maps, or only keep the books. A viewer gets at most their
/// [`RecordSummary`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", bound = "")]
#[strum(serialize_all = "snake_case")]
#[expect(
    clippy::large_enum_variant,
    reason = "it sits in an `Event`, whose other variants are as large"
)]
pub enum RecordEvent<R: Ruleset> {
    Configured(ConfigChange<R>),
    Joined {
        combatant: Arc<Combatant<R>>,
    },
    Edited {
        combatant: Arc<Combatant<R>>,
    },
    /// Holds what differs from the state before it, so that folding never looks back.
    Undone {
        to: u64,
        fresh_dice: bool,
        #[serde(flatten)]
        config: ConfigChange<R>,
        roster: Vec<Id>,
        changed: Vec<Arc<Combatant<R>>>,
        progress: Progress,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        zones: Vec<Arc<Zone>>,
        game: R::Scene,
    },
    /// A custom condition that `combatant` has means what the state's definition at `index` says.
    MeaningSet {
        combatant: Id,
        index: usize,
        /// Given the first time that it is needed, when it is added to the state's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        definition: Option<Arc<CustomCondition>>,
    },
    /// What had `count` turns of `owner`'s to wait for, who takes no more, ends after so many `rounds`.
    DurationsRetimed {
        owner: Id,
        count: u32,
        rounds: u32,
    },
    ZoneLaid {
        zone: Arc<Zone>,
    },
    /// `index` is its place among the state's zones.
    ZoneEnded {
        index: usize,
        id: Name,
        hidden: bool,
    },
    /// A copy of a character was given a number, to tell it from the others.
    Numbered {
        combatant: Id,
        name: Label,
    },
}

impl<R: Ruleset> Event<R> {
    /// The change that it makes to the configuration, if it is of a kind that can make one.
    pub fn config_change(&self) -> Option<&ConfigChange<R>> {
        match self {
            Self::Record(
                RecordEvent::Configured(change) | RecordEvent::Undone { config: change, .. },
            ) => Some(change),
            _ => None,
        }
    }

    /// How many items its lists hold.
    pub fn details(&self) -> usize {
        match self {
            Self::Core(CoreEvent::Rolled { roll, .. }) => {
                roll.dice.len() / 4 + roll.modifiers.len() + roll.pool.len() + roll.difficulty.len()
            }
            Self::Core(
                CoreEvent::OrderSet { order: ids } | CoreEvent::RoundStarted { to_act: ids, .. },
            ) => ids.len() / 4,
            Self::Core(CoreEvent::OfferLapsed { actions, .. }) => actions.len() / 4,
            Self::Core(CoreEvent::ModifierSet { modifier, .. }) => modifier.rolls.len() / 4,
            _ => 0,
        }
    }
}

/// What a viewer is told of a change to the cast, the settings or the past.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RecordSummary {
    /// The name, settings, map or metadata were set.
    Configured {},
    /// A combatant joined the encounter.
    Joined { combatant: Id },
    /// A combatant was edited.
    Edited { combatant: Id },
    /// The fight went back to how it stood at version `to`.
    Undone { to: u64, fresh_dice: bool },
    /// A zone was laid. The entry's `zones` say where.
    ZoneLaid { zone: Name },
    /// A zone ended.
    ZoneEnded { zone: Name },
}

/// Who gave an answer or made an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Agent {
    Gm,
    Player,
    StandingOrder,
    Deadline,
    /// The game's policy, playing a combatant that is on `automatic`.
    Automatic,
    /// Nobody had to choose.
    Rules,
}

/// The events of every game. A null combatant is one that the viewer cannot see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CoreEvent {
    /// The fight began.
    Started {},
    /// The fight was paused.
    Paused {},
    /// The GM resumed a paused or ended fight.
    Resumed {},
    /// The fight ended. `winner` is null if no side alone was left standing.
    Ended {
        #[schema(required)]
        winner: Option<Side>,
    },
    /// A combatant left the encounter.
    Left { combatant: Id },
    /// The GM hid a combatant from the players.
    Hidden { combatant: Id },
    /// A hidden combatant came into the players' view.
    Revealed { combatant: Id },
    /// A combatant surrendered or fled or, where `out` is null, came back into the fight.
    OutSet {
        combatant: Id,
        #[schema(required)]
        out: Option<Out>,
    },
    /// The order of turns was set.
    OrderSet { order: Vec<Id> },
    /// A round began, in which `to_act` each have a turn.
    RoundStarted {
        /// Counted from 1.
        round: u32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        phase: Option<Name>,
        to_act: Vec<Id>,
    },
    /// A newcomer was given a turn in the present round.
    TurnGranted { combatant: Id },
    /// A turn began.
    TurnStarted { combatant: Id },
    /// A turn was put off until later in the round.
    TurnDeferred { combatant: Id },
    /// A turn ended, or was skipped.
    TurnEnded { combatant: Id },
    /// An action was accepted; its cost is paid next.
    Declared {
        #[schema(required)]
        actor: Option<Id>,
        action: Name,
        targets: Vec<Id>,
        #[serde(default, skip_serializing_if = "Cost::is_free")]
        cost: Cost,
        /// The house rules' passives that were bought with it, or that offered it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        using: Vec<Name>,
        /// The kind of prompt that it answers, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        kind: Option<Name>,
        /// The player's own words, for an improvised action.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        description: Option<Label>,
        by: Agent,
    },
    /// Dice were rolled.
    Rolled { combatant: Id, roll: Roll },
    /// An action's outcome is settled; its effects follow.
    Resolved {
        #[schema(required)]
        actor: Option<Id>,
        action: Name,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
        /// One of the catalog's `outcomes`.
        outcome: Name,
        /// The actor's result.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        total: Option<i32>,
        /// The numbers that it was compared with.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        against: Vec<Term>,
        /// How well it went, in the game's own measure: shifts, margin or net successes.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        degree: Option<Term>,
    },
    /// An action came to nothing. What was paid for it stays paid.
    ActionLost {
        #[schema(required)]
        actor: Option<Id>,
        action: Name,
        /// What stopped it, such as `cancelled`.
        cause: Name,
    },
    /// A pool moved by `change`, to `value`. `cause` names the action or rule that moved it.
    PoolChanged { combatant: Id, pool: Name, change: i32, value: i32, max: i32, cause: Name },
    /// Damage that was about to land went `from` one amount `to` another. `cause` is a rule, or `resistance`.
    DamageChanged { combatant: Id, from: i32, to: i32, cause: Name },
    /// A combatant was spared a condition, being immune to it.
    ConditionResisted { combatant: Id, condition: Name },
    /// A combatant gained a condition, or its rank or duration changed.
    ConditionSet { combatant: Id, condition: Condition },
    /// A condition ended. `source` is who had imposed it, and `cause` the action or rule that ended it.
    ConditionEnded {
        combatant: Id,
        condition: Name,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        source: Option<Id>,
        cause: Name,
    },
    /// A combatant gained a modifier to later rolls, or used it once.
    ModifierSet { combatant: Id, modifier: Modifier },
    /// A modifier ended.
    ModifierEnded { combatant: Id, source: Label },
    /// A prompt of this `kind` was declined.
    Passed { combatant: Id, kind: Name, by: Agent },
    /// An answer was accepted but must wait for others. What it is stays secret until then.
    AnswerHeld { combatant: Id, kind: Name },
    /// An offer, or a held answer, was taken away by `cause`.
    OfferLapsed { combatant: Id, kind: Name, actions: Vec<Name>, cause: Name },
    /// Faces sent with an action went unused, since the roll was lost or its dice changed.
    FacesDropped { combatant: Id },
    /// The chain holds as many triggered actions as the table allows, and offers no more.
    ChainLimitReached { limit: u32 },
    /// The submission set off so much that its remaining triggered actions and house effects were dropped.
    EffortLimitReached {},
    /// So many automatic moves and timeouts have come in a row that the fight pauses for the GM.
    AutomaticLimitReached { limit: u32 },
    /// A deadline passed, and the default was taken. `kind` is a prompt's kind, or `turn`.
    TimedOut {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        combatant: Option<Id>,
        kind: Name,
    },
    /// Someone spoke. With no `combatant`, it was the GM or a player in their own name.
    Said {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        combatant: Option<Id>,
        words: Label,
        by: Agent,
    },
    /// The GM gave an order, let an action through (`force`), or answered a `ruling` prompt.
    Ruling {
        /// The order's type, `force`, `note`, or the prompt's topic.
        topic: Name,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        choice: Option<Name>,
        /// The number that was ruled. Only the GM sees it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        amount: Option<i32>,
        /// Only the GM sees it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
}

/// How a roll came out, for [`Cx::resolve`](super::Cx::resolve).
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub target: Option<Id>,
    /// One of the game's `outcomes`.
    pub outcome: Name,
    pub total: Option<i32>,
    pub against: Vec<Term>,
    pub degree: Option<Term>,
}

/// The `cause` of a change to a pool that pays for an action.
pub const COST: &str = "cost";

/// How much of a change to a pool is damage.
pub fn damage<R: Ruleset>(pool: &Name, change: i32, cause: &Name) -> i32 {
    let is_harm = change < 0 && cause != COST && R::CATALOG.vitals.contains(&&**pool);
    if is_harm { change.saturating_neg() } else { 0 }
}
