//! Giving a bonus or a penalty to later rolls.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::{Scales, bonus_worth, turns_of},
    model::{CoreEvent, Next},
    primitives::{Formula, Modifier, Refusal, Until},
    resolve::Cx,
    rules::{Lasting, Party},
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, field},
};

/// Adds a modifier to later rolls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AddModifier {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    pub modifier: Modifier,
    /// Takes the place of the modifier's own `until`, which can only name a combatant by id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    until: Option<Lasting>,
}

impl Kind for AddModifier {
    fn on(&self) -> Option<Party> {
        self.on
    }

    fn formula(&self) -> Option<&Formula> {
        self.modifier.formula.as_ref()
    }

    fn validate<R: Ruleset>(&self, names: &Vocabulary<R>, setting: Setting) -> Result<(), Refusal> {
        field("/modifier", names.validate_modifier(&self.modifier, setting))
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let own = self
            .modifier
            .until
            .clone()
            .map(|own| Until { of: own.of.filter(|id| cx.get(id).is_some()), ..own });
        let modifier = Modifier {
            amount: self.modifier.amount.saturating_add(run.value.unwrap_or(0)).clamp(-100, 100),
            formula: None,
            until: self.until.map(|until| cx.until(run.rule, until)).or(own),
            ..self.modifier
        };
        cx.core(CoreEvent::ModifierSet { combatant: run.on?.clone(), modifier });
        None
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        let Modifier { source, amount, to, uses, .. } = &self.modifier;
        let turns = turns_of(self.until).min(uses.map_or(f64::MAX, f64::from));
        let is_new = scales.on?.modifiers.iter().all(|held| held.source != *source);
        let bonus =
            bonus_worth::<R>(to.as_deref(), f64::from(*amount) + scales.value.unwrap_or(0.0));
        scales.to_recipient(bonus * turns).filter(|_| is_new)
    }
}
