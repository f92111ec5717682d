//! Damage, which meets whatever an attack's would.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::{Hit, Next},
    primitives::{Formula, Id, Name, Refusal},
    resolve::Cx,
    rules::Party,
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, field, one_of},
};

/// Deals damage, which resistances and the game's own armor, soak or Shrug Off can lessen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DealDamage {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    formula: Formula,
    /// Any name, such as `fire`, for resistances and triggers to ask about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kind: Option<Name>,
    /// How it harms, from the catalog's `damage_forms`. The default is `kind` if that is one, or else the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    form: Option<Name>,
}

impl DealDamage {
    fn hit<R: Ruleset>(
        &self,
        source: Option<&Id>,
        target: &Id,
        amount: i32,
        cause: &Name,
    ) -> Option<Hit> {
        let forms = R::CATALOG.damage_forms;
        let named =
            self.form.as_deref().or(self.kind.as_deref()).filter(|name| forms.contains(name));
        let form = named.or(forms.first().copied())?;
        Some(Hit {
            kind: self.kind.clone(),
            ..Hit::new(source, target, amount.max(0), form, cause)
        })
    }
}

impl Kind for DealDamage {
    fn on(&self) -> Option<Party> {
        self.on
    }

    fn formula(&self) -> Option<&Formula> {
        Some(&self.formula)
    }

    fn validate<R: Ruleset>(&self, _: &Vocabulary<R>, _: Setting) -> Result<(), Refusal> {
        let known =
            |form: &Name| one_of("form of damage", form, R::CATALOG.damage_forms.iter().copied());
        field("/form", self.form.iter().try_for_each(known))
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let (id, source) = (run.on?, cx.party(run.rule, Some(Party::Actor)));
        let extra = if self.on == Some(Party::Actor) { 0 } else { run.rule.extra_damage };
        let hit = self.hit::<R>(source, id, run.value?.saturating_add(extra), &run.rule.cause)?;
        R::damage(hit).map(Next::Call)
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        let (target, amount) = (scales.on?, scales.value?);
        let hit = self.hit::<R>(None, &target.id, amount.round() as i32, &"damage".into())?;
        let share = f64::from(scales.state.after_resistances(&hit)) / f64::from(hit.amount.max(1));
        let (pool, loss) = R::likely_loss(scales.state, target, &hit.form, amount * share);
        scales.pool_change(pool, -loss.max(0.0))
    }
}
