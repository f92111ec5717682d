//! A save: an action die against a challenge's two thresholds. Nobody pays for its struggle.

use super::{
    act::{Bar, Test},
    roll::{RollBuilder, RolledDice},
};
use crate::{
    engine::{
        effects::SaveRoll,
        model::{Input, State, Verdict},
        primitives::{RollRequest, Term},
        resolve::Cx,
    },
    rulesets::sky::{Combatant, Sky, edition::Edition},
};

pub fn request<E: Edition>(
    state: &State<Sky<E>>,
    saver: &Combatant<E>,
    save: &SaveRoll,
) -> Option<RollRequest> {
    let die = Test::of::<E>(&save.check).ok()?.die;
    Some(RollBuilder::new(state, saver, die.name(), die).request(save.circumstances(state)))
}

pub fn read<E: Edition>(cx: &mut Cx<Sky<E>>, save: &SaveRoll, input: &Input) -> Option<Verdict> {
    let Test { die, bar: Bar::Challenge(thresholds), terms } = Test::of::<E>(&save.check).ok()?
    else {
        return None;
    };
    let cast = RolledDice::new(
        cx.state(),
        input.thrown_by(&save.by)?,
        die,
        terms,
        save.circumstances(cx.state()),
    );
    cx.rolled(&save.by, cast.record());
    let margin = cast.total().saturating_sub(thresholds.struggle);
    Some(Verdict {
        target: None,
        outcome: thresholds.read(cast.total()).name().into(),
        total: Some(cast.total()),
        against: vec![
            Term::new("failure", thresholds.failure),
            Term::new("struggle", thresholds.struggle),
        ],
        degree: (margin > 0).then(|| Term::new("margin", margin)),
    })
}
