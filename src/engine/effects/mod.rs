//! What a rule can do. Each effect has a file, which holds its JSON, its check, its work and its worth.

mod add_condition;
mod add_modifier;
mod ask_gm;
mod branch;
mod change_pool;
mod clear_condition;
mod damage;
mod grant;
mod push;
mod reduce_damage;
mod relocate;
mod save;
mod summon;
mod terrain;
mod zone;

pub use ask_gm::EFFECT_TOPIC;
pub use save::{SAVE, SaveRoll};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::{
    add_condition::AddCondition, add_modifier::AddModifier, ask_gm::AskGm, branch::If,
    change_pool::ChangePool, clear_condition::ClearCondition, damage::DealDamage, grant::Grant,
    push::Push, reduce_damage::ReduceDamage, relocate::Move, save::Save, summon::Summon,
    terrain::ChangeTerrain, zone::LayZone,
};
use crate::engine::{
    autoplay::Scales,
    model::{Next, PendingEffects},
    primitives::{Formula, Id, Label, Name, Refusal},
    resolve::Cx,
    rules::Party,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary},
};

/// What each effect supplies.
pub(in crate::engine) trait Kind {
    /// It is laid on the ground or beside someone, and so happens once however many targets there are.
    const IS_PLACED: bool = false;

    fn on(&self) -> Option<Party> {
        None
    }

    /// Its dice are rolled before [`apply`](Self::apply), which gets the result.
    fn formula(&self) -> Option<&Formula> {
        None
    }

    /// The lists of effects that it holds.
    fn inner(&self) -> Vec<&[Effect]> {
        Vec::new()
    }

    /// Refuses what it names that is unknown, or could never work, with a pointer from its root.
    fn validate<R: Ruleset>(
        &self,
        _names: &Vocabulary<R>,
        _setting: Setting,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// `None` goes on to the next effect, as it does where whoever it falls on has left.
    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>>;

    /// What it is likely to gain the actor, counted in ordinary attacks.
    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64>;
}

/// One effect, as it happens.
pub(in crate::engine) struct Run<'a> {
    pub rule: &'a PendingEffects,
    /// Whom it falls on, unless that one has left.
    pub on: Option<&'a Id>,
    /// What its formula came to.
    pub value: Option<i32>,
}

macro_rules! effects {
    ($($variant:ident($kind:ident),)*) => {
        /// One thing that a house rule does.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
        #[serde(tag = "type", rename_all = "snake_case")]
        pub enum Effect { $($variant($kind),)* }

        impl Effect {
            pub fn is_placed(&self) -> bool {
                match self { $(Self::$variant(_) => <$kind>::IS_PLACED,)* }
            }

            pub fn on(&self) -> Option<Party> {
                match self { $(Self::$variant(effect) => effect.on(),)* }
            }

            pub fn formula(&self) -> Option<&Formula> {
                match self { $(Self::$variant(effect) => effect.formula(),)* }
            }

            fn inner(&self) -> Vec<&[Effect]> {
                match self { $(Self::$variant(effect) => effect.inner(),)* }
            }

            pub(in crate::engine) fn validate<R: Ruleset>(
                &self,
                names: &Vocabulary<R>,
                setting: Setting,
            ) -> Result<(), Refusal> {
                match self { $(Self::$variant(effect) => effect.validate(names, setting),)* }
            }

            pub(in crate::engine) fn apply<R: Ruleset>(
                self,
                run: &Run,
                cx: &mut Cx<R>,
            ) -> Option<Next<R>> {
                match self { $(Self::$variant(effect) => effect.apply(run, cx),)* }
            }

            pub(in crate::engine) fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
                match self { $(Self::$variant(effect) => effect.worth(scales),)* }
            }
        }
    };
}

effects! {
    ChangePool(ChangePool),
    AddCondition(AddCondition),
    ClearCondition(ClearCondition),
    AddModifier(AddModifier),
    Grant(Grant),
    AskGm(AskGm),
    Damage(DealDamage),
    ReduceDamage(ReduceDamage),
    Save(Save),
    If(If),
    Push(Push),
    Move(Move),
    Terrain(ChangeTerrain),
    Zone(LayZone),
    Summon(Summon),
}

impl Effect {
    /// These effects, each followed by those that it holds.
    pub fn flatten(effects: &[Self]) -> Vec<&Self> {
        let mut all = Vec::new();
        for effect in effects {
            all.push(effect);
            all.extend(effect.inner().into_iter().flat_map(Self::flatten));
        }
        all
    }

    /// Whether it does something to each target, and not just once.
    pub fn needs_target(&self) -> bool {
        match self {
            Self::If(_) if self.on().is_none() => {
                self.inner().into_iter().flatten().any(Self::needs_target)
            }
            _ => !self.is_placed() && self.on() != Some(Party::Actor),
        }
    }

    /// The effort of copying or weighing these effects.
    pub fn effort(effects: &[Self]) -> usize {
        let own = |effect: &Self| match effect {
            Self::Grant(grant) => grant.actions.len(),
            Self::AddModifier(add) => add.modifier.rolls.len(),
            _ => 0,
        };
        let all = Self::flatten(effects).into_iter();
        all.map(|effect| 8 + own(effect) + effect.formula().map_or(0, Formula::effort)).sum()
    }

    /// The condition that it gives, if it gives one.
    pub fn condition_given(&self) -> Option<&Name> {
        if let Self::AddCondition(add) = self { Some(&add.condition) } else { None }
    }

    /// Has it change this pool, or end this condition, in place of its own.
    pub fn turn_to(&mut self, name: &Name) {
        match self {
            Self::ChangePool(change) => change.pool = name.clone(),
            Self::ClearCondition(clear) => clear.condition = name.clone(),
            _ => {}
        }
    }

    pub fn question(words: &Label) -> Self {
        Self::AskGm(AskGm { question: words.clone() })
    }
}
