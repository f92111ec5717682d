//! The one judge of an action: whether it can be taken now, at what cost, and as what frame.

mod casting;
mod channelling;
mod feats;

mod answers;
mod attacks;
mod charge;
mod house;
mod moves;
mod readiness;
mod support;

pub use attacks::best_arms;
pub use casting::spell_rule;
pub use channelling::CLEANSED;
pub use house::{check_house_action, house_test, validate_save};
pub use moves::budget;
use readiness::asking;
pub use readiness::{prepaid, ready};

use super::{
    Check, Combatant, Plan,
    action::{Action, Situation, Spend},
    catalog::{Group, Kind},
    combatant::AP,
    map::Cover,
    resolve::{Act, Roller, What},
};
use crate::{
    engine::{
        judge::Occasion,
        primitives::{Code, Cost, Id, Refusal, refusal},
    },
    rulesets::shattered_wilds::resolve::{Frame, Opening},
};

/// An action on its way to becoming a plan.
struct PlanBuilder<'a> {
    check: &'a Check<'a>,
    act: Act,
    cost: Cost,
}

pub fn check(check: &Check, action: &Action) -> Result<Plan, Refusal> {
    let kind = action.kind();
    ready(check, kind)?;
    if let Some(plan) = answers::without_frame(check, action)? {
        return Ok(plan);
    }
    match action {
        Action::EndTurn {} => return Ok(Plan::end_of_turn()),
        Action::Cast { .. } => return casting::plan(check, action),
        Action::Channel { form: Some(form), .. } => {
            return channelling::plan_form(check, *form, action);
        }
        _ => {}
    }
    let mut builder = PlanBuilder::new(check, What::Rule(kind), kind.cost());
    builder.act.via = matches!(kind, Kind::Charge | Kind::OpportunityAttack).then_some(kind);
    builder.act.situation = stated(check, action.situation())?;
    match kind.row().group {
        _ if kind == Kind::Charge => builder.charge(action)?,
        _ if kind.came_with_feats() => builder.feat(action)?,
        Group::Movement => builder.movement(action)?,
        Group::Attack => builder.attack(action)?,
        _ => builder.support(action)?,
    }

    builder.finish(kind.id(), action.spend())
}

/// Refuses what the map decides, and names of creatures that are not there.
fn stated(check: &Check, situation: Option<&Situation>) -> Result<Situation, Refusal> {
    let Some(situation) = situation else { return Ok(Situation::default()) };
    if let Some(field) = situation.mapless_field().filter(|_| check.state.map().is_some()) {
        let refusal = refusal!(
            Code::INVALID,
            "`{field}` is stated only in a fight without a map.",
            field = field
        );
        return Err(refusal.at(format_args!("/action/situation/{field}")));
    }
    for id in &situation.approaches {
        check.combatant(id)?;
    }
    for (ids, enemies) in [(&situation.threatened_by, true), (&situation.flankers, false)] {
        for other in ids.iter().map(|id| check.combatant(id)) {
            let other = other?;
            if other.is_enemy_of(check.actor) != enemies || other.id == check.actor.id {
                return Err(refusal!(
                    Code::INVALID_TARGET,
                    "Only enemies threaten, and only allies flank; {other} cannot.",
                    other = &other.id
                ));
            }
        }
    }
    Ok(situation.clone())
}

impl<'a> PlanBuilder<'a> {
    fn new(check: &'a Check<'a>, what: What, cost: Cost) -> Self {
        let free =
            matches!(what, What::Rule(Kind::Release | Kind::AbandonPreparation | Kind::LetGo));
        let on_turn = matches!(check.occasion, Occasion::Unprompted)
            && check.state.has_turn(check.actor)
            && !free;
        Self {
            check,
            act: Act {
                on_turn,
                forced: check.forced || check.though_down,
                engaged: check.engaged.to_vec(),
                is_extra: matches!(
                    asking(check).and_then(Frame::opening),
                    Some(Opening::Command | Opening::SecondShot)
                ),
                ..Act::new(&check.actor.id, what)
            },
            cost,
        }
    }

    fn actor(&self) -> &'a Combatant {
        self.check.actor
    }

    /// Makes another creature a target.
    fn aim_at(&mut self, id: &Id) -> Result<&'a Combatant, Refusal> {
        let target = self.check.combatant(id)?;
        if target.id == self.actor().id {
            return Err(refusal!(
                Code::INVALID_TARGET,
                "{action} needs a target other than its actor.",
                action = &self.act.what.name()
            ));
        }
        self.act.targets.push(id.clone());
        Ok(target)
    }

    fn aim_at_enemy(&mut self, id: &Id) -> Result<&'a Combatant, Refusal> {
        let (target, actor) = (self.aim_at(id)?, self.actor());
        self.check.require(target.is_enemy_of(actor), || {
            refusal!(
                Code::INVALID_TARGET,
                "{target} is not an enemy of {actor}.",
                target = id,
                actor = &actor.id
            )
        })?;
        Ok(target)
    }

    /// Requires that the action can get at `target`.
    fn reach(&self, target: &Combatant) -> Result<(), Refusal> {
        let (state, actor) = (self.check.state, self.actor());
        let waived = self
            .act
            .situation
            .cover
            .is_some_and(|stated| stated < Cover::between(state, actor, target));
        if waived && !self.check.by_gm {
            return Err(refusal!(
                Code::FORBIDDEN,
                "Only the GM may state less cover than {target} has.",
                target = &target.id
            ));
        }
        self.check.effort.spend(state.combatant_effort(target));
        if state.settings().cover_from_map {
            self.check.effort.spend(Cover::tracing_effort(state, actor, target));
        }
        let flaw = self.act.flaw(state, actor, target).filter(|_| !self.check.forced);
        flaw.map_or(Ok(()), |flaw| Err(flaw.refusal(&self.act, target)))
    }

    /// The AP of a prepared action, a command or a second shot have been paid already.
    fn use_prepaid(&mut self, kind: Kind, prepaid: i32) -> Result<(), Refusal> {
        let needed = self.cost.get(AP);
        self.check.require(needed <= prepaid, || {
            refusal!(
                Code::INSUFFICIENT_AP,
                "This {action} costs {needed} AP; {prepaid} were set aside.",
                action = &kind.name(),
                needed = needed,
                prepaid = prepaid
            )
        })?;
        self.cost = self
            .cost
            .iter()
            .filter(|(pool, _)| *pool != AP)
            .fold(Cost::default(), |cost, (pool, amount)| cost.and(pool, amount));
        Ok(())
    }

    fn finish(mut self, name: &str, spend: Option<Spend>) -> Result<Plan, Refusal> {
        let (check, actor) = (self.check, self.actor());
        if let Some((kind, prepaid)) = asking(check).and_then(|frame| frame.owed_action(actor)) {
            self.use_prepaid(kind, prepaid)?;
        }
        readiness::may_pay(check, name, &self.cost)?;
        self.act.costs_ap = self.cost.get(AP) > 0;
        self.heed_passives()?;
        if let Some((purpose, contest)) = self.act.purpose().zip(self.act.contest.as_ref()) {
            let stat = Roller {
                state: check.state,
                who: actor,
                now: self.act.circumstances(check.state),
                purpose,
            }
            .best(contest.stat);
            self.act.contest.iter_mut().for_each(|contest| contest.stat = stat);
        }
        if let Some(spend) = spend {
            self.act
                .refuses(actor, spend)
                .map_or(Ok(()), |refusal| check.require(false, || refusal.at("/action/spend")))?;
            let dice =
                [(Kind::ExtraDie, spend.extra_die.is_some()), (Kind::LuckDie, spend.luck_die)];
            for (die, _) in dice.into_iter().filter(|(_, added)| *added) {
                check.house_conditions_allow(&die.name())?;
            }
            let mut whole = spend.cost(actor);
            whole.add_times(&self.cost, 1);
            check.afford(&name.into(), &whole)?;
            self.act.contest.iter_mut().for_each(|contest| contest.wanted = Some(spend));
        }
        let roll = self.act.request(spend.unwrap_or_default());
        let (targets, attack) = (self.act.targets.clone(), self.act.is_attack());
        Ok(Plan { roll, targets, attack, ..Plan::new(self.cost).frame(self.act.into_frame()) })
    }
}
