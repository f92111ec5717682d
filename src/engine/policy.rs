//! Moves that nobody at the table makes: a deadline's default, and automatic play.

use super::{
    Action, Agent, Answer, Asks, Caller, Code, CommonAction, CoreEvent, Cx, Fight, Id, Open, Plan,
    PromptKey, Refusal, Ruleset, Status, Submission, refusal,
};

/// What the policy is to decide.
#[derive(Debug)]
pub enum Cue<'a> {
    Prompt(Open<'a>),
    Turn(Id),
}

impl Open<'_> {
    /// What is submitted when nobody answers.
    pub fn default_action<R: Ruleset>(&self) -> Action<R> {
        match self.asks {
            Asks::Roll(_) => Action::Common(CommonAction::Roll {}),
            Asks::Answer(..) | Asks::Ruling(_) => Action::PASS,
        }
    }
}

impl<R: Ruleset> Fight<R> {
    /// The next decision that falls to a combatant on `automatic` or, for `everyone`, to anybody.
    pub fn cue(&self, everyone: bool) -> Option<Cue<'_>> {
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
            return self.state.turn().into_iter().find(plays).map(Cue::Turn);
        }
        prompts.into_iter().find(|prompt| prompt.actor().map_or(everyone, plays)).map(Cue::Prompt)
    }
}

impl<R: Ruleset> Cx<'_, R> {
    pub(super) fn play(&mut self, everyone: bool, caller: Caller) -> Result<(), Refusal> {
        match self.fight.cue(everyone).ok_or_else(nothing_due)? {
            Cue::Turn(actor) => match self.fight.consult(&actor, None, caller, R::policy) {
                Some((_, plan)) => self.act(&actor, plan, None),
                None => self.idle(&actor, caller),
            },
            Cue::Prompt(Open { key, depth, asks: Asks::Answer(actor, _) }) => {
                let advice = self
                    .fight
                    .consult(actor, Some(depth), caller, R::policy)
                    .map(|(action, _)| action);
                let action = advice
                    .or_else(|| self.fight.house_answer(depth, actor, caller))
                    .unwrap_or(Action::PASS);
                self.answer(key, Answer { action, faces: None, by: self.by, forced: false });
            }
            Cue::Prompt(prompt) => {
                self.take_default(prompt.key, prompt.default_action(), caller)?
            }
        }
        Ok(())
    }

    /// Pauses a fight that has played itself for so long that it may never end.
    pub(super) fn bound_automatic_play(&mut self) {
        let moves = match self.by {
            Agent::Automatic => self.fight.pending.unattended.saturating_add(1),
            Agent::Deadline => return,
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

    pub(super) fn time_out(
        &mut self,
        prompt: Option<PromptKey>,
        caller: Caller,
    ) -> Result<(), Refusal> {
        let open = self.fight.pending.prompts();
        if let Some(key) = prompt {
            let prompt = open.iter().find(|prompt| prompt.key == key).ok_or_else(nothing_due)?;
            let (event, action) = (
                CoreEvent::TimedOut { combatant: prompt.actor().cloned(), kind: prompt.kind() },
                prompt.default_action(),
            );
            self.core(event);
            return self.take_default(key, action, caller);
        }
        let actor = self
            .state()
            .turn()
            .into_iter()
            .next()
            .filter(|_| open.is_empty())
            .ok_or_else(nothing_due)?;
        self.core(CoreEvent::TimedOut { combatant: Some(actor.clone()), kind: "turn".into() });
        self.idle(&actor, caller);
        Ok(())
    }

    pub(super) fn take_default(
        &mut self,
        key: PromptKey,
        action: Action<R>,
        caller: Caller,
    ) -> Result<(), Refusal> {
        let submission = Submission::new(None, action, Some(key));
        self.accept(self.fight.judge(&submission, caller)?, submission)
    }

    /// Spends `actor`'s turn as the game spends an idle one.
    fn idle(&mut self, actor: &Id, caller: Caller) {
        let plan = self.fight.consult(actor, None, caller, R::idle);
        self.mark();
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
        let invited = self.invitation(&self.state, depth, actor);
        if invited.is_empty() {
            return None;
        }
        let answers = self.list_answers(depth, actor, caller, true).legal.into_iter();
        answers.map(|answer| answer.action).find(|action| invited.admits(action))
    }
}

fn nothing_due() -> Refusal {
    refusal!(Code::STALE_VERSION, "Nothing is due.")
}
