//! Who is asking.

use serde::{Deserialize, Serialize};

use crate::{
    engine::{model::Profile, primitives::Id, visibility::Seat},
    wire::Role,
};

/// Who is asking.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Viewer {
    pub role: Role,
    pub combatants: Vec<Id>,
    /// A player also controls every copy of these.
    pub characters: Vec<CharacterLink>,
    pub read_only: bool,
    /// The id of its token or member. The server key has none.
    pub token: Option<String>,
    /// Whether its entries say only what changed in the configuration.
    pub wants_changes: bool,
}

/// A stored character, told from any other that has had its id.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CharacterLink {
    pub id: String,
    /// Characters of format 1 have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl CharacterLink {
    pub(super) fn of(profile: &Profile) -> Option<Self> {
        Some(Self { id: profile.character.clone()?, key: profile.character_key.clone() })
    }

    pub(super) fn is_original_of(&self, profile: &Profile) -> bool {
        profile.character.as_ref() == Some(&self.id) && profile.character_key == self.key
    }
}

impl Viewer {
    /// The holder of the server key.
    pub const KEY: Self = Self {
        role: Role::Gm,
        combatants: Vec::new(),
        characters: Vec::new(),
        read_only: false,
        token: None,
        wants_changes: false,
    };

    pub(super) fn seat(&self) -> Seat<'_> {
        match self.role {
            Role::Gm => Seat::Gm,
            Role::Player => Seat::Player(&self.combatants),
            Role::Spectator => Seat::Player(&[]),
        }
    }
}
