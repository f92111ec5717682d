//! Refusing a trigger that names what the fight does not have, or could never be set off.

use super::{
    effects::Setting,
    vocabulary::{Vocabulary, each, field, needs_positions, never_unless, one_of},
};
use crate::engine::{
    primitives::{Code, Formula, Name, Refusal, Slot, refusal},
    rules::{CustomTrigger, Happening, Relation, Timing},
    ruleset::Ruleset,
};

impl<R: Ruleset> Vocabulary<R> {
    pub(super) fn validate_trigger(&self, trigger: &CustomTrigger) -> Result<(), Refusal> {
        match trigger {
            CustomTrigger::Action { kind: Timing::Reaction, outcomes, .. }
                if !outcomes.is_empty() =>
            {
                Err(refusal!(Code::INVALID, "A reaction comes before its trigger has an outcome.")
                    .at("/outcomes"))
            }
            CustomTrigger::Action { actions, outcomes, unless, .. } => {
                each("/actions", actions, |name| self.action_or_mark(name))?;
                each("/unless", unless, |name| self.action_or_mark(name))?;
                each("/outcomes", outcomes, |name| {
                    one_of("outcome", name, R::CATALOG.outcomes.iter().copied())
                })
            }
            CustomTrigger::Event { event, name, to, below, within, at, zone } => {
                field(
                    "/name",
                    name.iter().try_for_each(|name| self.validate_subject(*event, name)),
                )?;
                field(
                    "/to",
                    never_unless(
                        event.has_subject() || to.is_none(),
                        "that happens to nobody in particular",
                    ),
                )?;
                let is_another = to.is_some_and(|to| to != Relation::Owner);
                field(
                    "/within",
                    never_unless(
                        within.is_none() || is_another,
                        "`to` must name someone else to measure to",
                    ),
                )?;
                field("/below", self.validate_mark(*event, name.as_ref(), below.as_ref()))?;
                if *event == Happening::Entered {
                    field("/event", needs_positions::<R>())?;
                }
                let has_place = || {
                    needs_positions::<R>().and(never_unless(
                        matches!(event, Happening::Entered | Happening::TurnEnded),
                        "only `entered` and `turn_ended` happen somewhere",
                    ))
                };
                each("/at", at, |position| {
                    has_place().and_then(|()| position.parse::<R::Position>().map(drop))
                })?;
                field(
                    "/zone",
                    zone.iter().try_for_each(|zone| has_place().and_then(|()| self.zone(zone))),
                )
            }
            CustomTrigger::Gm { .. } | CustomTrigger::Grant {} => Ok(()),
        }
    }

    fn validate_subject(&self, event: Happening, name: &Name) -> Result<(), Refusal> {
        match event {
            Happening::PoolLost | Happening::PoolGained => self.pool(name),
            Happening::ConditionGained | Happening::ConditionEnded => self.condition(name),
            Happening::DamagePending => Ok(()),
            _ => Err(refusal!(
                Code::INVALID,
                "The event `{event}` has no `name`.",
                event = <&str>::from(event)
            )),
        }
    }

    fn validate_mark(
        &self,
        event: Happening,
        pool: Option<&Name>,
        below: Option<&Formula>,
    ) -> Result<(), Refusal> {
        let Some(mark) = below else { return Ok(()) };
        never_unless(
            event == Happening::PoolLost && pool.is_some(),
            "`below` goes with the event `pool_lost` and a pool's `name`",
        )?;
        self.validate_formula(
            below,
            Setting { has_target: true, has_no_dice: true, ..Setting::default() },
        )?;
        never_unless(mark.constant().is_none_or(|mark| mark > 0), "no pool drops below 0")
    }
}
