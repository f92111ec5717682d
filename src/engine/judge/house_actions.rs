//! Judging custom and improvised actions.

use super::{
    aiming::{Aim, Aimed},
    check::{Check, Occasion, Plan},
};
use crate::engine::{
    effects::Effect,
    model::{
        Circumstances, CommonAction, Deed, Engaged, HouseAction, IMPROVISE, Numbers, Scope, Spread,
    },
    primitives::{Code, Cost, Id, Name, Refusal, RollRequest, refusal},
    rules::{ALWAYS, CustomAction, CustomTrigger, Happening, PAID, RANGE, Relation, TARGETS},
    ruleset::Ruleset,
    validate::Vocabulary,
};

type Judge<'j, R> = &'j dyn Fn(&Check<R>, HouseAction) -> Result<Plan<R>, Refusal>;

impl<R: Ruleset> Check<'_, R> {
    pub(super) fn plan_house(&self, action: &CommonAction) -> Result<Plan<R>, Refusal> {
        match action {
            CommonAction::Custom { id, target, targets, at, paid, .. } => self.plan_custom(
                id,
                Aim { target: target.as_ref(), targets, at: at.as_ref(), spared: &[] },
                paid.unwrap_or(1),
            ),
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
                    effects: [(ALWAYS.into(), vec![Effect::question(description)])].into(),
                    numbers: Numbers::default(),
                    spread: None,
                };
                Vocabulary::validate_improvised(self.actor, &deed)
                    .map_err(|refusal| refusal.at("/action"))?;
                let targets = target.iter().cloned().collect();
                Ok(Plan {
                    description: Some(description.clone()),
                    ..self.plan_house_action(deed, targets, &R::check_house_action)?
                })
            }
            _ => Err(self.not_triggered(action.into())),
        }
    }

    fn plan_custom(&self, id: &Name, aim: Aim, paid: i32) -> Result<Plan<R>, Refusal> {
        self.effort.charge(self.state.rules_effort(self.actor))?;
        let Some(rule) = self.state.custom_action(self.actor, id) else {
            let known = self.state.custom_actions(self.actor).map(|rule| &*rule.id);
            return Err(Refusal::unknown("custom action", id, known).at("/action/id"));
        };
        let offered = match self.occasion {
            Occasion::Unprompted => rule.trigger.is_none(),
            Occasion::Granted => true,
            Occasion::Answer { .. } => false,
        };
        self.require(offered, || self.not_triggered(id))?;
        self.plan_rule(rule, aim, paid, &R::check_house_action)
    }

    /// Aims a rule, and has `judge` hold it to the game's own.
    pub fn plan_rule(
        &self,
        rule: &CustomAction,
        aim: Aim,
        paid: i32,
        judge: Judge<R>,
    ) -> Result<Plan<R>, Refusal> {
        let (id, range) = (&rule.id, self.range_of(rule));
        let Aimed { targets, catch } = self.aim(rule, range, aim)?;
        let mut deed = self.deed_of(rule, range.filter(|_| catch.is_none()), paid);
        let check = Check {
            occasion: self.occasion.clone(),
            though_down: self.answers_own_fall(rule),
            ..*self
        };
        // The game judges only the first target of what it is given.
        for further in targets.iter().skip(1).filter(|_| catch.is_none()) {
            self.effort.charge(self.plan_effort)?;
            judge(&check, HouseAction { target: Some(further.clone()), ..deed.clone() })?;
        }
        (deed.target, deed.effects) = (targets.first().cloned(), rule.effects.clone());
        if catch.is_some() || targets.len() > 1 {
            let all = catch.as_ref().map_or(&targets, |catch| &catch.ids);
            let (region, waiting) = (
                catch.as_ref().and_then(|catch| catch.region),
                all.iter().skip(deed.target.iter().len()).cloned().collect(),
            );
            deed.spread =
                Some(Spread { is_area: catch.is_some(), region, waiting, ..Spread::default() });
        }
        self.effort.charge(deed.effort())?;

        let scope = Scope {
            target: targets.first().and_then(|id| self.state.get(id)),
            numbers: deed.numbers,
            ..Scope::of(self.state, self.actor)
        };
        let is_bare = self.asked.is_forced_rule && rule.check.is_none() && rule.traits.is_empty();
        let (effects, first_dice) =
            (is_bare.then(|| deed.clone().into_effects()), self.first_dice(rule, &scope));
        let plan = check.plan_house_action(deed, targets, judge)?;
        self.require_condition(id, rule.requires.as_ref())?;
        self.require_times(id, rule.times.as_ref(), paid, &scope)?;
        let is_hostile_area = catch.is_some() && rule.target == Some(Relation::Enemy);
        Ok(Plan {
            attack: plan.attack || is_hostile_area,
            roll: plan.roll.clone().or(first_dice),
            catch,
            effects,
            ..plan
        })
    }

    /// The action, as yet with no target and no effects.
    fn deed_of(&self, rule: &CustomAction, range: Option<i32>, paid: i32) -> HouseAction {
        let rank = rule.requires.as_ref().map_or(0, |condition| self.actor.rank(condition));
        let mut cost = Cost::default();
        cost.add_times(&rule.cost, paid);
        let numbers = Numbers {
            degree: 0,
            rank,
            paid: paid.saturating_add(self.added_to(rule, PAID)),
            amount: self.asked.amount,
        };
        HouseAction { cost, range, numbers, ..HouseAction::outline(rule, &self.actor.id) }
    }

    /// What the actor's passives add to one of a rule's values.
    pub(super) fn added_to(&self, rule: &CustomAction, value: &str) -> i32 {
        self.state.adjustment(
            self.actor,
            &Circumstances::acting(&Intended { rule, engaged: self.engaged }, None),
            value,
        )
    }

    pub(in crate::engine) fn most_targets(&self, rule: &CustomAction) -> Option<usize> {
        Some(
            i32::from(rule.max_targets?)
                .saturating_add(self.added_to(rule, TARGETS))
                .max(1)
                .unsigned_abs() as usize,
        )
    }

    /// Its range, with what passives add.
    pub(super) fn range_of(&self, rule: &CustomAction) -> Option<i32> {
        Some(rule.range?.saturating_add(self.added_to(rule, RANGE)).max(0))
    }

    /// With no check, the actor's next roll is that of the first formula which has dice.
    fn first_dice(&self, rule: &CustomAction, scope: &Scope<R>) -> Option<RollRequest> {
        let effects = ["success", ALWAYS]
            .into_iter()
            .filter_map(|outcome| rule.effects.get(outcome))
            .flatten();
        let formula = effects.filter_map(Effect::formula).find(|formula| formula.has_dice())?;
        RollRequest::for_formula(&self.actor.id, &scope.dice(formula))
    }

    /// Whether the actor is down, and the rule waits for what has put it down.
    fn answers_own_fall(&self, rule: &CustomAction) -> bool {
        let Some(CustomTrigger::Event {
            event, name, to: None | Some(Relation::Owner), below, ..
        }) = &rule.trigger
        else {
            return false;
        };
        match (event, name) {
            (Happening::ConditionGained, Some(name)) => {
                R::CATALOG.conditions.iter().any(|info| info.disables && *name == info.name)
                    && self.actor.has(name)
            }
            _ => (*event == Happening::Fell || below.is_some()) && !self.actor.is_standing(),
        }
    }

    fn plan_house_action(
        &self,
        deed: HouseAction,
        targets: Vec<Id>,
        judge: Judge<R>,
    ) -> Result<Plan<R>, Refusal> {
        let mut attack = false;
        for id in &targets {
            attack |= self.combatant(id)?.is_enemy_of(self.actor);
        }
        Ok(Plan { name: Some(deed.name.clone()), targets, attack, ..judge(self, deed)? })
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
}

/// A custom action that has yet to be given to the game.
struct Intended<'a> {
    rule: &'a CustomAction,
    engaged: &'a [Engaged],
}

impl Deed for Intended<'_> {
    fn is(&self, name: &str) -> bool {
        self.rule.id == name || self.rule.traits.iter().any(|own| own == name)
    }

    fn engaged(&self) -> &[Engaged] {
        self.engaged
    }
}
