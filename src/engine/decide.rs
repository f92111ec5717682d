//! The one path by which a fight changes.

use super::{
    commands::Newcomer,
    judge::Submission,
    model::{Agent, Config, Event, Fight, PromptKey},
    primitives::{Effort, Id, Refusal, Seed, json_length},
    resolve::Cx,
    ruleset::Ruleset,
    validate::StatedCombatant,
    visibility::{Caller, Seat},
};

#[derive(Debug)]
pub enum Command<'a, R: Ruleset> {
    Create {
        config: Config<R>,
        newcomers: Vec<Newcomer<R>>,
        start: bool,
    },
    Submit(Submission<R>),
    Join(Box<Newcomer<R>>),
    Edit(Id, Box<StatedCombatant<R>>),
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
        if self.pending.stack.len().max(self.pending.prompts().len()) > Effort::SHALLOW_STACK {
            caller.effort.spend(json_length(&self.pending) * Effort::PENDING_BYTE);
        }
        let mut fight = Self { version: self.version.saturating_add(1), ..self.clone() };
        let mut cx = Cx::new(&mut fight, seed, caller.effort, by);
        match command {
            Command::Submit(submission) => {
                cx.accept(self.judge(&submission, caller)?, submission)?
            }
            Command::TimeOut(prompt) => cx.time_out(prompt, caller)?,
            Command::Play { everyone } => cx.play(everyone, caller)?,
            Command::Edit(id, patched_combatant) => cx.edit(&id, *patched_combatant, caller)?,
            _ if !caller.seat.is_gm() => caller.must_be_gm("do this")?,
            Command::Create { config, newcomers, start } => cx.create(config, newcomers, start)?,
            Command::Join(newcomer) => {
                cx.begin_undo_step().add_combatants(vec![*newcomer], |_| String::new())?
            }
            Command::Leave(id) => cx.begin_undo_step().leave(&id)?,
            Command::Configure(config) => cx.begin_undo_step().configure(config)?,
            Command::Undo { past, fresh_dice } => cx.begin_undo_step().undo(past, fresh_dice),
        }
        cx.run()?;
        cx.bound_automatic_play();
        let Cx { events, chain, .. } = cx;
        Ok(Decision { fight, events, by, chain })
    }
}
