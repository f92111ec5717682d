//! Judging the Support, Heroic and Meta actions.

use super::{PlanBuilder, answers::luck_cost, readiness::asking};
use crate::{
    engine::primitives::{Code, Id, Name, Refusal, refusal},
    rulesets::shattered_wilds::{
        action::Action,
        catalog::{Against, Kind, NOT_IN_HAND, Test},
        combatant::{AP, BLINDED, FRIGHTENED, INCAPACITATED, PRONE},
        fighter::{Preparation, PreparedTrigger},
        resolve::{Contest, Detail, Frame},
        sheet::{ItemTrait, MAX_ITEMS, Stat},
    },
};

const UNMET: Code = Code::REQUIREMENT_UNMET;

impl PlanBuilder<'_> {
    pub fn support(&mut self, action: &Action) -> Result<(), Refusal> {
        let (check, actor) = (self.check, self.actor());
        match action {
            Action::GetUp {} => self.needs(PRONE),
            Action::ShakeOffFear {} => {
                actor
                    .game
                    .notes
                    .fear_dc
                    .into_iter()
                    .for_each(|dc| self.act.face_fear(check.state, actor, dc));
                self.needs(FRIGHTENED)
            }
            Action::Calm { target: Some(target) } if *target != actor.id => {
                self.calm_another(target)
            }
            Action::HeroicRelentlessness {} => self.needs(INCAPACITATED),
            Action::Escape { target, .. } => self.escape(target.as_ref()),
            Action::Release { target } => self.release(target.as_ref()),
            Action::Inspire { target, others, .. } => {
                self.inspire(std::iter::once(target).chain(others.iter().flatten()))
            }
            Action::Reload { weapon } => self.reload(weapon.as_ref()),
            Action::SheatheUnsheathe { hold, pick_up } => {
                self.change_hands(hold.as_deref(), pick_up.as_deref().unwrap_or_default())
            }
            Action::Taunt { target, .. } => self.taunt(target.as_ref()),
            Action::DecreaseInitiative { value } => self.decrease_initiative(*value),
            Action::PrepareAction { action, trigger, .. } => self.prepare(*action, trigger),
            Action::AbandonPreparation {} => check.require(actor.game.prepared.is_some(), || {
                refusal!(UNMET, "{actor} has no prepared action.", actor = &actor.id)
            }),
            Action::WriteHistory { fact, heroism, pay, .. } => {
                let heroism = heroism.unwrap_or(1).max(1);
                self.cost = luck_cost(check, *pay, heroism)?;
                self.act.detail = Detail::History { fact: fact.clone(), heroism, pay: *pay };
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub fn needs(&self, condition: &str) -> Result<(), Refusal> {
        self.check.require(self.actor().has(condition), || {
            refusal!(
                UNMET,
                "{actor} is not {condition}.",
                actor = &self.act.actor,
                condition = &Name::from(condition)
            )
        })
    }

    fn escape(&mut self, named: Option<&Id>) -> Result<(), Refusal> {
        let (actor, state) = (self.actor(), self.check.state);
        named.map(|id| self.check.combatant(id)).transpose()?;
        let grappler = actor
            .grapplers()
            .find(|id| named.is_none_or(|named| named == *id) && state.get(id).is_some());
        let holder = self
            .aim_at(grappler.ok_or_else(|| {
                refusal!(UNMET, "{actor} is in no such hold.", actor = &actor.id)
            })?)?;
        if let Some(vines) =
            holder.game.notes.held_spell.as_ref().filter(|_| actor.is_entangled_by(&holder.id))
        {
            self.act.contest = Contest::of(Test::Active(Stat::Muscles, Against::Dc(vines.total)));
        }
        Ok(())
    }

    fn release(&mut self, named: Option<&Id>) -> Result<(), Refusal> {
        let actor = &self.actor().id;
        named.map(|id| self.check.combatant(id)).transpose()?;
        let held = self
            .check
            .state
            .combatants()
            .find(|other| other.is_held_by(actor) && named.is_none_or(|id| *id == other.id));
        self.aim_at(
            &held
                .ok_or_else(|| refusal!(UNMET, "{actor} keeps up no such hold.", actor = actor))?
                .id,
        )
        .map(drop)
    }

    fn inspire<'i>(&mut self, targets: impl Iterator<Item = &'i Id>) -> Result<(), Refusal> {
        let mut unseen = self.act.situation.obscured;
        for id in targets {
            if self.act.targets.contains(id) {
                return Err(refusal!(
                    Code::INVALID_TARGET,
                    "{target} is named twice.",
                    target = id
                ));
            }
            let target = self.aim_at(id)?;
            self.check.require(target.is_conscious(), || {
                refusal!(
                    Code::INVALID_TARGET,
                    "{target} is down, and cannot be inspired.",
                    target = id
                )
            })?;
            unseen |= target.has(BLINDED) || self.actor().is_concealed_from(target);
        }
        let further = i32::try_from(self.act.targets.len()).map_or(0, |count| count - 1);
        self.act.add_bonus("further_targets", further.saturating_mul(-6));
        self.act.add_bonus("unseen", if unseen { -3 } else { 0 });
        Ok(())
    }

    fn reload(&mut self, named: Option<&Name>) -> Result<(), Refusal> {
        let actor = self.actor();
        let fitting = actor.sheet.equipped().filter(|item| named.is_none_or(|id| item.id == *id));
        let Some(weapon) = fitting
            .filter(|item| item.empty || item.has(ItemTrait::Reloadable))
            .min_by_key(|item| !item.empty)
        else {
            return Err(refusal!(
                NOT_IN_HAND,
                "{actor} has no such weapon in hand to reload.",
                actor = &actor.id
            ));
        };
        self.check.require(weapon.empty, || {
            refusal!(
                Code::ALREADY_LOADED,
                "{actor}'s {weapon} is loaded.",
                actor = &actor.id,
                weapon = &weapon.id
            )
        })?;
        self.act.detail = Detail::Item(weapon.id.clone());
        Ok(())
    }

    fn change_hands(&mut self, hold: Option<&[Name]>, pick_up: &[Name]) -> Result<(), Refusal> {
        let (actor, sheet, ground) =
            (self.actor(), &self.actor().sheet, &self.check.state.game.ground);
        let holdable = sheet.equipment.iter().filter(|item| item.hands() > 0);
        if let Some(unknown) =
            hold.into_iter().flatten().find(|id| !holdable.clone().any(|item| item.id == **id))
        {
            return Err(Refusal::unknown("item to hold", unknown, holdable.map(|item| &*item.id))
                .at("/action/hold"));
        }
        if let Some(unknown) =
            pick_up.iter().find(|id| !ground.iter().any(|lying| lying.item.id == **id))
        {
            return Err(Refusal::unknown(
                "item on the ground",
                unknown,
                ground.iter().map(|lying| &*lying.item.id),
            )
            .at("/action/pick_up"));
        }
        let kept =
            holdable.filter(|item| hold.map_or(item.is_equipped(), |ids| ids.contains(&item.id)));
        let taken = ground.iter().filter(|lying| pick_up.contains(&lying.item.id));
        if let Some(far) = taken.clone().find(|lying| !lying.is_near(actor)) {
            self.check.require(false, || {
                refusal!(
                    Code::OUT_OF_RANGE,
                    "The {item} lies more than 1 hex away.",
                    item = &far.item.id
                )
            })?;
        }
        let hands: usize =
            kept.clone().chain(taken.map(|lying| &lying.item)).map(|item| item.hands()).sum();
        if hands > 2 {
            return Err(refusal!(Code::HANDS_FULL, "That needs {hands} hands.", hands = hands));
        }
        Refusal::within("items on a sheet", sheet.equipment.len() + pick_up.len(), MAX_ITEMS)?;
        self.check.require(!pick_up.is_empty() || !kept.clone().eq(sheet.in_hand()), || {
            refusal!(UNMET, "That would change nothing in {actor}'s hands.", actor = &actor.id)
        })?;
        self.act.detail = Detail::Hands {
            hold: kept.map(|item| item.id.clone()).collect(),
            pick_up: pick_up.to_vec(),
        };
        Ok(())
    }

    fn taunt(&mut self, named: Option<&Id>) -> Result<(), Refusal> {
        let (check, actor) = (self.check, self.actor());
        let attack = asking(check)
            .and_then(Frame::act)
            .filter(|attack| check.state.get(&attack.actor).is_some());
        let attack = attack.ok_or_else(|| check.not_triggered(Kind::Taunt.id()))?;
        check.require(!attack.taunted, || {
            refusal!(Code::PREEMPTED, "Someone else has drawn this attack already.")
        })?;
        let attacker = self.aim_at(named.unwrap_or(&attack.actor))?;
        if attacker.id != attack.actor {
            return Err(refusal!(
                Code::INVALID_TARGET,
                "It is {attacker} who is attacking.",
                attacker = &attack.actor
            ));
        }
        check.require(attack.can_be_drawn_by(check.state, attacker, actor), || {
            refusal!(
                UNMET,
                "{attacker} could not attack {actor} instead.",
                attacker = &attacker.id,
                actor = &actor.id
            )
        })
    }

    fn decrease_initiative(&mut self, value: i32) -> Result<(), Refusal> {
        let (check, actor) = (self.check, self.actor());
        check.require(actor.game.acted_in != check.state.progress.round, || {
            refusal!(Code::TOO_LATE, "{actor} has acted in this turn already.", actor = &actor.id)
        })?;
        check.require(Some(value) < actor.game.initiative, || {
            refusal!(
                UNMET,
                "Initiative can only go down, and {actor}'s is {now}.",
                actor = &actor.id,
                now = actor.game.initiative.unwrap_or(0)
            )
        })?;
        self.act.detail = Detail::Initiative(value);
        Ok(())
    }

    fn prepare(&mut self, action: Kind, trigger: &PreparedTrigger) -> Result<(), Refusal> {
        if !action.can_be_prepared() {
            let refusal = refusal!(
                UNMET,
                "{action} cannot be prepared: only a move, an attack or a Support action can.",
                action = &action.name()
            );
            return Err(refusal.at("/action/action"));
        }
        let (actor, state) = (self.actor(), self.check.state);
        let known = match action {
            Kind::SpellAttack => actor.sheet.is_caster(),
            Kind::DivineAttack => actor.is_divine(state),
            _ => actor.knows(state, action),
        };
        self.check.require(known, || {
            refusal!(
                UNMET,
                "{actor}'s class has no {action}.",
                actor = &actor.id,
                action = &action.name()
            )
        })?;
        if trigger
            .who()
            .map(|id| self.check.combatant(id))
            .transpose()?
            .is_some_and(|watched| watched.id == actor.id)
        {
            return Err(refusal!(
                Code::INVALID_TARGET,
                "A prepared action waits for someone else."
            ));
        }
        self.cost.add(AP, Preparation::prepaid(action));
        self.act.detail =
            Detail::Prepare(Preparation { action, trigger: trigger.clone(), check: None });
        Ok(())
    }
}
