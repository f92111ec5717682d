//! Every way in which the editions differ.

use std::fmt::Debug;

use utoipa::ToSchema;

use super::{
    catalog::{AbilityBook, Verb},
    settings::SharedSettings,
};
use crate::engine::{
    rules::Creature,
    ruleset::{Data, RulesetInfo, Topic},
};

pub trait Edition: Clone + Debug + Default + PartialEq + Send + Sync + 'static {
    type Settings: Data + Default + ToSchema;

    const INFO: RulesetInfo;
    const EXAMPLE: &'static str;
    const RULINGS: &'static [Topic];

    /// The defense that an attack must beat.
    const GUARD: &'static str;
    /// The heroes' roll for a place in the first round.
    const OPENING_ROLL: &'static str;
    /// The pools of which one pays for something involved before acting.
    const INVOLVED_PRICE: &'static [&'static str];
    /// The kind of prompt that offers what one's own action sets off.
    const FOLLOWING: &'static str;
    /// What a sentence calls an answer to that prompt.
    const FOLLOWING_NOUN: &'static str;
    const REACTIONS: ReactionTiming;

    /// The attack that lays hands on someone.
    const SEIZE: Verb;
    /// The brace that then holds them.
    const PIN: Verb;
    /// The condition of whoever is held.
    const HELD: &'static str;
    const HELD_BARS_COUNTERS: bool;

    /// The actions that the other edition lacks.
    const OWN_ACTIONS: &'static [Verb];

    /// Whether the edition's published rules settle all that Fray does with this action.
    fn is_official(verb: Verb) -> bool;
    fn book() -> &'static AbilityBook;

    fn bestiary() -> &'static [Creature];
    fn shared_settings(settings: &Self::Settings) -> SharedSettings;
}

/// When a reaction happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReactionTiming {
    /// Before its trigger, which it can void, and which meets the defenses that it leaves.
    Before,
    /// With its trigger, which goes ahead against the defenses as they were.
    Simultaneous,
}
