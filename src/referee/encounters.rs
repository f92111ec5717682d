//! Making and deleting encounters.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
};

use super::{
    EncounterCall, Referee, Result,
    answer::{Identified, Written},
    cached_encounter::{CachedEncounter, Version},
    listing, now, random, random_id, writing,
};
use crate::{
    engine::primitives::{Code, Meter, Refusal, Seed, check_id},
    game::{ENCOUNTER_BYTES, Game, Viewer, WriteRequest},
    store::{Change, Key, NewEncounter, Retry, Row},
    wire::{NewCharacter, Problem, Setup, View},
};

/// The bits of a key that follow its time, to keep servers from choosing the same.
const RANDOM_BITS: u32 = 20;

/// An encounter that is ready to be stored.
pub(super) struct UnsavedEncounter {
    cached: Arc<CachedEncounter>,
    stored: NewEncounter,
    view: Identified<View>,
}

impl UnsavedEncounter {
    /// `rows` is the log that leads `cached` to `latest`.
    pub fn new(
        cached: CachedEncounter,
        latest: Version,
        rows: Vec<Row>,
        meter: &Meter,
    ) -> Result<Self> {
        let body = Written::of(&latest.view(&Viewer::KEY, meter))?;
        let view = Identified { id: cached.origin.id.clone(), body };
        let log_bytes = rows.last().map_or(0, |row| row.log_bytes);
        let stored = NewEncounter {
            key: cached.key,
            ruleset: cached.game.info().id,
            id: cached.origin.id.clone(),
            seed: cached.origin.seed.0.to_vec(),
            status: listing::status_name(latest.status()),
            card: listing::card(&*latest)?,
            due: latest.due(),
            rows,
        };
        cached.advance([latest], log_bytes);
        Ok(Self { cached: Arc::new(cached), stored, view })
    }
}

/// An empty encounter under a new key, with the chosen id or a random one.
pub(super) fn new_encounter(
    game: &'static dyn Game,
    id: Option<String>,
    seed: Seed,
) -> Result<CachedEncounter> {
    static LAST: AtomicI64 = AtomicI64::new(0);
    let fresh =
        now() << RANDOM_BITS | Key::from(u32::from_be_bytes(random()?) >> (32 - RANDOM_BITS));
    LAST.fetch_max(fresh, Ordering::Relaxed);
    let key = LAST.fetch_add(1, Ordering::Relaxed);
    Ok(CachedEncounter::new(key, game, chosen_or_random(id)?, seed))
}

pub(super) fn chosen_or_random(id: Option<String>) -> Result<String> {
    let Some(id) = id else { return random_id() };
    check_id(&id).map_err(|refusal| refusal.at("/id"))?;
    Ok(id)
}

/// When the encounter with this key was stored.
pub(super) fn made_at(key: Key) -> i64 {
    key >> RANDOM_BITS
}

impl Referee {
    /// Answers with the GM's view. `bytes` is the size of the request.
    pub async fn create(
        self: &Arc<Self>,
        game: &'static dyn Game,
        setup: Setup,
        bytes: usize,
        retry: Option<&Retry>,
    ) -> Result<Identified<View>> {
        self.once(retry, || async {
            let mut setup = setup.clone();
            let bytes = bytes + self.copy_characters(game, &mut setup).await?;
            let seed = setup.seed.map_or_else(|| random().map(Seed), |seed| Ok(seed.into()))?;
            let (id, command) = (setup.id.clone(), WriteRequest::Create(Box::new(setup)));
            let job = move |meter: &Meter| {
                meter.count_bulk(8 * bytes)?;
                create(new_encounter(game, id.clone(), seed)?, &command, meter)
            };
            let unsaved = self.run_counted(None, Arc::new(job)).await?;
            unsaved.stored.rows.iter().try_for_each(|row| self.check_room(row))?;
            self.store_new(unsaved, retry).await
        })
        .await
    }

    /// Copies in each stored character that a setup names, and says how many bytes that adds. Copies of
    /// one character share its sheet, and they are weighed before any of them is built.
    pub(super) async fn copy_characters(
        &self,
        game: &'static dyn Game,
        setup: &mut Setup,
    ) -> Result<usize> {
        let (mut known, mut bytes) = (HashMap::new(), 0);
        // Past the limit the game refuses the setup, so there is no need to read on.
        for (index, combatant) in
            setup.combatants.iter_mut().enumerate().take(self.limits.combatants + 1)
        {
            let Some(id) = combatant.character.clone() else { continue };
            let within = |problem: Problem| problem.within(format_args!("/combatants/{index}"));
            let (character, size) = match known.entry(id) {
                Entry::Occupied(read) => read.into_mut(),
                Entry::Vacant(unread) => {
                    let read = self.character_to_copy(game, unread.key()).await.map_err(within)?;
                    unread.insert(read)
                }
            };
            bytes += *size;
            Refusal::within(ENCOUNTER_BYTES, bytes, self.limits.encounter_bytes)
                .map_err(|refusal| within(refusal.at("/character").into()))?;
            combatant
                .copy(NewCharacter::clone(character))
                .map_err(|refusal| within(refusal.into()))?;
        }
        Ok(bytes)
    }

    /// Stores a new encounter, and answers with its view.
    pub(super) async fn store_new(
        self: &Arc<Self>,
        UnsavedEncounter { cached, stored, view }: UnsavedEncounter,
        retry: Option<&Retry>,
    ) -> Result<Option<Identified<View>>> {
        let answer = self.commit(Change::create_encounter(&stored), retry, view).await?;
        if answer.is_some() {
            self.metrics.entries.inc_by(stored.rows.len() as u64);
            self.set_alarm(&self.cache.insert(cached), stored.due);
        } else if self.store.find(stored.ruleset, &stored.id).await?.is_some() {
            let detail = format!("There is already an encounter `{}`.", stored.id);
            return Err(Problem::new(Code::ID_TAKEN, detail).at("/id"));
        }
        Ok(answer)
    }

    pub async fn delete(
        self: &Arc<Self>,
        call: &EncounterCall,
        retry: Option<&Retry>,
    ) -> Result<()> {
        let attempt = || async {
            let access = self.authorize_from_store(call).await?;
            call.must_match(&access)?;
            let cached = access.cached;
            let key = cached.key;
            let answer = self.commit(Change::delete_encounter(key, now()), retry, ()).await?;
            if answer.is_some() {
                self.cache.forget(&cached);
                self.store.announce(key);
                self.spawn(move |referee| async move {
                    // What is left is freed when its tombstone is swept.
                    let _ = referee.store.purge(key).await;
                });
            }
            Ok(answer)
        };
        self.once(retry, attempt).await
    }
}

fn create(
    cached: CachedEncounter,
    command: &WriteRequest,
    meter: &Meter,
) -> Result<UnsavedEncounter> {
    let first = cached.tip().encounter.decide(command, &Viewer::KEY, now(), meter)?;
    let row = writing::row(&*first, 0, true)?;
    UnsavedEncounter::new(cached, first, vec![row], meter)
}
