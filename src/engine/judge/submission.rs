//! Judging a submission: whose it is, what it answers, and whether it is legal. Nothing changes.

use super::check::Plan;
use crate::engine::{
    effects::Effect,
    model::{Action, Asks, CommonAction, Fight, OpenPrompt, Order, PromptKey, Question},
    primitives::{
        Code, Cost, DiceMode, Id, Label, Name, Refusal, RollRequest, refusal, unknown_combatant,
    },
    ruleset::Ruleset,
    validate::{Setting, Vocabulary},
    visibility::{Caller, Seat},
};

#[derive(Clone, Debug)]
pub struct Submission<R: Ruleset> {
    pub actor: Option<Id>,
    pub action: Action<R>,
    pub prompt: Option<PromptKey>,
    pub version: Option<u64>,
    pub faces: Option<Vec<i32>>,
    pub force: bool,
    pub note: Option<String>,
}

impl<R: Ruleset> Submission<R> {
    pub fn new(actor: Option<&Id>, action: Action<R>, prompt: Option<PromptKey>) -> Self {
        Self {
            actor: actor.cloned(),
            action,
            prompt,
            version: None,
            faces: None,
            force: false,
            note: None,
        }
    }
}

/// What a legal submission turns out to be.
#[derive(Debug)]
pub enum Accepted<R: Ruleset> {
    Order(Order),
    /// Words, and the combatant in whose name they are said.
    Talk(Option<Id>, Label),
    Unprompted(Id, Plan<R>),
    /// An answer to a window. A pass with no default has no plan.
    Answer(PromptKey, Option<Plan<R>>),
    /// Without faces, the server rolls.
    Roll(PromptKey, Option<Vec<u8>>),
    Ruling {
        key: PromptKey,
        choice: Name,
        amount: Option<i32>,
        effects: Vec<Effect>,
    },
}

impl<R: Ruleset> Accepted<R> {
    pub fn plan(&self) -> Option<&Plan<R>> {
        match self {
            Self::Unprompted(_, plan) => Some(plan),
            Self::Answer(_, plan) => plan.as_ref(),
            Self::Order(_) | Self::Talk(..) | Self::Roll(..) | Self::Ruling { .. } => None,
        }
    }

    pub fn cost(&self) -> Cost {
        self.plan().map(|plan| plan.cost.clone()).unwrap_or_default()
    }
}

impl<R: Ruleset> Fight<R> {
    pub fn judge(
        &self,
        submission: &Submission<R>,
        caller: Caller,
    ) -> Result<Accepted<R>, Refusal> {
        let verdict = self.judge_unbounded(submission, caller);
        caller.effort.must_remain().and(verdict)
    }

    /// Once the effort is spent, its verdict means nothing.
    fn judge_unbounded(
        &self,
        submission: &Submission<R>,
        caller: Caller,
    ) -> Result<Accepted<R>, Refusal> {
        self.must_be_an_id(submission.actor.as_ref(), caller.seat)?;
        submission.permit(caller)?;
        self.must_be_at(submission.version)?;
        let note = submission.note.as_deref().unwrap_or_default();
        Refusal::within("bytes in a note", note.len(), caller.limits.metadata_bytes)
            .map_err(|r| r.at("/note"))?;
        if let Action::Order(order) = &submission.action {
            submission.takes_no_faces()?;
            return Ok(Accepted::Order(order.clone()));
        }
        let stranger = submission.actor.as_ref().filter(|id| self.state.get(id).is_none());
        let is_known =
            || stranger.map_or(Ok(()), |actor| Err(unknown_combatant(actor).at("/actor")));
        if let Action::Common(CommonAction::Say { words }) = &submission.action {
            submission.takes_no_faces().and_then(|()| is_known())?;
            return Ok(Accepted::Talk(self.speaker(submission, caller.seat), words.clone()));
        }
        self.state.progress.status.must_be_active()?;
        is_known()?;
        let open = self.pending.prompts();
        let Some(key) = submission.prompt else { return self.route(submission, &open, caller) };
        let Some(prompt) = open.iter().find(|prompt| prompt.key == key) else {
            return Err(self.closed_prompt_refusal(key, submission, caller));
        };
        match (prompt.actor(), &submission.actor) {
            (None, _) => caller.must_be_gm("answer a ruling")?,
            (Some(asked), _) => caller.must_control(asked)?,
        }
        if submission.actor.is_some() && submission.actor.as_ref() != prompt.actor() {
            return Err(refusal!(Code::INVALID, "That prompt is for someone else.").at("/actor"));
        }
        self.judge_answer(prompt, submission, caller).map_err(|refusal| match prompt.actor() {
            Some(actor) if refusal.code == Code::NOT_TRIGGERED => {
                self.missed_offer(actor, &submission.action).unwrap_or(refusal)
            }
            _ => refusal,
        })
    }

    /// Tells a player who gives its own combatant's name, who would otherwise only hear that it may not.
    fn must_be_an_id(&self, actor: Option<&Id>, seat: Seat) -> Result<(), Refusal> {
        let Some(given) = actor.filter(|id| !seat.controls(id)) else { return Ok(()) };
        let mut own = self.state.combatants().filter(|one| seat.controls(&one.id));
        own.find(|one| one.name.to_lowercase() == given.to_lowercase()).map_or(Ok(()), |one| {
            Err(Refusal {
                code: Code::FORBIDDEN,
                ..unknown_combatant(given).meaning(&one.id).at("/actor")
            })
        })
    }

    /// A player with one combatant speaks in its name.
    fn speaker(&self, submission: &Submission<R>, seat: Seat) -> Option<Id> {
        match (&submission.actor, seat) {
            (None, Seat::Player([only])) => self.state.get(only).map(|one| one.id.clone()),
            (actor, _) => actor.clone(),
        }
    }

    /// Finds what a submission that names no prompt is meant for.
    fn route(
        &self,
        submission: &Submission<R>,
        open: &[OpenPrompt],
        caller: Caller,
    ) -> Result<Accepted<R>, Refusal> {
        let Submission { action, force, .. } = submission;
        let actor = self.implied_actor(submission, open, caller.seat)?;
        let mut refused = None;
        for prompt in open.iter().filter(|prompt| prompt.actor() == actor.as_ref()) {
            match self.judge_answer(prompt, submission, caller) {
                Ok(accepted) => return Ok(accepted),
                Err(refusal) if refusal.code == Code::NOT_TRIGGERED && !action.is_pass() => {}
                Err(refusal) => drop(refused.get_or_insert(refusal)),
            }
        }
        if let Some(refusal) = refused {
            return Err(refusal);
        }
        let Some(actor) = actor.filter(|_| !action.only_answers()) else {
            return Err(self.nothing_to_answer(submission, open));
        };
        match self.plan_unprompted(&actor, action, caller, *force) {
            Ok(plan) if open.is_empty() || *force => {
                self.accept_faces(plan.roll.as_ref(), submission, caller)?;
                Ok(Accepted::Unprompted(actor, plan))
            }
            verdict => Err(self.mistimed_refusal(&actor, action, verdict.err(), open)),
        }
    }

    /// The actor that is named, or else the only one who can be meant. None stands for the GM.
    fn implied_actor(
        &self,
        submission: &Submission<R>,
        open: &[OpenPrompt],
        seat: Seat,
    ) -> Result<Option<Id>, Refusal> {
        let action = &submission.action;
        if submission.actor.is_some() || matches!(action, Action::Common(CommonAction::Rule { .. }))
        {
            return Ok(submission.actor.clone());
        }
        let is_roll = matches!(action, Action::Common(CommonAction::Roll {}));
        let fitting = open.iter().filter(|prompt| matches!(prompt.asks, Asks::Roll(_)) == is_roll);
        let mut meant: Vec<_> = fitting.filter_map(OpenPrompt::actor).cloned().collect();
        if open.is_empty() && !action.only_answers() {
            meant = self.state.turn();
        }
        meant.retain(|id| seat.controls(id));
        meant.dedup();
        match (meant.as_slice(), seat) {
            ([only], _) => Ok(Some(only.clone())),
            ([], Seat::Player([only])) if self.state.get(only).is_some() => Ok(Some(only.clone())),
            ([], Seat::Gm) if action.only_answers() => Ok(None),
            _ => Err(refusal!(Code::INVALID, "Say who acts, in `actor`.").at("/actor")),
        }
    }

    fn judge_answer(
        &self,
        prompt: &OpenPrompt,
        submission: &Submission<R>,
        caller: Caller,
    ) -> Result<Accepted<R>, Refusal> {
        match (prompt.asks, &submission.action) {
            (Asks::Answer(actor, _), action) => {
                let plan = match action.is_pass() {
                    true => {
                        self.plan_default(prompt.depth, actor, caller.effort).map(|(_, plan)| plan)
                    }
                    false => Some(self.plan_answer(
                        prompt.depth,
                        actor,
                        action,
                        caller,
                        submission.force,
                    )?),
                };
                self.accept_faces(
                    plan.as_ref().and_then(|plan| plan.roll.as_ref()),
                    submission,
                    caller,
                )?;
                Ok(Accepted::Answer(prompt.key, plan))
            }
            (Asks::Roll(request), Action::Common(CommonAction::Roll {})) => Ok(Accepted::Roll(
                prompt.key,
                self.accept_faces(Some(request), submission, caller)?,
            )),
            (Asks::Roll(request), _) => {
                let (code, actor) = (Code::NOT_TRIGGERED, &request.by);
                Err(refusal!(code, "{actor} has dice to roll; answer with `roll`.", actor = actor))
            }
            (Asks::Ruling(question), _) => self.judge_ruling(prompt, question, submission),
        }
    }

    fn judge_ruling(
        &self,
        prompt: &OpenPrompt,
        question: &Question,
        submission: &Submission<R>,
    ) -> Result<Accepted<R>, Refusal> {
        let (choice, amount, effects) = match &submission.action {
            Action::Common(CommonAction::Rule { choice, amount, effects }) => {
                (choice.as_ref(), *amount, effects.clone())
            }
            Action::Common(CommonAction::Pass {}) => (None, None, Vec::new()),
            _ => {
                return Err(refusal!(
                    Code::NOT_TRIGGERED,
                    "The GM answers that prompt with `rule`."
                ));
            }
        };
        submission.takes_no_faces()?;
        if let Some(unknown) = choice.filter(|choice| !question.choices.contains(choice)) {
            let known = question.choices.iter().map(|choice| &**choice);
            return Err(Refusal::unknown("choice", unknown, known).at("/action/choice"));
        }
        let amount = question.accept(amount).map_err(|refusal| refusal.at("/action/amount"))?;
        if !effects.is_empty() {
            let checked = Vocabulary::of(&self.state)
                .validate_effects(&effects, Setting { has_target: true, ..Setting::default() });
            checked.map_err(|refusal| refusal.at("/action/effects"))?;
        }
        let choice = choice.or(question.choices.first()).cloned().unwrap_or_else(|| "done".into());
        Ok(Accepted::Ruling { key: prompt.key, choice, amount, effects })
    }

    fn accept_faces(
        &self,
        roll: Option<&RollRequest>,
        submission: &Submission<R>,
        caller: Caller,
    ) -> Result<Option<Vec<u8>>, Refusal> {
        let (Some(faces), Some(roll)) = (&submission.faces, roll) else {
            return submission.takes_no_faces().map(|()| None);
        };
        if self.state.dice_mode(&roll.by) == DiceMode::Server {
            caller
                .must_be_gm("enter faces where the server rolls")
                .map_err(|refusal| refusal.at("/faces"))?;
        }
        roll.accept(faces).map(Some)
    }
}

impl<R: Ruleset> Submission<R> {
    fn permit(&self, caller: Caller) -> Result<(), Refusal> {
        let is_talk = matches!(self.action, Action::Common(CommonAction::Say { .. }));
        let reserved = [
            (matches!(caller.seat, Seat::Player([])) && !is_talk, "act without a combatant"),
            (matches!(self.action, Action::Order(_)), "give orders"),
            (matches!(self.action, Action::Common(CommonAction::Rule { .. })), "answer a ruling"),
            (self.force, "force an action"),
            (self.note.is_some(), "add a note"),
        ];
        reserved
            .iter()
            .filter(|(used, _)| *used)
            .try_for_each(|(_, what)| caller.must_be_gm(what))?;
        self.actor.iter().try_for_each(|actor| caller.must_control(actor))
    }

    fn takes_no_faces(&self) -> Result<(), Refusal> {
        if self.faces.is_none() {
            return Ok(());
        }
        let action = &self.action.name();
        Err(refusal!(Code::BAD_DICE, "{action} has no roll for these faces.", action = action)
            .at("/faces"))
    }
}

impl Question {
    fn accept(&self, amount: Option<i32>) -> Result<Option<i32>, Refusal> {
        match (self.amount, amount) {
            (None, Some(_)) => Err(refusal!(Code::INVALID, "This ruling takes no amount.")),
            (Some(range), Some(given)) if !(range.min..=range.max).contains(&given) => {
                Err(refusal!(
                    Code::INVALID,
                    "The amount must be from {min} to {max}.",
                    min = range.min,
                    max = range.max
                ))
            }
            (range, given) => Ok(given.or(range.map(|range| range.default))),
        }
    }
}
