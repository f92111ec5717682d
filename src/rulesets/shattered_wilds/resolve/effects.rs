//! What each action does once its dice are final.

use super::{
    Frame,
    act::{Act, Detail, What},
    concentration::let_go,
    echoes::Echo,
    fallout::{fall_if_empty, revive, settle_all},
    feats::{find, wane},
    gear,
    harm::Harm,
    initiative::lower_initiative,
    magic::clear_debris,
    prepared::lose_preparation,
    travel::{bank, push},
};
use crate::{
    engine::{
        model::{Circumstances, Hit},
        primitives::{Boundary, Condition, Id, Until},
        rules::DAMAGE,
    },
    rulesets::shattered_wilds::{
        Cx, Next, State,
        catalog::{GRASPING_VINES, Kind},
        combatant::{
            AIMING, CONCEALED, DISTRACTED, DISTRAUGHT, EXHAUSTION, FP, FRIGHTENED, IMMOBILIZED,
            INSPIRED, OFF_GUARD, PRONE, SP, VITALS, VP, pool_of,
        },
        event::Event,
    },
};

impl Act {
    /// The pool that a hit harms, and by how much before any passive.
    fn damage(&self) -> Option<(&'static str, i32)> {
        let (pool, base) = match self.kind()? {
            Kind::Strike | Kind::FocusedStrike => {
                (VP, if let Some(Echo::Points(points)) = self.echo { points } else { 1 })
            }
            Kind::SpellAttack | Kind::DivineAttack => (pool_of(self.realm()?), 1),
            Kind::Stun | Kind::Trip => (VP, 0),
            Kind::Feint => (FP, 0),
            Kind::Demoralize => (SP, 0),
            _ => return None,
        };
        Some((pool, base + self.shifts()?))
    }

    fn extra_damage(&self, state: &State) -> i32 {
        let now = Circumstances::acting(self, self.target().and_then(|id| state.get(id)));
        let actor = state.get(&self.actor).filter(|_| !matches!(self.echo, Some(Echo::Points(_))));
        actor
            .map_or(0, |actor| state.adjustment(actor, &now, DAMAGE))
            .saturating_add(self.added_damage.unwrap_or(0))
    }

    pub fn settle(&self, cx: &mut Cx) -> Option<Next> {
        let (pool, amount) = self.damage()?;
        let amount = Some(amount.saturating_add(self.extra_damage(cx.state())))
            .filter(|amount| *amount > 0)?;
        let hit = Hit::new(Some(&self.actor), self.target()?, amount, pool, &self.what.name());
        Some(Next::Call(Frame::Harm(Harm::of(if self.arms.is_some() && pool == VP {
            hit.physical()
        } else {
            hit
        }))))
    }

    pub fn take_effect(&mut self, cx: &mut Cx) -> Option<Next> {
        let target = self.target().filter(|id| cx.get(id).is_some());
        if let Some(kind) = self.kind() {
            self.regardless(kind, target, cx);
            if let Some(shifts) = self.shifts() {
                self.on_success(kind, target, shifts, cx);
            }
        }
        if let Some((target, (pool, _))) =
            target.zip(self.damage().filter(|(_, amount)| *amount > 0))
        {
            fall_if_empty(cx, target, pool);
        }
        if self.spread().is_none() {
            self.finish_attack(cx);
        }
        if self.kind().is_some() {
            return self.history_question().or_else(|| self.plea_question()).map(Next::Rule);
        }
        let (outcome, shifts, extra) =
            (self.outcome(), self.shifts().unwrap_or(0), self.extra_damage(cx.state()));
        let What::House(deed) = &mut self.what else { return None };
        let mut effects = deed.take_effects(outcome, shifts, extra);
        self.casting.iter().for_each(|casting| casting.shape(&mut effects, cx));
        self.spare_what_is_there(&mut effects, cx);
        Some(Next::Effects(effects))
    }

    /// What making an attack costs its maker, however many it falls on.
    pub fn finish_attack(&self, cx: &mut Cx) {
        if self.is_attack() && self.echo.is_none() {
            settle_all(cx);
            gear::expend(self, cx);
            cx.end_condition(&self.actor, CONCEALED, "attacked");
        }
    }

    /// The effects that do not hang on one verdict.
    fn regardless(&self, kind: Kind, target: Option<&Id>, cx: &mut Cx) {
        let actor = &self.actor;
        match kind {
            Kind::CatchBreath => self.recover(OFF_GUARD, VP, cx),
            Kind::Focus => self.recover(DISTRACTED, FP, cx),
            Kind::Calm => self.recover(DISTRAUGHT, SP, cx),
            Kind::Hide | Kind::Sneak | Kind::Inspire | Kind::BlindSense => {
                self.affect_each(kind, cx)
            }
            Kind::Run => {
                let ran = self.route.as_ref().is_some_and(|route| route.entered > 0);
                if ran && (self.contest.is_none() || self.shifts().is_none()) {
                    cx.adjust(actor, VP, -1, kind.id());
                }
            }
            Kind::LetGo => let_go(cx, actor, "let_go"),
            Kind::TribalEndurance => wane(cx, actor, EXHAUSTION),
            Kind::GetUp => cx.end_condition(actor, PRONE, kind.id()),
            Kind::AbandonPreparation => lose_preparation(cx, actor, "abandoned"),
            Kind::Release => {
                target.into_iter().for_each(|target| end_hold(cx, target, actor, kind))
            }
            Kind::Aim => target
                .into_iter()
                .for_each(|target| cx.add_condition(actor, Condition::new(AIMING).from(target))),
            _ => self.carry_out_detail(cx),
        }
    }

    fn carry_out_detail(&self, cx: &mut Cx) {
        match &self.detail {
            Detail::Item(item) if self.is(Kind::Reload) => {
                gear::set_empty(cx, &self.actor, item, false)
            }
            Detail::Hands { hold, pick_up } => gear::rearrange(cx, &self.actor, hold, pick_up),
            Detail::Debris(at) => drop(clear_debris(cx, &self.actor, *at)),
            Detail::Initiative(value) => lower_initiative(cx, &self.actor, *value),
            Detail::Prepare(held)
                if held.trigger.who().is_some_and(|who| cx.get(who).is_none()) =>
            {
                cx.lose("without_a_target")
            }
            Detail::Prepare(held) => {
                bank(cx, &self.actor, 0);
                cx.emit(Event::Prepared {
                    combatant: self.actor.clone(),
                    preparation: Some(held.clone()),
                });
            }
            _ => {}
        }
    }

    fn on_success(&self, kind: Kind, target: Option<&Id>, shifts: i32, cx: &mut Cx) {
        let actor = &self.actor;
        match (kind, target) {
            (Kind::Stun, Some(target)) => cx.add_condition(target, Condition::new(OFF_GUARD)),
            (Kind::Feint, Some(target)) => cx.add_condition(target, Condition::new(DISTRACTED)),
            (Kind::Trip, Some(target)) => cx.add_condition(target, Condition::new(PRONE)),
            (Kind::Demoralize, Some(target)) => {
                cx.add_condition(target, Condition::new(DISTRAUGHT))
            }
            (Kind::Grapple, Some(target)) => {
                cx.add_condition(target, Condition::new(IMMOBILIZED).from(actor))
            }
            (Kind::Shove, Some(target)) => self.shove(target, shifts, cx),
            (Kind::Disarm, Some(target)) => gear::disarm(cx, target, &self.detail),
            (Kind::Escape, Some(grappler)) => end_hold(cx, actor, grappler, kind),
            (Kind::ShakeOffFear, _) => cx.end_condition(actor, FRIGHTENED, kind.id()),
            (Kind::HeroicRelentlessness, _) => {
                for pool in VITALS {
                    let value = cx.get(actor).map_or(0, |actor| actor.value(pool));
                    cx.set_pool(actor, pool, value.max(1), kind.id());
                }
                revive(cx, actor);
            }
            _ => self.change_parent(kind, shifts, cx),
        }
    }

    /// The reactions whose effect falls on the action that they answer.
    fn change_parent(&self, kind: Kind, shifts: i32, cx: &mut Cx) {
        match (kind, cx.parent()) {
            (Kind::ShrugOff, Some(Frame::Harm(harm))) => harm.lessen(1 + shifts),
            (Kind::SteelConviction, Some(Frame::Act(attack))) => {
                attack.stance_of(&self.actor).into_iter().for_each(|stance| stance.defense = kind)
            }
            (Kind::Taunt, Some(Frame::Act(attack))) => {
                attack.redirect(&self.actor);
                cx.emit(Event::Retargeted { combatant: self.actor.clone(), cause: kind.name() });
            }
            _ => {}
        }
    }

    fn recover(&self, condition: &str, pool: &str, cx: &mut Cx) {
        let (cause, patient) = (self.what.name(), self.target().unwrap_or(&self.actor));
        cx.adjust(patient, pool, self.shifts().is_some().into(), &cause);
        cx.end_condition(patient, condition, &cause);
    }

    fn affect_each(&self, kind: Kind, cx: &mut Cx) {
        for rival in self.rivals() {
            match (kind, self.shifts_against(Some(rival))) {
                (Kind::Hide, Some(_)) => {
                    cx.add_condition(&self.actor, Condition::new(CONCEALED).from(&rival.id))
                }
                (Kind::Sneak, None) => {
                    cx.end_conditions(&self.actor, "spotted", |held| {
                        held.is_from(CONCEALED, &rival.id)
                    });
                }
                (Kind::BlindSense, Some(_)) => drop(find(cx, &self.actor, &rival.id)),
                (Kind::Inspire, Some(shifts)) => {
                    let bonus = (3 + 3 * shifts).min(1000);
                    cx.add_condition(
                        &rival.id,
                        Condition::new(INSPIRED).rank(bonus).until(Until::next(Boundary::TurnEnd)),
                    );
                }
                _ => {}
            }
        }
    }

    fn shove(&self, target: &Id, shifts: i32, cx: &mut Cx) {
        let from = cx.get(&self.actor).and_then(|actor| actor.position);
        push(cx, target, from, 1, Kind::Shove.id());
        if shifts > 0 && self.detail == Detail::Topple(true) {
            cx.add_condition(target, Condition::new(PRONE));
        }
    }
}

fn end_hold(cx: &mut Cx, held: &Id, grappler: &Id, cause: Kind) {
    cx.end_conditions(held, cause.id(), |hold| {
        hold.is_from(IMMOBILIZED, grappler) || hold.is_from(GRASPING_VINES, grappler)
    });
}
