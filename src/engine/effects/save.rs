//! A roll to avoid or lessen other effects.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Effect, Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::{Circumstances, Deed, Input, Next, PendingEffects, State},
    primitives::{Formula, Id, Name, Refusal},
    resolve::Cx,
    rules::{ALWAYS, HouseCheck, Party},
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, field, never_unless},
};

/// What the log calls a save.
pub const SAVE: &str = "save";

/// Has whoever it falls on roll against a difficulty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Save {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    check: HouseCheck,
    /// The difficulty, in place of the check's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    formula: Option<Formula>,
    /// What follows each of the catalog's `outcomes`, and `always`. Any outcome but `success` that has no
    /// list counts as a `failure`.
    #[schema(no_recursion)]
    effects: IndexMap<Name, Vec<Effect>>,
}

/// A save that is being made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveRoll {
    pub by: Id,
    pub check: HouseCheck,
    outcomes: IndexMap<Name, Vec<Effect>>,
    /// The rule that called for it, with no effects left.
    rule: PendingEffects,
    is_made: bool,
}

fn following<'a>(
    effects: &'a IndexMap<Name, Vec<Effect>>,
    outcome: &str,
) -> impl Iterator<Item = &'a Effect> + use<'a> {
    let listed =
        effects.get(outcome).or_else(|| effects.get("failure").filter(|_| outcome != "success"));
    listed.into_iter().chain(effects.get(ALWAYS)).flatten()
}

impl Kind for Save {
    fn on(&self) -> Option<Party> {
        self.on
    }

    fn formula(&self) -> Option<&Formula> {
        self.formula.as_ref()
    }

    fn inner(&self) -> Vec<&[Effect]> {
        self.effects.values().map(Vec::as_slice).collect()
    }

    fn validate<R: Ruleset>(&self, names: &Vocabulary<R>, setting: Setting) -> Result<(), Refusal> {
        field(
            "/check/against",
            never_unless(self.check.against.is_none(), "a save is rolled against a `difficulty`"),
        )?;
        field("/check", R::validate_save(&self.check))?;
        names.validate_outcomes(&self.effects, Setting { has_target: true, ..setting })
    }

    fn apply<R: Ruleset>(self, run: &Run, _: &mut Cx<R>) -> Option<Next<R>> {
        let by = run.on?.clone();
        let check = HouseCheck {
            difficulty: run.value.map(|value| value.clamp(0, 1000)).or(self.check.difficulty),
            ..self.check
        };
        let rule = PendingEffects { target: Some(by.clone()), ..run.rule.with(Vec::new()) };
        Some(Next::Save(Box::new(SaveRoll {
            by,
            check,
            outcomes: self.effects,
            rule,
            is_made: false,
        })))
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        let check = HouseCheck {
            difficulty: scales.value.map(|value| value as i32).or(self.check.difficulty),
            ..self.check.clone()
        };
        let chance = R::chance(scales.on?, &check, None);
        let scales = Scales { target: scales.on, ..*scales };
        let worth = |outcome| scales.weigh(following(&self.effects, outcome));
        Some(chance * worth("success") + (1.0 - chance) * worth("failure"))
    }
}

impl SaveRoll {
    /// The saver is defending against the rule, which bears the mark `save`.
    pub fn circumstances<'a, R: Ruleset>(&'a self, state: &'a State<R>) -> Circumstances<'a, R> {
        Circumstances::defending(self, self.rule.actor.as_ref().and_then(|id| state.get(id)))
    }

    pub(in crate::engine) fn step<R: Ruleset>(
        &mut self,
        input: &Input,
        cx: &mut Cx<R>,
    ) -> Option<Next<R>> {
        let saver = cx.get(&self.by).filter(|_| !self.is_made)?;
        if matches!(input, Input::Go) {
            return Some(Next::Roll(Vec::from_iter(R::save_dice(cx.state(), saver, self))));
        }
        self.is_made = true;
        let verdict = R::read_save(cx, self, input)?;
        let mut rule =
            self.rule.with(following(&self.outcomes, &verdict.outcome).cloned().collect());
        rule.numbers.degree = verdict.degree.as_ref().map_or(0, |degree| degree.amount);
        cx.resolve(&self.by, SAVE, verdict);
        Some(Next::Effects(rule))
    }
}

impl Deed for SaveRoll {
    fn is(&self, name: &str) -> bool {
        name == SAVE || self.rule.cause == name
    }
}
