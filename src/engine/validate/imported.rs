//! Whether a fight holds together. An import is a log that nobody trusts.

use std::{collections::BTreeSet, sync::Arc};

use crate::engine::{
    model::{Combatant, Fight, StackItem, State, Status, Throw, Wait},
    primitives::{Code, Id, Limits, Refusal, Thrown, check_id, refusal, unknown_combatant},
    ruleset::Ruleset,
};

fn require(holds: bool, what: &str) -> Result<(), Refusal> {
    if holds {
        Ok(())
    } else {
        Err(refusal!(Code::INVALID, "The fight does not hold together: {what}.", what = what))
    }
}

impl<R: Ruleset> Fight<R> {
    /// Skips whatever is shared with `before`, a state that has passed. The sheets that an undo brings back
    /// are not held to today's settings, which may have changed since they joined.
    pub fn validate(
        &self,
        before: &State<R>,
        is_undo: bool,
        limits: &Limits,
    ) -> Result<(), Refusal> {
        let state = &self.state;
        if !Arc::ptr_eq(&state.config, &before.config) || self.version <= 1 {
            state.config.validate(None, limits)?;
        }
        Refusal::within("combatants in an encounter", state.roster.len(), limits.combatants)?;
        let ids: BTreeSet<_> = state.combatants().map(|combatant| &combatant.id).collect();
        require(ids.len() == state.roster.len(), "two combatants share an id")?;
        for combatant in state.combatants() {
            let old = before.get(&combatant.id);
            state.validate_combatant(combatant, old, limits)?;
            let is_restated = |old: &Combatant<R>| {
                !Arc::ptr_eq(&old.profile, &combatant.profile) && old.sheet != combatant.sheet
            };
            if !is_undo && old.is_none_or(is_restated) {
                R::complete_sheet(&mut (*combatant.sheet).clone(), state.settings())?;
            }
        }
        let progress = &state.progress;
        let ordered = progress.order.len() == ids.len()
            && progress.order.iter().collect::<BTreeSet<_>>() == ids;
        require(ordered, "the order of turns does not match the cast")?;
        state.must_have(progress.to_act.iter().chain(&progress.current))?;
        require(!state.has_too_many_zones(), "it has too many zones")?;
        state.must_have(state.zones.iter().flat_map(|zone| {
            zone.source.iter().chain(zone.until.iter().flat_map(|until| &until.of))
        }))?;
        state.must_have(state.combatants().filter_map(Combatant::summoner))?;
        R::validate_state(state)?;
        self.validate_pending(limits)
    }

    fn validate_pending(&self, limits: &Limits) -> Result<(), Refusal> {
        let Self { state, pending, version } = self;
        require(
            pending.undo_to.is_none_or(|to| (1..*version).contains(&to)),
            "its undo leads nowhere",
        )?;
        require(pending.chain <= *version, "its chain starts in the future")?;
        for (depth, item) in pending.stack.iter().enumerate() {
            require(item.root <= depth, "a frame belongs to a later one")?;
            state.validate_stack_item(item, limits)?;
        }
        pending.faces.iter().try_for_each(|waiting| waiting.thrown.validate())?;
        let prompts = pending.prompts();
        let keys: BTreeSet<_> = prompts.iter().map(|prompt| (prompt.key.0, prompt.key.1)).collect();
        require(
            keys.len() == prompts.len() && keys.iter().all(|key| key.0 <= *version),
            "a prompt's id is not its own",
        )?;
        let at_rest = match (state.progress.status, pending.stack.len().checked_sub(1)) {
            (Status::Setup | Status::Ended, _) => prompts.is_empty(),
            (_, Some(top)) => prompts.first().is_some_and(|prompt| prompt.depth == top),
            (_, None) => !state.turn().is_empty(),
        };
        require(at_rest, "it waits for nobody")
    }
}

impl<R: Ruleset> State<R> {
    fn must_have<'a>(&self, ids: impl IntoIterator<Item = &'a Id>) -> Result<(), Refusal> {
        ids.into_iter()
            .find(|id| self.get(id).is_none())
            .map_or(Ok(()), |id| Err(unknown_combatant(id)))
    }

    fn validate_combatant(
        &self,
        combatant: &Combatant<R>,
        old: Option<&Combatant<R>>,
        limits: &Limits,
    ) -> Result<(), Refusal> {
        require(self.used_ids.contains(&combatant.id), "a combatant never joined")?;
        require(
            combatant.pools.iter().all(|pool| (0..=pool.max).contains(&pool.value)),
            "a pool is out of its range",
        )?;
        self.must_have(
            combatant.conditions.iter().filter_map(|condition| condition.source.as_ref()),
        )?;
        self.must_have(combatant.durations().filter_map(|until| until.of.as_ref()))?;
        if old.is_none_or(|old| !Arc::ptr_eq(&old.profile, &combatant.profile)) {
            check_id(&combatant.id)?;
            limits
                .validate_name_and_metadata(&combatant.name, combatant.profile.metadata.as_ref())?;
        }
        Ok(())
    }

    fn validate_stack_item(&self, item: &StackItem<R>, limits: &Limits) -> Result<(), Refusal> {
        self.must_have(
            item.trigger.iter().flat_map(|trigger| trigger.targets.iter().chain([&trigger.actor])),
        )?;
        match &item.wait {
            Wait::Answers { offers, .. } => self.must_have(offers.iter().map(|offer| &offer.actor)),
            Wait::Dice(throws) => throws.iter().try_for_each(|throw| {
                Refusal::within("dice in one roll", throw.request().dice.len(), limits.dice)?;
                if let Throw::Made(thrown) = throw {
                    thrown.validate()?;
                }
                self.must_have([&throw.request().by])
            }),
            Wait::Nothing
            | Wait::Ruling { .. }
            | Wait::Ruled { .. }
            | Wait::Opening(_)
            | Wait::Landing(_) => Ok(()),
        }
    }
}

impl Thrown {
    fn validate(&self) -> Result<(), Refusal> {
        let faces: Vec<_> = self.faces.iter().map(|&face| i32::from(face)).collect();
        self.request.accept(&faces).map(drop)
    }
}
