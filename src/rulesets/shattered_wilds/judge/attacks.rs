//! Judging attacks: the target, the weapon, and the spell's components.

use super::{
    PlanBuilder,
    readiness::{asking, fit},
};
use crate::{
    engine::{
        primitives::{Code, Cost, Id, Name, Refusal, refusal},
        rules::RANGE,
    },
    rulesets::shattered_wilds::{
        Combatant,
        action::{Action, Spell, Wield},
        catalog::{Against, Kind, NOT_IN_HAND, Trait},
        combatant::{AIMING, DISTRACTED, SP},
        resolve::{Contest, Detail, Frame, Opening, What},
        sheet::{Arms, ComponentKind, Mode, Sheet, Stat},
    },
};

/// The least that a spell must beat, however poor the defense.
const SPELL_DC: i32 = 15;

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
                self.check.require(actor.sheet.arms().any(|arms| !arms.mode.is_melee()), || {
                    refusal!(
                        NOT_IN_HAND,
                        "{actor} has nothing in hand to shoot or throw.",
                        actor = &actor.id
                    )
                })?
            }
            Action::DivineAttack { .. } => {
                self.check.require(actor.sheet.class.is_divine(), || {
                    refusal!(
                        Code::REQUIREMENT_UNMET,
                        "Only a Cleric, Warlock or Paladin can make a divine attack."
                    )
                })?
            }
            Action::SpellAttack { spell, components, .. } => {
                self.cast(spell.unwrap_or_default(), components.as_deref())?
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
        let Some(act) = asking(check).and_then(Frame::act) else {
            return named.ok_or_else(|| check.not_triggered(Kind::OpportunityAttack.id()));
        };
        let provoker = check
            .state
            .get(&act.actor)
            .ok_or_else(|| check.not_triggered(Kind::OpportunityAttack.id()))?;
        check.require(
            act.opening != Some(Opening::Concentration) || !provoker.has(DISTRACTED),
            || {
                refusal!(
                    Code::PREEMPTED,
                    "{target} is no longer concentrating.",
                    target = &act.actor
                )
            },
        )?;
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
        let melee = self.act.what.has(Trait::Melee) || action.kind().has(Trait::Melee);
        self.take_up(action.wield(), melee, distance)?;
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
        self.act.arms = Some(arms);
        Ok(())
    }

    fn cast(&mut self, spell: Spell, named: Option<&[ComponentKind]>) -> Result<(), Refusal> {
        let (check, actor, code) = (self.check, self.actor(), Code::REQUIREMENT_UNMET);
        let class = actor.sheet.class;
        check.require(class.is_caster(), || {
            refusal!(code, "{actor} is not a Caster.", actor = &actor.id)
        })?;
        let usable = class.components().iter().filter_map(|kind| actor.usable_component(*kind));
        if let Some(missing) =
            named.into_iter().flatten().find(|kind| actor.usable_component(**kind).is_none())
        {
            check.require(false, || {
                refusal!(
                    code,
                    "{actor} cannot use a {kind} component now.",
                    actor = &actor.id,
                    kind = <&str>::from(missing)
                )
            })?;
        }
        let any_free = usable.clone().any(|component| component.sp_cost == 0);
        let chosen = usable.filter(|component| {
            named.map_or(component.sp_cost == 0 || !any_free, |kinds| {
                kinds.contains(&component.kind)
            })
        });
        check.require(chosen.clone().next().is_some(), || {
            refusal!(code, "{actor} has no spell component to use.", actor = &actor.id)
        })?;
        self.cost.add(SP, chosen.clone().map(|component| i32::from(component.sp_cost)).sum());
        self.act.detail = Detail::Components(chosen.map(|component| component.kind).collect());
        if let Some(contest) = &mut self.act.contest {
            (contest.stat, contest.against, contest.dc) =
                (class.primary(), Some(Against::Realm(spell.realm())), Some(SPELL_DC));
        }
        self.act.add_bonus(spell.into(), if spell == Spell::RockSmash { -3 } else { 0 });
        self.act.add_bonus("obscured", if self.act.situation.obscured { -6 } else { 0 });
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
