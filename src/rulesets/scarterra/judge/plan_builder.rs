//! Putting one submission together: which slot pays, and what a split costs in dice.

use super::{
    parts::{Judge, living_target, threat},
    slots::{able, not_a_b_action, unspent},
};
use crate::{
    engine::{
        judge::Occasion,
        primitives::{Code, Cost, Id, Label, Name, Refusal, refusal},
    },
    rulesets::scarterra::{
        Check, Plan,
        action::{ActionSlot, Defense, Guard, Part},
        combatant::can_act,
        dice::add,
        names::{
            A, A_FORGONE, B, BLINDED, DEAD, DEFENSE_LOCKED, EMPTY_POOL, FULL_DEFENSE,
            TOO_MANY_ACTIONS, WILLPOWER, WILLPOWER_LIMIT, WILLPOWER_SPENT,
        },
        resolve::{Act, Effect, Frame, Sequence, Threat},
    },
};

/// A submission being put together from its slots.
pub struct PlanBuilder<'a> {
    check: &'a Check<'a>,
    judge: Judge<'a>,
    pub cost: Cost,
    sequence: Sequence,
    description: Option<Label>,
}

impl<'a> PlanBuilder<'a> {
    pub fn new(check: &'a Check<'a>) -> Self {
        let sequence = Sequence::new(&check.actor.id);
        Self { check, judge: Judge::new(check), cost: Cost::default(), sequence, description: None }
    }

    /// Pays for `parts` with the slot that was named, or the one that suits, and says which.
    fn pay(&mut self, parts: &[Part], named: Option<ActionSlot>) -> Result<ActionSlot, Refusal> {
        let (check, actor) = (self.check, self.check.actor);
        let has_turn = check.state.has_turn(actor);
        let only_a_left =
            has_turn && actor.value(B) == 0 && actor.value(A) > 0 && threat(check).is_none();
        let slot = named.unwrap_or(if only_a_left || parts.iter().any(Part::needs_a) {
            ActionSlot::A
        } else {
            ActionSlot::B
        });
        self.fits(parts, slot)?;
        if matches!(check.occasion, Occasion::Granted) {
            return Ok(slot);
        }
        check.require(slot == ActionSlot::B || has_turn, || {
            refusal!(
                Code::NOT_YOUR_TURN,
                "It is not {actor}'s turn, so only a B action is open.",
                actor = &actor.id
            )
        })?;
        unspent(check, slot, 1)?;
        self.cost.add(slot.pool(), 1);
        Ok(slot)
    }

    fn fits(&self, parts: &[Part], slot: ActionSlot) -> Result<(), Refusal> {
        self.check.require(parts.len() <= 2, || {
            refusal!(
                TOO_MANY_ACTIONS,
                "A slot holds two actions at most, not {count}.",
                count = parts.len()
            )
        })?;
        let defenses = parts.iter().filter(|part| part.defends()).count();
        self.check.require(defenses <= 1, || {
            refusal!(DEFENSE_LOCKED, "A slot holds one defense at most.")
        })?;
        let misfit = parts.iter().find(|part| slot == ActionSlot::B && part.needs_a());
        misfit.map_or(Ok(()), |part| {
            self.check.require(false, || not_a_b_action(&Name::from(<&str>::from(part))))
        })
    }

    /// Adds the parts of one slot that `wanted` picks by index, each with its share of the penalty.
    fn fill(&mut self, parts: &[Part], wanted: impl Fn(usize) -> bool) -> Result<(), Refusal> {
        for (index, part) in parts.iter().enumerate().filter(|(index, _)| wanted(*index)) {
            let mut act = self.judge.act(part)?;
            self.check.house_conditions_allow(&act.name)?;
            if let Some(test) = &mut act.test {
                let after_a_roll = parts.iter().take(index).any(Part::rolls);
                let penalty = if parts.len() < 2 { 0 } else { 2 + i32::from(after_a_roll) };
                add(&mut test.pool, "split", -penalty);
                add(&mut test.bonus, WILLPOWER, part.spends_willpower().into());
            }
            if part.spends_willpower() {
                self.spend_willpower()?;
            }
            self.push(act, part.description().cloned());
        }
        Ok(())
    }

    pub fn push(&mut self, act: Act, description: Option<Label>) {
        self.sequence.acts.push_back((act, description));
    }

    fn spend_willpower(&mut self) -> Result<(), Refusal> {
        let actor = self.check.actor;
        self.check.require(
            !self.sequence.spends_willpower && !actor.has(WILLPOWER_SPENT),
            || {
                refusal!(
                    WILLPOWER_LIMIT,
                    "{actor} may spend only one Willpower point in a round.",
                    actor = &actor.id
                )
            },
        )?;
        self.sequence.spends_willpower = true;
        self.cost.add(WILLPOWER, 1);
        Ok(())
    }

    pub fn single(&mut self, part: &Part, slot: Option<ActionSlot>) -> Result<(), Refusal> {
        let parts = std::slice::from_ref(part);
        self.description = part.description().cloned();
        self.pay(parts, slot)?;
        self.fill(parts, |_| true)
    }

    pub fn split(
        &mut self,
        parts: &[Part],
        slot: Option<ActionSlot>,
        between: &[Part],
    ) -> Result<(), Refusal> {
        self.sequence.announces = true;
        let slot = self.pay(parts, slot)?;
        if !between.is_empty() {
            if slot == ActionSlot::B {
                return Err(refusal!(Code::INVALID, "Only a split A action takes `between`.")
                    .at("/action/between"));
            }
            self.pay(between, Some(ActionSlot::B))?;
        }
        self.fill(parts, |index| index == 0)?;
        self.fill(between, |_| true)?;
        self.fill(parts, |index| index > 0)
    }

    fn give_up_a(&mut self) -> Result<(), Refusal> {
        unspent(self.check, ActionSlot::A, 1)?;
        self.cost.add(A, 1);
        self.sequence.forgoes_a = true;
        self.judge.may_repeat = !self.check.actor.has(FULL_DEFENSE);
        Ok(())
    }

    pub fn forgo(&mut self, parts: &[Part]) -> Result<(), Refusal> {
        let actor = self.check.actor;
        self.check.require(threat(self.check).is_none() || actor.value(B) == 0, || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "{actor} still has a B action to defend with.",
                actor = &actor.id
            )
        })?;
        self.give_up_a()?;
        self.sequence.announces = true;
        self.fits(parts, ActionSlot::B)?;
        self.fill(parts, |_| true)
    }

    pub fn full_defense(
        &mut self,
        defense: Defense,
        with: Option<Guard>,
        willpower: Option<bool>,
    ) -> Result<(), Refusal> {
        let rolls = if Defense::held_by(self.check.actor).is_some() { 1 } else { 2 };
        let forgoes = !self.check.actor.has(A_FORGONE);
        if forgoes {
            self.give_up_a()?;
        }
        let from_b = rolls - i32::from(forgoes);
        unspent(self.check, ActionSlot::B, from_b)?;
        self.cost.add(B, from_b);
        (0..rolls).try_for_each(|roll| {
            self.fill(&[defense.part(with, willpower.filter(|_| roll == 0))], |_| true)
        })
    }

    pub fn aim(&mut self, target: &Id) -> Result<(), Refusal> {
        self.pay(&[], Some(ActionSlot::A))?;
        self.judge.can_aim()?;
        living_target(self.check, target, false)?;
        self.push(Act::new(self.check, "aim").aimed(target, None).doing(Effect::Aim), None);
        Ok(())
    }

    pub fn speak(mut self, words: &Option<Label>) -> Result<Plan, Refusal> {
        let actor = self.check.actor;
        if actor.has(DEAD) {
            able(self.check)?;
        }
        self.check.require(!can_act(actor), || {
            refusal!(
                Code::REQUIREMENT_UNMET,
                "Talk is free while {actor} is standing, and needs no action.",
                actor = &actor.id
            )
        })?;
        self.spend_willpower()?;
        self.description = words.clone();
        self.plan()
    }

    /// Refuses the whole if any roll in it has no dice, or is a missile from someone blinded.
    pub fn plan(self) -> Result<Plan, Refusal> {
        let (check, actor) = (self.check, self.check.actor);
        let mut plan = Plan { description: self.description, ..Plan::new(self.cost) };
        for (act, _) in &self.sequence.acts {
            check.require(act.threat != Some(Threat::Missile) || !actor.has(BLINDED), || {
                refusal!(
                    Code::CONDITION_FORBIDS,
                    "{actor} cannot see to shoot or throw.",
                    actor = &actor.id
                )
            })?;
            if let Some(test) = act.test_now(check.state, actor) {
                check.require(test.dice() > 0, || {
                    refusal!(
                        EMPTY_POOL,
                        "{actor} would have no dice for {action}.",
                        actor = &actor.id,
                        action = &act.name
                    )
                })?;
                plan.roll = plan.roll.or_else(|| test.request(&actor.id));
            }
            if let Some(target) =
                act.target.as_ref().filter(|target| !plan.targets.contains(target))
            {
                plan.targets.push(target.clone());
            }
            let hostile = act
                .target
                .as_ref()
                .and_then(|id| check.state.get(id))
                .is_some_and(|target| target.is_enemy_of(actor));
            plan.attack |=
                act.threat.is_some() || hostile && matches!(act.effect, Effect::Spell(_));
        }
        Ok(plan.frame(Frame::Sequence(self.sequence)))
    }
}
