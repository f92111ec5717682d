//! A changing cast: joining, being edited and leaving, at any moment.

use std::sync::Arc;

use crate::engine::{
    model::{Combatant, Config, CoreEvent, Event, RecordEvent, State, Status, Trigger},
    primitives::{Code, Id, Refusal, Seed, check_id, no_such_combatant, refusal},
    resolve::Cx,
    ruleset::Ruleset,
    validate::{StatedCombatant, Vocabulary},
    visibility::Caller,
};

#[derive(Clone, Debug)]
pub struct Newcomer<R: Ruleset> {
    pub id: Option<Id>,
    /// Its name is a character's, and takes a number if its id has to.
    pub numbered: bool,
    pub stated: StatedCombatant<R>,
}

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn create(
        &mut self,
        config: Config<R>,
        newcomers: Vec<Newcomer<R>>,
        start: bool,
    ) -> Result<(), Refusal> {
        self.begin_undo_step().pending().undo_to = None;
        self.configure(config)?;
        self.add_combatants(newcomers, |index| format!("/combatants/{index}"))?;
        if start { self.start(CoreEvent::Started {}) } else { Ok(()) }
    }

    /// `pointer` says where each newcomer stands in the request.
    pub(in crate::engine) fn add_combatants(
        &mut self,
        newcomers: Vec<Newcomer<R>>,
        pointer: impl Fn(usize) -> String,
    ) -> Result<(), Refusal> {
        let present = self.state().roster.len();
        Refusal::within(
            "combatants in an encounter",
            present + newcomers.len(),
            self.limits.combatants,
        )?;
        // They are tried together on a copy, since one may name another or want its place.
        let mut trial = self.state().clone();
        let chosen: Vec<_> = newcomers.iter().filter_map(|newcomer| newcomer.id.clone()).collect();
        let mut wanted = Vec::new();
        for (index, mut newcomer) in newcomers.into_iter().enumerate() {
            let position = newcomer.stated.position.take();
            let checked = trial
                .name_newcomer(&mut newcomer, &chosen, self.seed)
                .and_then(|id| trial.build_combatant(id, newcomer.stated, None, self.limits));
            let mut combatant = Arc::new(checked.map_err(|refusal| refusal.at(pointer(index)))?);
            trial.share_sheet(&mut combatant);
            wanted.push((index, combatant.id.clone(), position));
            trial.apply(&Event::Record(RecordEvent::Joined { combatant }))?;
        }
        let vocabulary = Vocabulary::of(&trial);
        if trial.used_ids.len() == wanted.len() {
            vocabulary.validate_table(&trial)?;
        }
        wanted.sort_by_key(|(_, _, position)| position.is_none());
        for (index, id, position) in wanted {
            self.effort.charge(trial.step_effort())?;
            trial
                .validate_and_place(&id, position, None, &vocabulary)
                .map_err(|refusal| refusal.at(pointer(index)))?;
        }
        let ids: Vec<_> = trial.combatants().skip(present).map(|one| one.id.clone()).collect();
        for combatant in trial.roster_mut().split_off(present) {
            let id = combatant.id.clone();
            self.record(Event::Record(RecordEvent::Joined { combatant }));
            if self.state().progress.status != Status::Setup {
                R::joined(self, &id);
            }
        }
        ids.iter().for_each(|id| self.keep_meanings(id));
        R::reconcile(self);
        Ok(())
    }

    pub(in crate::engine) fn edit(
        &mut self,
        id: &Id,
        mut stated: StatedCombatant<R>,
        caller: Caller,
    ) -> Result<(), Refusal> {
        caller.must_control(id)?;
        self.begin_undo_step();
        let old = self.get(id).ok_or_else(|| no_such_combatant(id))?.clone();
        if stated.profile.initiative != old.profile.initiative
            && self.state().progress.status != Status::Setup
        {
            let refusal = refusal!(
                Code::INVALID,
                "The order of turns is set; change it with the `reorder` order."
            );
            return Err(refusal.at("/initiative"));
        }
        let hidden = std::mem::replace(&mut stated.profile.hidden, old.profile.hidden);
        let position = stated.position.clone();
        let mut trial = self.state().clone();
        *trial.get_mut(id)? =
            self.state().build_combatant(id.clone(), stated, Some(&old), self.limits)?;
        trial.validate_and_place(id, position, Some(&old), &Vocabulary::of(&trial))?;
        let combatant = Arc::new(trial.get_mut(id)?.clone());
        self.record(Event::Record(RecordEvent::Edited { combatant }));
        self.keep_meanings(id);
        if self.get(id).is_some_and(|new| new.side != old.side) {
            // What it was doing to another, or another to it, was judged for the side that it has left.
            let is_between = |action: &Trigger| {
                action.targets.iter().any(|target| (target == id) != (action.actor == *id))
            };
            self.void("called_off", |item| item.trigger.as_ref().is_some_and(is_between));
        }
        self.set_hidden(id, hidden);
        R::reconcile(self);
        Ok(())
    }

    pub(in crate::engine) fn leave(&mut self, id: &Id) -> Result<(), Refusal> {
        self.get(id).ok_or_else(|| no_such_combatant(id))?;
        self.remove(id);
        Ok(())
    }
}

impl<R: Ruleset> State<R> {
    /// The id that a newcomer chose, or else a new one that is not among those `chosen`.
    fn name_newcomer(
        &self,
        newcomer: &mut Newcomer<R>,
        chosen: &[Id],
        seed: Seed,
    ) -> Result<Id, Refusal> {
        if let Some(id) = &newcomer.id {
            check_id(id).map_err(|refusal| refusal.at("/id"))?;
            if self.used_ids.contains(id) {
                return Err(refusal!(
                    Code::ID_TAKEN,
                    "The id `{id}` has been used in this encounter.",
                    id = &**id
                )
                .at("/id"));
            }
            return Ok(id.clone());
        }
        let stated = &mut newcomer.stated;
        if stated.profile.hidden {
            stated.profile.awaits_number = newcomer.numbered;
            stated.profile.alias = Some(self.alias_from_name(&stated.name, chosen));
            return Ok(self.unrevealing_id(seed, chosen));
        }
        let (id, name) = self.id_from_name(&stated.name, chosen, newcomer.numbered);
        stated.name = name;
        Ok(id)
    }

    /// Checks what a combatant says of the others, and places it.
    fn validate_and_place(
        &mut self,
        id: &Id,
        wanted: Option<R::Position>,
        old: Option<&Combatant<R>>,
        vocabulary: &Vocabulary<R>,
    ) -> Result<(), Refusal> {
        let combatant = self.get(id).ok_or_else(|| no_such_combatant(id))?;
        self.validate_stated_combatant(combatant, old, vocabulary)?;
        if old.is_none_or(|old| old.position != wanted) {
            self.get_mut(id)?.position =
                R::place(self, id, wanted).map_err(|refusal| refusal.at("/position"))?;
        }
        Ok(())
    }
}
