//! Refusing effects and formulas that name what the fight does not have, or could never work where they stand.

use indexmap::IndexMap;

use super::vocabulary::{Vocabulary, each, field, never_unless, one_of};
use crate::engine::{
    effects::Effect,
    primitives::{Formula, Modifier, Name, Refusal, Whose, pointer_token},
    rules::{ALWAYS, Party},
    ruleset::Ruleset,
};

const DEEPEST: usize = 4;
/// The most bytes in what a rule copies into the fight each time that it is used: a zone, or a creature's sheet.
pub(in crate::engine) const LARGEST_COPY: usize = 16 << 10;

/// What a formula or an effect has to go on, where it stands.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub has_target: bool,
    pub has_area: bool,
    /// It belongs to a condition, or to a rule that requires one.
    pub has_rank: bool,
    /// Something sets it off, whose size is the `amount`.
    pub has_trigger: bool,
    pub has_pending_damage: bool,
    /// It is worked out at a moment when nothing can be rolled.
    pub has_no_dice: bool,
    /// How many effects it is within.
    pub depth: usize,
}

impl Effect {
    /// The first release accepted these wherever they stood, so they are never refused for standing where they
    /// can do nothing.
    pub(super) fn stands_anywhere(&self) -> bool {
        use Effect::{AddCondition, AddModifier, AskGm, ChangePool, ClearCondition, Grant};
        self.formula().is_none()
            && matches!(
                self,
                ChangePool(_)
                    | AddCondition(_)
                    | ClearCondition(_)
                    | AddModifier(_)
                    | Grant(_)
                    | AskGm(_)
            )
    }
}

impl<R: Ruleset> Vocabulary<R> {
    pub(in crate::engine) fn validate_outcomes(
        &self,
        outcomes: &IndexMap<Name, Vec<Effect>>,
        setting: Setting,
    ) -> Result<(), Refusal> {
        outcomes.iter().try_for_each(|(outcome, effects)| {
            let known =
                one_of("outcome", outcome, R::CATALOG.outcomes.iter().copied().chain([ALWAYS]));
            field(
                &format!("/effects/{}", pointer_token(outcome)),
                known.and_then(|()| self.validate_effects(effects, setting)),
            )
        })
    }

    pub(in crate::engine) fn validate_effects(
        &self,
        effects: &[Effect],
        setting: Setting,
    ) -> Result<(), Refusal> {
        Refusal::within(
            "effects within effects",
            setting.depth * usize::from(!effects.is_empty()),
            DEEPEST,
        )?;
        Refusal::within("effects in one list", effects.len(), 50)?;
        Refusal::within(
            "effects in one list and all that it holds",
            Effect::flatten(effects).len(),
            200,
        )?;
        each("", effects, |effect| {
            let is_astray = effect.on() == Some(Party::Target)
                && !setting.has_target
                && !effect.stands_anywhere();
            field("/on", never_unless(!is_astray, "the rule has no `target`"))?;
            effect.validate(self, Setting { depth: setting.depth + 1, ..setting })?;
            field("/formula", self.validate_formula(effect.formula(), setting))
        })
    }

    pub(in crate::engine) fn validate_modifier(
        &self,
        modifier: &Modifier,
        setting: Setting,
    ) -> Result<(), Refusal> {
        field(
            "/to",
            modifier.to.iter().try_for_each(|to| {
                one_of("modifier target", to, R::CATALOG.modifier_targets.iter().copied())
            }),
        )?;
        each("/rolls", &modifier.rolls, |roll| {
            one_of("roll", roll, R::CATALOG.rolls.iter().copied())
        })?;
        field("/formula", self.validate_formula(modifier.formula.as_ref(), setting))
    }

    pub(super) fn validate_formula(
        &self,
        formula: Option<&Formula>,
        setting: Setting,
    ) -> Result<(), Refusal> {
        let Some(formula) = formula else { return Ok(()) };
        formula.mistake().cloned().map_or(Ok(()), Err)?;
        never_unless(!(setting.has_no_dice && formula.has_dice()), "only an effect can roll dice")?;
        formula.variables().iter().try_for_each(|variable| {
            let verdict = match (variable.of, &*variable.name) {
                (None, "rank") => never_unless(
                    setting.has_rank,
                    "only a condition, or a rule that `requires` one, has a `rank`",
                ),
                (None, "amount") => {
                    never_unless(setting.has_trigger, "only a rule with a trigger has an `amount`")
                }
                (None, _) => {
                    self.number(&variable.name, &["degree", "rank", "paid", "amount", "round"])
                }
                (Some(Whose::Target), _) if !setting.has_target => {
                    never_unless(false, "the rule has no `target`")
                }
                (Some(_), _) => self.number(&variable.name, &[]),
            };
            verdict.map_err(|refusal| refusal.in_formula(variable.position))
        })
    }
}
