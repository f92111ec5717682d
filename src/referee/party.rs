//! Copying stored characters into fights, and saving them back.

use super::{
    Access, Credential, EncounterCall, Referee, Result,
    answer::Written,
    cached_encounter::Version,
    campaigns::CurrentCampaign,
    characters::{no_character, row_of},
    credentials::forbidden,
    stored,
};
use crate::{
    engine::primitives::{Code, Id, Slot},
    game::{CharacterLink, Game, PartyMember, Saving, Viewer, fingerprint},
    store::{Change, DEFAULT_CAMPAIGN, Key, Retry},
    wire::{Character, NewCharacter, NewCombatant, PartySave, Problem, SavedParty},
};

type AnyGame = &'static dyn Game;

/// A stored character that is about to be copied.
pub(super) struct CharacterToCopy {
    pub character: NewCharacter,
    pub fingerprint: String,
    pub bytes: usize,
}

/// One character's row before a save and after it.
struct Saved {
    old: Vec<u8>,
    new: Vec<u8>,
    character: Character,
}

fn swaps<'a>(campaign: &CurrentCampaign, game: AnyGame, saved: &'a [Saved]) -> Change<'a> {
    // One order of locking on every server.
    let mut saved = Vec::from_iter(saved);
    saved.sort_by_key(|one| &one.character.id);
    let swap = |one: &'a Saved| {
        Change::swap_character(
            campaign.shelf(game),
            &one.character.id,
            Some(&one.old),
            Some(&one.new),
        )
    };
    saved.into_iter().map(swap).fold(Change::default(), Change::and)
}

impl Referee {
    /// Gives a joining combatant its character's sheet. A seat's token is good for one encounter, so it
    /// reaches only the characters that are in that already.
    pub async fn copy_joining_character(
        &self,
        call: &EncounterCall,
        combatant: &mut NewCombatant,
    ) -> Result<()> {
        let Some(id) = combatant.character.clone() else { return Ok(()) };
        let access = self.authorize_from_store(call).await?;
        let found = self.character_to_copy(&self.campaign_of(&access).await?, call.game, &id).await;
        let is_there = |found: &CharacterToCopy| {
            access.encounter().has_copy_of(&CharacterLink { id, key: found.character.key.clone() })
        };
        if matches!(call.credential, Credential::Token { .. })
            && !found.as_ref().map_or_else(|problem| problem.status >= 500, is_there)
        {
            let detail = "Only the server key or a GM of the campaign may bring a stored character into an encounter. \
                          A seat's token may send a `sheet`, or copy a character that is there.";
            return Err(forbidden(detail).at("/character"));
        }
        let CharacterToCopy { character, fingerprint, .. } = found?;
        Ok(combatant.copy(character, fingerprint)?)
    }

    pub(super) async fn character_to_copy(
        &self,
        campaign: &CurrentCampaign,
        game: AnyGame,
        id: &str,
    ) -> Result<CharacterToCopy> {
        let missing = || Problem::new(Code::INVALID, no_character(id).detail).at("/character");
        let row = self.character_row(campaign, game, id).await?.ok_or_else(missing)?;
        self.work(campaign.shares(), row.len(), move |_| {
            let character = stored::character(game, &row)?;
            let fingerprint = fingerprint(game.gear(), &character);
            // Held as text until it is needed, since a setup may name many.
            let character = NewCharacter { sheet: Slot::of(&character.sheet), ..character };
            Ok(CharacterToCopy { character, fingerprint, bytes: row.len() })
        })
        .await
    }

    /// Saves one combatant. In the default campaign it leaves gear alone and never conflicts, as was released.
    pub async fn save_combatant(
        &self,
        call: &EncounterCall,
        id: &Id,
        retry: Option<&Retry>,
    ) -> Result<Written<Character>> {
        self.once(retry, || async {
            let (access, campaign) = self.ready_to_save(call).await?;
            let is_default = campaign.cached.key == DEFAULT_CAMPAIGN;
            let how = Saving { force: is_default, gear: !is_default };
            let saved = self.save_named(&campaign, &access, std::slice::from_ref(id), how).await?;
            let answer = saved
                .first()
                .map(|one| Written::of(&one.character))
                .ok_or_else(|| no_character(id))??;
            self.commit(&access.tip.campaign, swaps(&campaign, call.game, &saved), retry, answer)
                .await
        })
        .await
    }

    /// Saves all of the party, or none of it.
    pub async fn save_party(
        &self,
        call: &EncounterCall,
        request: &PartySave,
        retry: Option<&Retry>,
    ) -> Result<Written<SavedParty>> {
        let how = Saving { force: request.force == Some(true), gear: request.gear != Some(false) };
        self.once(retry, || async {
            let (access, campaign) = self.ready_to_save(call).await?;
            let (mut saved, mut skipped) = (Vec::new(), Vec::new());
            if let Some(named) = &request.combatants {
                saved = self.save_named(&campaign, &access, named, how).await?;
            } else {
                let party = access.encounter().party(None)?;
                for member in &party {
                    let one = if has_twin(member, &party) {
                        None
                    } else {
                        self.save_one(&campaign, call.game, &access.tip.encounter, member, how)
                            .await?
                    };
                    skipped.extend(one.is_none().then(|| member.id.clone()));
                    saved.extend(one);
                }
            }
            let answer = Written::of(&SavedParty {
                characters: saved.iter().map(|one| one.character.clone()).collect(),
                skipped,
            })?;
            let change =
                self.within_limits(&campaign, None, swaps(&campaign, call.game, &saved)).await?;
            self.commit(&access.tip.campaign, change, retry, answer).await
        })
        .await
    }

    async fn ready_to_save(&self, call: &EncounterCall) -> Result<(Access, CurrentCampaign)> {
        let access = self.authorize_from_store(call).await?;
        call.must_match(&access)?;
        let campaign = self.campaign_of(&access).await?;
        Ok((access, campaign))
    }

    async fn save_named(
        &self,
        campaign: &CurrentCampaign,
        access: &Access,
        named: &[Id],
        how: Saving,
    ) -> Result<Vec<Saved>> {
        let (party, mut saved) = (access.encounter().party(Some(named))?, Vec::new());
        for member in &party {
            if has_twin(member, &party) {
                return Err(Problem::new(
                    Code::INVALID,
                    format!("Only one copy of `{}` can be saved.", member.character.id),
                )
                .at("/combatants"));
            }
            let deleted = || {
                Problem::new(
                    Code::NOT_FOUND,
                    format!("The character that {} was copied from has been deleted.", member.name),
                )
            };
            saved.push(
                self.save_one(campaign, access.cached.game, &access.tip.encounter, member, how)
                    .await?
                    .ok_or_else(deleted)?,
            );
        }
        Ok(saved)
    }

    /// Gives `None` if the character is gone, even if another has taken its id.
    async fn save_one(
        &self,
        campaign: &CurrentCampaign,
        game: AnyGame,
        fight: &Version,
        member: &PartyMember,
        how: Saving,
    ) -> Result<Option<Saved>> {
        let Some(old) = self.character_row(campaign, game, &member.character.id).await? else {
            return Ok(None);
        };
        let (fight, id, link, most) = (
            fight.clone(),
            member.id.clone(),
            member.character.clone(),
            self.settings.max_body_bytes,
        );
        let saved = self.with_rules(campaign, game, old.len(), move |rules, _| {
            let character = stored::character(game, &old)?;
            if character.key != link.key {
                return Ok(None);
            }
            let saved = fight.save(&id, character, rules, how)?;
            Ok(Some(Saved {
                old,
                new: row_of(&saved, most)?,
                character: rules.show(&link.id, saved)?,
            }))
        });
        saved.await.map_err(|problem| match problem.status {
            422 => Problem {
                detail: format!("{} cannot be saved. {}", member.name, problem.detail).into(),
                pointer: None,
                ..problem
            },
            _ => problem,
        })
    }

    /// Saves the parties of the fights that have ended under `save_on_end`. It comes before every use of the
    /// campaign's characters, so nobody can tell that it was not part of the fight's last entry.
    pub(super) async fn save_ended(&self, campaign: &CurrentCampaign) -> Result<()> {
        let Some((key, version)) = self.store.unsaved(campaign.cached.key).await? else {
            return Ok(());
        };
        let saved = match self.party_at_end(campaign, key, version).await {
            Err(problem) if problem.code == Code::UNAVAILABLE.name => return Err(problem),
            // A fight that cannot be read must not lock its campaign. The failure has been logged.
            saved => saved.ok().flatten(),
        };
        let swaps =
            saved.as_ref().map(|(game, saved)| swaps(campaign, *game, saved)).unwrap_or_default();
        self.commit(&campaign.state, Change::party_saved(key, version).and(swaps), None, ())
            .await
            .map(drop)
    }

    /// With nobody to ask, a character that conflicts is left as it is, and gear that it cannot have is left behind.
    async fn party_at_end(
        &self,
        campaign: &CurrentCampaign,
        key: Key,
        version: i64,
    ) -> Result<Option<(AnyGame, Vec<Saved>)>> {
        let Some(cached) = self.current(key).await? else { return Ok(None) };
        let (game, access) =
            (cached.game, Access { tip: cached.tip(), cached, viewer: Viewer::KEY.into() });
        let (fight, mut saved) = (self.past(&access, version.cast_unsigned()).await?, Vec::new());
        let party = fight.party(None)?;
        for member in party.iter().filter(|member| !has_twin(member, &party)) {
            for gear in [true, false] {
                match self
                    .save_one(campaign, game, &fight, member, Saving { force: false, gear })
                    .await
                {
                    Ok(one) => {
                        saved.extend(one);
                        break;
                    }
                    Err(problem) if problem.status >= 500 => return Err(problem),
                    Err(_) => {}
                }
            }
        }
        Ok(Some((game, saved)))
    }
}

fn has_twin(member: &PartyMember, party: &[PartyMember]) -> bool {
    party.iter().filter(|other| other.character == member.character).count() > 1
}
