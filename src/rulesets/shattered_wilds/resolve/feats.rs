//! The parts of feats that the rule language cannot write.

use super::{
    Frame, act::Act, contest::Contest, gas::Gas, roller::Roller, stages::Stage, travel::relocate,
    windows::Opening,
};
use crate::{
    engine::{
        model::{Input, Question, Verdict},
        primitives::{Condition, Id, Name, Term},
        rules::ATTACKS,
    },
    rulesets::shattered_wilds::{
        Combatant, Cx, Next, State,
        action::{Action, Spend},
        catalog::{
            FAILURE, Kind, SUCCESS,
            terms::{RULED_BONUS, SECOND_SHOT},
        },
        combatant::{CONCEALED, ENRAGED, FRIGHTENED, IMMOBILIZED, PRONE, SP},
        dice::{self, ATTUNEMENT},
        event::Event,
        fighter::Notes,
        map::{Hex, Walker, is_in_the_way},
        sheet::{Stat, feat},
    },
};

const ATTUNEMENT_DC: i32 = 15;

/// Logs a change to what feats and spells keep track of, unless it changes nothing.
pub fn note(cx: &mut Cx, id: &Id, change: impl FnOnce(&mut Notes)) {
    let Some(old) = cx.get(id).map(|one| &one.game.notes) else { return };
    let mut notes = old.clone();
    change(&mut notes);
    if notes != *old {
        cx.emit(Event::Noted { combatant: id.clone(), notes: Box::new(notes) });
    }
}

/// Lowers a condition's rank by 1, which ends one of rank 1.
pub fn wane(cx: &mut Cx, id: &Id, name: &str) {
    let Some(held) = cx.get(id).and_then(|creature| creature.condition(name)) else { return };
    match held.rank.filter(|rank| *rank > 1) {
        Some(rank) => cx.set_condition(id, Condition { rank: Some(rank - 1), ..held.clone() }),
        None => cx.end_condition(id, name, "expired"),
    }
}

pub fn end_of_turn(cx: &mut Cx, id: &Id) -> Option<()> {
    let (state, one) = (cx.state(), cx.get(id)?);
    let (gas, is_calmed) =
        (Gas::due(state, one), one.is_enraged(state) && !one.game.notes.fed_rage);
    if is_calmed {
        cx.end_condition(id, ENRAGED, "expired");
    }
    note(cx, id, |notes| (notes.fed_rage, notes.breathed_gas) = (false, false));
    for nimble in cx.state().in_order(|one| !one.game.notes.outstepped.is_empty()) {
        note(cx, &nimble, |notes| notes.outstepped.clear());
    }
    cx.push(Frame::Gas(gas?));
    Some(())
}

/// Lets `observer` find someone who is concealed from it.
pub fn find(cx: &mut Cx, observer: &Id, hider: &Id) -> Option<()> {
    let sought = cx.get(hider)?;
    let enemies = cx.state().in_order(|other| other.is_enemy_of(sought));
    split_concealment(cx, hider, &enemies);
    cx.end_conditions(hider, "spotted", |held| held.is_from(CONCEALED, observer));
    Some(())
}

/// Concealment from everyone is split up, so that each observer can pierce its own.
pub fn split_concealment(cx: &mut Cx, hider: &Id, observers: &[Id]) -> Option<()> {
    let general = cx
        .get(hider)?
        .conditions
        .iter()
        .find(|held| held.name == CONCEALED && held.source.is_none())?
        .clone();
    cx.end_conditions(hider, "replaced", |held| *held == general);
    observers.iter().for_each(|id| cx.add_condition(hider, general.clone().from(id)));
    Some(())
}

impl Act {
    /// What follows from the dice of a weapon attack having fallen. Rage is used up only by the roll itself.
    pub fn after_swing(&self, is_new_roll: bool, cx: &mut Cx) -> Option<()> {
        let (state, actor) = (
            cx.state(),
            cx.get(&self.actor).filter(|_| self.arms.is_some() && self.echo.is_none())?,
        );
        let (rages, is_up) = (is_new_roll && actor.is_enraged(state), state.has_turn(actor));
        if self.is_melee_attack()
            && actor.sheet.has_feat(feat::FANCY_FOOTWORK)
            && !actor.game.notes.outstepped.contains(self.target()?)
        {
            note(cx, &self.actor, |notes| notes.outstepped.extend(self.target().cloned()));
        }
        if rages {
            note(cx, &self.actor, |notes| notes.fed_rage = is_up);
            wane(cx, &self.actor, ENRAGED);
        }
        Some(())
    }

    pub fn attunement_request(&self) -> Option<Next> {
        self.imbued_sp
            .map(|_| Next::Roll(vec![dice::request(&self.actor, ATTUNEMENT, Spend::default())]))
    }

    pub fn read_attunement(&self, input: &Input, cx: &mut Cx) -> Option<Next> {
        let (paid, thrown, actor) =
            (self.imbued_sp?, input.thrown_by(&self.actor)?, cx.get(&self.actor)?);
        let mut terms = Roller::alone(cx.state(), actor, ATTUNEMENT).terms(Stat::Attunement);
        terms.extend(dice::penalty(actor, FRIGHTENED, -2));
        let score = dice::score(cx, thrown, Spend::default(), terms)?;
        let (shifts, cause) = (score.beats(ATTUNEMENT_DC, true), "effortless_attuning");
        cx.resolve(
            &self.actor,
            cause,
            Verdict {
                target: None,
                outcome: if shifts.is_some() { SUCCESS } else { FAILURE }.into(),
                total: Some(score.total),
                against: vec![Term::new("dc", ATTUNEMENT_DC)],
                degree: shifts.map(|shifts| Term::new("shifts", shifts)),
            },
        );
        cx.adjust(&self.actor, SP, shifts.map_or(0, |shifts| paid.min(1 + shifts)), cause);
        // No later stage may take these dice for its own.
        Some(Next::Go)
    }

    /// The bonuses that wait for the GM's word.
    fn claims(&self, state: &State) -> Vec<Term> {
        let actor = state
            .get(&self.actor)
            .filter(|_| self.contest.as_ref().is_some_and(Contest::is_rolled));
        actor
            .map(|actor| state.adjustments(actor, &self.circumstances(state), RULED_BONUS))
            .unwrap_or_default()
    }

    pub fn claim_question(&self, state: &State) -> Option<Question> {
        let claims: Vec<_> = self
            .claims(state)
            .iter()
            .map(|claim| format!("{} ({:+})", Name::from(&*claim.source).title(), claim.amount))
            .collect();
        (!claims.is_empty()).then(|| {
            Question::new("ruled_bonus", &["applies", "does_not_apply"])
                .about(&claims.join(", ").as_str().into())
        })
    }

    pub fn hear_claim(&mut self, input: &Input, state: &State) {
        if matches!(input, Input::Ruled { choice, .. } if choice == "applies") {
            self.claims(state)
                .into_iter()
                .for_each(|claim| self.add_bonus(&claim.source, claim.amount));
        }
    }

    /// Whether its actor may still give this answer to the shifts that it has won.
    pub fn may_spend_shifts(&self, kind: Kind) -> bool {
        self.is_strike()
            && self.shifts() > Some(0)
            && !self.boosts_taken.contains(&kind)
            && (kind == Kind::Leverage || self.is_melee_attack())
    }

    /// Takes in an answer that a feat has given, and says whether it was one.
    pub fn hear_feat(&mut self, who: &Id, action: &Action, cx: &mut Cx) -> bool {
        match action {
            Action::InspiringPerformance {} => self.add_bonus(action.kind().id(), 1),
            Action::GreaterCoverUp { to } => {
                let step = cx.get(who).and_then(|guard| {
                    self.hex_in_the_way(cx.state(), guard, *to)
                        .filter(|hex| Some(*hex) != guard.position)
                });
                step.into_iter()
                    .for_each(|hex| relocate(cx, who, vec![hex], 1, action.kind().id()));
                self.guard = Some(who.clone());
            }
            Action::Leverage { amount } => {
                *self.added_damage.get_or_insert(0) += i32::from(amount.unwrap_or(1))
            }
            Action::DistributedShifts { targets } => self.distribute(targets),
            _ => return false,
        }
        self.boosts_taken.push(action.kind());
        // The window opens again, for the other of the two.
        if self.opening == Some(Opening::Shifts) {
            self.stage = Stage::Shifts;
        }
        true
    }

    /// Where `guard` can stand in the way of this shot: `wanted`, or else the nearest such hex.
    pub fn hex_in_the_way(
        &self,
        state: &State,
        guard: &Combatant,
        wanted: Option<Hex>,
    ) -> Option<Hex> {
        let (from, to) = (state.get(&self.actor)?.position?, state.get(self.target()?)?.position?);
        let walker = Walker::new(state, guard, Some(Kind::SideStep))?;
        let can_move = !guard.has(PRONE) && !guard.has(IMMOBILIZED);
        let steps = walker.start.neighbors().into_iter().filter(|hex| {
            can_move && walker.step(walker.start, *hex).is_ok() && walker.may_stop_at(*hex)
        });
        std::iter::once(walker.start)
            .chain(steps)
            .find(|hex| wanted.is_none_or(|wanted| wanted == *hex) && is_in_the_way(from, to, *hex))
    }

    pub fn has_second_shot(&self, state: &State, actor: &Combatant) -> bool {
        self.is_ranged()
            && self.is(Kind::Strike)
            && !self.has_mark(SECOND_SHOT)
            && state.adjustment(actor, &self.circumstances(state), ATTACKS) > 0
    }
}
