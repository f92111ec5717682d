//! Whom a fight waits for. It is stored with each entry, so that lists and feeds need load no fight.

use serde::{Deserialize, Serialize};

use super::{
    clocks::Millis,
    version::Version,
    viewer::{CharacterLink, Viewer},
};
use crate::{
    engine::{
        model::Status,
        primitives::{Id, Label, Name},
        ruleset::Ruleset,
    },
    wire::{Awaited, Role},
};

const TURN: &str = "turn";

/// It holds secrets, which [`waiting_on`](Self::waiting_on) leaves out.
#[derive(Serialize, Deserialize)]
pub struct Standing {
    pub at: Millis,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    waits: Vec<Wait>,
}

#[derive(Serialize, Deserialize)]
struct Wait {
    kind: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    combatant: Option<(Id, Label)>,
    /// Its character, or that of whoever summoned it.
    #[serde(skip_serializing_if = "Option::is_none")]
    character: Option<CharacterLink>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
}

impl Standing {
    pub fn idle(at: Millis) -> Self {
        Self { at, waits: Vec::new() }
    }

    pub(super) fn of<R: Ruleset>(version: &Version<R>) -> Self {
        let (state, at) = (&version.fight.state, version.entry.at);
        if state.progress.status != Status::Active {
            return Self::idle(at);
        }
        let wait = |(id, kind): (Option<&Id>, Name)| {
            let Some(one) = id.and_then(|id| state.get(id)) else {
                let wait = Wait { kind, combatant: None, character: None, hidden: false };
                return (!state.table_settings().automatic_rulings).then_some(wait);
            };
            let masters = std::iter::successors(Some(one), |one| state.get(one.summoner()?));
            (!one.profile.automatic).then(|| Wait {
                kind,
                combatant: Some((one.id.clone(), one.name.clone())),
                character: masters
                    .take(state.roster.len())
                    .find_map(|one| CharacterLink::of(&one.profile)),
                hidden: one.profile.hidden,
            })
        };
        let prompts = version.fight.pending.prompts();
        let waits = if prompts.is_empty() {
            state.turn().iter().map(|id| (Some(id), TURN.into())).filter_map(wait).collect()
        } else {
            prompts.iter().map(|prompt| (prompt.actor(), prompt.kind())).filter_map(wait).collect()
        };
        Self { at, waits }
    }

    /// What `viewer` may know of it. `players_of` gives the ids of the members that play a character.
    pub fn waiting_on(
        &self,
        viewer: &Viewer,
        players_of: impl Fn(&CharacterLink) -> Vec<String>,
    ) -> Vec<Awaited> {
        let is_own = |wait: &Wait| {
            wait.character.as_ref().is_some_and(|link| viewer.characters.contains(link))
        };
        let seen = self
            .waits
            .iter()
            .filter(|wait| !wait.hidden || viewer.role == Role::Gm || is_own(wait));
        seen.flat_map(|wait| {
            let players = wait.character.as_ref().map(&players_of).unwrap_or_default();
            let members =
                players.is_empty().then_some(None).into_iter().chain(players.into_iter().map(Some));
            let (combatant, name) = wait.combatant.clone().unzip();
            members.map(move |member| Awaited {
                combatant: combatant.clone(),
                name: name.clone(),
                member,
                kind: wait.kind.clone(),
            })
        })
        .collect()
    }
}
