//! Checking what a caller states about an encounter or a combatant, and filling in the rest.

use std::sync::Arc;

use serde_json::Value;

use super::{
    Code, Combatant, Condition, Config, Id, Limits, Modifier, Name, Pool, Refusal, Revision,
    Ruleset, State, house::Vocabulary, refusal, unknown_combatant,
};

pub(super) const LONGEST_ID: usize = 128;

/// Refuses an id that would not stand in a URL as it is.
pub fn check_id(id: &str) -> Result<(), Refusal> {
    let plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if plain && id.len() <= LONGEST_ID && id.bytes().any(|byte| byte != b'.') {
        return Ok(());
    }
    Err(refusal!(
        Code::INVALID,
        "An id is 1 to {most} ASCII letters, digits, `-`, `_` and `.`.",
        most = LONGEST_ID
    ))
}

/// A name as an id of at most `longest` characters: `Kira O'Dóna` is `kira-odona`.
pub fn slug(name: &str, longest: usize) -> Option<String> {
    let ascii = deunicode::deunicode(name).to_ascii_lowercase().replace('\'', "");
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(longest).collect();
    (!slug.is_empty()).then(|| slug.trim_end_matches('-').into())
}

impl Limits {
    /// Checks the `name` and `metadata` of an encounter, a combatant or a character.
    pub fn admit(&self, name: &str, metadata: Option<&Value>) -> Result<(), Refusal> {
        if name.trim().is_empty() {
            return Err(refusal!(Code::INVALID, "A name cannot be empty.").at("/name"));
        }
        Refusal::within("characters in a name", name.chars().count(), self.name_length)
            .map_err(|r| r.at("/name"))?;
        let size = metadata.map_or(0, |metadata| metadata.to_string().len());
        Refusal::within("bytes of metadata", size, self.metadata_bytes)
            .map_err(|refusal| refusal.at("/metadata"))
    }
}

impl<R: Ruleset> Config<R> {
    pub(super) fn admit(
        &self,
        before: Option<&R::Settings>,
        limits: &Limits,
    ) -> Result<(), Refusal> {
        limits.admit(&self.name, self.metadata.as_ref())?;
        R::check_config(&self.settings.game, self.map.as_deref(), before, limits)
    }
}

/// Sets what is left in one of `pools`.
pub(super) fn set_level(
    pools: &mut [Pool],
    name: &Name,
    value: i32,
    max: Option<i32>,
) -> Result<(), Refusal> {
    let at = |refusal: Refusal| refusal.at(format_args!("/pools/{}", super::pointer_token(name)));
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
    pub fn outfit(
        &self,
        id: Id,
        stated: Revision<R>,
        old: Option<&Combatant<R>>,
        limits: &Limits,
    ) -> Result<Combatant<R>, Refusal> {
        let Revision { name, side, mut sheet, pools, conditions, profile, .. } = stated;
        limits.admit(&name, profile.metadata.as_ref())?;
        let notes = profile.notes.as_deref().unwrap_or_default();
        Refusal::within("bytes in a note", notes.len(), limits.metadata_bytes)
            .map_err(|refusal| refusal.at("/notes"))?;
        if old.is_none_or(|old| *old.sheet != sheet) {
            R::admit(&mut sheet, self.settings()).map_err(|refusal| refusal.at("/sheet"))?;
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
    pub(super) fn refitted_pools(&self, combatant: &Combatant<R>) -> Vec<Pool> {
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
    pub fn admit_combatant(
        &self,
        combatant: &Combatant<R>,
        old: Option<&Combatant<R>>,
        vocabulary: &Vocabulary<R>,
    ) -> Result<(), Refusal> {
        if old.is_none_or(|old| old.sheet != combatant.sheet) {
            vocabulary
                .admit_rules(R::house_rules(&combatant.sheet))
                .map_err(|refusal| refusal.at("/sheet/house_rules"))?;
        }
        for (index, condition) in combatant.conditions.iter().enumerate() {
            let at = |refusal: Refusal| refusal.at(format_args!("/conditions/{index}"));
            if old.is_none_or(|old| !old.has(&condition.name)) {
                vocabulary.condition(&condition.name).map_err(|refusal| at(refusal.at("/name")))?;
            }
            self.admit_references(condition).map_err(at)?;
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
                .admit_standing_orders(self, combatant)
                .map_err(|refusal| refusal.at("/standing_orders"))?;
        }
        Ok(())
    }

    pub(super) fn admit_references(&self, condition: &Condition) -> Result<(), Refusal> {
        self.admit_reference(condition.source.as_ref(), "/source")?;
        self.admit_reference(
            condition.until.as_ref().and_then(|until| until.of.as_ref()),
            "/until/of",
        )
    }

    pub(super) fn admit_modifier(&self, modifier: &Modifier) -> Result<(), Refusal> {
        Vocabulary::<R>::admit_modifier(modifier)?;
        self.admit_reference(
            modifier.until.as_ref().and_then(|until| until.of.as_ref()),
            "/until/of",
        )
    }

    fn admit_reference(&self, id: Option<&Id>, pointer: &str) -> Result<(), Refusal> {
        id.filter(|id| self.get(id).is_none())
            .map_or(Ok(()), |id| Err(unknown_combatant(id).at(pointer)))
    }
}
