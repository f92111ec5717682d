//! The moves of automatic combatants, which the game's policy chooses.

use super::weighing::Choice;
use crate::engine::{
    judge::Plan,
    model::{Action, Agent, Answer, Asks, CoreEvent, Fight, OpenPrompt, Status},
    primitives::{Code, Cost, Id, Refusal, refusal},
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
        let rules = everyone || self.state.table_settings().automatic_rulings;
        if self.state.progress.status != Status::Active
            || !rules && !self.state.combatants().any(|c| c.profile.automatic)
        {
            return None;
        }
        let prompts = self.pending.prompts();
        if prompts.is_empty() {
            return self.state.turn().into_iter().find(plays).map(AutomaticMove::Turn);
        }
        prompts
            .into_iter()
            .find(|prompt| prompt.actor().map_or(rules, plays))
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
                let used = &self.fight.pending.free_rules_used;
                match self.fight.consult(&actor, None, caller, |check| check.best_move(used)) {
                    Some(Choice { action, plan }) => {
                        if plan.cost.is_free() && matches!(action, Action::Common(_)) {
                            self.pending().free_rules_used.push(action.name());
                        }
                        self.act(&actor, plan, None);
                    }
                    None => self.idle(&actor, caller),
                }
            }
            AutomaticMove::Prompt(OpenPrompt { key, depth, asks: Asks::Answer(actor, _) }) => {
                let action = self
                    .fight
                    .likely_answer(depth, actor, caller)
                    .map_or(Action::PASS, |(action, _)| action);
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
        let plan = self.fight.consult(actor, None, caller, |check| check.advice(R::idle));
        self.begin_undo_step();
        self.pending().closed.clear();
        self.end_turn_afterwards(actor);
        match plan {
            Some(Choice { plan, .. }) => self.act(actor, Plan { opens_turn: true, ..plan }, None),
            None => self.start_turn(actor),
        }
    }
}

impl<R: Ruleset> Fight<R> {
    /// How the policy answers the window at `depth`, and at what cost. None is a pass.
    pub(in crate::engine) fn likely_answer(
        &self,
        depth: usize,
        actor: &Id,
        caller: Caller,
    ) -> Option<(Action<R>, Cost)> {
        let advice = self.consult(actor, Some(depth), caller, |check| {
            Some(check.with_options(check.advice(R::policy)?))
        });
        let Choice { action, plan } = advice.or_else(|| self.house_answer(depth, actor, caller))?;
        Some((action, plan.cost))
    }

    /// The best custom action on offer, unless it does more harm than good. Failing that, the first of the game's own
    /// that a house rule offers.
    fn house_answer(&self, depth: usize, actor: &Id, caller: Caller) -> Option<Choice<R>> {
        let is_in_place_of_attack = self.pending.takes_any_action(depth);
        // A rule whose worth cannot be told, such as one that asks the GM, is taken at its word.
        let least = if is_in_place_of_attack { 0.0 } else { -0.2 };
        self.consult_house(actor, depth, caller, |check, invited| {
            let rule = check
                .best_rule(invited, 0.0, &[], self.pending.landing())
                .filter(|(_, gain)| *gain > least);
            let is_the_houses = |action: &Action<R>| {
                let mut offering = check.asked.offering(action.kind());
                invited.offers(action)
                    || offering.any(|rule| {
                        check.state.house_passives(check.actor).any(|own| own.id == rule.id)
                    })
            };
            let own = || {
                let mut offered =
                    check.list(invited, true).legal.into_iter().map(|listed| listed.action);
                check
                    .choice(offered.find(|action| {
                        matches!(action, Action::Game(..)) && is_the_houses(action)
                    })?)
                    .filter(|choice| {
                        choice.plan.using.is_empty()
                            || check.can_spare(&Cost::default(), &choice.plan.cost)
                    })
            };
            Some(check.with_options(rule.map(|(choice, _)| choice).or_else(own)?))
        })
    }
}

pub(super) fn nothing_due() -> Refusal {
    refusal!(Code::STALE_VERSION, "Nothing is due.")
}
