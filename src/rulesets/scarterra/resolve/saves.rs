//! A save: a pool that wounds do not hinder, and that needs one success.

use crate::{
    engine::{
        effects::SaveRoll,
        model::{Input, Verdict},
        primitives::Term,
    },
    rulesets::scarterra::{
        Cx, State,
        dice::{Score, Test, USUAL_DIFFICULTY, add},
    },
};
pub fn test(state: &State, save: &SaveRoll) -> Option<Test> {
    let (saver, check) = (state.get(&save.by)?, &save.check);
    let mut test = Test::reflexive(
        "resistance",
        check.roll.iter().map(|name| saver.sheet.term(name)).collect(),
    );
    test.difficulty = vec![Term::new("base", check.difficulty.unwrap_or(USUAL_DIFFICULTY))];
    add(&mut test.pool, "bonus", check.bonus.unwrap_or(0));
    test.finish(state, saver, save.circumstances(state));
    Some(test)
}

pub fn read(cx: &mut Cx, save: &SaveRoll, input: &Input) -> Option<Verdict> {
    let Score { successes, botch } = test(cx.state(), save)?.score(&save.by, input, cx);
    let outcome = if botch {
        "botch"
    } else if successes > 0 {
        "success"
    } else {
        "failure"
    };
    Some(Verdict {
        target: None,
        outcome: outcome.into(),
        total: Some(successes),
        against: Vec::new(),
        degree: Some(Term::new("net", successes)),
    })
}
