//! A changing cast: joining, being edited and leaving, at any moment.

use std::sync::Arc;

use super::{
    Caller, Code, Combatant, Condition, Config, CoreEvent, Cx, Event, Id, Label, Name, Profile,
    RecordEvent, Refusal, Ruleset, Side, State, Status, house::Vocabulary, refusal,
};

/// A combatant as it is stated, before the rules have filled it in.
#[derive(Clone, Debug)]
pub struct Revision<R: Ruleset> {
    pub name: Label,
    pub side: Side,
    pub sheet: R::Sheet,
    pub position: Option<R::Position>,
    /// Each with its value and, if that was stated too, its maximum.
    pub pools: Vec<(Name, i32, Option<i32>)>,
    pub conditions: Vec<Condition>,
    pub profile: Profile,
}

#[derive(Clone, Debug)]
pub struct Recruit<R: Ruleset> {
    pub id: Option<Id>,
    /// Its name is a character's, and takes a number if its id has to.
    pub numbered: bool,
    pub stated: Revision<R>,
}

pub fn no_such_combatant(id: &Id) -> Refusal {
    Refusal { code: Code::NOT_FOUND, ..super::unknown_combatant(id) }
}

impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn create(
        &mut self,
        config: Config<R>,
        recruits: Vec<Recruit<R>>,
        start: bool,
    ) -> Result<(), Refusal> {
        self.mark().pending().undo_to = None;
        self.configure(config)?;
        self.enlist(recruits, |index| format!("/combatants/{index}"))?;
        if start { self.start(CoreEvent::Started {}) } else { Ok(()) }
    }

    /// `pointer` says where each recruit stands in the request.
    pub(super) fn enlist(
        &mut self,
        recruits: Vec<Recruit<R>>,
        pointer: impl Fn(usize) -> String,
    ) -> Result<(), Refusal> {
        let present = self.state().roster.len();
        Refusal::within(
            "combatants in an encounter",
            present + recruits.len(),
            self.limits.combatants,
        )?;
        // They are tried together on a copy, since one may name another or want its place.
        let mut trial = self.state().clone();
        let chosen: Vec<_> = recruits.iter().filter_map(|recruit| recruit.id.clone()).collect();
        let mut wanted = Vec::new();
        for (index, mut recruit) in recruits.into_iter().enumerate() {
            let position = recruit.stated.position.take();
            let admitted = trial
                .name_recruit(&mut recruit, &chosen)
                .and_then(|id| trial.outfit(id, recruit.stated, None, self.limits));
            let combatant = Arc::new(admitted.map_err(|refusal| refusal.at(pointer(index)))?);
            wanted.push((index, combatant.id.clone(), position));
            trial.apply(&Event::Record(RecordEvent::Joined { combatant }))?;
        }
        let vocabulary = Vocabulary::of(&trial);
        vocabulary.admit_table(&trial)?;
        wanted.sort_by_key(|(_, _, position)| position.is_none());
        for (index, id, position) in wanted {
            trial
                .settle(&id, position, None, &vocabulary)
                .map_err(|refusal| refusal.at(pointer(index)))?;
        }
        for combatant in trial.roster.split_off(present) {
            let id = combatant.id.clone();
            self.record(Event::Record(RecordEvent::Joined { combatant }));
            if self.state().progress.status != Status::Setup {
                R::joined(self, &id);
            }
        }
        R::reconcile(self);
        Ok(())
    }

    pub(super) fn edit(
        &mut self,
        id: &Id,
        mut stated: Revision<R>,
        caller: Caller,
    ) -> Result<(), Refusal> {
        caller.must_control(id)?;
        self.mark();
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
        *trial.get_mut(id)? = self.state().outfit(id.clone(), stated, Some(&old), self.limits)?;
        trial.settle(id, position, Some(&old), &Vocabulary::of(&trial))?;
        let combatant = Arc::new(trial.get_mut(id)?.clone());
        self.record(Event::Record(RecordEvent::Edited { combatant }));
        self.set_hidden(id, hidden);
        R::reconcile(self);
        Ok(())
    }

    pub(super) fn leave(&mut self, id: &Id) -> Result<(), Refusal> {
        self.get(id).ok_or_else(|| no_such_combatant(id))?;
        let rests_on =
            |trigger: &super::Trigger| trigger.actor == *id || trigger.targets == [id.clone()];
        self.void("called_off", |slot| slot.trigger.as_ref().is_some_and(rests_on));
        self.end_turn(id);
        let is_bound = |held: &Condition| {
            R::CONDITIONS.iter().any(|info| info.bound && held.is_from(info.name, id))
        };
        for bearer in self.state().in_order(|bearer| bearer.conditions.iter().any(is_bound)) {
            self.end_conditions(&bearer, "left", is_bound);
        }
        R::leaving(self, id);
        self.core(CoreEvent::Left { combatant: id.clone() });
        self.pending().forget(id);
        R::reconcile(self);
        Ok(())
    }
}

impl<R: Ruleset> State<R> {
    /// The id that a recruit chose, or one made from its name that is not among those `chosen`.
    fn name_recruit(&self, recruit: &mut Recruit<R>, chosen: &[Id]) -> Result<Id, Refusal> {
        if let Some(id) = &recruit.id {
            super::check_id(id).map_err(|refusal| refusal.at("/id"))?;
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
        let stem = super::slug(&recruit.stated.name, super::LONGEST_ID / 2);
        let stem = stem.unwrap_or_else(|| "combatant".into());
        let (mut id, mut number) = (Id::from(stem.as_str()), 1);
        while self.used_ids.contains(&id) || chosen.contains(&id) {
            number += 1;
            id = format!("{stem}-{number}").as_str().into();
        }
        if recruit.numbered && number > 1 {
            recruit.stated.name = format!("{} {number}", recruit.stated.name).as_str().into();
        }
        Ok(id)
    }

    /// Checks what a combatant says of the others, and places it.
    fn settle(
        &mut self,
        id: &Id,
        wanted: Option<R::Position>,
        old: Option<&Combatant<R>>,
        vocabulary: &Vocabulary<R>,
    ) -> Result<(), Refusal> {
        let combatant = self.get(id).ok_or_else(|| no_such_combatant(id))?;
        self.admit_combatant(combatant, old, vocabulary)?;
        if old.is_none_or(|old| old.position != wanted) {
            self.get_mut(id)?.position =
                R::place(self, id, wanted).map_err(|refusal| refusal.at("/position"))?;
        }
        Ok(())
    }
}
