//! What only the GM can decide about an action.

use super::act::{Act, Detail};
use crate::{
    engine::model::{Input, Question},
    rulesets::shattered_wilds::{
        Combatant, Cx, Next, State,
        catalog::Kind,
        combatant::{FEAR_INACTIVE, FRIGHTENED},
        fighter::{Preparation, PreparedTrigger, Reflex},
    },
};

const MEDIUM_DC: i32 = 20;

fn with_dc(topic: &str, choices: &[&str]) -> Question {
    Question::new(topic, choices).amount(MEDIUM_DC, 0, 1000)
}

impl Act {
    pub fn question(&self, state: &State) -> Option<Question> {
        match &self.detail {
            Detail::History { fact, .. } => {
                Some(with_dc("write_history", &["accept", "decline"]).about(fact))
            }
            Detail::Prepare(Preparation {
                trigger: PreparedTrigger::Described { description },
                ..
            }) => {
                let choices = ["no_check", "iq", "memory", "perception", "awareness", "intuition"];
                Some(with_dc("described_trigger", &choices).about(description))
            }
            _ if self.is(Kind::TribalEndurance) => {
                Some(Question::new("tribal_endurance", &["accept", "decline"]))
            }
            _ if self.is(Kind::ShakeOffFear) && self.contest.as_ref()?.dc.is_none() => {
                Some(with_dc("fear", &["roll"]))
            }
            _ if self.is_unrated_hard_climb(state) => {
                Some(with_dc("hard_climb", &["check", "no_check", "impossible"]))
            }
            _ => self.free_form_question(),
        }
    }

    fn is_unrated_hard_climb(&self, state: &State) -> bool {
        let measured = || {
            let (map, route) = (state.map()?, self.route.as_ref()?);
            Some(map.at(*route.path.first()?).above(&map.at(route.at?)))
        };
        let height = || measured().or(self.situation.height.map(i32::from)).unwrap_or(0);
        self.is(Kind::Climb)
            && self.contest.as_ref().is_some_and(|contest| contest.dc.is_none())
            && height().abs() > state.settings().easy_climb.into()
    }

    pub fn hear_ruling(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        let Input::Ruled { choice, amount } = input else { return None };
        match (&mut self.detail, &**choice) {
            _ if self.casting.is_some() => self.hear_free_form(choice, *amount),
            (detail, "decline") => {
                let (paid, purse) = if let Detail::History { heroism, pay, .. } = detail {
                    (*heroism, *pay)
                } else {
                    (1, None)
                };
                cx.adjust(&self.actor, purse.unwrap_or_default().pool(), paid.into(), "declined");
                cx.lose("turned_down");
                return Some(Next::Done);
            }
            (_, "impossible") => {
                cx.lose("unable_to_climb");
                return Some(Next::Done);
            }
            (_, "no_check") => {}
            (Detail::Prepare(held), stat) => {
                held.check = stat.parse().ok().map(|stat| Reflex { stat, dc: *amount })
            }
            (_, "roll") => self.face_fear(cx.state(), cx.get(&self.actor)?, *amount),
            _ => self.set_dc(Some(*amount)),
        }
        None
    }

    pub fn face_fear(&mut self, state: &State, actor: &Combatant, dc: i32) {
        self.set_dc(Some(dc.saturating_add(actor.rank(FRIGHTENED))));
        self.add_bonus(FEAR_INACTIVE, if actor.has_active_fear(state) { 0 } else { 3 });
    }

    /// The GM's pick of what a Write History achieves. The default follows the roll.
    pub fn history_question(&self) -> Option<Question> {
        let Detail::History { fact, .. } = &self.detail else { return None };
        let mut choices = ["nothing", "weakened_fact", "fact", "fact_and_perk"];
        choices.rotate_left(self.shifts().map_or(0, |shifts| if shifts > 0 { 3 } else { 2 }));
        Some(Question::new("history_written", &choices).about(fact))
    }
}
