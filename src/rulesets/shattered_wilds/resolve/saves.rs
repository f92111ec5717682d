//! A save, which is a Resisted check against a DC.

use super::roller::Roller;
use crate::{
    engine::{
        effects::SaveRoll,
        model::{Input, Verdict},
        primitives::Term,
    },
    rulesets::shattered_wilds::{
        Cx,
        action::Spend,
        catalog::{FAILURE, SUCCESS},
        dice::{self, RESISTANCE},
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
