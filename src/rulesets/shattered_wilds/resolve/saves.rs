//! A save, which is a Resisted check against a DC.

use super::roller::Roller;
use crate::{
    engine::{
        effects::SaveRoll,
        model::{Input, Verdict},
        primitives::{Id, Term},
    },
    rulesets::shattered_wilds::{
        Cx,
        action::Spend,
        catalog::{FAILURE, SUCCESS},
        dice::{self, RESISTANCE},
        fighter::Reflex,
    },
};

pub const USUAL_DC: i32 = 20;

pub fn read_save(cx: &mut Cx, save: &SaveRoll, input: &Input) -> Option<Verdict> {
    let (state, stat) = (cx.state(), save.check.roll.first()?.parse().ok()?);
    let mut terms = Roller {
        state,
        who: cx.get(&save.by)?,
        now: save.circumstances(state),
        purpose: RESISTANCE,
    }
    .terms(stat);
    terms.push(Term::new("bonus", save.check.bonus.unwrap_or(0)));
    let score = dice::score(cx, input.thrown_by(&save.by)?, Spend::default(), terms)?;
    let dc = save.check.difficulty.unwrap_or(USUAL_DC);
    let shifts = score.beats(dc, false);
    Some(Verdict {
        target: None,
        outcome: if shifts.is_some() { SUCCESS } else { FAILURE }.into(),
        total: Some(score.total),
        against: vec![Term::new("dc", dc)],
        degree: shifts.map(|shifts| Term::new("shifts", shifts)),
    })
}

/// Logs a Resisted check that belongs to no action, and says whether it passed.
pub fn resist(cx: &mut Cx, input: &Input, who: &Id, cause: &str, check: Reflex) -> Option<bool> {
    let terms = Roller::alone(cx.state(), cx.get(who)?, RESISTANCE).terms(check.stat);
    let score = dice::score(cx, input.thrown_by(who)?, Spend::default(), terms)?;
    let passed = score.beats(check.dc, false).is_some();
    let (outcome, against) =
        (if passed { SUCCESS } else { FAILURE }.into(), vec![Term::new("dc", check.dc)]);
    cx.resolve(
        who,
        cause,
        Verdict { target: None, outcome, total: Some(score.total), against, degree: None },
    );
    Some(passed)
}
