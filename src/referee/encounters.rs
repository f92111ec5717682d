//! Making and deleting encounters.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use super::{
    EncounterCall, Referee, Result,
    answer::{Identified, Written},
    cached_encounter::{CachedEncounter, Version},
    listing, now, random, random_id, writing,
};
use crate::{
    engine::primitives::{Code, Limits, Seed, check_id},
    game::{Game, Viewer, WriteRequest},
    store::{Change, Key, NewEncounter, Retry, Row},
    wire::{Problem, Setup, View},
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
        limits: &Limits,
    ) -> Result<Self> {
        let body = Written::of(&latest.view(&Viewer::KEY, limits))?;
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
    /// Answers with the GM's view.
    pub async fn create(
        self: &Arc<Self>,
        game: &'static dyn Game,
        setup: Setup,
        retry: Option<&Retry>,
    ) -> Result<Identified<View>> {
        self.once(retry, || async {
            let mut setup = setup.clone();
            self.copy_characters(game, &mut setup).await?;
            let unsaved = self.work(move |limits| unsaved(game, setup, limits)).await?;
            unsaved.stored.rows.iter().try_for_each(|row| self.check_room(row))?;
            self.store_new(unsaved, retry).await
        })
        .await
    }

    /// Copies in each stored character that a setup names.
    pub(super) async fn copy_characters(
        &self,
        game: &'static dyn Game,
        setup: &mut Setup,
    ) -> Result<()> {
        // Past the limit the game refuses the setup, so there is no need to read on.
        for (index, combatant) in
            setup.combatants.iter_mut().enumerate().take(self.limits.combatants + 1)
        {
            self.copy_character(game, combatant)
                .await
                .map_err(|problem| problem.within(format_args!("/combatants/{index}")))?;
        }
        Ok(())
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
            let cached = self.authorize_from_store(call).await?.cached;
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

fn unsaved(game: &'static dyn Game, setup: Setup, limits: &Limits) -> Result<UnsavedEncounter> {
    let seed = setup.seed.map_or_else(|| random().map(Seed), |seed| Ok(seed.into()))?;
    let cached = new_encounter(game, setup.id.clone(), seed)?;
    let command = WriteRequest::Create(Box::new(setup));
    let first = cached.tip().encounter.decide(&command, &Viewer::KEY, now(), limits)?;
    let row = writing::row(&*first, 0, true)?;
    UnsavedEncounter::new(cached, first, vec![row], limits)
}
