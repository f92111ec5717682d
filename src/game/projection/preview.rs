//! What would come of a submission, without making it.

use super::{Projection, odds::Detail};
use crate::{
    engine::{
        decide::Command,
        primitives::{Code, Seed, Slot},
        ruleset::Ruleset,
        visibility::Caller,
    },
    wire::{Assume, Preview, Problem, Submission},
};

impl<R: Ruleset> Projection<'_, R> {
    pub fn preview(
        mut self,
        submission: &Submission,
        detail: Detail,
        assume: Assume,
    ) -> Result<Preview, Problem> {
        self.caller.effort = self.meter.for_command();
        let (fight, submission) =
            (&self.version.fight, self.version.read_submission(submission, self.caller)?);
        // An order is only judged as it is carried out, so the trial runs on dice of its own.
        let verdict = fight.judge(&submission, self.caller).and_then(|accepted| {
            let command = Command::Submit(submission.clone());
            // Its own allowance, so that it comes to the verdict that the submission would.
            let caller = Caller { effort: self.meter.for_command(), ..self.caller };
            fight.decide(command, caller, Seed::from(0)).map(|_| accepted)
        });
        match verdict {
            Ok(accepted) => {
                let figures = (detail != Detail::Verdict)
                    .then(|| self.figures(&submission, &accepted, detail, assume));
                let frame = accepted.plan().and_then(|plan| plan.frame.as_ref());
                Ok(Preview {
                    legal: true,
                    path: frame.into_iter().flat_map(R::path).map(Slot::of).collect(),
                    cost: accepted.cost(),
                    provokes: self.provoked(&submission, &accepted).unwrap_or_default(),
                    caught: accepted
                        .plan()
                        .and_then(|plan| Some(self.sight.filter(&plan.catch.as_ref()?.ids))),
                    ..figures.unwrap_or_default()
                })
            }
            Err(refusal) if refusal.code == Code::FORBIDDEN => Err(self.problem(&refusal)),
            Err(refusal) => {
                Ok(Preview { problem: Some(self.problem(&refusal)), ..Preview::default() })
            }
        }
    }
}
