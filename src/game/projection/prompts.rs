//! Open prompts, as one viewer may have them.

use super::{Projection, options::Answers, time};
use crate::{
    engine::{
        effects::EFFECT_TOPIC,
        model::{Asks, OpenPrompt, Question, Trigger},
        primitives::{Die, Name},
        ruleset::Ruleset,
    },
    wire::{Prompt, TriggerView, fill, one_line},
};

impl<R: Ruleset> Projection<'_, R> {
    /// Nothing, for what a hidden combatant does to nobody in sight.
    pub fn trigger(&self, trigger: &Trigger) -> Option<TriggerView> {
        let (actor, targets) =
            (self.sight.mask(Some(&trigger.actor)), self.sight.filter(&trigger.targets));
        (actor.is_some() || !targets.is_empty()).then(|| TriggerView {
            actor,
            action: trigger.action.clone(),
            targets,
        })
    }

    /// Nothing, for a hidden combatant's.
    pub fn prompt(&self, open: &OpenPrompt) -> Option<Prompt> {
        if open.actor().is_some_and(|actor| !self.sight.sees(actor)) {
            return None;
        }
        let item = self.version.fight.pending.stack.get(open.depth)?;
        let cause = item.trigger.as_ref().and_then(|trigger| self.trigger(trigger));
        let answers = self.answers(open);
        let abridged = answers.pass.is_some() && self.caller.effort.is_low();
        let ending = if abridged { ".".into() } else { alternatives(&answers) };
        let text = one_line(self.prompt_text(open, cause.as_ref(), ending));
        let default = answers.default.clone();
        let mut prompt = Prompt {
            id: self.version.prompt_id(open.key),
            actor: open.actor().cloned(),
            kind: open.kind(),
            text,
            trigger: cause.unwrap_or_else(|| TriggerView {
                actor: None,
                action: subject(open),
                targets: Vec::new(),
            }),
            options: answers.into_options().collect(),
            abridged,
            default,
            deadline: self.version.entry.clocks.prompt(open.key).map(time),
            purpose: None,
            dice: None,
            topic: None,
            amount: None,
        };
        match open.asks {
            Asks::Roll(request) => {
                prompt.purpose = Some(request.purpose.clone());
                prompt.dice = self.sight.knows_numbers(&request.by).then(|| request.dice.clone());
            }
            Asks::Ruling(question) if self.sight.seat.is_gm() => {
                (prompt.topic, prompt.amount) = (Some(question.topic.clone()), question.amount);
            }
            Asks::Ruling(_) | Asks::Answer(..) => {}
        }
        Some(prompt)
    }

    fn prompt_text(
        &self,
        open: &OpenPrompt,
        cause: Option<&TriggerView>,
        ending: String,
    ) -> String {
        let sight = &self.sight;
        match open.asks {
            Asks::Answer(actor, window) => {
                let waiting = match cause {
                    Some(TriggerView { actor: Some(by), action, targets }) => {
                        format!("{}'s {}{}", sight.name(by), action.title(), self.on(targets))
                    }
                    Some(TriggerView { actor: None, action, targets }) => {
                        format!("{}{}", action.title(), self.on(targets))
                    }
                    None => "The table".into(),
                };
                format!(
                    "{waiting} waits for {}'s {}{ending}",
                    sight.name(actor),
                    R::CATALOG.answer_noun(&window.kind)
                )
            }
            Asks::Roll(request) => {
                let dice = if sight.knows_numbers(&request.by) {
                    dice_text(&request.dice)
                } else {
                    "the dice".into()
                };
                format!("{}: roll {dice} for {}.", sight.name(&request.by), request.purpose.words())
            }
            Asks::Ruling(question) if sight.seat.is_gm() => self.question_text(question, cause),
            Asks::Ruling(_) => "The table is waiting for the GM's ruling.".into(),
        }
    }

    fn question_text(&self, question: &Question, cause: Option<&TriggerView>) -> String {
        let wording = match R::CATALOG.questions.iter().find(|topic| question.topic == topic.name) {
            Some(topic) => topic.summary,
            None if question.topic == EFFECT_TOPIC => "What comes of what {actor} does?",
            None => "How do you rule?",
        };
        let actor = self.sight.name_of(cause.and_then(|cause| cause.actor.as_ref()));
        let target = cause
            .and_then(|cause| cause.targets.first())
            .map_or("the target", |id| self.sight.name(id));
        let total = question.total.map(|total| total.to_string()).unwrap_or_default();
        let text = fill(wording, &[("actor", actor), ("target", target), ("total", &total)]);
        question.text.iter().fold(text, |text, words| format!("{text} “{words}”"))
    }
}

/// `: Dodge or Shield Block?`, or a full stop for a viewer with no answers or too many to say.
fn alternatives(answers: &Answers) -> String {
    const MOST: usize = 5;

    let mut labels: Vec<&str> = answers.actions.iter().map(|option| &*option.label).collect();
    // Where a pass means some listed action, it is no alternative of its own.
    if answers.pass.as_ref().is_some_and(|pass| pass.submission == answers.default) {
        labels.push("pass");
    }
    match labels.split_last() {
        Some((last, rest)) if (1..MOST).contains(&rest.len()) => {
            format!(": {} or {last}?", rest.join(", "))
        }
        _ => ".".into(),
    }
}

/// What stands for the action where a prompt has none, or none that the viewer can see.
fn subject(open: &OpenPrompt) -> Name {
    match open.asks {
        Asks::Roll(request) => request.purpose.clone(),
        Asks::Answer(..) | Asks::Ruling(_) => open.kind(),
    }
}

/// `2d12 + 1d12 (luck)`
fn dice_text(dice: &[Die]) -> String {
    let group = |run: &[Die]| {
        let die = run.first()?;
        let role = die.role.iter().map(|role| format!(" ({})", role.words())).collect::<String>();
        Some(format!("{}d{}{role}", run.len(), die.sides))
    };
    dice.chunk_by(|a, b| a == b).filter_map(group).collect::<Vec<_>>().join(" + ")
}
