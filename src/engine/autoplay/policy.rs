//! The moves of automatic combatants, which the game's policy chooses.

use crate::engine::{
    judge::Plan,
    model::{Action, Agent, Answer, Asks, CoreEvent, Fight, OpenPrompt, Status},
    primitives::{Code, Id, Refusal, refusal},
    resolve::Cx,
    ruleset::Ruleset,
    visibility::Caller,
};

/// What the policy is to decide.
#[derive(Debug)]
pub enum AutomaticMove<'a> {
    Prompt(OpenPrompt<'a>),
    Turn(Id),
}

impl<R: Ruleset> Fight<R> {
    /// The next decision that falls to a combatant on `automatic` or, for `everyone`, to anybody.
    pub fn next_automatic_move(&self, everyone: bool) -> Option<AutomaticMove<'_>> {
        let plays = |id: &Id| {
            everyone || self.state.get(id).is_some_and(|combatant| combatant.profile.automatic)
        };
        if self.state.progress.status != Status::Active
            || !everyone && !self.state.combatants().any(|c| c.profile.automatic)
        {
            return None;
        }
        let prompts = self.pending.prompts();
        if prompts.is_empty() {
            return self.state.turn().into_iter().find(plays).map(AutomaticMove::Turn);
        }
        prompts
            .into_iter()
            .find(|prompt| prompt.actor().map_or(everyone, plays))
            .map(AutomaticMove::Prompt)
    }
}

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn play(
        &mut self,
        everyone: bool,
        caller: Caller,
    ) -> Result<(), Refusal> {
        match self.fight.next_automatic_move(everyone).ok_or_else(nothing_due)? {
            AutomaticMove::Turn(actor) => {
                match self.fight.ask_game(&actor, None, caller, R::policy) {
                    Some((_, plan)) => self.act(&actor, plan, None),
                    None => self.idle(&actor, caller),
                }
            }
            AutomaticMove::Prompt(OpenPrompt { key, depth, asks: Asks::Answer(actor, _) }) => {
                let advice = self
                    .fight
                    .ask_game(actor, Some(depth), caller, R::policy)
                    .map(|(action, _)| action);
                let action = advice
                    .or_else(|| self.fight.house_answer(depth, actor, caller))
                    .unwrap_or(Action::PASS);
                self.answer(key, Answer { action, faces: None, by: self.by, forced: false });
            }
            AutomaticMove::Prompt(prompt) => {
                self.take_default(prompt.key, prompt.default_action(), caller)?
            }
        }
        Ok(())
    }

    /// Pauses a fight that has played itself, or run out its clocks, for so long that it may never end.
    pub(in crate::engine) fn bound_automatic_play(&mut self) {
        let moves = match self.by {
            Agent::Automatic | Agent::Deadline => self.fight.pending.unattended.saturating_add(1),
            _ => 0,
        };
        self.pending().unattended = moves;
        let limit = self.limits.automatic_steps;
        if moves >= limit && self.state().progress.status == Status::Active {
            self.core(CoreEvent::AutomaticLimitReached {
                limit: limit.try_into().unwrap_or(u32::MAX),
            });
            self.core(CoreEvent::Paused {});
        }
    }

    /// Spends `actor`'s turn as the game spends an idle one.
    pub(super) fn idle(&mut self, actor: &Id, caller: Caller) {
        let plan = self.fight.ask_game(actor, None, caller, R::idle);
        self.begin_undo_step();
        self.pending().closed.clear();
        self.end_turn_afterwards(actor);
        match plan {
            Some((_, plan)) => self.act(actor, Plan { opens_turn: true, ..plan }, None),
            None => self.start_turn(actor),
        }
    }
}

impl<R: Ruleset> Fight<R> {
    /// No game's policy can weigh a house rule, so it takes any that is offered and can be paid for.
    fn house_answer(&self, depth: usize, actor: &Id, caller: Caller) -> Option<Action<R>> {
        let invited = self.invitation(&self.state, depth, actor, caller.effort);
        if invited.is_empty() {
            return None;
        }
        let answers = self.list_answers(depth, actor, caller, true).legal.into_iter();
        answers.map(|answer| answer.action).find(|action| invited.offers(action))
    }
}

pub(super) fn nothing_due() -> Refusal {
    refusal!(Code::STALE_VERSION, "Nothing is due.")
}
