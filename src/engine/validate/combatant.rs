//! Checking what a caller states about an encounter or a combatant, and filling in the rest.

use std::sync::Arc;

use super::rules::Vocabulary;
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
    pool.value = value;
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
        let StatedCombatant { name, side, mut sheet, pools, conditions, profile, .. } = stated;
        limits.validate_name_and_metadata(&name, profile.metadata.as_ref())?;
        let notes = profile.notes.as_deref().unwrap_or_default();
        Refusal::within("bytes in a note", notes.len(), limits.metadata_bytes)
            .map_err(|refusal| refusal.at("/notes"))?;
        if old.is_none_or(|old| *old.sheet != sheet) {
            R::complete_sheet(&mut sheet, self.settings())
                .map_err(|refusal| refusal.at("/sheet"))?;
        }
        let (profile, sheet) = (Arc::new(profile), Arc::new(sheet));
        let mut combatant = match old {
            Some(old) => Combatant { id, name, side, profile, sheet, conditions, ..old.clone() },
            None => {
                let (pools, modifiers, position, game) = Default::default();
                Combatant {
                    id,
                    name,
                    side,
                    profile,
                    sheet,
                    pools,
                    conditions,
                    modifiers,
                    position,
                    game,
                }
            }
        };
        combatant.pools = self.refitted_pools(&combatant);
        pools.iter().try_for_each(|(name, value, max)| {
            set_level(&mut combatant.pools, name, *value, *max)
        })?;
        Ok(combatant)
    }

    /// The pools that a combatant's sheet and the house rules give it. Those that it has keep what
    /// is left in them, and a full one stays full.
    pub(in crate::engine) fn refitted_pools(&self, combatant: &Combatant<R>) -> Vec<Pool> {
        let mut pools = R::pools(&combatant.sheet, &combatant.conditions);
        for rule in self.custom_pools(combatant) {
            pools.push(Pool {
                name: rule.id.clone(),
                value: rule.start.unwrap_or(rule.max),
                max: rule.max,
            });
        }
        for pool in &mut pools {
            let stays_full =
                |old: &&Pool| old.value == old.max && old.max != pool.max && pool.value == pool.max;
            if let Some(old) = combatant.pool(&pool.name).filter(|old| !stays_full(old)) {
                pool.value = old.value.min(pool.max);
            }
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
        if old.is_none_or(|old| old.sheet != combatant.sheet) {
            vocabulary
                .validate_rules(R::house_rules(&combatant.sheet))
                .map_err(|refusal| refusal.at("/sheet/house_rules"))?;
        }
        for (index, condition) in combatant.conditions.iter().enumerate() {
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
        Vocabulary::<R>::validate_modifier(modifier)?;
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
    pub conditions: Vec<Condition>,
    pub profile: Profile,
}
