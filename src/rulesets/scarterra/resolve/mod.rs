//! The frames: what can be half done.

mod act;
pub mod defense;
mod harm;
pub mod health;
mod initiative;
pub mod saves;
mod sequence;

pub use act::{Act, Blow, Effect};
pub use defense::Threat;
pub use harm::Harm;
pub use health::reconcile;
pub use initiative::{Initiative, open_round};
pub use sequence::{Sequence, forgo};

use serde::{Deserialize, Serialize};

use super::{Cx, Next, dice::Test};
use crate::engine::model::Input;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Frame {
    Sequence(Sequence),
    Act(Box<Act>),
    Harm(Harm),
    Initiative(Initiative),
}

impl Frame {
    pub fn step(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        match self {
            Self::Sequence(sequence) => sequence.step(cx),
            Self::Act(act) => act.step(input, cx),
            Self::Harm(harm) => harm.step(input, cx),
            Self::Initiative(initiative) => Some(initiative.step(input, cx)),
        }
    }

    pub fn roll_class(&self, faces: &[u8], is_whole: bool) -> Vec<i32> {
        let tally = match self {
            Self::Act(act) => act.awaited().map(|test| test.tally(faces)),
            // Damage and soak cannot botch, so whether any die hit makes no difference.
            Self::Harm(harm) => Some((harm.test.tally(faces).0, true)),
            _ => None,
        };
        tally.map_or_else(
            || faces.iter().map(|&face| face.into()).collect(),
            |tally| Test::class(tally, is_whole),
        )
    }
}

impl From<Act> for Frame {
    fn from(act: Act) -> Self {
        Self::Act(Box::new(act))
    }
}

impl From<Harm> for Frame {
    fn from(harm: Harm) -> Self {
        Self::Harm(harm)
    }
}
