//! Judging and listing custom and improvised actions.

use super::{
    check::{Check, Occasion, Plan},
    menu::Listing,
};
use crate::engine::{
    model::{Action, CommonAction, HouseAction, IMPROVISE, Invitation},
    primitives::{Code, Cost, Id, Label, Name, Refusal, refusal},
    rules::{CustomAction, CustomTrigger, Effect, Happening, Relation},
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
        self.effort.charge(self.state.rules_effort(self.actor))?;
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
        self.effort.charge(deed.effort())?;
        let though_down = self.answers_own_fall(rule);
        let plan = Check { occasion: self.occasion.clone(), though_down, ..*self }
            .plan_house_action(deed)?;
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

    /// Whether the rule waits for the actor to gain a condition that would otherwise keep it from acting.
    fn answers_own_fall(&self, rule: &CustomAction) -> bool {
        let Some(CustomTrigger::Event {
            event: Happening::ConditionGained,
            name: Some(name),
            to: None | Some(Relation::Owner),
        }) = &rule.trigger
        else {
            return false;
        };
        R::CATALOG.conditions.iter().any(|info| info.disables && *name == info.name)
            && self.actor.has(name)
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

    pub(super) fn list_house_actions(
        &self,
        invited: &Invitation,
        brief: bool,
        listing: &mut Listing<R>,
    ) {
        let unprompted = matches!(self.occasion, Occasion::Unprompted);
        if !unprompted && invited.is_empty() {
            return;
        }
        let provoker = invited.provoker.as_ref().and_then(|id| self.state.get(id));
        let others =
            self.state.combatants().filter(|other| Some(&other.id) != invited.provoker.as_ref());
        for rule in self.state.custom_actions(self.actor) {
            if !(unprompted && rule.trigger.is_none() || invited.custom.contains(&rule.id)) {
                continue;
            }
            let aimed =
                |target| Action::Common(CommonAction::Custom { id: rule.id.clone(), target });
            let Some(relation) = rule.target else {
                self.sift(None, [aimed(None)], Vec::new(), brief, listing);
                continue;
            };
            let targets = provoker
                .into_iter()
                .chain(others.clone())
                .filter(|target| relation.holds(self.actor, target));
            let actions = targets.map(|target| aimed(Some(target.id.clone())));
            self.sift(Some("target"), actions, Vec::new(), brief, listing);
        }
        if unprompted || invited.built_in.iter().any(|name| name == IMPROVISE) {
            self.list_improvising(listing);
        }
    }

    /// One form is enough, but it must be a legal one if any is: so also from each part of the
    /// turn's budget, free, and with each trait.
    fn list_improvising(&self, listing: &mut Listing<R>) {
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
        self.sift(None, forms, Vec::new(), true, listing);
    }
}
