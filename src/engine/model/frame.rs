//! How a game's frames talk to the loop that steps them.
//!
//! A frame is an action half done. It is stepped with an [`Input`], and says with [`Next`] what it
//! needs before it can go on. It never calls another frame, draws a die or waits.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::house_frame::{Hit, PendingEffects};
use crate::engine::{
    effects::SaveRoll,
    primitives::{Id, Label, Name, RollRequest, Thrown},
    rules::Timing,
    ruleset::Ruleset,
};

/// Why a frame is being stepped.
#[derive(Debug)]
pub enum Input {
    /// It is new, it asked to go on, or the frame that it called has finished.
    Go,
    /// The dice that it asked for, in that order, less those of anyone who has left.
    Rolled(Vec<Thrown>),
    /// Its window has closed. These are the answers that resolved in it, passes aside.
    Closed(Vec<Taken>),
    /// The GM has answered its question.
    Ruled { choice: Name, amount: i32 },
    /// This much is left of its hit.
    Landing(i32),
}

impl Input {
    /// The first throw that `id` made, if these are dice.
    pub fn thrown_by(&self, id: &Id) -> Option<&Thrown> {
        let Self::Rolled(throws) = self else { return None };
        throws.iter().find(|thrown| thrown.request.by == *id)
    }
}

/// An answer that resolved in a window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Taken {
    pub actor: Id,
    pub action: Name,
}

/// What a frame needs next.
#[derive(Debug)]
pub enum Next<R: Ruleset> {
    /// Step it again.
    Go,
    /// Resolve this frame, as a part of the same action, and then step it again.
    Call(R::Frame),
    /// Roll all of these at once.
    Roll(Vec<RollRequest>),
    /// Offer answers to whoever can give one.
    Ask(Window),
    /// Ask the GM.
    Rule(Question),
    /// Apply a house rule's effects, and then step it again.
    Effects(PendingEffects),
    /// Have someone make a save, with all that follows from it, and then step it again.
    Save(Box<SaveRoll>),
    /// Let resistances and triggers change damage that is about to land.
    Hit(Hit),
    Done,
}

/// A moment at which some combatants may act out of turn.
///
/// Each one in `who` for whom the game's [`menu`](Ruleset::menu) holds a legal answer, other than
/// the default, is asked. The rest get their default at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// The prompts' kind: one of the game's `prompts`.
    pub kind: Name,
    pub who: Vec<Id>,
    /// Answers resolve in the order of `who`, and early ones are held; otherwise as they come.
    pub in_order: bool,
    /// Nobody is asked unless a standing order says so.
    pub quiet: bool,
    /// House rules of this timing are offered here too, to anyone whose trigger matches.
    pub timing: Option<Timing>,
    /// How the action came out, for house rules that ask.
    pub outcome: Option<Name>,
    /// What `who` may do with a turn is on offer, so custom and improvised actions are too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_action: bool,
    /// The one of several targets that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Id>,
    /// Another target has had such a window already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_repeat: bool,
}

impl Window {
    pub fn new(kind: &str, who: Vec<Id>) -> Self {
        let (in_order, quiet, timing, outcome, any_action, target, is_repeat) = Default::default();
        Self {
            kind: kind.into(),
            who,
            in_order,
            quiet,
            timing,
            outcome,
            any_action,
            target,
            is_repeat,
        }
    }

    pub fn in_order(self) -> Self {
        Self { in_order: true, ..self }
    }

    pub fn about(self, target: Option<Id>, is_repeat: bool) -> Self {
        Self { target, is_repeat, ..self }
    }

    pub fn quiet(self) -> Self {
        Self { quiet: true, ..self }
    }

    pub fn timing(self, timing: Timing, outcome: Option<Name>) -> Self {
        Self { timing: Some(timing), outcome, ..self }
    }
}

/// Something that only the GM can decide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// One of the game's `questions`, which holds the wording.
    pub topic: Name,
    /// A player's or a house rule's own words, shown after that wording.
    pub text: Option<Label>,
    /// The first is the default.
    pub choices: Vec<Name>,
    pub amount: Option<Amount>,
    /// A roll that the wording names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<i32>,
}

/// A number that the GM is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Amount {
    /// What is taken if the ruling states none.
    pub default: i32,
    pub min: i32,
    pub max: i32,
}

impl Question {
    pub fn new(topic: &str, choices: &[&str]) -> Self {
        let choices = choices.iter().map(|&choice| choice.into()).collect();
        Self { topic: topic.into(), text: None, choices, amount: None, total: None }
    }

    pub fn about(self, text: &Label) -> Self {
        Self { text: Some(text.clone()), ..self }
    }

    pub fn amount(self, default: i32, min: i32, max: i32) -> Self {
        Self { amount: Some(Amount { default, min, max }), ..self }
    }
}

/// The action that a frame is resolving.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    pub actor: Id,
    pub action: Name,
    pub targets: Vec<Id>,
}
