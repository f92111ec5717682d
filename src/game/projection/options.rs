//! What a viewer may submit, and why not the rest.

use indexmap::IndexMap;
use serde_json::Value;

use super::Projection;
use crate::{
    engine::{
        self,
        judge::{LegalAction, Variant},
        model::{Action, Asks, Combatant, CommonAction, OpenPrompt, PromptKey, Status},
        primitives::{Cost, Effort, Id, Name, Slot, no_such_combatant},
        rules::{CustomAction, Passive},
        ruleset::Ruleset,
    },
    wire::{ActionOption, Assume, Choice, Options, Problem, Submission, Unavailable, one_line},
};

/// What a viewer may answer one prompt with.
pub struct Answers {
    pub actions: Vec<ActionOption>,
    pub pass: Option<ActionOption>,
    /// What is submitted when the deadline passes.
    pub default: Submission,
}

impl Answers {
    pub fn into_options(self) -> impl Iterator<Item = ActionOption> {
        self.actions.into_iter().chain(self.pass)
    }
}

impl<R: Ruleset> Projection<'_, R> {
    pub fn options(mut self, only: Option<&Id>, odds: Option<Assume>) -> Result<Options, Problem> {
        self.caller.effort = self.meter.for_options();
        let only = only.map(|id| self.version.meant_by(id, self.caller));
        let fight = &self.version.fight;
        if let Some(id) = only
            .filter(|id| fight.state.get(id).is_none_or(|combatant| !self.sight.shows(combatant)))
        {
            return Err(no_such_combatant(id).into());
        }
        only.iter().try_for_each(|id| self.caller.must_control(id))?;
        let mut menu = Options {
            version: fight.version,
            options: Vec::new(),
            unavailable: Vec::new(),
            abridged: false,
        };
        if fight.state.progress.status != Status::Active || self.viewer.read_only {
            return Ok(menu);
        }
        let open = fight.pending.prompts();
        let wanted = |actor: Option<&Id>| only.is_none() || actor == only;
        menu.options.extend(
            open.iter()
                .filter(|prompt| wanted(prompt.actor()))
                .flat_map(|prompt| self.answers(prompt).into_options()),
        );
        // Those whose turn it is come first, so that the first option is the likeliest.
        let mut actors: Vec<_> = fight
            .state
            .combatants()
            .filter(|c| wanted(Some(&c.id)) && self.caller.seat.controls(&c.id))
            .collect();
        actors.sort_by_key(|actor| !fight.state.has_turn(actor));
        for actor in actors {
            self.list_actor(actor, &open, &mut menu);
        }
        menu.abridged = self.caller.effort.is_low();
        if let Some(assume) = odds {
            self.add_chances(&mut menu.options, assume);
        }
        Ok(menu)
    }

    fn list_actor(&self, actor: &Combatant<R>, open: &[OpenPrompt], menu: &mut Options) {
        let (fight, id) = (&self.version.fight, &actor.id);
        let own = fight.list_unprompted(id, self.caller);
        let (mut named, mut grey) = (Vec::new(), Vec::new());
        for prompt in open
            .iter()
            .filter(|prompt| matches!(prompt.asks, Asks::Answer(asked, _) if asked == id))
        {
            let answers = fight.list_answers(prompt.depth, id, self.caller, true);
            named.extend(answers.legal.iter().map(|answer| answer.action.name()));
            grey.extend(answers.refused.into_iter().map(|(action, _)| action));
        }
        for listed in own.legal.into_iter().take_while(|_| !self.caller.effort.is_spent()) {
            if open.is_empty() {
                named.push(listed.action.name());
                menu.options.push(self.option(id, None, listed));
            } else {
                grey.push(listed.action);
            }
        }
        for action in grey.into_iter().chain(own.refused.into_iter().map(|(action, _)| action)) {
            let (kind, name) = (action.kind(), action.name());
            if named.contains(&name) {
                continue;
            }
            self.caller.effort.spend(Effort::DETAIL + open.len());
            // The reason is asked of the very path that a submission takes.
            let verdict =
                fight.judge(&engine::judge::Submission::new(Some(id), action, None), self.caller);
            if self.caller.effort.is_spent() {
                return;
            }
            if let Err(refusal) = verdict {
                let Problem { code, detail, .. } = self.problem(&refusal);
                menu.unavailable.push(Unavailable {
                    actor: id.clone(),
                    kind,
                    id: (name != kind).then(|| name.clone()),
                    code,
                    detail,
                });
            }
            named.push(name);
        }
    }

    /// A prompt's options, if the viewer may answer it now, and its default.
    pub fn answers(&self, open: &OpenPrompt) -> Answers {
        let (fight, prompt) = (&self.version.fight, Some(open.key));
        let plain = |label: &str, action: Action<R>| ActionOption {
            label: label.into(),
            name: label.into(),
            cost: Cost::default(),
            submission: self.submission(open.actor(), &action, prompt),
            choices: IndexMap::new(),
            description: None,
            max_targets: None,
            area: None,
            caught: None,
            chances: None,
        };
        let mut default = self.submission(open.actor(), &open.default_action(), prompt);
        let entitled =
            open.actor().map_or(self.caller.seat.is_gm(), |actor| self.caller.seat.controls(actor));
        if !entitled || fight.state.progress.status != Status::Active {
            return Answers { actions: Vec::new(), pass: None, default };
        }
        let actions = match open.asks {
            Asks::Roll(_) => {
                let actions = vec![plain("Roll", open.default_action())];
                return Answers { actions, pass: None, default };
            }
            Asks::Ruling(question) => {
                let rule = |choice: &Name| {
                    let (choice, amount) =
                        (Some(choice.clone()), question.amount.map(|amount| amount.default));
                    Action::Common(CommonAction::Rule { choice, amount, effects: Vec::new() })
                };
                question.choices.iter().map(|choice| plain(&choice.title(), rule(choice))).collect()
            }
            Asks::Answer(actor, _) => {
                let legal = fight.list_answers(open.depth, actor, self.caller, false).legal;

                let fallback = fight
                    .plan_default(open.depth, actor, self.caller.effort)
                    .map(|(action, _)| action);
                if let Some(action) =
                    fallback.filter(|action| legal.iter().any(|listed| listed.action == *action))
                {
                    default = self.submission(Some(actor), &action, prompt);
                }
                legal
                    .into_iter()
                    .take_while(|_| !self.caller.effort.is_spent())
                    .map(|listed| self.option(actor, prompt, listed))
                    .collect()
            }
        };
        Answers { actions, pass: Some(plain("Pass", Action::PASS)), default }
    }

    fn submission(
        &self,
        actor: Option<&Id>,
        action: &Action<R>,
        prompt: Option<PromptKey>,
    ) -> Submission {
        let prompt = prompt.map(|key| self.version.prompt_id(key));
        Submission {
            actor: actor.cloned(),
            action: Slot::of(action),
            prompt,
            version: None,
            faces: None,
            force: None,
            note: None,
        }
    }

    fn option(
        &self,
        actor: &Id,
        prompt: Option<PromptKey>,
        listed: LegalAction<R>,
    ) -> ActionOption {
        self.caller.effort.spend(Effort::OPTION);
        let LegalAction { action, cost, targets, caught, using, choices, .. } = listed;
        let choices = choices.map(|(field, variants)| {
            (
                field,
                variants
                    .into_iter()
                    .filter_map(|variant| self.choice(field, variant, &cost))
                    .collect::<Vec<_>>(),
            )
        });
        let others: Vec<_> = targets.into_iter().filter(|target| target != actor).collect();
        let offering = self.offering(actor, &action, &using);
        let lead = offering
            .filter(|rule| !rule.triggers.is_empty())
            .map(|rule| format!("{}: ", rule.title()));
        let name = one_line(lead.unwrap_or_default() + &self.label(actor, &action));
        let rule = self.custom_action(actor, &action);
        let said = offering
            .filter(|offer| rule.is_none() || !offer.triggers.is_empty())
            .into_iter()
            .chain(self.options_bought(actor, &action))
            .map(|option| &option.description)
            .chain(rule.map(|rule| &rule.description));
        let said: Vec<_> = said.flatten().map(|words| &**words).collect();
        self.caller.effort.spend(said.iter().map(|words| words.len()).sum());
        ActionOption {
            label: one_line(format!("{name}{}", self.on(&others))),
            name,
            description: (!said.is_empty()).then(|| said.join(" ")),
            max_targets: rule.and_then(|rule| rule.max_targets),
            area: rule.and_then(|rule| rule.area),
            caught: caught.map(|ids| self.sight.filter(&ids)),
            chances: None,
            submission: self.submission(Some(actor), &action, prompt),
            cost,
            choices: choices.into_iter().filter(|(_, choices)| !choices.is_empty()).collect(),
        }
    }

    pub fn label(&self, actor: &Id, action: &Action<R>) -> String {
        let own = match action {
            Action::Game(action, _) => R::label(action),
            _ => self
                .custom_action(actor, action)
                .and_then(|rule| rule.name.as_ref().map(ToString::to_string)),
        };
        let mut label = own.unwrap_or_else(|| action.name().title());
        if let Action::Common(CommonAction::Custom { paid: Some(paid @ 2..), .. }) = action {
            label += &format!(" ×{paid}");
        }
        for option in self.options_bought(actor, action) {
            label += &format!(
                " {} {}",
                if label.contains(" with ") { "and" } else { "with" },
                option.title()
            );
        }
        label
    }

    fn custom_action(&self, actor: &Id, action: &Action<R>) -> Option<&CustomAction> {
        let (state, actor) = (self.sight.state, self.sight.find(actor)?);
        match action {
            Action::Common(CommonAction::Custom { id, .. }) => state.custom_action(actor, id),
            Action::Game(action, _) => R::rule_of(state, actor, action),
            _ => None,
        }
    }

    /// The passive that offers an action as this answer, or else teaches it.
    fn offering(&self, actor: &Id, action: &Action<R>, using: &[Name]) -> Option<&Passive> {
        let all = self
            .sight
            .state
            .house_passives(self.sight.find(actor)?)
            .filter(|rule| rule.offers.iter().any(|name| name == action.kind()));
        all.filter(|rule| rule.triggers.is_empty() || using.contains(&rule.id))
            .min_by_key(|rule| rule.triggers.is_empty())
    }

    fn options_bought(&self, actor: &Id, action: &Action<R>) -> impl Iterator<Item = &Passive> {
        action.using().iter().filter_map(|id| {
            self.sight.state.passives(self.sight.find(actor)?).find(|rule| rule.id == *id)
        })
    }

    fn choice(&self, field: &str, variant: Variant<R>, usual: &Cost) -> Option<Choice> {
        let value = serde_json::to_value(&variant.action).ok()?.get_mut(field)?.take();
        let own = match (&variant.action, &value) {
            (Action::Game(action, _), Value::Object(_) | Value::Array(_)) => {
                R::choice_label(action, &self.sight)
            }
            _ => None,
        };
        let caught = variant.caught.map(|ids| self.sight.filter(&ids));
        let catches = caught
            .as_ref()
            .filter(|ids| field == "at" && !ids.is_empty())
            .map(|ids| format!(":{}", self.on(ids)))
            .unwrap_or_default();
        Some(Choice {
            caught,
            label: one_line(own.unwrap_or_else(|| self.describe(&value)) + &catches),
            value,
            cost: Some(variant.cost).filter(|cost| cost != usual),
            movement: variant.movement,
            provokes: variant.movement.map(|_| self.sight.filter(&variant.provokes)),
        })
    }

    fn describe(&self, value: &Value) -> String {
        match value {
            Value::String(text) => match self.sight.find(&text.as_str().into()) {
                Some(combatant) => combatant.name.to_string(),
                None => Name::from(text.as_str()).title(),
            },
            Value::Array(items) => {
                items.iter().map(|item| self.describe(item)).collect::<Vec<_>>().join("; ")
            }
            Value::Object(fields) => {
                fields.values().map(|item| self.describe(item)).collect::<Vec<_>>().join(", ")
            }
            other => other.to_string(),
        }
    }
}
