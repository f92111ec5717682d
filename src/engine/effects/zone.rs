//! Ground that goes on doing something.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Effect, Kind, Run};
use crate::engine::{
    autoplay::{Scales, turns_of},
    model::{Combatant, Next, Zone},
    primitives::{Boundary, Name, Refusal, Region, Until, json_length},
    resolve::Cx,
    rules::{Lasting, Party, Relation},
    ruleset::Ruleset,
    validate::{LARGEST_COPY, Setting, Vocabulary, field, needs_positions},
};

/// Lays a zone on the action's area or, with no area, under whoever it falls on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LayZone {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Party>,
    /// What the log, the view and triggers call it.
    pub id: Name,
    /// What happens to whoever comes in from outside.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    on_enter: Vec<Effect>,
    /// What happens to whoever ends a turn in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    on_turn_end: Vec<Effect>,
    /// Whom those happen to, as the actor sees them. The default is anyone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    to: Option<Relation>,
    /// The actor's turns count, unless it says otherwise. The default is the rest of the fight.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    until: Option<Lasting>,
    /// It is gone once it has done anything.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    once: bool,
    /// Players are not shown it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
}

impl Kind for LayZone {
    const IS_PLACED: bool = true;

    fn on(&self) -> Option<Party> {
        self.on
    }

    fn inner(&self) -> Vec<&[Effect]> {
        vec![&self.on_enter, &self.on_turn_end]
    }

    fn validate<R: Ruleset>(&self, names: &Vocabulary<R>, setting: Setting) -> Result<(), Refusal> {
        needs_positions::<R>()?;
        Refusal::within("bytes in a zone", json_length(self), LARGEST_COPY)?;
        let setting =
            Setting { has_target: true, has_area: false, has_pending_damage: false, ..setting };
        field("/on_enter", names.validate_effects(&self.on_enter, setting))?;
        field("/on_turn_end", names.validate_effects(&self.on_turn_end, setting))
    }

    fn apply<R: Ruleset>(self, run: &Run, cx: &mut Cx<R>) -> Option<Next<R>> {
        let places = cx.places(run)?;
        let source = cx.party(run.rule, Some(Party::Actor)).cloned();
        let until = self.until.map(|until| cx.until(run.rule, until)).map(|until| {
            match until.of.or(source.clone()) {
                None => Until { at: Boundary::RoundEnd, of: None, ..until },
                of => Until { of, ..until },
            }
        });
        let Self { id, on_enter, on_turn_end, to, once, hidden, .. } = self;
        cx.lay_zone(Zone {
            id,
            places,
            source,
            until,
            on_enter,
            on_turn_end,
            to,
            once,
            hidden,
            numbers: run.rule.numbers,
        });
        None
    }

    fn worth<R: Ruleset>(&self, scales: &Scales<R>) -> Option<f64> {
        let (state, region) = (
            scales.state,
            scales.region.or_else(|| Some(Region::only(scales.state.place_of(scales.on?)?)))?,
        );
        let is_spared = |one: &Combatant<R>, place| {
            self.to.is_some_and(|to| !to.holds(scales.actor, one))
                || state.is_in_zone(&self.id, place)
        };
        let inside = state.combatants().filter(|one| {
            one.is_standing()
                && state.place_of(one).is_some_and(|place| {
                    state.covers(region, place, scales.effort) && !is_spared(one, place)
                })
        });
        Some(
            inside
                .map(|one| Scales { target: Some(one), ..*scales }.weigh(&self.on_turn_end))
                .sum::<f64>()
                * turns_of(self.until),
        )
    }
}
