//! The server's bounds on one encounter.

use super::{
    metadata::Metadata,
    refusal::{Code, Refusal, refusal},
};

/// The server's bounds on one encounter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Combatants in an encounter.
    pub combatants: usize,
    /// Hexes along each side of a map.
    pub map_side: usize,
    /// Characters in a name.
    pub name_length: usize,
    /// Bytes in one `metadata` value, or in one note.
    pub metadata_bytes: usize,
    /// Dice in one roll.
    pub dice: usize,
    /// Actions that standing orders take in one submission, after which they give way to prompts.
    /// Also automatic moves and timeouts in a row, after which the fight pauses.
    pub automatic_steps: usize,
    /// The [`Effort`](super::Effort) of one request.
    pub effort: usize,
    /// Bytes of JSON in an encounter's settings, map and combatants.
    pub encounter_bytes: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        combatants: 200,
        map_side: 200,
        name_length: 200,
        metadata_bytes: 16 * 1024,
        dice: 100,
        automatic_steps: 1000,
        effort: 70_000_000,
        encounter_bytes: 12 << 20,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Limits {
    /// Checks the `name` and `metadata` of an encounter, a combatant or a character.
    pub fn validate_name_and_metadata(
        &self,
        name: &str,
        metadata: Option<&Metadata>,
    ) -> Result<(), Refusal> {
        if name.trim().is_empty() {
            return Err(refusal!(Code::INVALID, "A name cannot be empty.").at("/name"));
        }
        Refusal::within("characters in a name", name.chars().count(), self.name_length)
            .map_err(|r| r.at("/name"))?;
        let size = metadata.map_or(0, |metadata| metadata.json().len());
        Refusal::within("bytes of metadata", size, self.metadata_bytes)
            .map_err(|refusal| refusal.at("/metadata"))
    }
}
