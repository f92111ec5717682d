//! What spells and channelling do, beyond the effects that their rules list.

use serde::{Deserialize, Serialize};

use super::{
    act::{Act, Detail, What},
    feats::note,
};
use crate::{
    engine::{
        effects::Effect,
        model::{PendingEffects, Question},
        primitives::{Condition, Id, Label, Name},
        rules::CustomAction,
    },
    rulesets::shattered_wilds::{
        Cx,
        action::{Form, Pick},
        catalog::{Against, CONJURE_DEBRIS, KnownSpell, terms::DIVINE},
        combatant::{IMMOBILIZED, PRONE},
        event::Event,
        fighter::HeldSpell,
        map::{Ground, Hex},
    },
};

/// The AP of work that clear one hex of conjured debris.
const DEBRIS_WORK: u8 = 4;

/// The choices that a spell is cast with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Casting {
    pub is_held: bool,
    pub hexes: Vec<Hex>,
    pub picks: Vec<Pick>,
    /// What a free-form spell is to do.
    pub description: Option<Label>,
}

impl Casting {
    /// Lays a rule's effects on its hexes, and spends their shifts on its picks.
    pub fn shape(&self, effects: &mut PendingEffects, cx: &mut Cx) {
        effects.places = self.hexes.iter().map(|hex| (*hex).into()).collect();

        let shifts = usize::try_from(effects.numbers.degree).unwrap_or(0);
        for pick in self.picks.iter().take(shifts).filter(|pick| **pick != Pick::Vp) {
            effects.numbers.degree -= 1;
            match (pick, &effects.target) {
                (Pick::Prone, Some(target)) => cx.inflict(target, Condition::new(PRONE)),
                _ => effects.numbers.paid += 1,
            }
        }
    }
}

impl Act {
    /// What the target has already must not become a held spell's, and end with it. Holds are kept for each source.
    pub fn spare_what_is_there(&self, effects: &mut PendingEffects, cx: &Cx) -> Option<()> {
        let held = cx.get(&self.actor)?.game.notes.held_spell.as_ref();
        let is_held = self.casting.as_ref().is_some_and(|casting| casting.is_held)
            || held.is_some_and(|held| held.spell == effects.cause);
        let target = cx.get(effects.target.as_ref()?).filter(|_| is_held)?;
        let is_there = |name: &Name| *name != IMMOBILIZED && target.has(name);
        effects.effects.retain(|effect| !effect.condition_given().is_some_and(is_there));
        Some(())
    }

    /// Keeps track of what a success leaves behind.
    pub fn leave_magic(&mut self, cx: &mut Cx) -> Option<()> {
        let What::House(deed) = &self.what else { return None };
        let total = self.contest.as_ref()?.score.filter(|_| self.shifts().is_some())?.total;
        if self.has_mark(DIVINE) {
            match &self.detail {
                Detail::Skill(skill) => {
                    note(cx, self.target()?, |notes| notes.blessed_skill = Some(*skill))
                }
                _ if deed.name == <&str>::from(Form::Frighten) => {
                    note(cx, self.target()?, |notes| notes.fear_dc = Some(total))
                }
                _ => {}
            }
        }
        let (casting, spell) = (self.casting.as_ref()?, deed.name.clone());
        let (state, known) = (cx.state(), KnownSpell::named(&spell));
        let sequel = known.and_then(|known| known.sequel.as_ref());
        if casting.is_held && cx.get(&self.actor)?.game.notes.held_spell.is_none() {
            let rule = state
                .custom_action(cx.get(&self.actor)?, &spell)
                .or(known.map(|known| &known.rule));
            let gives = rule
                .into_iter()
                .chain(sequel)
                .flat_map(CustomAction::all_effects)
                .filter_map(Effect::condition_given)
                .cloned()
                .collect();
            note(cx, &self.actor, |notes| {
                notes.held_spell = Some(HeldSpell { spell: spell.clone(), total, gives })
            });
            cx.emit(Event::SpellHeld { combatant: self.actor.clone(), spell: spell.clone() });
        }
        for &at in casting.hexes.iter().filter(|_| spell == CONJURE_DEBRIS) {
            if cx.state().map()?.at(at).terrain == Ground::Difficult {
                cx.emit(Event::DebrisSet { combatant: self.actor.clone(), at, work: DEBRIS_WORK });
            }
        }
        self.follow_with(sequel?)
    }

    pub fn plea_question(&self) -> Option<Question> {
        let Detail::Plea(plea) = &self.detail else { return None };
        let total = self.contest.as_ref()?.score?.total;
        Some(Question { total: Some(total), ..Question::new("plea", &["done"]).about(plea) })
    }

    pub fn free_form_question(&self) -> Option<Question> {
        let description = self.casting.as_ref()?.description.as_ref()?;
        let resistances = [
            "unresisted",
            "body_defense",
            "mind_defense",
            "soul_defense",
            "evasiveness",
            "resilience",
            "resolve",
            "stance",
            "toughness",
        ];
        let choices = if self.targets.is_empty() { &resistances[..1] } else { &resistances };
        Some(Question::new("free_form_spell", choices).amount(0, -100, 100).about(description))
    }

    pub fn hear_free_form(&mut self, resistance: &str, modifier: i32) {
        self.add_bonus("ruling", modifier);
        if let Some((contest, against)) = self.contest.as_mut().zip(Against::named(resistance).ok())
        {
            contest.against = Some(against);
        }
    }
}

pub fn clear_debris(cx: &mut Cx, worker: &Id, at: Hex) -> Option<()> {
    let work = cx.state().game.debris.iter().find(|debris| debris.at == at)?.work.saturating_sub(1);
    cx.emit(Event::DebrisSet { combatant: worker.clone(), at, work });
    if work == 0 {
        cx.change_terrain(&[at.into()], "open");
    }
    Some(())
}
