//! What an edit or an undo has changed, which no event spells out.

use super::beat::{Conditions, Consequence};
use crate::{
    engine::{
        model::Combatant,
        primitives::{Condition, Id},
        ruleset::Ruleset,
        visibility::Sight,
    },
    game::projection::Projection,
};

impl<R: Ruleset> Projection<'_, R> {
    /// Only what the viewer could see both before and after.
    pub(super) fn differences<'i>(
        &self,
        ids: impl IntoIterator<Item = &'i Id>,
    ) -> Vec<Consequence> {
        let earlier = self.earlier_sight();
        let pairs = ids.into_iter().filter_map(|id| earlier.find(id).zip(self.sight.find(id)));
        let consequences =
            pairs.filter(|(old, new)| !std::ptr::eq(*old, *new)).flat_map(|(old, new)| {
                let predicates = self.changes(old, new, &earlier).into_iter();
                predicates.map(|predicate| Consequence {
                    subject: old.name.to_string(),
                    predicate,
                    is_deed: false,
                })
            });
        consequences.collect()
    }

    fn changes(&self, old: &Combatant<R>, new: &Combatant<R>, earlier: &Sight<R>) -> Vec<String> {
        let mut changes = Vec::new();
        if earlier.knows_numbers(&old.id) && self.sight.knows_numbers(&new.id) {
            changes.extend(new.pools.iter().filter_map(|pool| {
                let was = old.pool(&pool.name)?.value;
                (was != pool.value)
                    .then(|| format!("goes from {was} to {} {}", pool.value, pool.name.words()))
            }));
        }
        let (had, has) = (told_conditions(old, earlier), told_conditions(new, &self.sight));
        let ended = had.iter().filter(|old| has.iter().all(|new| new.name != old.name));
        changes.extend(ended.map(|old| Conditions::<R>::lost(&old.name)));
        let gained = has
            .iter()
            .filter(|new| had.iter().all(|old| (&old.name, old.rank) != (&new.name, new.rank)));
        changes.extend(gained.map(Conditions::<R>::gained));
        let place = new.position.as_ref().filter(|_| old.position != new.position);
        changes.extend(place.map(|place| format!("is moved to {}", R::describe(place))));
        changes.extend(
            (old.out.is_some() && new.out.is_none()).then(|| "is back in the fight".into()),
        );
        changes.extend((old.side != new.side).then(|| "changes sides".into()));
        changes.extend((old.name != new.name).then(|| format!("is now called {}", new.name)));
        changes
    }
}

fn told_conditions<R: Ruleset>(bearer: &Combatant<R>, sight: &Sight<R>) -> Vec<Condition> {
    let told = bearer
        .conditions
        .iter()
        .filter(|held| !R::CATALOG.story.bookkeeping.contains(&&*held.name));
    told.filter_map(|held| sight.condition(&bearer.id, held)).collect()
}
