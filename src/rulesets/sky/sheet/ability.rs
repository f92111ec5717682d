//! Abilities, as a sheet and the catalog write them. The basic rules for what follows what are written the same way.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    engine::{
        primitives::{Cached, Code, Cost, Label, Name, Refusal, refusal},
        rules::Passive,
    },
    rulesets::sky::{
        catalog::{Basic, Verb},
        dice::{ActionDie, Outcome},
        edition::Edition,
    },
};

/// Something that a character can do, or do better.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyAbility)]
pub struct Ability {
    pub id: Name,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 2000)]
    pub summary: Option<Label>,
    /// What sets it off: any one of these. A passive ability with none always applies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 10)]
    pub triggers: Vec<AbilityTrigger>,
    /// The types of action that it grants or, if it is `declared` or `passive`, improves.
    #[schema(min_items = 1, max_items = 40)]
    pub actions: Vec<Name>,
    /// Its price. Of several, the user picks one with `pay`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 5)]
    pub costs: Vec<Cost>,
    /// A condition that its owner must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requires: Option<Name>,
    /// A tag that the weapon must have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weapon: Option<Name>,
    /// How many hands its owner must have free.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 2)]
    pub free_hands: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub boost: Option<Boost>,
    #[serde(skip)]
    pub translation: Cached<Box<Passive>>,
}

/// How an ability is used: offered as a `reaction`, a `following` action or a `counter`; taken as
/// a turn's `action`; `declared` in another action's `using`; or `passive`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SkyAbilityKind)]
pub enum Kind {
    Reaction,
    Following,
    Counter,
    Action,
    Declared,
    Passive,
}

/// An action that sets an ability off: an enemy's for a reaction or a counter, else its owner's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyCue)]
pub struct AbilityTrigger {
    /// Types of action. `melee_attack` covers every action that is one.
    #[schema(min_items = 1, max_items = 40)]
    pub actions: Vec<Name>,
    /// How it must have come out, once any struggle is settled. The default is any way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 3)]
    pub outcomes: Vec<Outcome>,
    /// Whether the enemy's target is an ally in the owner's span, and not the owner.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub on_ally: bool,
    /// What it must not bear: a tag of its weapon, the id or kind of an ability that it uses,
    /// `uncounterable`, or `hidden`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 10)]
    pub unless: Vec<Name>,
}

/// What an ability adds to the action that it grants or improves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyBoost)]
pub struct Boost {
    /// A die to roll as advantage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advantage: Option<ActionDie>,
    /// A number to add to the result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = -100, maximum = 100)]
    pub bonus: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub add: Option<Addend>,
    /// Multiplies lethal damage, before armor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 10)]
    pub lethal_multiplier: Option<i32>,
    /// Life that a hit takes besides, whatever the armor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 100)]
    pub extra_lethal: Option<i32>,
    /// Added to the weapon's `defense_damage`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 100)]
    pub defense_damage: Option<i32>,
    /// Whether the action sets off no counters.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncounterable: bool,
}

/// What else is added to the result: the owner's `agility`, or the `margin` of the trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkyAddend)]
pub enum Addend {
    Agility,
    Margin,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Ability {
    pub fn validate<E: Edition>(&self) -> Result<(), Refusal> {
        let grantable = |basic| {
            self.kind == Kind::Reaction || !matches!(basic, Basic::Intercept | Basic::Dodge)
        };
        validate_actions::<E>(&self.actions, grantable)?;
        for (index, cue) in self.triggers.iter().enumerate() {
            let at = |refusal: Refusal| refusal.at(format_args!("/triggers/{index}"));
            validate_actions::<E>(&cue.actions, |_| true).map_err(at)?;
            if self.kind == Kind::Reaction && !cue.outcomes.is_empty() {
                return Err(at(
                    refusal!(Code::INVALID, "A reaction comes before any outcome.").at("/outcomes")
                ));
            }
        }
        for (index, cost) in self.costs.iter().enumerate() {
            cost.validate().map_err(|refusal| refusal.at(format_args!("/costs/{index}")))?;
        }
        let kind = self.kind.name();
        let (field, refusal) = match (self.kind, self.triggers.is_empty()) {
            (Kind::Passive, _) if !self.costs.is_empty() => {
                ("/costs", refusal!(Code::INVALID, "A passive ability has no cost."))
            }
            (Kind::Reaction | Kind::Following | Kind::Counter, true) => (
                "/triggers",
                refusal!(
                    Code::INVALID,
                    "An ability of kind `{kind}` needs a trigger.",
                    kind = kind
                ),
            ),
            (Kind::Action | Kind::Declared, false) => (
                "/triggers",
                refusal!(
                    Code::INVALID,
                    "An ability of kind `{kind}` takes no trigger.",
                    kind = kind
                ),
            ),
            _ => return Ok(()),
        };
        Err(refusal.at(field))
    }
}

fn validate_actions<E: Edition>(
    names: &[Name],
    fits: impl Fn(Basic) -> bool,
) -> Result<(), Refusal> {
    let usable = |basic| !matches!(basic, Basic::Chore | Basic::Answer) && fits(basic);
    let known = || Verb::all::<E>().filter(|verb| usable(verb.basic())).map(Verb::name);
    match names.iter().enumerate().find(|(_, name)| known().all(|known| *name != known)) {
        Some((index, name)) => {
            let refusal = Refusal::unknown("action for such an ability called", name, known());
            Err(refusal.at(format_args!("/actions/{index}")))
        }
        None => Ok(()),
    }
}
