//! Damage, from a weapon or from a rule: armor comes off first, and then resistances and triggers have their say.

use super::{
    act::{Act, Stage},
    effects::MOST,
    steps::Step,
};
use crate::{
    engine::{
        model::{Circumstances, Hit, Input, Next, Question, State},
        primitives::{Id, Term},
        resolve::Cx,
        rules::DAMAGE,
    },
    rulesets::sky::{
        Sky,
        catalog::{DAMAGE_MULTIPLES, DEFENSE_DAMAGE, EXTRA_LETHAL, PIERCING},
        combatant,
        dice::{LIFE, Outcome},
        edition::Edition,
        event::Event,
        settings::Damage,
    },
};

impl Act {
    /// What the actor's passives add to one of the catalog's `values`.
    pub fn boosts<E: Edition>(&self, state: &State<Sky<E>>, value: &str) -> Vec<Term> {
        let now = Circumstances::acting(self, self.victim(state));
        state
            .get(&self.actor)
            .map(|actor| state.adjustments(actor, &now, value))
            .unwrap_or_default()
    }

    /// What a hit's lethal damage is made of. The terms never add up to less than 0.
    fn lethal<E: Edition>(&self, state: &State<Sky<E>>) -> Option<Vec<Term>> {
        let blow = self.blow.filter(|_| self.course.outcome == Some(Outcome::Success))?;
        let margin = self.course.margin;
        let over_cap = blow.lethal_cap.map_or(0, |cap| cap.saturating_sub(margin).min(0));
        let mut terms = vec![Term::new("margin", margin), Term::new("lethal_cap", over_cap)];
        for more in self.boosts(state, DAMAGE_MULTIPLES) {
            let amount = Term::sum(&terms).saturating_mul(more.amount);
            add(&mut terms, Term { amount, ..more });
        }
        self.boosts(state, DAMAGE).into_iter().for_each(|more| add(&mut terms, more));
        add(&mut terms, Term::new("armor", -self.victim(state)?.sheet.armor));
        self.boosts(state, EXTRA_LETHAL).into_iter().for_each(|more| add(&mut terms, more));
        Some(terms)
    }

    pub fn damage_question<E: Edition>(&self, state: &State<Sky<E>>) -> Option<Question> {
        let is_manual = E::shared_settings(state.settings()).damage == Damage::Manual;
        let suggested = Term::sum(&is_manual.then(|| self.lethal(state))??);
        Some(Question::new("damage", &["apply"]).amount(suggested.clamp(0, MOST), 0, MOST))
    }

    /// A weapon's hit, or its block. What the GM has ruled is final.
    pub fn strike<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        let amount = self.lethal(cx.state()).map_or(0, |terms| Term::sum(&terms));
        if amount == 0 || matches!(input, Input::Ruled { .. }) {
            return self.land(input, cx);
        }
        let hit = Hit::new(Some(&self.actor), self.target.as_ref()?, amount, LIFE, &self.name);
        self.then(Stage::Landing, Next::Hit(hit.physical()))
    }

    pub fn land<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        let target = &self.victim(cx.state())?.id.clone();
        let worn = self
            .blow?
            .defense_damage
            .saturating_add(Term::sum(&self.boosts(cx.state(), DEFENSE_DAMAGE)));
        let terms = match input {
            Input::Ruled { amount, .. } => Some(vec![Term::new("ruling", *amount)]),
            _ => self.lethal(cx.state()),
        };
        if let Some(terms) = terms {
            take_life(cx, Some(&self.actor), target, terms, input, &self.name);
        }
        cx.adjust(target, E::GUARD, -worn.max(0), &self.name);
        self.then(Stage::Effects, Next::Go)
    }
}

/// Adds a term, as far as that keeps the sum from going below 0.
fn add(terms: &mut Vec<Term>, term: Term) {
    terms.push(Term { amount: term.amount.max(-Term::sum(terms)), ..term });
}

fn take_life<E: Edition>(
    cx: &mut Cx<Sky<E>>,
    attacker: Option<&Id>,
    target: &Id,
    mut terms: Vec<Term>,
    input: &Input,
    cause: &str,
) {
    if let Input::Landing(left) = input {
        terms.push(Term::new("resistance", left.saturating_sub(Term::sum(&terms))));
    }
    terms.retain(|term| term.amount != 0);
    let (amount, attacker) =
        (Term::sum(&terms), attacker.filter(|id| cx.get(id).is_some()).cloned());
    cx.emit(Event::Damaged { combatant: target.clone(), attacker, amount, terms });
    combatant::wound(cx, target, amount, cause);
}

/// A rule's damage, to life or to a defense.
pub fn deal<E: Edition>(hit: &Hit, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
    let Some(target) = cx.get(&hit.target) else { return Some(Next::Done) };
    let mut terms = vec![Term::new(&hit.cause, hit.amount)];
    add(&mut terms, Term::new("armor", if hit.form == LIFE { -target.sheet.armor } else { 0 }));
    match input {
        Input::Go => return Some(Next::Hit(Hit { amount: Term::sum(&terms), ..hit.clone() })),
        Input::Landing(left) if hit.form != LIFE && hit.form != PIERCING => {
            cx.adjust(&hit.target, &hit.form, -left, &hit.cause);
        }
        _ => take_life(cx, hit.source.as_ref(), &hit.target, terms, input, &hit.cause),
    }
    Some(Next::Done)
}
