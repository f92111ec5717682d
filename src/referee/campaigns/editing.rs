//! Making, listing, changing and deleting campaigns.

use std::sync::Arc;

use serde_json::{
    Map, Value,
    value::{RawValue, to_raw_value},
};

use super::{CampaignAccess, CampaignCall, CurrentCampaign, GmAccess, state::StoredCampaign};
use crate::{
    engine::primitives::{Code, Limits, Meter, Refusal, Slot, check_id},
    format::Kind,
    game::{Game, check_settings},
    referee::{
        Referee, Result, Terms,
        answer::{Identified, Receipt, Written},
        characters::ROWS_IN_ONE_READ,
        encounters::chosen_or_random,
        failure,
        listing::bad_cursor,
        made_at, new_key, now, stored, time,
    },
    spec,
    store::{Change, DEFAULT_CAMPAIGN, Key, Retry},
    wire::{Campaign, CampaignPage, CampaignPatch, CampaignSummary, NewCampaign, Problem},
};

type AnyGame = &'static dyn Game;

/// They are read again on every server whenever a member changes.
const SETTINGS_BYTES: usize = 1 << 20;

impl StoredCampaign {
    pub(super) fn new(game: AnyGame, stated: NewCampaign, limits: &Limits) -> Result<Self> {
        let (metadata, save_on_end, settings, members) = Default::default();
        Self {
            name: stated.name.clone(),
            ruleset: Some(game.info().id.into()),
            metadata,
            save_on_end,
            settings,
            members,
        }
        .with(game, stated, limits)
    }

    fn with(mut self, game: AnyGame, stated: NewCampaign, limits: &Limits) -> Result<Self> {
        let NewCampaign { name, settings, save_on_end, metadata, .. } = stated;
        limits.validate_name_and_metadata(&name, metadata.as_ref())?;
        self.settings.remove(game.info().id);
        if let Some(settings) = settings {
            let written = to_raw_value(&settings).map_err(failure)?;
            Refusal::within("bytes in a campaign's settings", written.get().len(), SETTINGS_BYTES)
                .map_err(|refusal| refusal.at("/settings"))?;
            check_settings(game, &settings, &Meter::new(limits))?;
            self.settings.insert(game.info().id.into(), written.into());
        }
        Ok(Self { name, metadata, save_on_end: save_on_end == Some(true), ..self })
    }

    pub(super) fn stated(&self, game: AnyGame) -> NewCampaign {
        NewCampaign {
            id: None,
            name: self.name.clone(),
            settings: self.settings.get(game.info().id).map(Slot::of),
            save_on_end: Some(self.save_on_end),
            metadata: self.metadata.clone(),
        }
    }

    pub(super) fn shown(&self, id: &str, game: AnyGame) -> Result<Identified<Campaign>> {
        let NewCampaign { name, settings, metadata, .. } = self.stated(game);
        let settings = settings.unwrap_or_else(|| Slot::of(&Map::new()));
        let campaign = Campaign {
            id: id.into(),
            ruleset: game.info().id.into(),
            name,
            settings,
            save_on_end: self.save_on_end,
            metadata,
        };
        Ok(Identified { id: id.into(), body: Written::of(&campaign)? })
    }

    /// The default campaign is of no one game, and is in no list.
    fn summary(&self, key: Key, id: &str) -> Option<CampaignSummary> {
        Some(CampaignSummary {
            id: id.into(),
            ruleset: self.ruleset.clone()?,
            name: self.name.clone(),
            created_at: time(made_at(key)),
            metadata: self.metadata.clone(),
        })
    }
}

impl CampaignAccess {
    pub fn show(&self, game: AnyGame) -> Result<Written<Campaign>> {
        Ok(self.campaign.state.stored.shown(&self.campaign.cached.id, game)?.body)
    }
}

pub(super) fn campaign_id(chosen: Option<String>) -> Result<String> {
    if chosen.as_deref() == Some("import") {
        return Err(
            Problem::new(Code::INVALID, "The id `import` is the name of a route.").at("/id")
        );
    }
    chosen_or_random(chosen)
}

impl Referee {
    pub async fn create_campaign(
        &self,
        game: AnyGame,
        stated: &NewCampaign,
        retry: Option<&Retry>,
    ) -> Result<Identified<Campaign>> {
        self.once(retry, || async {
            let (key, id, stated) = (new_key()?, campaign_id(stated.id.clone())?, stated.clone());
            let campaign = self
                .work(&self.own_shares, 0, move |limits| StoredCampaign::new(game, stated, limits))
                .await?;
            self.store_campaign(key, &id, game, &campaign, Change::default(), retry).await
        })
        .await
    }

    /// Stores a new campaign together with its `contents`.
    pub(super) async fn store_campaign(
        &self,
        key: Key,
        id: &str,
        game: AnyGame,
        campaign: &StoredCampaign,
        contents: Change<'_>,
        retry: Option<&Retry>,
    ) -> Result<Option<Identified<Campaign>>> {
        let (body, answer) = (stored::write(campaign)?, campaign.shown(id, game)?);
        let change = Change::create_campaign(key, id, &body).and(contents).with_receipt(
            key,
            retry,
            answer.as_bytes(),
            now(),
        );
        if self.store.commit(change).await? {
            return Ok(Some(answer));
        }
        match self.store.campaign_key(id).await? {
            Some(_) => {
                Err(Problem::new(Code::ID_TAKEN, format!("There is already a campaign `{id}`."))
                    .at("/id"))
            }
            None => Ok(None),
        }
    }

    /// Every campaign for the key, and for a member its own.
    pub async fn list_campaigns(
        &self,
        access: &CampaignAccess,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<CampaignPage> {
        cursor.map(check_id).transpose().map_err(|_| bad_cursor())?;
        if access.member().is_some() {
            let CurrentCampaign { cached, state, .. } = &access.campaign;
            return Ok(CampaignPage {
                campaigns: Vec::from_iter(state.stored.summary(cached.key, &cached.id)),
                next: None,
            });
        }
        let mut rows = self.store.campaigns(cursor.unwrap_or_default(), limit as i64 + 1).await?;
        let more = rows.len() > limit;
        rows.truncate(limit);
        let next = rows.last().filter(|_| more).map(|(_, id, _)| id.clone());
        self.work(access.shares(), rows.iter().map(|(.., body)| body.len()).sum(), move |_| {
            let summary = |(key, id, body): &(Key, String, Vec<u8>)| {
                stored::read(Kind::Campaign, "campaign", "", body)
                    .map(|campaign: StoredCampaign| campaign.summary(*key, id))
                    .transpose()
            };
            Ok(CampaignPage {
                campaigns: rows.iter().filter_map(summary).collect::<Result<_>>()?,
                next,
            })
        })
        .await
    }

    pub async fn patch_campaign(
        &self,
        access: &GmAccess,
        game: AnyGame,
        patch: &Value,
        terms: &Terms,
    ) -> Result<Written<Campaign>> {
        self.once_in(access, terms.retry.as_ref(), |access| async move {
            terms.must_match("campaign", || access.show(game))?;
            let (campaign, patch) = (&access.campaign, patch.clone());
            let old = campaign.state.stored.clone();
            let new = self
                .work(campaign.shares(), 0, move |limits| {
                    game.schemas().read::<CampaignPatch>(patch.clone())?;
                    let mut document = serde_json::to_value(old.stated(game)).map_err(failure)?;
                    spec::merge(&mut document, patch);
                    old.with(game, game.schemas().read(document)?, limits)
                })
                .await?;
            let settings = new.settings.get(game.info().id);
            let mut change = Change::default();
            if settings.map(|new| new.get())
                != campaign.settings(game).as_deref().map(RawValue::get)
            {
                self.characters_must_fit(campaign, game, settings).await?;
                change = Change::unless_edited(campaign.cached.key, campaign.head.edits);
            }
            let answer = new.shown(&campaign.cached.id, game)?.body;
            self.revise(campaign, Some(&new), change, terms.retry.as_ref(), answer).await
        })
        .await
    }

    /// Refuses settings that take away something which a stored character names.
    async fn characters_must_fit(
        &self,
        campaign: &CurrentCampaign,
        game: AnyGame,
        settings: Option<&Arc<RawValue>>,
    ) -> Result<()> {
        let mut after = String::new();
        loop {
            let rows = self
                .store
                .characters(campaign.shelf(game), &after, ROWS_IN_ONE_READ as i64)
                .await?;
            let Some((last, _)) = rows.last() else { return Ok(()) };
            after.clone_from(last);
            let settings = settings.cloned();
            self.work(
                campaign.shares(),
                rows.iter().map(|(_, row)| row.len()).sum(),
                move |limits| {
                    let rules = game.character_rules(settings.as_deref())?;
                    rows.iter().try_for_each(|(id, row)| {
                        rules.validate(stored::character(game, row)?, limits).map(drop).map_err(
                            |problem| {
                                Problem::new(
                                    Code::INVALID,
                                    format!(
                                        "The character `{id}` does not fit these settings. {}",
                                        problem.detail
                                    ),
                                )
                                .at("/settings")
                            },
                        )
                    })
                },
            )
            .await?;
        }
    }

    /// Commits a campaign's next revision with whatever goes with it, and has every server learn of it.
    pub(in crate::referee) async fn revise<A: Receipt>(
        &self,
        campaign: &CurrentCampaign,
        new: Option<&StoredCampaign>,
        with: Change<'_>,
        retry: Option<&Retry>,
        answer: A,
    ) -> Result<Option<A>> {
        let (key, body) = (campaign.cached.key, new.map(stored::write).transpose()?);
        let change =
            Change::revise_campaign(key, campaign.state.revision, body.as_deref()).and(with);
        let answer = self.commit(&campaign.state, change, retry, answer).await?;
        self.store.announce(key);
        // If this fails the change still stands, and the next append or poll finds it.
        let _ = self.reload_campaign(key).await;
        Ok(answer)
    }

    /// It takes the call and not its proof, so that the key's retry is answered once the campaign has gone.
    pub async fn delete_campaign(
        &self,
        call: &CampaignCall,
        game: AnyGame,
        terms: &Terms,
    ) -> Result<()> {
        self.once(terms.retry.as_ref(), || async {
            let access = GmAccess::try_from(self.authorize_campaign(call).await?)?;
            let key = access.campaign.cached.key;
            if key == DEFAULT_CAMPAIGN {
                return Err(Problem::new(Code::INVALID, "The default campaign cannot be deleted."));
            }
            terms.must_match("campaign", || access.show(game))?;
            let change = Change::delete_campaign(key, access.campaign.state.revision, now());
            let is_gone = self
                .store
                .commit(change.with_receipt(DEFAULT_CAMPAIGN, terms.retry.as_ref(), &[], now()))
                .await?;
            if is_gone {
                self.campaigns.forget(key);
                self.store.announce(key);
            }
            Ok(is_gone.then_some(()))
        })
        .await
    }
}
