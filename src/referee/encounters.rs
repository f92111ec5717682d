//! Making and deleting encounters.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use super::{
    EncounterCall, GmAccess, Referee, Result,
    answer::{Identified, Written},
    cached_encounter::{CachedEncounter, Version},
    campaigns::{CachedCampaign, CurrentCampaign},
    listing, new_key, now, random, random_id, writing,
};
use crate::{
    engine::primitives::{Code, Meter, Refusal, Seed, check_id},
    game::{ENCOUNTER_BYTES, Game, Viewer, WriteRequest, settings_over},
    store::{Change, Holding, NewEncounter, Retry, Row},
    wire::{Problem, Setup, View},
};

/// An encounter that is ready to be stored.
pub(super) struct UnsavedEncounter {
    cached: Arc<CachedEncounter>,
    pub stored: NewEncounter,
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
            shelf: cached.shelf(),
            id: cached.origin.id.clone(),
            seed: cached.origin.seed.0.to_vec(),
            status: listing::status_name(latest.status()),
            card: listing::card(cached.campaign.key, &*latest)?,
            due: latest.due(),
            rows,
        };
        cached.advance([latest], log_bytes);
        Ok(Self { cached: Arc::new(cached), stored, view })
    }
}

/// An empty encounter under a new key, with the chosen id or a random one.
pub(super) fn new_encounter(
    campaign: &Arc<CachedCampaign>,
    game: &'static dyn Game,
    id: Option<String>,
    seed: Seed,
) -> Result<CachedEncounter> {
    Ok(CachedEncounter::new(new_key()?, campaign.clone(), game, chosen_or_random(id)?, seed))
}

pub(super) fn chosen_or_random(id: Option<String>) -> Result<String> {
    let Some(id) = id else { return random_id() };
    check_id(&id).map_err(|refusal| refusal.at("/id"))?;
    Ok(id)
}

impl Referee {
    /// Answers with the GM's view. `bytes` is the size of the request.
    pub async fn create(
        self: &Arc<Self>,
        access: &GmAccess,
        game: &'static dyn Game,
        setup: Setup,
        bytes: usize,
        retry: Option<&Retry>,
    ) -> Result<Identified<View>> {
        let setup = &setup;
        self.once_in(access, retry, |access| async move {
            let (mut setup, campaign) = (setup.clone(), access.campaign.cached.clone());
            let bytes = bytes + self.draw_on_campaign(&access.campaign, game, &mut setup).await?;
            let seed = setup.seed.map_or_else(|| random().map(Seed), |seed| Ok(seed.into()))?;
            let (id, command) = (setup.id.clone(), WriteRequest::Create(Box::new(setup)));
            let job = move |meter: &Meter| {
                meter.count_bulk(8 * bytes)?;
                create(new_encounter(&campaign, game, id.clone(), seed)?, &command, meter)
            };
            let unsaved = self.run_counted(access.shares(), None, Arc::new(job)).await?;
            unsaved.stored.rows.iter().try_for_each(|row| self.check_room(row))?;
            self.store_new(&access, unsaved, retry).await
        })
        .await
    }

    /// Gives a setup the campaign's settings and each stored character that it names, and says how many bytes
    /// that adds. Copies of one character share its sheet, and they are weighed before any of them is built.
    pub(super) async fn draw_on_campaign(
        &self,
        campaign: &CurrentCampaign,
        game: &'static dyn Game,
        setup: &mut Setup,
    ) -> Result<usize> {
        let (mut known, mut bytes) = (HashMap::new(), 0);
        if let Some(settings) = campaign.settings(game) {
            bytes = settings.get().len();
            let own = setup.settings.take();
            let merge = move |_: &_| settings_over(game, &settings, own.as_ref());
            setup.settings = Some(self.work(campaign.shares(), bytes, merge).await?);
        }
        // Past the limit the game refuses the setup, so there is no need to read on.
        for (index, combatant) in
            setup.combatants.iter_mut().enumerate().take(self.limits.combatants + 1)
        {
            let Some(id) = combatant.character.clone() else { continue };
            let within = |problem: Problem| problem.within(format_args!("/combatants/{index}"));
            let original = match known.entry(id) {
                Entry::Occupied(read) => read.into_mut(),
                Entry::Vacant(unread) => {
                    let read = self
                        .character_to_copy(campaign, game, unread.key())
                        .await
                        .map_err(within)?;
                    unread.insert(read)
                }
            };
            bytes += original.bytes;
            Refusal::within(ENCOUNTER_BYTES, bytes, self.limits.encounter_bytes)
                .map_err(|refusal| within(refusal.at("/character").into()))?;
            combatant
                .copy(original.character.clone(), original.fingerprint.clone())
                .map_err(|refusal| within(refusal.into()))?;
        }
        Ok(bytes)
    }

    /// Stores a new encounter, and answers with its view.
    pub(super) async fn store_new(
        self: &Arc<Self>,
        access: &GmAccess,
        UnsavedEncounter { cached, stored, view }: UnsavedEncounter,
        retry: Option<&Retry>,
    ) -> Result<Option<Identified<View>>> {
        let change = self
            .within_limits(
                &access.campaign,
                Some(Holding::Encounters),
                Change::create_encounter(&stored),
            )
            .await?;
        let answer = self.commit(&access.campaign.state, change, retry, view).await?;
        if answer.is_some() {
            self.metrics.entries.inc_by(stored.rows.len() as u64);
            self.set_alarm(&self.cache.insert(cached), stored.due);
            self.spread_news(&access.campaign.cached);
        } else if self.store.encounter_key(stored.shelf, &stored.id).await?.is_some() {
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
        self.charge_member(call.credential)?;
        let attempt = || async {
            let access = self.authorize_from_store(call).await?;
            call.must_match(&access)?;
            // This saves its party, if that is due.
            self.authorize_again(&call.to_campaign()).await?;
            let (cached, key) = (access.cached.clone(), access.cached.key);
            let change = Change::delete_encounter(cached.campaign.key, key, now());
            let answer = self.commit(&access.tip.campaign, change, retry, ()).await?;
            if answer.is_some() {
                self.cache.forget(&cached);
                self.store.announce(key);
                self.spread_news(&cached.campaign);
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
