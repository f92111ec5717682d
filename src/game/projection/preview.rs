//! What would come of a submission, without making it.

use super::{Projection, odds::Detail};
use crate::{
    engine::{
        decide::Command,
        primitives::{Code, Seed},
        ruleset::Ruleset,
    },
    wire::{Preview, Problem, Submission},
};

impl<R: Ruleset> Projection<'_, R> {
    pub fn preview(&self, submission: &Submission, detail: Detail) -> Result<Preview, Problem> {
        let (fight, submission) = (&self.version.fight, self.version.read_submission(submission)?);
        // An order is only judged as it is carried out, so the trial runs on dice of its own.
        let verdict = fight.judge(&submission, self.caller).and_then(|accepted| {
            let command = Command::Submit(submission.clone());
            fight.decide(command, self.caller, Seed::from(0)).map(|_| accepted)
        });
        match verdict {
            Ok(accepted) => {
                let figures = (detail != Detail::Verdict)
                    .then(|| self.figures(&submission, &accepted, detail));
                Ok(Preview { legal: true, cost: accepted.cost(), ..figures.unwrap_or_default() })
            }
            Err(refusal) if refusal.code == Code::FORBIDDEN => Err(self.problem(&refusal)),
            Err(refusal) => {
                Ok(Preview { problem: Some(self.problem(&refusal)), ..Preview::default() })
            }
        }
    }
}
