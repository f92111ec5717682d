//! What a game says about itself: the lists that the catalog, the docs and validation read.

use serde::Serialize;
use utoipa::ToSchema;

use crate::engine::{
    primitives::{Code, Cost, Name},
    rules::{Creature, Recipe},
};

/// Everything that a game states as data.
pub struct GameCatalog {
    pub info: RulesetInfo,
    /// The JSON of a setup that starts at once.
    pub example: &'static str,
    pub actions: fn() -> Vec<ActionInfo>,
    /// Every pool that a sheet can give.
    pub pools: &'static [Topic],
    /// The pools that are a turn's or a round's budget, and so are not saved back to a character.
    pub turn_pools: &'static [&'static str],
    /// The fields of a sheet that hold its gear, which a save carries back to the character.
    pub gear: &'static [&'static str],
    /// The pools whose loss is damage, unless it pays a cost.
    pub vitals: &'static [&'static str],
    /// The pools that stand for a track of boxes. A new maximum keeps what is marked, not what is left.
    pub tracks: &'static [&'static str],
    pub conditions: &'static [ConditionInfo],
    /// The kinds of its windows.
    pub prompts: &'static [PromptInfo],
    /// The topics of its questions to the GM, each with its wording; `{actor}` and `{target}`
    /// stand for those of the action.
    pub questions: &'static [Topic],
    /// Where the published rules are silent or unclear, and what Fray does.
    pub rulings: &'static [Topic],
    /// The traits that a house rule's action can have.
    pub traits: &'static [Topic],
    /// The purposes of its rolls.
    pub rolls: &'static [&'static str],
    /// How an action can come out. `success` and `failure` are among them.
    pub outcomes: &'static [&'static str],
    /// What a modifier can change; the first is the default.
    pub modifier_targets: &'static [&'static str],
    /// Those of them for which a higher number is worse.
    pub lower_is_better: &'static [&'static str],
    /// What else a passive can add to.
    pub values: &'static [Topic],
    /// What an action can bear, beside its name and its traits.
    pub marks: &'static [Topic],
    /// The numbers on every sheet that a formula can read.
    pub stats: fn() -> Vec<Name>,
    /// The ways in which damage can harm; the first is the default.
    pub damage_forms: &'static [&'static str],
    /// What a rule can make of a place.
    pub terrains: &'static [&'static str],
    /// Ready foes, weakest first.
    pub bestiary: fn() -> &'static [Creature],
    /// The recipes of the cookbook that work in this game.
    pub recipes: fn() -> Vec<Recipe>,
    /// Its refusals, beyond the common ones.
    pub codes: &'static [Code],
    /// The types of its events that only keep the books. Nobody is told them, and the spec omits them.
    pub untold_events: &'static [&'static str],
    /// The answers that follow from what a player can see of a foe. A preview keeps quiet about any
    /// other, such as an ability or a prepared action.
    pub evident_answers: &'static [&'static str],
    /// The checks whose target is picked by its numbers, and so is as secret as those.
    pub secret_targets: &'static [&'static str],
    /// The type of its plainest attack.
    pub usual_attack: &'static str,
    pub story: Wording,
}

/// How a story speaks of a game.
pub struct Wording {
    /// By action: what its actor does, with `{target}` if it has one. Any other action is "used".
    pub verbs: &'static [(&'static str, &'static str)],
    /// The conditions that a bearer "is", beside those that end in -ed or -ing. It "has" any other.
    pub adjectives: &'static [&'static str],
    /// The actions that resolve under the name of another, which they hold.
    pub wrappers: &'static [&'static str],
    /// The actions, conditions and rulings that a story leaves out.
    pub bookkeeping: &'static [&'static str],
}

impl GameCatalog {
    /// Whether an answer to this kind of prompt is a triggered action, which counts toward the
    /// chain's limit.
    pub fn is_triggered(&self, prompt: &str) -> bool {
        self.prompts.iter().any(|info| info.is_triggered && info.topic.name == prompt)
    }

    pub fn is_defense(&self, prompt: &str) -> bool {
        self.prompts.iter().any(|info| info.is_defense && info.topic.name == prompt)
    }

    /// What a sentence calls an answer to this kind of prompt.
    pub fn answer_noun(&self, prompt: &Name) -> String {
        let own = self.prompts.iter().find(|info| *prompt == info.topic.name);
        own.and_then(|info| info.answer_noun).map_or_else(|| prompt.words(), Into::into)
    }
}

/// One kind of prompt.
#[derive(Clone, Copy, Debug)]
pub struct PromptInfo {
    pub topic: Topic,
    is_triggered: bool,
    is_defense: bool,
    answer_noun: Option<&'static str>,
}

impl PromptInfo {
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        let topic = Topic::new(name, summary);
        Self { topic, is_triggered: false, is_defense: false, answer_noun: None }
    }

    pub const fn triggered(self) -> Self {
        Self { is_triggered: true, ..self }
    }

    pub const fn defense(self) -> Self {
        Self { is_defense: true, ..self }
    }

    /// For a kind whose name is no noun.
    pub const fn answered_by(self, noun: &'static str) -> Self {
        Self { answer_noun: Some(noun), ..self }
    }
}

/// The trait of an action that only a passive can teach.
pub const LEARNED: &str = "learned";

/// One action of a game.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ActionInfo {
    #[serde(rename = "type")]
    pub kind: Name,
    pub name: String,
    /// The fixed part of its cost. Options and previews give the whole.
    pub cost: Cost,
    pub traits: Vec<Name>,
    pub summary: String,
    /// False where the game's published rules are silent and Fray fills the gap.
    pub official: bool,
}

/// One condition of a game.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct ConditionInfo {
    pub name: &'static str,
    pub summary: &'static str,
    /// Whether it outlasts the fight, and so is saved back to a character.
    pub lasting: bool,
    /// Whether one combatant can have it from several sources at once.
    pub per_source: bool,
    /// Whether its rank is one of a foe's numbers, or it is a choice that foes keep secret.
    #[serde(skip)]
    pub private: bool,
    /// Whether it ends when its source leaves the fight.
    #[serde(skip)]
    pub bound: bool,
    /// Whether it holds only toward its source, and so is as secret as that is.
    #[serde(skip)]
    pub toward_source: bool,
    /// Whether it keeps its bearer from acting.
    #[serde(skip)]
    pub disables: bool,
    /// Whether its bearer is the better for it.
    #[serde(skip)]
    pub helps: bool,
}

impl ConditionInfo {
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            lasting: false,
            per_source: false,
            private: false,
            bound: false,
            toward_source: false,
            disables: false,
            helps: false,
        }
    }

    pub const fn lasting(self) -> Self {
        Self { lasting: true, ..self }
    }

    pub const fn per_source(self) -> Self {
        Self { per_source: true, ..self.bound() }
    }

    pub const fn bound(self) -> Self {
        Self { bound: true, ..self }
    }

    pub const fn toward_source(self) -> Self {
        Self { toward_source: true, ..self }
    }

    pub const fn disables(self) -> Self {
        Self { disables: true, ..self }
    }

    pub const fn helps(self) -> Self {
        Self { helps: true, ..self }
    }

    pub const fn private(self) -> Self {
        Self { private: true, ..self }
    }
}

/// A name and what it means.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Topic {
    pub name: &'static str,
    pub summary: &'static str,
}

impl Topic {
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary }
    }
}

/// A game's name, and whose it is.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct RulesetInfo {
    /// The `{ruleset}` of its routes.
    pub id: &'static str,
    pub name: &'static str,
    pub summary: &'static str,
    /// Who made the game. Fray is unofficial.
    pub credit: &'static str,
    /// What its schemas' names start with.
    #[serde(skip)]
    pub prefix: &'static str,
}
