//! Checking what a caller states about an encounter or a combatant, and filling in the rest.

use std::sync::Arc;

use super::{effects::Setting, vocabulary::Vocabulary};
use crate::engine::{
    model::{Combatant, Pool, Profile, State},
    primitives::{
        Code, Condition, Id, Label, Limits, Modifier, Name, Refusal, Side, pointer_token, refusal,
        unknown_combatant,
    },
    ruleset::Ruleset,
};

/// Sets what is left in one of `pools`.
pub(in crate::engine) fn set_level(
    pools: &mut [Pool],
    name: &Name,
    value: i32,
    max: Option<i32>,
) -> Result<(), Refusal> {
    let at = |refusal: Refusal| refusal.at(format_args!("/pools/{}", pointer_token(name)));
    let Some(pool) = pools.iter_mut().find(|pool| pool.name == *name) else {
        return Err(at(Refusal::unknown("pool", name, pools.iter().map(|pool| &*pool.name))));
    };
    if max.is_some_and(|max| max != pool.max) {
        return Err(at(refusal!(
            Code::INVALID,
            "The maximum of {pool} follows from the sheet, and is {max}.",
            pool = name,
            max = pool.max
        )));
    }
    if !(0..=pool.max).contains(&value) {
        return Err(at(refusal!(
            Code::INVALID,
            "{pool} must be from 0 to {max}.",
            pool = name,
            max = pool.max
        )));
    }
    (pool.value, pool.unclamped) = (value, None);
    Ok(())
}

impl<R: Ruleset> State<R> {
    /// The combatant that `stated` describes, as yet unplaced. An edit keeps the rest of the `old`.
    pub fn build_combatant(
        &self,
        id: Id,
        stated: StatedCombatant<R>,
        old: Option<&Combatant<R>>,
        limits: &Limits,
    ) -> Result<Combatant<R>, Refusal> {
        let StatedCombatant {
            name,
            side,
            mut sheet,
            pools,
            carried_pools,
            conditions,
            profile,
            ..
        } = stated;
        limits.validate_name_and_metadata(&name, profile.metadata.as_ref())?;
        let notes = profile.notes.as_deref().unwrap_or_default();
        Refusal::within("bytes in a note", notes.len(), limits.metadata_bytes)
            .map_err(|refusal| refusal.at("/notes"))?;
        if old.is_none_or(|old| *old.sheet != sheet) {
            R::complete_sheet(&mut sheet, self.settings())
                .map_err(|refusal| refusal.at("/sheet"))?;
        }
        let unchanged = old.map(|old| &old.sheet).filter(|old| ***old == sheet);
        let (profile, sheet) =
            (Arc::new(profile), unchanged.cloned().unwrap_or_else(|| Arc::new(sheet)));
        let mut combatant = match old {
            Some(old) => Combatant { id, name, side, profile, sheet, conditions, ..old.clone() },
            None => {
                let (pools, meanings, modifiers, position, out, summons, game) = Default::default();
                Combatant {
                    id,
                    name,
                    side,
                    profile,
                    sheet,
                    pools,
                    conditions,
                    meanings,
                    modifiers,
                    position,
                    out,
                    summons,
                    game,
                }
            }
        };
        let held = &combatant.conditions;
        combatant.meanings.retain(|name, _| held.iter().any(|held| held.name == *name));
        combatant.pools = self.refitted_pools(&combatant, old.map_or(held, |old| &old.conditions));
        for (name, value) in carried_pools {
            if let Some(pool) = combatant.pools.iter_mut().find(|pool| pool.name == name) {
                pool.value = value.clamp(0, pool.max);
            }
        }
        pools.iter().try_for_each(|(name, value, max)| {
            set_level(&mut combatant.pools, name, *value, *max)
        })?;
        Ok(combatant)
    }

    /// The pools that a combatant's sheet and the house rules give it. A new maximum neither heals nor wounds:
    /// a pool keeps what is left in it, a track keeps what is marked, and only a full one stays full.
    pub(in crate::engine) fn refitted_pools(
        &self,
        combatant: &Combatant<R>,
        old_conditions: &[Condition],
    ) -> Vec<Pool> {
        let mut pools = R::pools(&combatant.sheet, &combatant.conditions);
        pools.extend(self.custom_pools(combatant).map(|rule| Pool {
            value: rule.start.unwrap_or(rule.max),
            ..Pool::full(&rule.id, rule.max)
        }));
        // A condition that comes or goes moves a maximum and nothing else, as it does in play.
        let by_sheet = R::pools(&combatant.sheet, old_conditions);
        for pool in &mut pools {
            let Some(old) = combatant.pool(&pool.name) else { continue };
            let max =
                by_sheet.iter().find(|own| own.name == pool.name).map_or(pool.max, |own| own.max);
            let had = old.unclamped.unwrap_or(old.value);
            let was_full =
                old.unclamped.is_none() && old.value == old.max && pool.value == pool.max;
            let keeps_loss = was_full || R::CATALOG.tracks.contains(&&*pool.name);
            let wanted =
                if keeps_loss { had.saturating_add(max).saturating_sub(old.max) } else { had };
            pool.value = wanted.min(pool.max).max(0);
            pool.unclamped = if max == old.max {
                old.unclamped
            } else {
                (wanted < 0 || !keeps_loss && wanted >= max).then_some(wanted)
            };
        }
        pools
    }

    /// Checks the names and ids that a combatant uses, where they are not as in the `old`.
    pub fn validate_stated_combatant(
        &self,
        combatant: &Combatant<R>,
        old: Option<&Combatant<R>>,
        vocabulary: &Vocabulary<R>,
    ) -> Result<(), Refusal> {
        vocabulary
            .validate_sheet(&combatant.sheet, old.map(|old| &*old.sheet))
            .map_err(|refusal| refusal.at("/sheet"))?;
        let is_restated = old.is_none_or(|old| old.conditions != combatant.conditions);
        for (index, condition) in combatant.conditions.iter().enumerate().filter(|_| is_restated) {
            let at = |refusal: Refusal| refusal.at(format_args!("/conditions/{index}"));
            if old.is_none_or(|old| !old.has(&condition.name)) {
                vocabulary.condition(&condition.name).map_err(|refusal| at(refusal.at("/name")))?;
            }
            self.validate_references(condition).map_err(at)?;
            let same = |other: &Condition| {
                other.name == condition.name && other.source == condition.source
            };
            if combatant.conditions.iter().take(index).any(same) {
                return Err(at(refusal!(
                    Code::INVALID,
                    "The condition {condition} is given twice.",
                    condition = &condition.name
                )));
            }
        }
        if old.is_none_or(|old| old.profile.standing_orders != combatant.profile.standing_orders) {
            vocabulary
                .validate_standing_orders(self, combatant)
                .map_err(|refusal| refusal.at("/standing_orders"))?;
        }
        Ok(())
    }

    pub(in crate::engine) fn validate_references(
        &self,
        condition: &Condition,
    ) -> Result<(), Refusal> {
        self.validate_reference(condition.source.as_ref(), "/source")?;
        self.validate_reference(
            condition.until.as_ref().and_then(|until| until.of.as_ref()),
            "/until/of",
        )
    }

    pub(in crate::engine) fn validate_modifier(&self, modifier: &Modifier) -> Result<(), Refusal> {
        Vocabulary::of(self)
            .validate_modifier(modifier, Setting { has_no_dice: true, ..Setting::default() })?;
        self.validate_reference(
            modifier.until.as_ref().and_then(|until| until.of.as_ref()),
            "/until/of",
        )
    }

    fn validate_reference(&self, id: Option<&Id>, pointer: &str) -> Result<(), Refusal> {
        id.filter(|id| self.get(id).is_none())
            .map_or(Ok(()), |id| Err(unknown_combatant(id).at(pointer)))
    }
}

/// A combatant as it is stated, before the rules have filled it in.
#[derive(Clone, Debug)]
pub struct StatedCombatant<R: Ruleset> {
    pub name: Label,
    pub side: Side,
    pub sheet: R::Sheet,
    pub position: Option<R::Position>,
    /// Each with its value and, if that was stated too, its maximum.
    pub pools: Vec<(Name, i32, Option<i32>)>,
    /// What its character had left in pools that a table's settings gave it. This table may lack them.
    pub carried_pools: Vec<(Name, i32)>,
    pub conditions: Vec<Condition>,
    pub profile: Profile,
}

impl<R: Ruleset> StatedCombatant<R> {
    /// One that is fresh, and stands nowhere in particular.
    pub fn new(name: Label, side: Side, sheet: R::Sheet, profile: Profile) -> Self {
        let (position, pools, carried_pools, conditions) = Default::default();
        Self { name, side, sheet, position, pools, carried_pools, conditions, profile }
    }
}
