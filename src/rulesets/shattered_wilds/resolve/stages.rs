//! The one sequence that every action goes through, skipping the stages that it has no use for.

use serde::{Deserialize, Serialize};
use strum::FromRepr;

use super::{act::Act, echoes::Echo, travel::bank, windows::Opening};
use crate::{
    engine::{
        model::Input,
        primitives::{Boundary, Condition, Until},
        rules::Timing,
    },
    rulesets::shattered_wilds::{
        Cx, Next,
        catalog::Kind,
        combatant::{AIMING, BLIND_SENSE, CONCEALED},
        event::Event,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, FromRepr)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Begin,
    /// Rolls for Effortless Attuning.
    Attune,
    Attuned,
    /// Asks the GM whatever must be known first.
    Ruling,
    Ruled,
    /// Asks the GM about a bonus that a feat claims.
    Claim,
    Claimed,
    /// Feats and house rules react to the declaration.
    Announce,
    /// The move of a Charge or a Run, which comes before the dice.
    Approach,
    Prepared,
    Concentration,
    Taunt,
    CoverUp,
    Flank,
    Defense,
    /// Steel Conviction can be interrupted in its turn.
    Conviction,
    Resistance,
    Performance,
    /// Pays for what was declared with the action.
    Spend,
    AddedDice,
    Roll,
    Rolled,
    Karma,
    Reroll,
    Rerolled,
    Verdict,
    /// Feats spend the shifts of a Strike.
    Shifts,
    /// Deals the damage.
    Settle,
    Effect,
    /// Notes what a spell leaves behind, and what is to echo.
    Aftermath,
    Sequel,
    /// Goes back to the roll, if the action has another target.
    NextTarget,
    /// The move of every other Movement action.
    Travel,
    /// The target of Exert Authority acts.
    Command,
    Following,
    Counter,
    SecondShot,
    Done,
}

impl Act {
    pub fn step(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        cx.get(&self.actor)?;
        self.opening = None;
        // Nothing can have changed between the check and the first step, unless a move comes first.
        let mut checked = self.stage == Stage::Begin && !self.is_charging();
        loop {
            let stage = self.stage;
            if !checked && (Stage::Prepared..=Stage::Rolled).contains(&stage) {
                if let Some(reason) = self.obstacle(cx.state()) {
                    cx.lose(reason);
                    return Some(Next::Done);
                }
                checked = true;
                match self.lost_target(cx.state()) {
                    None => {}
                    Some(_) if self.turn_to_next(cx) => {
                        // Dice that fell for the target that is lost are not held against the next.
                        if stage == Stage::Rolled
                            && let Input::Rolled(throws) = input
                        {
                            let is_unrolled = self
                                .contest
                                .as_ref()
                                .is_some_and(|contest| contest.score.is_none());
                            self.read_dice(
                                &Input::Rolled(
                                    throws.iter().take(is_unrolled.into()).cloned().collect(),
                                ),
                                cx,
                            );
                        }
                        self.stage = stage.min(Stage::Roll);
                        return Some(Next::Go);
                    }
                    Some(_) if self.spread().is_some_and(|deed| !deed.settled().is_empty()) => {
                        self.stage = Stage::NextTarget;
                        continue;
                    }
                    Some(reason) => {
                        cx.lose(reason);
                        return Some(Next::Done);
                    }
                }
            }
            self.stage = Stage::from_repr(stage as usize + 1).unwrap_or(Stage::Done);
            if let Some(next) = self.run(stage, input, cx) {
                return Some(next);
            }
        }
    }

    /// Does one stage's work. `None` goes straight on to the next.
    fn run(&mut self, stage: Stage, input: &Input, cx: &mut Cx) -> Option<Next> {
        let moves_first = self.is_charging() || self.is(Kind::Run);
        match stage {
            _ if self.echo.is_some() && !Echo::goes_through(stage) => {}
            Stage::Begin => self.begin(cx),
            Stage::Attune => return self.attunement_request(),
            Stage::Attuned => return self.read_attunement(input, cx),
            Stage::Ruling => return self.question(cx.state()).map(Next::Rule),
            Stage::Ruled => return self.hear_ruling(input, cx),
            Stage::Claim => return self.claim_question(cx.state()).map(Next::Rule),
            Stage::Claimed => self.hear_claim(input, cx.state()),
            Stage::Announce => return self.house_window(Timing::Reaction, cx.state()),
            Stage::Approach if moves_first => return self.approach(cx),
            Stage::Prepared => return self.open(Opening::Prepared, cx.state()),
            Stage::Concentration => return self.open(Opening::Concentration, cx.state()),
            Stage::Taunt => return self.open(Opening::Taunt, cx.state()),
            Stage::CoverUp => return self.open(Opening::CoverUp, cx.state()),
            Stage::Flank => {
                if self.taunted {
                    cx.set_trigger(&self.actor, &self.what.name(), self.targets.clone());
                }
                return self.open(Opening::Flank, cx.state());
            }
            Stage::Defense => {
                self.find_rivals(cx);
                return self.open(Opening::Defense, cx.state());
            }
            Stage::Conviction => return self.conviction().map(Next::Call),
            Stage::Resistance => return self.open(Opening::Resistance, cx.state()),
            Stage::Performance => return self.open(Opening::Performance, cx.state()),
            Stage::Spend => self.pay_for_wanted(cx),
            Stage::AddedDice => return self.open(Opening::AddedDice, cx.state()),
            Stage::Roll => return self.requests().map(Next::Roll),
            Stage::Rolled => self.read_dice(input, cx),
            Stage::Karma => return self.open(Opening::Karma, cx.state()),
            Stage::Reroll => return self.karmic_requests().map(Next::Roll),
            Stage::Rerolled => self.read_karmic_dice(input, cx),
            Stage::Verdict => self.log_verdicts(cx),
            Stage::Shifts => return self.open(Opening::Shifts, cx.state()),
            Stage::Settle => return self.settle(cx),
            Stage::Effect => return self.take_effect(cx),
            Stage::Aftermath => {
                self.leave_magic(cx);
                self.catch_near_miss();
            }
            Stage::Sequel => return self.next_sequel(),
            Stage::NextTarget => self.go_round_again(cx),
            Stage::Travel if !moves_first && self.shifts().is_some() => {
                return self.travel(Stage::Travel, cx).waiting();
            }
            Stage::Command => return self.open(Opening::Command, cx.state()),
            Stage::Following => return self.house_window(Timing::Following, cx.state()),
            Stage::Counter => return self.counter_window(cx.state()),
            Stage::SecondShot => return self.open(Opening::SecondShot, cx.state()),
            Stage::Done => return Some(Next::Done),
            Stage::Approach | Stage::Travel => {}
        }
        None
    }

    /// What merely starting the action gives up.
    fn begin(&mut self, cx: &mut Cx) {
        if self.on_turn {
            let round = cx.state().progress.round;
            if !self.is(Kind::DecreaseInitiative)
                && cx.get(&self.actor).is_some_and(|actor| actor.game.acted_in != round)
            {
                cx.emit(Event::Acted { combatant: self.actor.clone(), round });
            }
            if !self.is(Kind::QuickDraw) {
                cx.end_condition(&self.actor, AIMING, if self.aimed { "used" } else { "wasted" });
                if !self.what.is_move() {
                    bank(cx, &self.actor, 0);
                }
            }
        }
        if self.is(Kind::BlindSense) {
            cx.add_condition(
                &self.actor,
                Condition::new(BLIND_SENSE).until(Until::next(Boundary::TurnStart)),
            );
        }
        if self.is_charging() || self.what.is_move() && !self.is(Kind::Sneak) {
            cx.end_condition(&self.actor, CONCEALED, "moved");
        }
        // Prompts name the attack that an Opportunity Attack makes, and whose Steel Conviction it is.
        if self.echo.is_some() || self.kind().is_some() && !self.on_turn && !self.is_charging() {
            cx.set_trigger(&self.actor, &self.what.name(), self.targets.clone());
        }
    }
}
