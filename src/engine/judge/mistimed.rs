//! The best reason for refusing an action that comes at the wrong moment.

use super::submission::Submission;
use crate::engine::{
    model::{Action, Agent, Closed, Fight, HowClosed, OpenPrompt, PromptKey},
    primitives::{Code, Id, Name, Refusal, refusal},
    ruleset::Ruleset,
    visibility::Caller,
};

impl<R: Ruleset> Fight<R> {
    /// For an action that answers none of its actor's prompts. `unprompted` is its refusal as an
    /// action of its own, if it has one.
    pub(super) fn mistimed_refusal(
        &self,
        actor: &Id,
        action: &Action<R>,
        unprompted: Option<Refusal>,
        open: &[OpenPrompt],
    ) -> Refusal {
        let code = unprompted.as_ref().map(|refusal| refusal.code);
        let is = |codes: &[Code]| code.is_some_and(|code| codes.contains(&code));
        let stands = is(&[Code::TOO_LATE, Code::FORBIDDEN, Code::INVALID]);
        let mistimed = !open.is_empty() || is(&[Code::NOT_TRIGGERED, Code::NOT_YOUR_TURN]);
        if !stands && mistimed {
            if let Some(refusal) = self.missed_offer(actor, action) {
                return refusal;
            }
            if let Some(closed) =
                self.last_offer(actor, &action.name()).filter(|_| is(&[Code::NOT_TRIGGERED]))
            {
                return closed.too_late();
            }
        }
        match unprompted {
            Some(refusal) if stands || open.is_empty() || is(&[Code::NOT_TRIGGERED]) => refusal,
            _ => awaiting(open),
        }
    }

    /// Why an action is not on offer, if it is yet to be, or another was chosen, or it was taken away.
    pub(super) fn missed_offer(&self, actor: &Id, action: &Action<R>) -> Option<Refusal> {
        let name = &action.name();
        if self.comes_later(actor, action) {
            let code = Code::OUT_OF_ORDER;
            return Some(refusal!(
                code,
                "{actor} must wait with {action} until what comes before it is settled.",
                actor = actor,
                action = name
            ));
        }
        self.last_offer(actor, name)?.displaced(name)
    }

    fn comes_later(&self, actor: &Id, action: &Action<R>) -> bool {
        let state = self.state.known_to(actor);
        match action {
            Action::Game(action, _) => self
                .pending
                .frames()
                .iter()
                .any(|frame| R::comes_later(&state, frame, actor, action)),
            _ => self.house_rule_comes_later(&state, actor, &action.name()),
        }
    }

    fn last_offer(&self, actor: &Id, action: &Name) -> Option<&Closed> {
        let mut closed = self.pending.closed.iter().rev();
        closed
            .find(|closed| closed.actor.as_ref() == Some(actor) && closed.actions.contains(action))
    }

    /// For an answer that names a prompt which is not open.
    pub(super) fn closed_prompt_refusal(
        &self,
        key: PromptKey,
        submission: &Submission<R>,
        caller: Caller,
    ) -> Refusal {
        if key.0 > self.version {
            return refusal!(Code::NOT_FOUND, "This encounter has no such prompt.").at("/prompt");
        }
        let closed = self.pending.closed.iter().find(|closed| closed.key == Some(key));
        let own = |closed: &&Closed| {
            closed.actor.as_ref().map_or(caller.seat.is_gm(), |id| caller.seat.controls(id))
        };
        let Some(closed) = closed.filter(own) else {
            return refusal!(
                Code::PROMPT_CLOSED,
                "That prompt is closed: the fight has moved on, or been undone."
            );
        };
        let action = &submission.action;
        let displaced = closed.displaced(&action.name()).filter(|_| !action.only_answers());
        displaced.unwrap_or_else(|| closed.too_late())
    }

    /// For a `pass`, `roll` or `rule` that finds no prompt.
    pub(super) fn nothing_to_answer(
        &self,
        submission: &Submission<R>,
        open: &[OpenPrompt],
    ) -> Refusal {
        let mut closed = self.pending.closed.iter().rev();
        match closed.find(|closed| closed.key.is_some() && closed.actor == submission.actor) {
            Some(closed) => closed.too_late(),
            None if open.is_empty() => {
                refusal!(
                    Code::NOT_TRIGGERED,
                    "There is no prompt to answer with {action}.",
                    action = &submission.action.name()
                )
            }
            None => awaiting(open),
        }
    }
}

pub(in crate::engine) fn awaiting(open: &[OpenPrompt]) -> Refusal {
    match open.first().and_then(OpenPrompt::actor) {
        Some(actor) => refusal!(
            Code::AWAITING_PROMPT,
            "The table is waiting for {actor} to answer a prompt.",
            actor = actor
        ),
        None => refusal!(Code::AWAITING_PROMPT, "The table is waiting for the GM's ruling."),
    }
}

impl Closed {
    fn displaced(&self, action: &Name) -> Option<Refusal> {
        let actor = self.actor.as_ref()?;
        match &self.how {
            HowClosed::Picked(_) => Some(refusal!(
                Code::ONE_AT_A_TIME,
                "{actor} has made the one choice that this trigger allows, and cannot add {action}.",
                actor = actor,
                action = action,
            )),
            HowClosed::Struck(cause) => Some(refusal!(
                Code::PREEMPTED,
                "{actor}'s chance of {action} was taken away by {cause}.",
                actor = actor,
                action = action,
                cause = cause,
            )),
            HowClosed::Settled(_) | HowClosed::Dropped(_) => None,
        }
    }

    fn too_late(&self) -> Refusal {
        let code = Code::PROMPT_CLOSED;
        match &self.how {
            HowClosed::Picked(by) => {
                refusal!(code, "That prompt is closed: {by} chose an action.", by = by.words())
            }
            HowClosed::Settled(by) => refusal!(
                code,
                "That prompt is closed: {by} {how}.",
                by = by.words(),
                how = self.settlement()
            ),
            HowClosed::Struck(cause) | HowClosed::Dropped(cause) => {
                refusal!(code, "That prompt was closed unanswered ({cause}).", cause = cause)
            }
        }
    }

    fn settlement(&self) -> &'static str {
        match (&self.actor, self.actions.is_empty()) {
            (None, _) => "ruled on it",
            (Some(_), true) => "had the dice rolled",
            (Some(_), false) => "passed",
        }
    }
}

impl Agent {
    pub fn words(self) -> &'static str {
        match self {
            Self::Gm => "the GM",
            Self::Player => "its player",
            Self::StandingOrder => "a standing order",
            Self::Deadline => "the deadline",
            Self::Automatic => "automatic play",
            Self::Rules => "the rules",
        }
    }
}
