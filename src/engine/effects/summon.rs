//! Calling a creature into the fight.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Kind, Run};
use crate::engine::{
    autoplay::Scales,
    model::{Next, Summons},
    primitives::{Formula, Name, Refusal, Until},
    resolve::Cx,
    rules::{Lasting, Party},
    ruleset::Ruleset,
    validate::{Setting, Vocabulary, field},
};

const MOST_AT_ONCE: i32 = 20;

/// Brings a creature in on the actor's side, at the place that the action is aimed at or else beside whoever it
/// falls on. Whoever controls the actor controls it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Summon {
    /// The default is the actor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    /// The id of one of the house rules' `creatures`, or of one in the catalog's `bestiary`.
    creature: Name,
    /// How many, up to 20. The default is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    formula: Option<Formula>,
    /// The actor's turns count, unless it says otherwise. The default is the rest of the fight.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    until: Option<Lasting>,
}

impl Kind for Summon {
    const IS_PLACED: bool = true;

    fn on(&self) -> Option<Party> {
        self.on.or(Some(Party::Actor))
    }

    fn formula(&self) -> Option<&Formula> {
        self.formula.as_ref()
    }

    fn validate<R: Ruleset>(&self, names: &Vocabulary<R>, _: Setting) -> Result<(), Refusal> {
        field("/creature", names.creature(&self.creature))
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let summoner = cx.get(run.rule.actor.as_ref().or(run.on)?)?;
        let creature = cx.state().creature(summoner, &self.creature)?.clone();
        let (by, near) = (summoner.id.clone(), cx.ground(run).map(|region| region.at));
        let until = self
            .until
            .map(|until| cx.until(run.rule, until))
            .map(|until| Until { of: until.of.or(Some(by.clone())), ..until });
        for _ in 0..run.value.unwrap_or(1).min(MOST_AT_ONCE) {
            if cx
                .summon(&creature, Summons { by: by.clone(), until: until.clone() }, near)
                .is_none()
            {
                cx.lose("no_room");
                break;
            }
        }
        None
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        let present = scales
            .state
            .combatants()
            .filter(|one| one.is_standing() && one.summoner() == Some(&scales.actor.id));
        // Each is worth less than the last, or it would do nothing else.
        Some(
            2.5 * scales.value.unwrap_or(1.0).clamp(0.0, 3.0)
                / (1.0 + present.count() as f64).powi(2),
        )
    }
}
