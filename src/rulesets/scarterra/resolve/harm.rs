//! Damage dice, the soak roll, and the health levels that are lost.

use serde::{Deserialize, Serialize};

use super::health;
use crate::{
    engine::{
        model::{Circumstances, Hit, Input},
        primitives::{Id, Name, Term},
    },
    rulesets::scarterra::{Cx, Next, dice::Test, event::Event, gear::Damage},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Harm {
    target: Id,
    damage: Damage,
    cause: Name,
    /// Levels that no soak stops.
    outright: i32,
    /// Who makes the roll in `test`: the damage, and later the soak.
    roller: Id,
    pub test: Test,
    stage: Stage,
    /// What it is to resistances and triggers, and the levels that it has beside those of its dice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hit: Option<Box<Hit>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Start,
    Damage,
    Landing,
    Soak { dealt: i32 },
}

impl Harm {
    pub fn levels(target: &Id, damage: Damage, outright: i32, cause: &str) -> Self {
        let (roller, test) = (target.clone(), Test::reflexive("damage", Vec::new()));
        Self {
            target: target.clone(),
            damage,
            cause: cause.into(),
            outright,
            roller,
            test,
            stage: Stage::Start,
            hit: None,
        }
    }

    /// Damage that resistances and triggers can change before it is soaked.
    pub fn of(hit: Hit) -> Option<Self> {
        Some(Self {
            hit: Some(Box::new(hit.clone())),
            ..Self::levels(&hit.target, hit.form.parse().ok()?, 0, &hit.cause)
        })
    }

    /// Adds damage dice, which `by` rolls and the target soaks.
    pub fn rolled(self, by: &Id, pool: Vec<Term>) -> Self {
        Self { roller: by.clone(), test: Test::reflexive("damage", pool), ..self }
    }

    pub fn step(&mut self, input: &Input, cx: &mut Cx) -> Option<Next> {
        cx.get(&self.target)?;
        match self.stage {
            Stage::Start => Some(self.roll(Stage::Damage, cx)),
            Stage::Damage => {
                let dealt = self.test.score(&self.roller, input, cx).successes;
                match self
                    .hit
                    .take()
                    .map(|hit| Hit { amount: hit.amount.saturating_add(dealt), ..*hit })
                {
                    Some(hit) if hit.amount > 0 => {
                        self.stage = Stage::Landing;
                        Some(Next::Hit(hit))
                    }
                    _ => self.soak(dealt, cx),
                }
            }
            Stage::Landing => {
                self.soak(if let Input::Landing(dealt) = input { *dealt } else { 0 }, cx)
            }
            Stage::Soak { dealt } => {
                let soaked = self.test.score(&self.roller, input, cx).successes.min(dealt);
                let levels = dealt.saturating_sub(soaked).saturating_add(self.outright);
                let (combatant, damage) = (self.target.clone(), self.damage);
                cx.emit(Event::Damaged {
                    combatant,
                    damage,
                    amount: Some(levels),
                    soaked: Some(soaked),
                });
                health::mark(cx, &self.target, damage, levels, &self.cause);
                Some(Next::Done)
            }
        }
    }

    fn soak(&mut self, dealt: i32, cx: &Cx) -> Option<Next> {
        let soak =
            cx.get(&self.target)?.sheet.soak_dice(self.damage, cx.state().settings().lethal_soak);
        self.roller = self.target.clone();
        self.test = Test::reflexive("soak", if dealt > 0 { soak } else { Vec::new() });
        Some(self.roll(Stage::Soak { dealt }, cx))
    }

    /// Asks for the dice of `test`. Where there is no such roll, modifiers do not make one.
    fn roll(&mut self, then: Stage, cx: &Cx) -> Next {
        self.stage = then;
        let Some(roller) = cx.get(&self.roller).filter(|_| !self.test.pool.is_empty()) else {
            return Next::Go;
        };
        self.test.finish(cx.state(), roller, Circumstances::NONE);
        self.test.request(&self.roller).map_or(Next::Go, |request| Next::Roll(vec![request]))
    }
}
