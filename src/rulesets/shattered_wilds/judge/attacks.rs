//! Judging attacks: the target and the weapon.

use super::{
    PlanBuilder,
    readiness::{asking, bar, fit},
};
use crate::{
    engine::{
        primitives::{Code, Cost, Id, Name, Refusal, refusal},
        rules::RANGE,
    },
    rulesets::shattered_wilds::{
        Combatant,
        action::{Action, Wield},
        catalog::{
            Kind, NOT_IN_HAND, Trait,
            terms::{DIVINE, HONED, MELEE, RELOADABLE, SECOND_SHOT},
        },
        combatant::{AIMING, BLINDED},
        resolve::{Contest, Detail, Frame, Opening, What},
        sheet::{Arms, ItemTrait, Mode, Sheet, Stat},
    },
};

/// The attacks in hand that fit what was asked for.
pub fn matching_arms(sheet: &Sheet, wield: Wield) -> impl Iterator<Item = Arms> {
    sheet.arms().filter(move |arms| {
        let named = wield
            .weapon
            .is_none_or(|name| arms.weapon == *name || name == "shield_bash" && arms.is_bash);
        named && wield.mode.is_none_or(|mode| arms.mode == mode)
    })
}

/// The best of them against a target at `distance`: one that gets there, is loaded and stays in hand.
pub fn best_arms(sheet: &Sheet, wield: Wield, melee: bool, distance: i32) -> Option<Arms> {
    matching_arms(sheet, wield).max_by_key(|arms| {
        let penalty = if arms.mode.is_melee() { 0 } else { 3 * arms.increments(distance) };
        let fits = (
            !melee || arms.mode.is_melee(),
            arms.reaches(distance),
            !arms.empty,
            arms.mode != Mode::Thrown,
        );
        (fits, sheet.attack(arms) - penalty)
    })
}

impl<'a> PlanBuilder<'a> {
    pub fn attack(&mut self, action: &Action) -> Result<(), Refusal> {
        let target = match action {
            Action::OpportunityAttack { target, attack, .. } => {
                self.cost = Cost::default();
                self.turn_into(*attack)?;
                self.provoker(target.as_ref())?
            }
            Action::Strike { target, .. }
            | Action::FocusedStrike { target, .. }
            | Action::Stun { target, .. }
            | Action::Feint { target, .. }
            | Action::Trip { target, .. }
            | Action::Grapple { target, .. }
            | Action::Shove { target, .. }
            | Action::Disarm { target, .. }
            | Action::Demoralize { target, .. }
            | Action::Aim { target, .. }
            | Action::SpellAttack { target, .. }
            | Action::DivineAttack { target, .. } => target,
            _ => return Err(self.check.not_triggered(action.kind().id())),
        };
        let (target, actor) = (self.aim_at_enemy(target)?, self.actor());
        match action {
            Action::Demoralize { .. } => {}
            Action::Aim { .. } => {
                bar(self.check, &self.act.what, &[(BLINDED, !actor.senses(Some(target)))])?;
                self.check.require(actor.sheet.arms().any(|arms| !arms.mode.is_melee()), || {
                    refusal!(
                        NOT_IN_HAND,
                        "{actor} has nothing in hand to shoot or throw.",
                        actor = &actor.id
                    )
                })?
            }
            Action::DivineAttack { .. } => {
                self.check.require(actor.is_divine(self.check.state), || {
                    refusal!(
                        Code::REQUIREMENT_UNMET,
                        "Only a Disciple, or someone with a feat of channelling, can make a divine attack.") })?;
                self.act.mark_if(true, DIVINE);
            }
            Action::SpellAttack { spell, components, .. } => {
                self.spell_attack(spell.unwrap_or_default(), components.as_deref())?
            }
            _ => {
                self.arm(action, target, self.act.reach_needed(self.check.state, actor, target))?
            }
        }
        self.reach(target)
    }

    /// Makes this the melee attack that a Charge or an Opportunity Attack delivers, and adds its cost.
    pub fn turn_into(&mut self, attack: Option<Kind>) -> Result<(), Refusal> {
        let attack = attack.unwrap_or(Kind::Strike);
        if !Kind::MELEE.contains(&attack) {
            return Err(Refusal::unknown("melee attack", attack.id(), Kind::MELEE.map(Kind::id))
                .at("/action/attack"));
        }
        (self.act.what, self.act.contest) = (What::Rule(attack), Contest::of(attack.row().test));
        attack.row().cost.iter().for_each(|(pool, amount)| self.cost.add(pool, *amount));
        self.check.house_conditions_allow(&attack.name())?;
        fit(self.check, &self.act.what)
    }

    /// Whoever gave the opportunity, so long as it is still given.
    fn provoker<'n>(&self, named: Option<&'n Id>) -> Result<&'n Id, Refusal>
    where
        'a: 'n,
    {
        let check = self.check;
        let Some(act) = asking(check).or(check.asked.frame).and_then(Frame::act) else {
            return named.ok_or_else(|| check.not_triggered(Kind::OpportunityAttack.id()));
        };
        let provoker = check
            .state
            .get(&act.actor)
            .ok_or_else(|| check.not_triggered(Kind::OpportunityAttack.id()))?;
        check.require(
            act.opening != Some(Opening::Concentration) || !provoker.has_lost_focus(),
            || {
                refusal!(
                    Code::PREEMPTED,
                    "{target} is no longer concentrating.",
                    target = &act.actor
                )
            },
        )?;
        check.require(!provoker.game.notes.outstepped.contains(&check.actor.id), || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "{target}'s footwork leaves {actor} no opening in this turn.",
                target = &act.actor,
                actor = &check.actor.id
            )
        })?;
        named.map(|id| check.combatant(id)).transpose()?;
        check.require(named.is_none_or(|id| *id == act.actor), || {
            refusal!(
                Code::INVALID_TARGET,
                "It is {target} who provokes this attack.",
                target = &act.actor
            )
        })?;
        Ok(named.unwrap_or(&act.actor))
    }

    /// Picks the weapon, and with it the stat, the bonuses and the attack's own choices.
    pub fn arm(
        &mut self,
        action: &Action,
        target: &Combatant,
        distance: i32,
    ) -> Result<(), Refusal> {
        let (state, mut wield) = (self.check.state, action.wield());
        let melee = (self.act.what.has(Trait::Melee) || action.kind().has(Trait::Melee))
            && state.adjustment(self.actor(), &self.act.circumstances(state), MELEE) >= 0;
        let first_shot = asking(self.check)
            .and_then(Frame::act)
            .filter(|act| act.opening == Some(Opening::SecondShot));
        if let Some(arms) = first_shot.and_then(|act| act.arms.as_ref()) {
            self.check.require(
                wield.weapon.is_none_or(|id| *id == arms.weapon)
                    && wield.mode.is_none_or(|mode| mode == arms.mode),
                || {
                    refusal!(
                        Code::REQUIREMENT_UNMET,
                        "The second shot is made with the {weapon} too.",
                        weapon = &arms.weapon
                    )
                },
            )?;
            wield = Wield { weapon: Some(&arms.weapon), mode: Some(arms.mode) };
            self.act.mark_if(true, SECOND_SHOT);
        }
        self.take_up(wield, melee, distance)?;
        let (actor, sheet) = (self.actor(), &self.actor().sheet);
        let sighted = actor
            .condition(AIMING)
            .is_some_and(|aim| aim.source.as_ref().is_none_or(|id| *id == target.id));
        self.act.aimed = sighted && self.act.on_turn && self.act.is_ranged();
        if let Some(contest) = self.act.contest.as_mut().filter(|_| self.act.aimed) {
            let wants_skill = action.spend().is_some_and(|spend| spend.extra_die.is_some());
            if wants_skill || sheet.modifier(Stat::Finesse) >= sheet.modifier(contest.stat) {
                contest.stat = Stat::Finesse;
            }
        }
        self.stretch_range();
        let (item, prone) = match action {
            Action::Charge { item, prone, .. } | Action::OpportunityAttack { item, prone, .. } => {
                (item.as_ref(), *prone)
            }
            Action::Disarm { item, .. } => (item.as_ref(), None),
            Action::Shove { prone, .. } => (None, *prone),
            _ => (None, None),
        };
        match self.act.kind() {
            Some(Kind::FocusedStrike) => self.act.add_bonus(Kind::FocusedStrike.id(), 3),
            Some(Kind::Shove) => self.act.detail = Detail::Topple(prone.unwrap_or(true)),
            Some(Kind::Disarm) => self.act.detail = to_disarm(target, item)?,
            _ => {}
        }
        Ok(())
    }

    /// Gives the weapon what passives add to its reach or base range.
    pub fn stretch_range(&mut self) {
        let state = self.check.state;
        let more = state.adjustment(self.actor(), &self.act.circumstances(state), RANGE);
        for arms in self.act.arms.iter_mut() {
            arms.range = i32::from(arms.range).saturating_add(more).clamp(1, 1000) as u16;
        }
    }

    pub fn take_up(&mut self, wield: Wield, melee: bool, distance: i32) -> Result<(), Refusal> {
        let actor = self.actor();
        let Some(arms) = best_arms(&actor.sheet, wield, melee, distance) else {
            let weapon = wield.weapon.map_or("weapon", |name| name);
            let mode = Name::from(wield.mode.map_or("any", <&str>::from));
            return Err(refusal!(
                NOT_IN_HAND,
                "{actor} has no `{weapon}` in hand for {mode} attacks.",
                actor = &actor.id,
                weapon = weapon,
                mode = &mode
            ));
        };
        self.check.require(!melee || arms.mode.is_melee(), || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "This {action} must be made in melee.",
                action = &self.act.what.name()
            )
        })?;
        self.check.require(!arms.empty, || {
            refusal!(
                Code::NOT_LOADED,
                "{actor}'s {weapon} is empty.",
                actor = &actor.id,
                weapon = &arms.weapon
            )
        })?;
        self.act.contest.iter_mut().for_each(|contest| contest.stat = arms.mode.attribute());
        self.act.add_bonus(&arms.weapon, arms.bonus.into());
        if let Some(item) = actor.sheet.item(&arms.weapon) {
            self.act.mark_if(item.honed, HONED);
            self.act.mark_if(item.has(ItemTrait::Reloadable), RELOADABLE);
        }
        self.act.arms = Some(arms);
        Ok(())
    }
}

fn to_disarm(target: &Combatant, item: Option<&Name>) -> Result<Detail, Refusal> {
    if target.sheet.in_hand().any(|held| item.is_none_or(|item| held.id == *item)) {
        return Ok(item.cloned().map_or(Detail::Nothing, Detail::Item));
    }
    Err(match item {
        Some(item) => refusal!(
            NOT_IN_HAND,
            "{target} has no `{item}` in hand.",
            target = &target.id,
            item = &**item
        ),
        None => refusal!(NOT_IN_HAND, "{target} has nothing in hand.", target = &target.id),
    })
}
