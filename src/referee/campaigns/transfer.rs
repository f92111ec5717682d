//! A whole campaign as one document, out and back in.

use std::{collections::BTreeSet, sync::Arc};

use futures_util::{Stream, StreamExt, TryStreamExt, future::ready, stream};
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use utoipa::ToSchema;

use super::{
    CachedCampaign, CampaignState, GmAccess, StoredMember, editing::campaign_id,
    state::StoredCampaign,
};
use crate::{
    engine::primitives::{Code, Limits, Refusal, check_id},
    format::FORMAT,
    game::{CharacterRules, Game},
    referee::{
        Export, Referee, Result, Turn,
        answer::Identified,
        characters::{CharacterRow, ROWS_IN_ONE_READ, row_of},
        failure, json, new_key, stored,
    },
    store::{Change, Filter, Holding, Key, NewEncounter, Retry, Shelf},
    wire::{Campaign, NewCharacter, Problem},
};

type AnyGame = &'static dyn Game;

/// A whole campaign, with every secret, and with no token or webhook. Send it back as it came.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CampaignExport {
    /// The version of the stored format.
    #[expect(dead_code, reason = "`format::read` has judged it")]
    format: u32,
    /// The game's id.
    ruleset: String,
    /// Its name, settings and metadata.
    #[schema(value_type = IndexMap<String, Value>)]
    campaign: Value,
    /// Each needs a new token after an import.
    #[schema(value_type = Vec<IndexMap<String, Value>>)]
    members: Vec<StoredMember>,
    /// As they are stored.
    #[schema(max_items = 4294967295)]
    characters: Vec<Exported>,
    /// Each as a fight's own export, oldest first.
    #[schema(max_items = 4294967295)]
    encounters: Vec<Exported>,
}

/// One character or fight in a campaign's export.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Exported {
    /// Its id in the campaign.
    id: String,
    /// The character or the fight.
    #[schema(value_type = IndexMap<String, Value>)]
    data: Box<RawValue>,
}

/// A campaign that has been checked, and is ready to be stored.
struct Unsaved {
    campaign: StoredCampaign,
    characters: Vec<CharacterRow>,
    encounters: Vec<NewEncounter>,
}

/// What comes before the `data` of the item with this place in its list.
fn opening(index: usize, id: &str) -> Vec<u8> {
    format!("{}\n{{\"id\":{},\"data\":", if index == 0 { "" } else { "," }, json!(id)).into()
}

fn text(text: impl Into<Vec<u8>>) -> impl Stream<Item = Result<Vec<u8>>> {
    stream::once(ready(Ok(text.into())))
}

impl Referee {
    /// The JSON of a [`CampaignExport`], piece by piece. Each fight and character is as it was when its turn came.
    pub fn export_campaign(
        self: Arc<Self>,
        access: &GmAccess,
        game: AnyGame,
    ) -> Result<impl Stream<Item = Result<Vec<u8>>> + use<>> {
        let (stored, shelf) = (&access.campaign.state.stored, access.campaign.shelf(game));
        let without_token = |member: &StoredMember| {
            let characters =
                [(shelf.ruleset.to_owned(), member.plays(shelf.ruleset).to_vec())].into();
            StoredMember { characters, token_hash: None, ..member.clone() }
        };
        let members: Vec<_> = stored.members.iter().map(without_token).collect();
        let mut head = json(
            &json!({"format": FORMAT, "ruleset": shelf.ruleset, "campaign": stored.stated(game), "members": members}),
        )?;
        head.pop();
        Ok(text(head)
            .chain(text(r#","characters":["#))
            .chain(self.clone().export_characters(shelf))
            .chain(text(r#"],"encounters":["#))
            .chain(self.export_encounters(shelf))
            .chain(text("]}\n")))
    }

    fn export_characters(self: Arc<Self>, shelf: Shelf) -> impl Stream<Item = Result<Vec<u8>>> {
        stream::try_unfold((self, String::new(), 0), move |(referee, after, count)| async move {
            let rows = referee.store.characters(shelf, &after, ROWS_IN_ONE_READ as i64).await?;
            let items = (count..)
                .zip(&rows)
                .flat_map(|(index, (id, row))| [&opening(index, id), &row[..], b"}"].concat());
            Ok(rows
                .last()
                .map(|(last, _)| (items.collect(), (referee, last.clone(), count + rows.len()))))
        })
    }

    fn export_encounters(self: Arc<Self>, shelf: Shelf) -> impl Stream<Item = Result<Vec<u8>>> {
        let (lister, loader) = (self.clone(), self.clone());
        let keys = stream::once(async move {
            lister.encounter_keys(shelf).await.map(|keys| stream::iter(keys).map(Ok))
        })
        .try_flatten();
        let fights = keys.try_filter_map(move |key| {
            let referee = loader.clone();
            async move { referee.current(key).await }
        });
        fights
            .enumerate()
            .map(move |(index, cached)| {
                cached.map(|cached| {
                    let (head, latest) =
                        (opening(index, &cached.origin.id), cached.tip().encounter.version());
                    text(head).chain(self.clone().export_up_to(cached, latest)).chain(text("}"))
                })
            })
            .try_flatten()
    }

    /// Oldest first.
    async fn encounter_keys(&self, Shelf { campaign, ruleset }: Shelf) -> Result<Vec<Key>> {
        let mut filter = Filter {
            campaign,
            only_started: false,
            ruleset: Some(ruleset),
            status: None,
            label: None,
            before: Key::MAX,
            limit: 500,
        };
        let mut keys = Vec::new();
        while let [rows @ .., last] = &self.store.list(filter).await?[..] {
            keys.extend(rows.iter().chain([last]).map(|row| row.encounter));
            filter.before = last.encounter;
        }
        keys.reverse();
        Ok(keys)
    }

    /// Stores an export as a new campaign, whole or not at all. `read_fight` holds a fight's export to its limits.
    pub async fn import_campaign(
        &self,
        game: AnyGame,
        (export, turn): (CampaignExport, Turn),
        read_fight: impl Fn(&[u8]) -> Result<Export> + Send + Sync + 'static,
        id: Option<&str>,
        retry: Option<&Retry>,
    ) -> Result<Identified<Campaign>> {
        let held = Arc::new((export, read_fight, turn));
        self.once(retry, || async {
            let (key, id) = (new_key()?, campaign_id(id.map(Into::into))?);
            self.must_fit(key, Holding::Characters, held.0.characters.len())?;
            self.must_fit(key, Holding::Encounters, held.0.encounters.len())?;
            Refusal::within(
                "members of a campaign",
                held.0.members.len(),
                self.settings.max_campaign_members,
            )?;
            let (held, settings, own_id) = (held.clone(), self.settings.clone(), id.clone());
            let unsaved = self
                .work(&self.own_shares, usize::MAX, move |limits| {
                    let (export, read_fight, _) = &*held;
                    let campaign = export.campaign(game, limits)?;
                    let rules = game.character_rules(
                        campaign.settings.get(game.info().id).map(|settings| &**settings),
                    )?;
                    let characters = each("/characters", &export.characters, |item| {
                        Ok((
                            item.id.clone(),
                            row_of(
                                &character(game, &*rules, item, limits)?,
                                settings.max_body_bytes,
                            )?,
                        ))
                    })?;
                    let owner = Arc::new(CachedCampaign::new(
                        own_id,
                        CampaignState::new(key, 0, campaign.clone(), false),
                        &settings,
                    ));
                    let encounters = each("/encounters", &export.encounters, |item| {
                        Ok(read_fight(item.data.get().as_bytes())?
                            .unsaved(&owner, game, Some(item.id.clone()), limits)?
                            .stored)
                    })?;
                    Ok(Unsaved { campaign, characters, encounters })
                })
                .await?;
            let shelf = Shelf { campaign: key, ruleset: game.info().id };
            let characters = unsaved
                .characters
                .iter()
                .map(|(id, row)| Change::swap_character(shelf, id, None, Some(row)));
            let contents = characters
                .chain(unsaved.encounters.iter().map(Change::create_encounter))
                .fold(Change::default(), Change::and);
            self.store_campaign(key, &id, game, &unsaved.campaign, contents, retry).await
        })
        .await
    }
}

impl CampaignExport {
    fn campaign(&self, game: AnyGame, limits: &Limits) -> Result<StoredCampaign> {
        if self.ruleset != game.info().id {
            return Err(Problem::new(
                Code::INVALID,
                format!("The export is not of a {} campaign.", game.info().id),
            )
            .at("/ruleset"));
        }
        let stated = game.schemas().read(self.campaign.clone()).map_err(Problem::from);
        let mut campaign = stated
            .and_then(|stated| StoredCampaign::new(game, stated, limits))
            .map_err(|problem| problem.at("/campaign"))?;
        let mut ids = BTreeSet::new();
        for (index, member) in self.members.iter().enumerate() {
            new_id(&member.id, &mut ids)
                .and_then(|()| member.validate(limits))
                .map_err(|problem| problem.at(format_args!("/members/{index}")))?;
            campaign.members.push(StoredMember { token_hash: None, ..member.clone() });
        }
        Ok(campaign)
    }
}

/// Holds a character as it was stored to all that a request's is held to.
fn character(
    game: AnyGame,
    rules: &dyn CharacterRules,
    item: &Exported,
    limits: &Limits,
) -> Result<NewCharacter> {
    let old = stored::imported_character(game, item.data.get().as_bytes())?;
    let stated = game.schemas().read(serde_json::to_value(&old).map_err(failure)?)?;
    rules.validate(
        NewCharacter { id: Some(item.id.clone()), key: old.key, saved_by: old.saved_by, ..stated },
        limits,
    )
}

fn each<T>(
    path: &str,
    items: &[Exported],
    check: impl Fn(&Exported) -> Result<T>,
) -> Result<Vec<T>> {
    let mut ids = BTreeSet::new();
    let checked = items.iter().enumerate().map(|(index, item)| {
        let checked = new_id(&item.id, &mut ids)
            .and_then(|()| check(item).map_err(|problem| problem.at("/data")));
        checked.map_err(|problem| problem.at(format_args!("{path}/{index}")))
    });
    checked.collect()
}

fn new_id<'a>(id: &'a str, seen: &mut BTreeSet<&'a str>) -> Result<()> {
    check_id(id).map_err(|refusal| refusal.at("/id"))?;
    seen.insert(id)
        .then_some(())
        .ok_or_else(|| Problem::new(Code::INVALID, format!("`{id}` is listed twice.")).at("/id"))
}
