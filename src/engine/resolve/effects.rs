//! Running effects one after another, with the dice of their formulas, and the steps of the engine's own frames.

use super::context::Cx;
use crate::engine::{
    effects::{Effect, Run},
    model::{HouseFrame, Input, Next, Numbers, PendingEffects, Scope, State, Task, Window},
    primitives::{Formula, Handful, Id, Place, Region, RollRequest, Term, Until},
    rules::{Lasting, Party, Timing},
    ruleset::Ruleset,
};

impl<R: Ruleset> Cx<'_, R> {
    pub(in crate::engine) fn take_effect(&mut self, effects: PendingEffects) {
        let trigger = effects.trigger();
        self.begin(Task::House(HouseFrame::Effects(effects)), trigger);
    }

    pub(super) fn step_house(&mut self, frame: &mut HouseFrame, input: Input) -> Next<R> {
        match frame {
            HouseFrame::Effects(rule) if rule.effects.is_empty() || self.must_cut_short() => {
                R::reconcile(self);
                Next::Done
            }
            HouseFrame::Effects(rule) => {
                // The fight may rest on this effect's dice or question, and must show what the last one did.
                R::reconcile(self);
                self.run_effect(rule, &input).unwrap_or(Next::Go)
            }
            HouseFrame::Each { effects, .. } if effects.effects.is_empty() => Next::Done,
            HouseFrame::Each { effects, waiting } => {
                let target = (!waiting.is_empty()).then(|| waiting.remove(0));
                self.effort.spend(Effect::effort(&effects.effects));
                let now = PendingEffects { target, ..effects.clone() };
                effects.effects.retain(|effect| effect.needs_target() && !waiting.is_empty());
                Next::Effects(now)
            }
            HouseFrame::Save(save) => save.step(&input, self).unwrap_or(Next::Done),
            HouseFrame::Offer(_) if matches!(input, Input::Go) => {
                Next::Ask(Window::new(Timing::Reaction.into(), Vec::new()))
            }
            HouseFrame::Offer(_) => Next::Done,
            HouseFrame::Forced(due) => self.fire_next(due),
            HouseFrame::EndTurn(id) => {
                self.end_turn(id);
                Next::Done
            }
            HouseFrame::Dismiss(id) => {
                self.remove(id);
                Next::Done
            }
        }
    }

    /// Runs the first effect, or asks for the dice that it needs.
    fn run_effect(&mut self, rule: &mut PendingEffects, input: &Input) -> Option<Next<R>> {
        let effect = rule.effects.first()?;
        let on = self.party(rule, effect.on()).cloned();
        let formula = effect.formula().filter(|_| on.is_some() || effect.is_placed()).cloned();
        let mut value = None;
        if let Some(formula) = formula {
            self.effort.spend(2 * formula.effort());
            if formula.has_dice() && rule.rolling.is_empty() {
                rule.rolling = self.scope(rule).dice(&formula);
                let roller = self.party(rule, Some(Party::Actor)).or(on.as_ref()).or(self
                    .state()
                    .roster
                    .first()
                    .map(|one| &one.id));
                if let Some(request) =
                    roller.and_then(|roller| RollRequest::for_formula(roller, &rule.rolling))
                {
                    return Some(Next::Roll(vec![request]));
                }
            }
            value = Some(self.work_out(&formula, rule, input));
        }
        rule.rolling.clear();
        let effect = rule.effects.remove(0);
        let is_damage = matches!(effect, Effect::Damage(_)) && effect.needs_target();
        let next = effect.apply(&Run { rule, on: on.as_ref(), value }, self);
        if is_damage {
            rule.extra_damage = 0;
        }
        next
    }

    /// What a formula comes to with the dice that have fallen, which are logged.
    fn work_out(&mut self, formula: &Formula, rule: &PendingEffects, input: &Input) -> i32 {
        let thrown = if let Input::Rolled(throws) = input { throws.first() } else { None };
        let mut sums = sums(&rule.rolling, thrown.map_or(&[], |thrown| &thrown.faces)).into_iter();
        let value = self.scope(rule).roll(formula, &mut |_| sums.next().unwrap_or(0));
        if let Some(thrown) = thrown {
            let roll = thrown.record(|_, face| Some(face.into()));
            let rest = Term::new(&rule.cause, value - roll.total);
            self.amend_roll(&thrown.request.by, roll.plus([rest]));
        }
        value
    }

    fn scope(&self, rule: &PendingEffects) -> Scope<'_, R> {
        let get = |id: Option<&Id>| self.get(id?);
        let (owner, target) =
            (get(rule.actor.as_ref().or(rule.target.as_ref())), get(rule.party(None)));
        Scope { state: self.state(), owner, target, numbers: rule.numbers }
    }

    /// Whom an effect means by `party`, unless that one has left.
    pub(in crate::engine) fn party<'e>(
        &self,
        rule: &'e PendingEffects,
        party: Option<Party>,
    ) -> Option<&'e Id> {
        rule.party(party).filter(|id| self.get(id).is_some())
    }

    pub(in crate::engine) fn until(&self, rule: &PendingEffects, lasting: Lasting) -> Until {
        let of = lasting.of.and_then(|party| self.party(rule, Some(party)).cloned());
        Until { at: lasting.at, of, count: lasting.count.unwrap_or(1) }
    }

    /// Where a placed effect goes: on the action's area, or else under whoever it falls on.
    pub(in crate::engine) fn ground(&self, run: &Run) -> Option<Region> {
        run.rule.region.or_else(|| Some(Region::only(self.state().place_of(self.get(run.on?)?)?)))
    }

    pub(in crate::engine) fn places(&self, run: &Run) -> Option<Vec<Place>> {
        Some(if run.rule.places.is_empty() {
            self.state().places(self.ground(run)?, self.effort)
        } else {
            run.rule.places.clone()
        })
    }

    /// What custom pools and conditions do as `id`'s turn starts.
    pub(super) fn house_upkeep(&mut self, id: &Id) {
        let Some(owner) = self.get(id) else { return };
        self.effort.spend(self.state().combatant_effort(owner));
        let pools = self.state().custom_pools(owner);
        let refills: Vec<_> =
            pools.filter_map(|pool| Some((pool.id.clone(), pool.each_turn?))).collect();
        let conditions =
            self.state().house_conditions(owner).filter(|rule| !rule.each_turn.is_empty());
        let upkeep = conditions.map(|rule| {
            let rank = owner.rank(&rule.id);
            PendingEffects {
                numbers: Numbers { degree: rank, rank, paid: 1, amount: 0 },
                ..PendingEffects::new(&rule.id, Some(id), None, rule.each_turn.clone())
            }
        });
        let upkeep: Vec<_> = upkeep.collect();
        for (pool, amount) in refills {
            self.adjust(id, &pool, amount, "upkeep");
        }
        for effects in upkeep.into_iter().rev() {
            if !self.must_cut_short() {
                self.take_effect(effects);
            }
        }
    }
}

/// The sum of each handful, as far as `faces` go.
fn sums(handfuls: &[Handful], faces: &[u8]) -> Vec<i32> {
    let mut faces = faces.iter().map(|face| i32::from(*face));
    handfuls.iter().map(|handful| faces.by_ref().take(handful.count.into()).sum()).collect()
}

impl HouseFrame {
    /// As [`roll_class`](crate::engine::ruleset::Autoplay::roll_class), for the engine's own frames.
    pub(in crate::engine) fn roll_class<R: Ruleset>(
        &self,
        state: &State<R>,
        roll: &RollRequest,
        faces: &[u8],
    ) -> Vec<i32> {
        match self {
            Self::Effects(rule) => sums(&rule.rolling, faces),
            Self::Save(save) => R::save_class(state, save, roll, faces),
            _ => faces.iter().map(|&face| face.into()).collect(),
        }
    }
}
