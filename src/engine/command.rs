//! The one path by which a fight changes.

use super::{
    Agent, Code, Config, Cx, Event, Id, Limits, Pending, PromptKey, Recruit, Refusal, Revision,
    Ruleset, Seat, Seed, State, Submission, refusal,
};

/// A fight at one version.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fight<R: Ruleset> {
    pub state: State<R>,
    pub pending: Pending<R>,
    pub version: u64,
}

#[derive(Debug)]
pub enum Command<'a, R: Ruleset> {
    Create {
        config: Config<R>,
        recruits: Vec<Recruit<R>>,
        start: bool,
    },
    Submit(Submission<R>),
    Join(Box<Recruit<R>>),
    Edit(Id, Box<Revision<R>>),
    Leave(Id),
    Configure(Config<R>),
    Undo {
        past: &'a Fight<R>,
        fresh_dice: bool,
    },
    /// A prompt's deadline has passed or, given none, the turn's.
    TimeOut(Option<PromptKey>),
    /// The policy makes one move: for a combatant on `automatic`, or in a playout for `everyone`.
    Play {
        everyone: bool,
    },
}

/// Who gives a command, and within which bounds.
#[derive(Clone, Copy, Debug)]
pub struct Caller<'a> {
    pub seat: Seat<'a>,
    pub limits: &'a Limits,
}

impl<'a> Caller<'a> {
    pub fn gm(limits: &'a Limits) -> Self {
        Self { seat: Seat::Gm, limits }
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

/// What a command came to.
#[derive(Debug)]
pub struct Decision<R: Ruleset> {
    pub fight: Fight<R>,
    pub events: Vec<Event<R>>,
    pub by: Agent,
    /// The version of the action that set this off.
    pub chain: u64,
}

impl<R: Ruleset> Fight<R> {
    /// Runs a command until the fight needs a decision. It works on a copy, so a refusal at any
    /// point changes nothing.
    pub fn decide(
        &self,
        command: Command<R>,
        caller: Caller,
        seed: Seed,
    ) -> Result<Decision<R>, Refusal> {
        let by = match (&command, caller.seat) {
            (Command::TimeOut(_), _) => Agent::Deadline,
            (Command::Play { .. }, _) => Agent::Automatic,
            (_, Seat::Gm) => Agent::Gm,
            (_, Seat::Player(_)) => Agent::Player,
        };
        let mut fight = Self { version: self.version.saturating_add(1), ..self.clone() };
        let mut cx = Cx::new(&mut fight, seed, caller.limits, by);
        match command {
            Command::Submit(submission) => {
                cx.accept(self.judge(&submission, caller)?, submission)?
            }
            Command::TimeOut(prompt) => cx.time_out(prompt, caller)?,
            Command::Play { everyone } => cx.play(everyone, caller)?,
            Command::Edit(id, revision) => cx.edit(&id, *revision, caller)?,
            _ if !caller.seat.is_gm() => caller.must_be_gm("do this")?,
            Command::Create { config, recruits, start } => cx.create(config, recruits, start)?,
            Command::Join(recruit) => cx.mark().enlist(vec![*recruit], |_| String::new())?,
            Command::Leave(id) => cx.mark().leave(&id)?,
            Command::Configure(config) => cx.mark().configure(config)?,
            Command::Undo { past, fresh_dice } => cx.mark().undo(past, fresh_dice),
        }
        cx.run()?;
        cx.bound_automatic_play();
        let Cx { events, chain, .. } = cx;
        Ok(Decision { fight, events, by, chain })
    }

    /// Refuses a request that was made for another version.
    pub fn must_be_at(&self, version: Option<u64>) -> Result<(), Refusal> {
        match version {
            Some(given) if given != self.version => Err(refusal!(
                Code::STALE_VERSION,
                "The encounter is at version {version}, not {given}.",
                version = self.version,
                given = given,
            )),
            _ => Ok(()),
        }
    }
}

impl<R: Ruleset> Cx<'_, R> {
    /// Notes that this command stands by itself, answering no prompt: an undo takes it back whole.
    pub(super) fn mark(&mut self) -> &mut Self {
        let (version, automatic) = (self.fight.version, self.by == Agent::Automatic);
        let pending = self.pending();
        // Undoing an automatic move alone would only have it made again.
        if !automatic {
            pending.undo_to = Some(version - 1);
        }
        if pending.stack.is_empty() {
            (pending.chain, pending.triggered) = (version, 0);
        }
        self.chain = version;
        self
    }
}
