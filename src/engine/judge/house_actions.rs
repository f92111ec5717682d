//! Judging and listing custom and improvised actions.

use super::{
    check::{Check, Occasion, Plan},
    menu::Menu,
};
use crate::engine::{
    model::{Action, CommonAction, HouseAction, IMPROVISE, Invitation},
    primitives::{Code, Cost, Id, Label, Name, Refusal, refusal},
    rules::{CustomAction, Effect, Relation},
    ruleset::Ruleset,
    validate::Vocabulary,
};

impl<R: Ruleset> Check<'_, R> {
    pub(super) fn plan_house(&self, action: &CommonAction) -> Result<Plan<R>, Refusal> {
        match action {
            CommonAction::Custom { id, target } => self.plan_custom(id, target.as_ref()),
            CommonAction::Improvise { description, target, cost, traits, check }
                if !matches!(self.occasion, Occasion::Answer { .. }) =>
            {
                let deed = HouseAction {
                    name: IMPROVISE.into(),
                    actor: self.actor.id.clone(),
                    target: target.clone(),
                    cost: cost.clone().unwrap_or_else(R::ordinary_cost),
                    traits: traits.clone(),
                    range: None,
                    check: check.clone(),
                    effects: [(
                        "always".into(),
                        vec![Effect::AskGm { question: description.clone() }],
                    )]
                    .into(),
                };
                self.plan_improvised(deed, description)
            }
            _ => Err(self.not_triggered(action.into())),
        }
    }

    fn plan_improvised(&self, deed: HouseAction, description: &Label) -> Result<Plan<R>, Refusal> {
        Vocabulary::validate_improvised(self.actor, &deed)
            .map_err(|refusal| refusal.at("/action"))?;
        Ok(Plan { description: Some(description.clone()), ..self.plan_house_action(deed)? })
    }

    fn plan_custom(&self, id: &Name, target: Option<&Id>) -> Result<Plan<R>, Refusal> {
        let own = || self.state.custom_actions(self.actor);
        let Some(rule) = own().find(|rule| rule.id == *id) else {
            return Err(
                Refusal::unknown("custom action", id, own().map(|rule| &*rule.id)).at("/action/id")
            );
        };
        let offered = match self.occasion {
            Occasion::Unprompted => rule.trigger.is_none(),
            Occasion::Granted => true,
            Occasion::Answer { .. } => false,
        };
        self.require(offered, || self.not_triggered(id))?;
        let deed = HouseAction {
            name: id.clone(),
            actor: self.actor.id.clone(),
            target: self.aim(rule, target)?,
            cost: rule.cost.clone(),
            traits: rule.traits.clone(),
            range: rule.range,
            check: rule.check.clone(),
            effects: rule.effects.clone(),
        };
        let plan = self.plan_house_action(deed)?;
        if let Some(needed) = &rule.requires {
            self.require(self.actor.has(needed), || {
                let (code, actor) = (Code::REQUIREMENT_UNMET, &self.actor.id);
                refusal!(
                    code,
                    "{action} needs {actor} to be {condition}.",
                    action = id,
                    actor = actor,
                    condition = needed
                )
            })?;
        }
        Ok(plan)
    }

    fn aim(&self, rule: &CustomAction, target: Option<&Id>) -> Result<Option<Id>, Refusal> {
        let (action, code) = (&rule.id, Code::INVALID_TARGET);
        match (rule.target, target) {
            (None, None) => Ok(None),
            (Some(Relation::Owner), None) => Ok(Some(self.actor.id.clone())),
            (None, Some(_)) => Err(refusal!(code, "{action} takes no target.", action = action)),
            (Some(_), None) => Err(refusal!(code, "{action} needs a target.", action = action)),
            (Some(relation), Some(id)) => {
                self.require(relation.holds(self.actor, self.combatant(id)?), || {
                    refusal!(
                        code,
                        "{action} cannot be aimed at {target}.",
                        action = action,
                        target = id
                    )
                })?;
                Ok(Some(id.clone()))
            }
        }
    }

    fn plan_house_action(&self, deed: HouseAction) -> Result<Plan<R>, Refusal> {
        let target = deed.target.as_ref().map(|id| self.combatant(id)).transpose()?;
        let attack = target.is_some_and(|target| target.is_enemy_of(self.actor));
        let (name, targets) = (Some(deed.name.clone()), deed.target.iter().cloned().collect());
        Ok(Plan { name, targets, attack, ..R::check_house_action(self, deed)? })
    }

    /// Refuses an action that a custom condition forbids. A game asks this for the parts of one.
    pub fn house_conditions_allow(&self, action: &Name) -> Result<(), Refusal> {
        let mut held = self.state.house_conditions(self.actor);
        let Some(rule) = held.find(|rule| rule.forbids.contains(action)) else { return Ok(()) };
        self.require(false, || {
            let (code, actor) = (Code::CONDITION_FORBIDS, &self.actor.id);
            refusal!(
                code,
                "{actor} cannot use {action} while {condition}.",
                actor = actor,
                action = action,
                condition = &rule.id
            )
        })
    }

    pub(super) fn house_menu(&self, invited: &Invitation, menu: &mut Menu<R>) {
        let unprompted = matches!(self.occasion, Occasion::Unprompted);
        for rule in self.state.custom_actions(self.actor) {
            if !(unprompted && rule.trigger.is_none() || invited.custom.contains(&rule.id)) {
                continue;
            }
            let aimed =
                |target| Action::Common(CommonAction::Custom { id: rule.id.clone(), target });
            let Some(relation) = rule.target else {
                menu.propose(None, vec![aimed(None)]);
                continue;
            };
            let mut targets: Vec<_> =
                self.state.combatants().filter(|c| relation.holds(self.actor, c)).collect();
            targets.sort_by_key(|target| Some(&target.id) != invited.provoker.as_ref());
            menu.propose(
                Some("target"),
                targets.iter().map(|t| aimed(Some(t.id.clone()))).collect(),
            );
        }
        if unprompted || invited.built_in.iter().any(|name| name == IMPROVISE) {
            self.propose_improvising(menu);
        }
    }

    /// One form is enough, but it must be a legal one if any is: so also from each part of the
    /// turn's budget, free, and with each trait.
    fn propose_improvising(&self, menu: &mut Menu<R>) {
        let improvise = |cost: Option<Cost>, traits: Vec<Name>| {
            let description = "Something else".into();
            Action::Common(CommonAction::Improvise {
                description,
                target: None,
                cost,
                traits,
                check: None,
            })
        };
        let traits = R::CATALOG.traits.iter().map(|topic| vec![topic.name.into()]);
        let traits = std::iter::once(Vec::new()).chain(traits);
        let from_budget = R::CATALOG.turn_pools.iter().map(|pool| Some(Cost::of(pool, 1)));
        let costs = std::iter::once(None).chain(from_budget).chain([Some(Cost::default())]);
        let forms = traits
            .flat_map(|traits| costs.clone().map(move |cost| improvise(cost, traits.clone())));
        menu.propose(None, forms.collect());
    }
}
