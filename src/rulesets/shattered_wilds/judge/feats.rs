//! Judging the actions and answers that feats teach, and what passives change about any action.

use super::{PlanBuilder, readiness::fit_mind};
use crate::{
    engine::{
        primitives::{Code, Cost, Id, Name, Refusal, refusal},
        rules::Passive,
    },
    rulesets::shattered_wilds::{
        Check,
        action::Action,
        catalog::{
            Kind,
            terms::{CHANNEL, CONCENTRATE, DC},
        },
        combatant::{BLIND_SENSE, EXHAUSTION, SP},
        map::{Ground, Hex, are_connected},
        resolve::{Act, Detail},
        sheet::{Item, Mode, Stat, feat},
    },
};

const UNMET: Code = Code::REQUIREMENT_UNMET;

impl PlanBuilder<'_> {
    pub fn feat(&mut self, action: &Action) -> Result<(), Refusal> {
        let (check, actor) = (self.check, self.actor());
        match action {
            Action::Channel { .. } => self.plead(action),
            Action::LetGo {} => check.require(actor.game.notes.held_spell.is_some(), || {
                refusal!(UNMET, "{actor} holds no spell.", actor = &actor.id)
            }),
            Action::ClearDebris { at } => self.clear_debris(*at),
            Action::ExertAuthority { target, action } => self.command(target, *action),
            Action::QuickDraw { item } => self.quick_draw(item.as_ref()),
            Action::BlindSense { .. } => {
                self.act.add_bonus(BLIND_SENSE, 6);
                Ok(())
            }
            Action::TribalEndurance {} => check.require(actor.has(EXHAUSTION), || {
                refusal!(UNMET, "{actor} has no Exhaustion.", actor = &actor.id)
            }),
            _ => Err(check.not_triggered(action.kind().id())),
        }
    }

    fn clear_debris(&mut self, wanted: Option<Hex>) -> Result<(), Refusal> {
        let (state, actor) = (self.check.state, self.actor());
        let lying = state.game.debris.iter().map(|debris| debris.at).filter(|at| {
            wanted.is_none_or(|wanted| wanted == *at)
                && state.map().is_some_and(|map| map.at(*at).terrain == Ground::Difficult)
        });
        let nearest = lying.filter_map(|at| Some((actor.position?.distance(at), at))).min();
        let (distance, at) =
            nearest.ok_or_else(|| refusal!(UNMET, "There is no conjured debris there."))?;
        self.check.require(distance <= 1, || {
            refusal!(Code::OUT_OF_RANGE, "The debris at {hex} is more than 1 hex away.", hex = at)
        })?;
        self.act.detail = Detail::Debris(at);
        Ok(())
    }

    fn command(&mut self, target: &Id, action: Kind) -> Result<(), Refusal> {
        if !action.can_be_commanded() {
            return Err(refusal!(
                UNMET,
                "{action} cannot be commanded: it must cost exactly 1 AP, and be no reaction.",
                action = &action.name()
            )
            .at("/action/action"));
        }
        let other = self.aim_at(target)?;
        self.check.require(other.can_heed(self.actor()), || {
            refusal!(
                Code::INVALID_TARGET,
                "{target} is in no state to heed a command.",
                target = target
            )
        })?;
        self.act.detail = Detail::Command(action);
        Ok(())
    }

    fn quick_draw(&mut self, named: Option<&Name>) -> Result<(), Refusal> {
        let (actor, sheet) = (self.actor(), &self.actor().sheet);
        let is_light =
            |item: &&Item| item.attacks.iter().any(|attack| attack.mode == Mode::LightMelee);
        let mut stowed = sheet
            .equipment
            .iter()
            .filter(|item| !item.is_equipped() && item.hands() > 0)
            .filter(is_light);
        let item = stowed.find(|item| named.is_none_or(|id| item.id == *id)).ok_or_else(|| {
            refusal!(UNMET, "{actor} carries no such Light Melee weapon.", actor = &actor.id)
        })?;
        if sheet.hands_used() + item.hands() > 2 {
            return Err(refusal!(Code::HANDS_FULL, "{actor} has no hand free.", actor = &actor.id));
        }
        self.act.detail = Detail::Hands {
            hold: sheet.in_hand().chain([item]).map(|item| item.id.clone()).collect(),
            pick_up: Vec::new(),
        };
        Ok(())
    }

    pub fn calm_another(&mut self, target: &Id) -> Result<(), Refusal> {
        let (actor, other) = (self.actor(), self.aim_at(target)?);
        self.check.require(actor.sheet.has_feat(feat::SACRED_CALM), || {
            refusal!(UNMET, "It takes Sacred Calm to calm another.")
        })?;
        self.check.require(!other.is_enemy_of(actor), || {
            refusal!(
                Code::INVALID_TARGET,
                "{target} is not an ally of {actor}.",
                target = target,
                actor = &actor.id
            )
        })?;
        self.reach(other)
    }

    /// A sweep's targets stand in a chain or, for a spin, all around its actor.
    pub fn sweep(&self) -> Result<(), Refusal> {
        let (state, actor) = (self.check.state, self.actor());
        let hexes: Vec<_> = self.act.unsettled().filter_map(|id| state.get(id)?.position).collect();
        let most = state
            .custom_action(actor, &self.act.what.name())
            .and_then(|rule| rule.max_targets)
            .map_or(usize::MAX, usize::from);
        let is_spin = actor.sheet.has_feat(feat::SPIN_ATTACK)
            && hexes.iter().all(|hex| actor.position.is_some_and(|own| own.distance(*hex) == 1));
        self.check.require(is_spin || hexes.len() <= most && are_connected(&hexes), || {
            refusal!(
                Code::INVALID_TARGET,
                "The targets of {action} must stand next to each other, and be at most {most}.",
                action = &self.act.what.name(),
                most = most
            )
        })
    }

    /// Gives the action the traits and the DC that passives call for.
    pub fn heed_passives(&mut self) -> Result<(), Refusal> {
        let (state, actor) = (self.check.state, self.actor());
        if actor.sheet.has_feat(feat::EFFORTLESS_ATTUNING) {
            self.act.imbued_sp = Some(self.imbued_sp()).filter(|sp| *sp > 0);
        }
        let has_a_say = |rule: &Passive| {
            rule.adds.keys().any(|value| [CHANNEL, CONCENTRATE, DC].contains(&&**value))
        };
        if state.applying(actor, &self.act.circumstances(state), &has_a_say).is_empty() {
            return Ok(());
        }
        let added = |act: &Act, value| state.adjustment(actor, &act.circumstances(state), value);
        let channels = added(&self.act, CHANNEL) > 0;
        self.act.mark_if(channels, CHANNEL);
        let (concentration, dc) = (added(&self.act, CONCENTRATE), added(&self.act, DC));
        self.act.mark_if(concentration > 0, CONCENTRATE);
        self.act.is_relaxed = concentration < 0;
        self.act.set_dc(
            self.act
                .contest
                .as_ref()
                .and_then(|contest| contest.dc)
                .map(|own| own.saturating_add(dc)),
        );
        fit_mind(self.check, &self.act.what, concentration > 0, channels)
    }

    /// The SP that it takes for a focus and for items' powers, but for those that roll Attunement themselves.
    fn imbued_sp(&self) -> i32 {
        let (state, actor, name) = (self.check.state, self.actor(), self.act.what.name());
        let is_an_items =
            |id: &str| actor.sheet.item_rules().any(|rules| rules.passive(id).is_some());
        let focus = match &self.act.detail {
            Detail::Components(kinds) => kinds
                .iter()
                .filter_map(|kind| actor.usable_component(*kind))
                .map(|component| i32::from(component.sp_cost))
                .sum(),
            _ => 0,
        };
        let power = actor
            .sheet
            .item_rules()
            .find_map(|rules| rules.action(&name))
            .filter(|_| {
                self.act.contest.as_ref().is_none_or(|contest| contest.stat != Stat::Attunement)
            })
            .map_or(0, |_| self.cost.get(SP) - focus);
        let options = self
            .check
            .chosen_passives()
            .filter(|(rule, _)| is_an_items(&rule.id))
            .map(|(rule, engaged)| rule.cost.get(SP).saturating_mul(engaged.paid));
        let modes = state.adjustments(actor, &self.act.circumstances(state), "sp_cost");
        let modes = modes
            .iter()
            .filter(|term| is_an_items(&term.source) || term.amount < 0 && focus > 0)
            .map(|term| term.amount);
        options.chain(modes).fold(focus + power, i32::saturating_add)
    }
}

/// The cost of an answer that changes `act`.
pub fn answer(check: &Check, act: &Act, action: &Action) -> Result<Cost, Refusal> {
    let (kind, actor) = (action.kind(), check.actor);
    check.require(!act.boosts_taken.contains(&kind), || {
        refusal!(
            Code::PREEMPTED,
            "{action} has been used on this action already.",
            action = &kind.name()
        )
    })?;
    match action {
        Action::GreaterCoverUp { to: Some(_) } if check.state.map().is_none() => {
            return Err(
                refusal!(Code::INVALID, "This fight has no map to step on.").at("/action/to")
            );
        }
        Action::GreaterCoverUp { to } => check.require(
            check.state.map().is_none() || act.hex_in_the_way(check.state, actor, *to).is_some(),
            || {
                refusal!(
                    Code::OUT_OF_RANGE,
                    "{actor} cannot get into the way of this shot.",
                    actor = &actor.id
                )
            },
        )?,
        Action::Leverage { amount } => {
            let (amount, level) = (amount.unwrap_or(1), actor.sheet.level);
            check.require(amount <= level, || {
                refusal!(
                    UNMET,
                    "Leverage takes at most {level} SP, which is {actor}'s level.",
                    level = level,
                    actor = &actor.id
                )
            })?;
            return Ok(Cost::of(SP, amount.into()));
        }
        Action::DistributedShifts { targets } => distribute(check, act, targets)?,
        _ => {}
    }
    Ok(kind.cost())
}

fn distribute(check: &Check, act: &Act, targets: &[Id]) -> Result<(), Refusal> {
    let (state, actor, shifts) = (check.state, check.actor, act.shifts().unwrap_or(0));
    let first = act.target().and_then(|id| state.get(id)).filter(|_| act.is_melee_attack());
    let first =
        first.ok_or_else(|| refusal!(UNMET, "Only the shifts of a melee Strike can be moved."))?;
    if targets.len() as i32 > shifts {
        return Err(refusal!(
            UNMET,
            "The Strike has {shifts} points from shifts to move.",
            shifts = shifts
        ));
    }
    targets.iter().try_for_each(|id| {
        let other = check.combatant(id)?;
        let is_near = other.hexes_to(first).is_none_or(|hexes| hexes == 1);
        let is_legal = other.id != first.id
            && other.is_enemy_of(actor)
            && other.out.is_none()
            && act.flaw(state, actor, other).is_none();
        check.require(is_near && is_legal, || {
            refusal!(
                Code::INVALID_TARGET,
                "{other} must be an enemy in reach who is next to {target}.",
                other = id,
                target = &first.id
            )
        })
    })
}
