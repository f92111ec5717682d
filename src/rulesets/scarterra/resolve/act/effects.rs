//! What a deed does once its successes are known.

use super::{Act, Blow, Effect};
use crate::{
    engine::{
        model::{Circumstances, Hit, Input, Question},
        primitives::{Condition, Term},
        rules::DAMAGE,
    },
    rulesets::scarterra::{
        Cx, Next, State,
        combatant::wound_penalty,
        dice::add,
        event::Event,
        gear::in_hand,
        names::{AIMING, SPELL_DAMAGE},
        resolve::harm::Harm,
    },
};

impl Act {
    fn extra_damage(&self, state: &State) -> Vec<Term> {
        let now = Circumstances::acting(self, self.target.as_ref().and_then(|id| state.get(id)));
        state
            .get(&self.actor)
            .map(|actor| state.adjustments(actor, &now, DAMAGE))
            .unwrap_or_default()
    }

    /// The effects of a house rule on its present target.
    pub fn house_effects(&mut self, state: &State) -> Option<Next> {
        self.house()?;
        let (outcome, net, extra) =
            (self.outcome(), self.net, Term::sum(&self.extra_damage(state)));
        Some(Next::Effects(self.house_mut()?.take_effects(outcome, net, extra)))
    }

    pub fn take_effect(&self, cx: &mut Cx) -> Option<Next> {
        let (actor, combatant) = (cx.get(&self.actor)?, self.actor.clone());
        match &self.effect {
            Effect::Strike(blow) => return self.land(blow, cx),

            Effect::Spell(words) if self.net > 0 && self.target.is_some() => {
                let question =
                    Question::new(SPELL_DAMAGE, &["none", "bashing", "lethal", "aggravated"]);
                return Some(Next::Rule(Question {
                    text: words.clone(),
                    ..question.amount(self.net.min(100), 0, 100)
                }));
            }
            Effect::Spell(_) | Effect::Told | Effect::House(_) => {}
            Effect::Defend(defense) => defense.bank(cx, &self.actor, self.score),
            Effect::Load => cx.emit(Event::loading(actor, false)),
            // The GM may have taken the weapon off the sheet since.
            Effect::Ready(weapon) if actor.sheet.carried().all(|id| weapon != id) => {
                cx.lose("without_the_weapon")
            }
            Effect::Ready(weapon) => {
                cx.emit(Event::HandsChanged { combatant, holding: in_hand(weapon) })
            }
            Effect::Run => {
                let pace = if wound_penalty(actor) <= -2 { 10 } else { 20 };
                cx.emit(Event::Ran { combatant, yards: self.net.saturating_mul(pace) });
            }
            Effect::Aim => {
                let dice =
                    self.aim_taken(actor).saturating_add(1).min(actor.sheet.attributes.perception);
                cx.set_condition(
                    &self.actor,
                    Condition { source: self.target.clone(), ..Condition::new(AIMING).rank(dice) },
                );
            }
        }
        Some(Next::Go)
    }

    fn land(&self, blow: &Blow, cx: &mut Cx) -> Option<Next> {
        let combatant = self.actor.clone();
        match &*self.name {
            "shoot" => cx.emit(Event::loading(cx.get(&combatant)?, true)),
            "throw" => cx.emit(Event::HandsChanged { combatant, holding: Vec::new() }),
            _ => {}
        }
        if self.net == 0 {
            return Some(Next::Go);
        }
        let (actor, target) = (cx.get(&self.actor)?, cx.get(self.target.as_ref()?)?);
        let bonus = if target.sheet.armor.is_hard() { blow.hard } else { blow.soft };
        let mut pool = vec![actor.sheet.term("strength")];
        add(&mut pool, &blow.weapon, bonus.into());
        add(&mut pool, "extra successes", self.net - 1);
        pool.extend(self.extra_damage(cx.state()));
        let hit =
            Hit::new(Some(&self.actor), &target.id, 0, blow.damage.into(), &self.name).physical();
        Some(Next::Call(Harm::of(hit)?.rolled(&self.actor, pool).into()))
    }

    pub fn spell_damage(&self, input: &Input) -> Option<Next> {
        let Input::Ruled { choice, amount } = input else { return None };
        let harm = Harm::levels(self.target.as_ref()?, choice.parse().ok()?, 0, &self.name);
        Some(Next::Call(harm.rolled(&self.actor, vec![Term::new("spell", *amount)]).into()))
    }
}
