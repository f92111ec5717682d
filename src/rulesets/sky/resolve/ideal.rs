//! Invoking an ideal: the Guide awards a die, which joins the roll as advantage.

use serde::{Deserialize, Serialize};

use super::{IDEAL, roll::IDEAL_DIE, steps::Step};
use crate::{
    engine::{
        model::{Input, Next, Question},
        primitives::{Die, Id, Label, Name, RollRequest, Side},
        resolve::Cx,
    },
    rulesets::sky::{Combatant, Sky, dice::DieSize, edition::Edition, event::Event},
};

/// What the Guide can award. The first is the default.
const AWARDS: [&str; 6] = ["d8", "d4", "d6", "d10", "d12", "d20"];

/// An invocation that has been accepted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AcceptedInvocation {
    pub ideal: Name,
    pub description: Option<Label>,
    pub die: Option<DieSize>,
}

impl AcceptedInvocation {
    pub fn sides(&self) -> u8 {
        self.die.unwrap_or(DieSize::D8).sides()
    }

    pub fn request(&self, hero: &Id) -> RollRequest {
        RollRequest::new(hero, IDEAL, vec![Die::with_role(self.sides(), IDEAL_DIE)])
    }

    /// What the Guide must be asked, unless the die came with the invocation.
    pub fn question(&self) -> Option<Question> {
        let words =
            || self.description.clone().unwrap_or_else(|| self.ideal.title().as_str().into());
        self.die.is_none().then(|| Question::new("ideal_die", &AWARDS).about(&words()))
    }

    pub fn award<E: Edition>(&mut self, hero: &Id, input: &Input, cx: &mut Cx<Sky<E>>) {
        if let Input::Ruled { choice, .. } = input {
            self.die = choice.parse().ok();
        }
        let (ideal, description) = (self.ideal.clone(), self.description.clone());
        cx.emit(Event::IdealInvoked {
            combatant: hero.clone(),
            ideal,
            sides: self.sides(),
            description,
        });
    }
}

/// An ideal invoked after the roll that it is to help.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LateInvocation {
    pub hero: Id,
    pub appeal: AcceptedInvocation,
}

impl LateInvocation {
    pub fn step<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        cx.get(&self.hero)?;
        if let Some(extra) = input.thrown_by(&self.hero) {
            let cast = cx.parent()?.cast_by_mut(&self.hero)?;
            cast.thrown.request.dice.extend_from_slice(&extra.request.dice);
            cast.thrown.faces.extend_from_slice(&extra.faces);
            cast.thrown.entered |= extra.entered;
            let roll = cast.record();
            cx.amend_roll(&self.hero, roll);
            return Some(Next::Done);
        }
        if let Some(question) = self.appeal.question().filter(|_| matches!(input, Input::Go)) {
            return Some(Next::Rule(question));
        }
        self.appeal.award(&self.hero, input, cx);
        Some(Next::Roll(vec![self.appeal.request(&self.hero)]))
    }
}

impl<E: Edition> Combatant<E> {
    pub(in crate::rulesets::sky) fn has_ideals(&self) -> bool {
        self.side == Side::Heroes && !self.sheet.ideals.is_empty()
    }
}
