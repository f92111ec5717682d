//! Who is asking.

use crate::{
    engine::{primitives::Id, visibility::Seat},
    wire::Role,
};

/// Who is asking.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Viewer {
    pub role: Role,
    pub combatants: Vec<Id>,
    pub read_only: bool,
    /// The id of its token. The server key has none.
    pub token: Option<String>,
    /// Whether its entries say only what changed in the configuration.
    pub wants_changes: bool,
}

impl Viewer {
    /// The holder of the server key.
    pub const KEY: Self = Self {
        role: Role::Gm,
        combatants: Vec::new(),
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
