//! Who gives a command or reads a fight.

use crate::engine::primitives::{Code, Effort, Id, Limits, Refusal, refusal};

/// A caller's place at the table.
#[derive(Clone, Copy, Debug)]
pub enum Seat<'a> {
    Gm,
    /// Controls these combatants; a spectator controls none.
    Player(&'a [Id]),
}

impl Seat<'_> {
    pub fn is_gm(self) -> bool {
        matches!(self, Self::Gm)
    }

    pub fn controls(self, id: &Id) -> bool {
        match self {
            Self::Gm => true,
            Self::Player(own) => own.contains(id),
        }
    }
}

/// Who gives a command, and within which bounds.
#[derive(Clone, Copy, Debug)]
pub struct Caller<'a> {
    pub seat: Seat<'a>,
    pub limits: &'a Limits,
    pub effort: Effort<'a>,
}

impl<'a> Caller<'a> {
    pub fn new(seat: Seat<'a>, effort: Effort<'a>) -> Self {
        Self { seat, limits: effort.limits(), effort }
    }

    pub fn gm(effort: Effort<'a>) -> Self {
        Self::new(Seat::Gm, effort)
    }

    /// Refuses anyone but the GM, who alone may do `what`.
    pub fn must_be_gm(self, what: &str) -> Result<(), Refusal> {
        match self.seat {
            Seat::Gm => Ok(()),
            Seat::Player(_) => {
                Err(refusal!(Code::FORBIDDEN, "Only the GM may {what}.", what = what))
            }
        }
    }

    /// The same words whether or not there is such a combatant, so that none is given away.
    pub fn must_control(self, id: &Id) -> Result<(), Refusal> {
        if self.seat.controls(id) {
            return Ok(());
        }
        Err(refusal!(Code::FORBIDDEN, "This seat does not control that combatant."))
    }
}
