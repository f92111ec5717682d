//! The ids and numbers of newcomers, which must tell players nothing of those who are hidden.

use super::context::Cx;
use crate::engine::{
    model::{Event, RecordEvent, State},
    primitives::{Id, LONGEST_ID, Label, Seed, slug},
    ruleset::Ruleset,
};

impl<R: Ruleset> State<R> {
    /// The id of a newcomer that states none, made from its name and not among those `chosen`.
    /// A copy of a character also gets that id's number in its name.
    pub(in crate::engine) fn id_from_name(
        &self,
        name: &Label,
        chosen: &[Id],
        is_copy: bool,
    ) -> (Id, Label) {
        let stem = slug(name, LONGEST_ID / 2).unwrap_or_else(|| "combatant".into());
        let (mut id, mut number) = (Id::from(stem.as_str()), 1);
        while self.used_ids.contains(&id)
            || chosen.contains(&id)
            || is_copy && self.shows_copy_named(&numbered(name, number))
        {
            number += 1;
            id = format!("{stem}-{number}").as_str().into();
        }
        (id, if is_copy { numbered(name, number) } else { name.clone() })
    }

    pub(in crate::engine) fn alias_from_name(&self, name: &Label, chosen: &[Id]) -> Id {
        let aliases = self.combatants().filter_map(|one| one.profile.alias.as_ref());
        self.id_from_name(name, &aliases.chain(chosen).cloned().collect::<Vec<_>>(), false).0
    }

    /// The id of the combatant that has this alias, unless it is an id itself.
    pub fn unaliased<'a>(&'a self, id: &'a Id) -> &'a Id {
        if self.used_ids.contains(id) {
            return id;
        }
        self.combatants()
            .find(|one| one.profile.alias.as_ref() == Some(id))
            .map_or(id, |one| &one.id)
    }

    /// An id that says neither what a hidden newcomer is, nor how many came before it.
    pub(in crate::engine) fn unrevealing_id(&self, seed: Seed, chosen: &[Id]) -> Id {
        // Dice use the streams from 0 up.
        let mut stream = u64::MAX - self.used_ids.len() as u64;
        loop {
            let [a, b, c, d, ..] = seed.branch(stream).0;
            let id = Id::from(format!("c-{:08x}", u32::from_be_bytes([a, b, c, d])).as_str());
            if !self.used_ids.contains(&id) && !chosen.contains(&id) {
                return id;
            }
            stream -= 1;
        }
    }

    fn shows_copy_named(&self, name: &Label) -> bool {
        self.combatants().any(|one| {
            !one.profile.hidden
                && (one.profile.character.is_some() || one.profile.creature.is_some())
                && one.name == *name
        })
    }
}

impl<R: Ruleset> Cx<'_, R> {
    /// Gives a copy of a character that joined hidden the next number among those in sight.
    pub(super) fn number_revealed(&mut self, id: &Id) {
        let Some(copy) = self.get(id).filter(|copy| copy.profile.awaits_number) else { return };
        let is_free = |name: &Label| !self.state().shows_copy_named(name);
        let name = (1..).map(|number| numbered(&copy.name, number)).find(is_free);
        let name = name
            .filter(|name| name.chars().count() <= self.limits.name_length)
            .unwrap_or_else(|| copy.name.clone());
        self.record(Event::Record(RecordEvent::Numbered { combatant: id.clone(), name }));
    }
}

fn numbered(name: &Label, number: usize) -> Label {
    if number == 1 { name.clone() } else { format!("{name} {number}").as_str().into() }
}
