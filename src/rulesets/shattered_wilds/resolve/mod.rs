//! The frames: an action half done, a blow about to land, and the chores of the rules.

mod act;
mod concentration;
mod contest;
mod echoes;
mod effects;
mod fallout;
mod feats;
mod gas;
mod gear;
mod harm;
mod initiative;
mod magic;
mod marks;
mod modifiers;
mod prepared;
mod roller;
mod rulings;
mod saves;
mod spread;
mod stages;
mod targeting;
mod travel;
mod windows;

pub use act::{Act, Detail, What};
use concentration::Lapse;
pub use concentration::let_go;
pub use contest::Contest;
pub use fallout::reconcile;
pub use feats::{end_of_turn, wane};
use gas::Gas;
pub use harm::Harm;
pub use magic::Casting;
pub use modifiers::{extra_attributes, not_inspired, refuses_purse, spell_range};
pub use prepared::{Signal, lose_preparation};
pub use roller::Roller;
pub use saves::{USUAL_DC, read_save};
use serde::{Deserialize, Serialize};
pub use travel::{Route, bank, push, relocate};
pub use windows::Opening;

use self::initiative::roll_initiative;
use super::{Cx, Next};
use crate::engine::{model::Input, primitives::Id};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Frame {
    Act(Box<Act>),
    Harm(Harm),
    Signal(Signal),
    Lapse(Lapse),
    Gas(Gas),
    /// A newcomer's roll, or those of everyone who has none before a round starts.
    Initiative(Option<Id>),
}

impl Frame {
    pub fn step(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        match self {
            Self::Act(act) => act.step(input, cx),
            Self::Harm(harm) => harm.step(input, cx),
            Self::Signal(signal) => signal.step(input, cx),
            Self::Lapse(lapse) => lapse.step(input, cx),
            Self::Gas(gas) => gas.step(input, cx),
            Self::Initiative(newcomer) => Some(roll_initiative(newcomer.as_ref(), input, cx)),
        }
    }

    pub fn act(&self) -> Option<&Act> {
        if let Self::Act(act) = self { Some(act) } else { None }
    }

    pub fn act_mut(&mut self) -> Option<&mut Act> {
        if let Self::Act(act) = self { Some(act) } else { None }
    }

    /// The window that it has open.
    pub fn opening(&self) -> Option<Opening> {
        match self {
            Self::Act(act) => act.opening,
            Self::Harm(_) => Some(Opening::Harm),
            Self::Signal(_) => Some(Opening::Prepared),
            Self::Lapse(_) => Some(Opening::Lapse),
            Self::Gas(_) | Self::Initiative(_) => None,
        }
    }
}
