//! What is left to resolve. It is stored whole with each entry, and is no part of the fold.

use serde::{Deserialize, Serialize};

use super::{
    action::{Action, CommonAction},
    event::Agent,
    frame::{Question, Taken, Trigger, Window},
    house_frame::{Hit, HouseFrame},
    moment::Moment,
};
use crate::engine::{
    primitives::{DiceCursor, Id, Name, RollRequest, Thrown},
    ruleset::Ruleset,
};

/// The most closed offers that are remembered; the oldest are forgotten first.
const CLOSED_KEPT: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", default)]
pub struct Pending<R: Ruleset> {
    /// Outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<StackItem<R>>,
    /// Offers that have closed since the last unprompted action, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<Closed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faces: Vec<WaitingFaces>,
    /// Events that house rules may answer, once the present step is over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moments: Vec<Moment>,
    pub dice: DiceCursor,
    /// The version of the action that set off what is resolving.
    pub chain: u64,
    /// Triggered actions taken in this chain.
    pub triggered: u32,
    /// Where an undo goes by default.
    pub undo_to: Option<u64>,
    /// The GM resumed the fight with a side down, so that is no reason to end it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub past_verdict: bool,
    /// Automatic moves and timeouts since a person last made an entry.
    #[serde(skip_serializing_if = "is_zero")]
    pub unattended: usize,
    /// The rules with no cost that automatic play has used in this turn. It uses each only once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub free_rules_used: Vec<Name>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// One frame on the stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct StackItem<R: Ruleset> {
    pub task: Task<R>,
    /// The index of the stack item at which its action, or its chore, began.
    pub root: usize,
    /// None for a chore of the rules, such as the opening rolls.
    pub trigger: Option<Trigger>,
    pub wait: Wait<R>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
#[expect(
    clippy::large_enum_variant,
    reason = "a game's frame can be as large, and clippy cannot tell"
)]
pub enum Task<R: Ruleset> {
    Game(R::Frame),
    House(HouseFrame),
    /// Lost or cancelled. It keeps its place until the frames above it have finished.
    Void,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
pub enum Wait<R: Ruleset> {
    Nothing,
    Dice(Vec<Throw>),
    Answers {
        window: Window,
        offers: Vec<Offer<R>>,
        taken: Vec<Taken>,
    },
    Ruling {
        key: PromptKey,
        question: Question,
    },
    /// The GM has ruled, and the frame has yet to hear it.
    Ruled {
        choice: Name,
        amount: i32,
    },
    /// Forced rules come first, and then this opens.
    Opening(Window),
    /// Damage that triggers may yet change.
    Landing(Hit),
}

/// A prompt's identity within its encounter: the version that opened it, and an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PromptKey(pub u64, pub u32);

impl PromptKey {
    /// Stands for an id that this encounter never gave out.
    pub const FOREIGN: Self = Self(u64::MAX, 0);
}

/// One of the rolls that a frame waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Throw {
    /// The server rolls it, once nobody at the table is still to roll.
    Server(RollRequest),
    Asked(PromptKey, RollRequest),
    Made(Thrown),
}

impl Throw {
    pub fn request(&self) -> &RollRequest {
        match self {
            Self::Server(request) | Self::Asked(_, request) => request,
            Self::Made(thrown) => &thrown.request,
        }
    }
}

/// One combatant's chance to answer in a window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Offer<R: Ruleset> {
    pub actor: Id,
    /// The names of the actions that were open to it.
    pub actions: Vec<Name>,
    pub reply: Reply<R>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "a window holds only a few offers")]
pub enum Reply<R: Ruleset> {
    Awaited(PromptKey),
    Held(Answer<R>),
}

/// An accepted answer that has yet to be paid for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Answer<R: Ruleset> {
    pub action: Action<R>,
    pub faces: Option<Vec<i32>>,
    pub by: Agent,
    pub forced: bool,
}

/// Faces sent with an action, waiting for its roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitingFaces {
    /// The [`StackItem::root`] of the action that they belong to.
    pub root: usize,
    pub thrown: Thrown,
}

/// An offer that is gone, kept so that a late answer can be told why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Closed {
    /// None if it was never asked.
    pub key: Option<PromptKey>,
    /// None for a question to the GM.
    pub actor: Option<Id>,
    pub actions: Vec<Name>,
    pub how: HowClosed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HowClosed {
    /// An action was chosen.
    Picked(Agent),
    /// Passed, rolled or ruled on.
    Settled(Agent),
    /// What this names made it illegal.
    Struck(Name),
    /// Its action was dropped, for this reason.
    Dropped(Name),
}

/// An open prompt.
#[derive(Clone, Copy, Debug)]
pub struct OpenPrompt<'a> {
    pub key: PromptKey,
    /// Its stack item's index in the stack.
    pub depth: usize,
    pub asks: Asks<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Asks<'a> {
    Answer(&'a Id, &'a Window),
    Roll(&'a RollRequest),
    Ruling(&'a Question),
}

impl<'a> OpenPrompt<'a> {
    pub fn actor(&self) -> Option<&'a Id> {
        match self.asks {
            Asks::Answer(actor, _) => Some(actor),
            Asks::Roll(request) => Some(&request.by),
            Asks::Ruling(_) => None,
        }
    }

    pub fn kind(&self) -> Name {
        match self.asks {
            Asks::Answer(_, window) => window.kind.clone(),
            Asks::Roll(_) => "roll".into(),
            Asks::Ruling(_) => "ruling".into(),
        }
    }
}

impl<R: Ruleset> StackItem<R> {
    pub(in crate::engine) fn frame(&self) -> Option<&R::Frame> {
        match &self.task {
            Task::Game(frame) => Some(frame),
            Task::House(_) | Task::Void => None,
        }
    }

    /// Adds its open prompts to `prompts`.
    pub(in crate::engine) fn add_prompts<'a>(
        &'a self,
        depth: usize,
        prompts: &mut Vec<OpenPrompt<'a>>,
    ) {
        let open = |key: &PromptKey, asks| OpenPrompt { key: *key, depth, asks };
        match &self.wait {
            Wait::Nothing | Wait::Ruled { .. } | Wait::Opening(_) | Wait::Landing(_) => {}
            Wait::Ruling { key, question } => prompts.push(open(key, Asks::Ruling(question))),
            Wait::Dice(throws) => prompts.extend(throws.iter().filter_map(|throw| match throw {
                Throw::Asked(key, request) => Some(open(key, Asks::Roll(request))),
                Throw::Server(_) | Throw::Made(_) => None,
            })),
            Wait::Answers { window, offers, .. } => {
                prompts.extend(offers.iter().filter_map(|offer| match &offer.reply {
                    Reply::Awaited(key) => Some(open(key, Asks::Answer(&offer.actor, window))),
                    Reply::Held(_) => None,
                }))
            }
        }
    }
}

impl<R: Ruleset> Pending<R> {
    /// The open prompts, those that the fight is waiting on first.
    pub fn prompts(&self) -> Vec<OpenPrompt<'_>> {
        let mut prompts = Vec::new();
        for (depth, item) in self.stack.iter().enumerate().rev() {
            item.add_prompts(depth, &mut prompts);
        }
        prompts
    }

    /// The actions that are resolving, outermost first.
    pub fn actions(&self) -> impl Iterator<Item = &Trigger> {
        let items = self.stack.iter().enumerate();
        let is_action = |item: &StackItem<R>| {
            matches!(item.task, Task::Game(_) | Task::House(HouseFrame::Each { .. }))
        };
        let begun = items.filter(move |(depth, item)| item.root == *depth && is_action(item));
        begun.filter_map(|(_, item)| item.trigger.as_ref())
    }

    /// The latest damage that is about to land.
    pub(in crate::engine) fn landing(&self) -> Option<&Hit> {
        self.stack
            .iter()
            .rev()
            .find_map(|item| if let Wait::Landing(hit) = &item.wait { Some(hit) } else { None })
    }

    /// Whether the window at `depth` may be answered with any action at all.
    pub(in crate::engine) fn takes_any_action(&self, depth: usize) -> bool {
        let wait = self.stack.get(depth).map(|item| &item.wait);
        matches!(wait, Some(Wait::Answers { window, .. }) if window.any_action)
    }

    pub(in crate::engine) fn frames(&self) -> Vec<&R::Frame> {
        self.stack.iter().filter_map(StackItem::frame).collect()
    }

    pub(in crate::engine) fn window_at(
        &mut self,
        depth: usize,
    ) -> Option<(&Window, &mut Vec<Offer<R>>)> {
        match &mut self.stack.get_mut(depth)?.wait {
            Wait::Answers { window, offers, .. } => Some((window, offers)),
            _ => None,
        }
    }

    /// The depth of the window that holds this prompt, and its offer's index there.
    pub(in crate::engine) fn find_offer(&self, key: PromptKey) -> Option<(usize, usize)> {
        self.stack.iter().enumerate().find_map(|(depth, item)| {
            let Wait::Answers { offers, .. } = &item.wait else { return None };
            let asked = |offer: &Offer<R>| matches!(offer.reply, Reply::Awaited(own) if own == key);
            Some((depth, offers.iter().position(asked)?))
        })
    }

    pub(in crate::engine) fn take_offer(&mut self, depth: usize, index: usize) -> Option<Offer<R>> {
        let (_, offers) = self.window_at(depth)?;
        (index < offers.len()).then(|| offers.remove(index))
    }

    /// Stops waiting for, and pointing at, someone who has left.
    pub(in crate::engine) fn forget(&mut self, id: &Id) {
        self.closed.retain(|closed| closed.actor.as_ref() != Some(id));
        self.faces.retain(|waiting| waiting.thrown.request.by != *id);
        self.moments.retain(|moment| moment.subject.as_ref() != Some(id));
        for item in &mut self.stack {
            item.trigger
                .iter_mut()
                .for_each(|trigger| trigger.targets.retain(|target| target != id));
            match &mut item.wait {
                Wait::Dice(throws) => throws.retain(|throw| throw.request().by != *id),
                Wait::Answers { window, offers, .. } => {
                    window.who.retain(|other| other != id);
                    offers.retain(|offer| offer.actor != *id);
                }
                Wait::Opening(window) => window.who.retain(|other| other != id),
                Wait::Nothing | Wait::Ruling { .. } | Wait::Ruled { .. } | Wait::Landing(_) => {}
            }
        }
    }

    pub(in crate::engine) fn remember(&mut self, closed: Closed) {
        if self.closed.len() >= CLOSED_KEPT {
            self.closed.remove(0);
        }
        self.closed.push(closed);
    }
}

impl OpenPrompt<'_> {
    /// What is submitted when nobody answers.
    pub fn default_action<R: Ruleset>(&self) -> Action<R> {
        match self.asks {
            Asks::Roll(_) => Action::Common(CommonAction::Roll {}),
            Asks::Answer(..) | Asks::Ruling(_) => Action::PASS,
        }
    }
}
